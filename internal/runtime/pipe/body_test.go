package pipe_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/runtime/pipe"
)

func randomBody(t *testing.T, random *rand.Rand) (body pipe.Body, want []byte) {
	for range 1 + random.IntN(3) {
		content := make([]byte, random.IntN(5000))
		for i := range content {
			content[i] = byte(random.Uint32())
		}
		piece := pipe.Piece{Text: []byte("--"[:random.IntN(3)]), Upload: pipe.NewUpload("a", bytes.NewReader(content))}
		piece.Upload.Peek(t.Context())
		if random.IntN(2) == 0 {
			piece.Base64 = base64.StdEncoding
			content = base64.StdEncoding.AppendEncode(nil, content)
		}
		body = append(body, piece)
		want = append(append(want, piece.Text...), content...)
	}
	return body, want
}

func TestABodyIsWholeAndOfItsSizeAfterAnAttemptThatBrokeOff(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		body, want := randomBody(t, random)
		first := body.Open(t.Context())
		_, _ = io.CopyN(io.Discard, first, random.Int64N(int64(len(want))+1))
		_ = first.Close()

		got, err := io.ReadAll(body.Open(t.Context()))
		if err != nil || !bytes.Equal(got, want) || body.Size() != int64(len(want)) {
			t.Fatalf("got %d bytes, the size %d and %v, want %d bytes", len(got), body.Size(), err, len(want))
		}
	}
}

func TestASourceThatShrinksIsAnError(t *testing.T) {
	source := strings.NewReader(strings.Repeat("a", 9000))
	upload := pipe.NewUpload("a", source)
	source.Reset(strings.Repeat("a", 8000))
	_, err := io.ReadAll(pipe.Body{{Upload: upload}}.Open(t.Context()))
	if !errors.Is(err, upload.Err()) || err == nil || !strings.Contains(err.Error(), "shorter") {
		t.Errorf("got %v", err)
	}
}

func TestClosedEndsTouchNothingOfTheCallers(t *testing.T) {
	source := strings.NewReader("content")
	var written bytes.Buffer
	ends := &pipe.Ends{
		Uploads:  []*pipe.Upload{pipe.NewUpload("a", source)},
		Download: &written,
		Listen:   func(pipe.Event) error { return nil },
	}
	ends.Close(true)
	_, readErr := io.ReadAll(pipe.Body{{Upload: ends.Uploads[0]}}.Open(t.Context()))
	_, writeErr := ends.Write([]byte("late"))
	emitErr := ends.Emit(pipe.Event{})
	if readErr == nil || writeErr == nil || emitErr == nil || source.Len() != len("content") || written.Len() > 0 {
		t.Errorf("got %v, %v and %v", readErr, writeErr, emitErr)
	}
}
