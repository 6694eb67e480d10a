package pipe

import (
	"bufio"
	"context"
	"encoding/base64"
	"io"
	"slices"
	"sync"
)

// A Body is that of a request with uploads in it.
type Body []Piece

// A Piece is some text of a body, and the upload that follows it.
type Piece struct {
	Text []byte
	// Upload may be nil.
	Upload *Upload
	// Base64 is how the upload is spelt, or nil if it is sent as it is.
	Base64 *base64.Encoding
}

// Size returns the length of the body, or -1 if that is not known.
func (b Body) Size() int64 {
	var size int64
	for _, piece := range b {
		size += int64(len(piece.Text))
		switch {
		case piece.Upload == nil:
		case piece.Upload.Size < 0:
			return -1
		case piece.Base64 != nil:
			size += (piece.Upload.Size + 2) / 3 * 4
		default:
			size += piece.Upload.Size
		}
	}
	return size
}

// CanRepeat reports whether the body can be sent more than once. A nil one can.
func (b Body) CanRepeat() bool {
	return !slices.ContainsFunc(b, func(p Piece) bool { return p.Upload != nil && p.Upload.seeker == nil })
}

// Open returns a reader of the body, which feeds the context's watchdog.
//
// net/http would wait for a source that blocks, even after the context has
// ended. So the sources are read in a goroutine, which starts at the first Read.
func (b Body) Open(ctx context.Context) io.ReadCloser {
	reader, writer := io.Pipe()
	unwatch := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	start := func() {
		go func() { writer.CloseWithError(b.writeTo(writer)) }()
	}
	content := WatchdogOf(ctx).FedBy(reader)
	return &openBody{content: content, pipe: reader, start: sync.OnceFunc(start), unwatch: unwatch}
}

type openBody struct {
	content io.Reader
	pipe    io.Closer
	start   func()
	unwatch func() bool
}

func (o *openBody) Read(p []byte) (int, error) {
	o.start()
	return o.content.Read(p)
}

func (o *openBody) Close() error {
	o.unwatch()
	return o.pipe.Close()
}

func (b Body) writeTo(w io.Writer) error {
	for _, piece := range b {
		if err := piece.writeTo(w); err != nil {
			return err
		}
	}
	return nil
}

func (p Piece) writeTo(w io.Writer) error {
	if len(p.Text) > 0 {
		if _, err := w.Write(p.Text); err != nil {
			return err
		}
	}
	switch {
	case p.Upload == nil:
		return nil
	case p.Base64 == nil:
		return p.Upload.copyTo(w)
	}
	// The encoder writes a kilobyte at a time, which would be as many packets.
	buffered := bufio.NewWriterSize(w, 32<<10)
	encoder := base64.NewEncoder(p.Base64, buffered)
	if err := p.Upload.copyTo(encoder); err != nil {
		return err
	}
	if err := encoder.Close(); err != nil {
		return err
	}
	return buffered.Flush()
}
