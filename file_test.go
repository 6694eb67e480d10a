package toolc_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/internal/dev/testkit"
)

var files = testkit.Spec(`
paths:
  /raw:
    get: {operationId: get, responses: {200: {content: {application/octet-stream: {}}}}}
    put: {operationId: put, requestBody: {required: true, content: {application/octet-stream: {}}}}
  /image: {post: {operationId: image, requestBody: {content: {image/jpeg: {}, image/png: {}}}}}
  /csv: {post: {operationId: csv, requestBody: {content: {text/csv: {schema: {type: string}}}}}}
  /encoded: {post: {operationId: encoded, requestBody: {content: {text/plain: {schema: {type: string, format: byte}}}}}}
  /bytes: {post: {operationId: bytes, requestBody: {content: {text/csv: {schema: {type: string, format: binary}}}}}}
  /pem: {post: {operationId: pem, requestBody: {content: {text/plain: {schema: {description: It has base64 in it.}}}}}}
  /said: {post: {operationId: said, requestBody: {content: {text/plain: {schema: {type: string, format: base64}}}}}}
  /form:
    post:
      operationId: form
      parameters: [{name: q, in: query, schema: {type: string}}]
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                note: {type: string}
                file: {type: string, format: binary}
                more: {type: array, items: {type: string, format: binary}}
  /json:
    post:
      operationId: json
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                title: {type: string}
                blob: {type: object, properties: {content: {type: string, format: byte}}}
`)

// echoRequest answers with a request's type and body, and says so if that came in chunks.
func echoRequest(w http.ResponseWriter, r *http.Request) {
	media, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	body, _ := io.ReadAll(r.Body)
	if boundary := parameters["boundary"]; boundary != "" {
		body = bytes.ReplaceAll(body, []byte(boundary), nil)
	}
	if r.ContentLength < 0 {
		media += " in chunks"
	}
	w.Header().Set("Content-Type", "text/plain")
	fmt.Fprintf(w, "%s: %q", media, body)
}

func filesAt(t testing.TB, api http.HandlerFunc) *toolc.Set {
	return testkit.Set(t, files, toolc.WithBaseURL(testkit.Server(t, api)))
}

// once hides that a reader can seek.
func once(text string) io.Reader { return iotest.HalfReader(strings.NewReader(text)) }

func TestAnUploadIsSentAsItsArgumentWouldBe(t *testing.T) {
	set := filesAt(t, echoRequest)
	png := "\x89PNG\r\n\x1a\n" + strings.Repeat("\xfb\xff\x00", 2000) + "."
	encoded := base64.StdEncoding.EncodeToString([]byte(png))
	tests := []struct{ name, tool, given, argument, content, same string }{
		{name: "a whole body", tool: "put", argument: "body", content: png, same: `{"body": "B64"}`},
		{name: "an empty body", tool: "put", argument: "body", same: `{"body": ""}`},
		{name: "a type by its bytes", tool: "image", argument: "body", content: png, same: `{"body": "B64"}`},
		{name: "text", tool: "csv", argument: "body", content: "a,b\n", same: `{"body": "a,b\n"}`},
		{name: "text that is base64", tool: "encoded", argument: "body", content: png, same: `{"body": "B64"}`},
		{name: "text that is called base64", tool: "said", argument: "body", content: png, same: `{"body": "B64"}`},
		{name: "text that speaks of base64", tool: "pem", argument: "body", content: "a", same: `{"body": "a"}`},
		{name: "text that is called binary", tool: "bytes", argument: "body", content: "a", same: `{"body": "a"}`},
		{
			name: "a part", tool: "form", given: `{"note": "n"}`, argument: "file", content: png,
			same: `{"note": "n", "file": "B64"}`,
		},
		{name: "a part of text", tool: "form", argument: "note", content: "hi", same: `{"note": "hi"}`},
		{
			name: "one of a list", tool: "form", given: `{"more": ["aGk="]}`, argument: "more", content: png,
			same: `{"more": ["aGk=", "B64"]}`,
		},
		{name: "in JSON", tool: "json", argument: "blob.content", content: png, same: `{"blob": {"content": "B64"}}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			want, err := set.Call(t.Context(), test.tool, []byte(strings.ReplaceAll(test.same, "B64", encoded)))
			if err != nil {
				t.Fatal(err)
			}
			for i, source := range []io.Reader{strings.NewReader(test.content), once(test.content)} {
				got, err := set.Call(t.Context(), test.tool, []byte(test.given), toolc.Upload(test.argument, source))
				if err != nil {
					t.Fatal(err)
				}
				text, inChunks := string(got.Value), i == 1 && test.content == png
				if strings.Contains(text, " in chunks") != inChunks ||
					strings.Replace(text, " in chunks", "", 1) != string(want.Value) {
					t.Errorf("from a %T:\ngot  %.300s\nwant %.300s", source, got.Value, want.Value)
				}
			}
		})
	}
}

func TestAFileIsSentUnderItsNameFromWhereItStands(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.txt")
	if err := os.WriteFile(path, []byte("skipped, sent"), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	_, _ = file.Seek(int64(len("skipped, ")), io.SeekStart)

	uploads := []toolc.CallOption{toolc.Upload("more", file), toolc.Upload("more", once("second"))}
	result, err := filesAt(t, echoRequest).Call(t.Context(), "form", nil, uploads...)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"report.txt", `\\nsent\\r`, "more-2", "second"} {
		if !strings.Contains(string(result.Value), want) {
			t.Errorf("%s lacks %s", result.Value, want)
		}
	}
}

func TestAnUploadThatHasNoPlaceIsRefused(t *testing.T) {
	set := filesAt(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	tests := []struct{ name, tool, given, argument, want string }{
		{"a wrong name", "form", "", "File", `did you mean "file"`},
		{"a value too", "form", `{"file": "aGk="}`, "file", "given more than once"},
		{"a parameter", "form", "", "q", "cannot be uploaded"},
		{"text in JSON", "json", "", "title", "cannot be uploaded"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := set.Call(t.Context(), test.tool, []byte(test.given), toolc.Upload(test.argument, once("hi")))
			testkit.Failure(t, err, toolc.CodeInvalidInput)
			if !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestOnlyAnUploadThatCanSeekIsSentAgain(t *testing.T) {
	content := strings.Repeat("0123456789", 1000)
	for _, status := range []int{http.StatusServiceUnavailable, http.StatusTemporaryRedirect} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			var requests atomic.Int32
			set := filesAt(t, func(w http.ResponseWriter, r *http.Request) {
				if body, _ := io.ReadAll(r.Body); string(body) != content {
					t.Errorf("got %d bytes", len(body))
				}
				if requests.Add(1)%2 == 1 {
					w.Header().Set("Location", "/elsewhere")
					w.Header().Set("Retry-After", "0")
					w.WriteHeader(status)
				}
			})
			_, err := set.Call(t.Context(), "put", nil, toolc.Upload("body", strings.NewReader(content)))
			if err != nil {
				t.Fatal(err)
			}
			_, err = set.Call(t.Context(), "put", nil, toolc.Upload("body", once(content)))
			failure := testkit.Failure(t, err, toolc.CodeUpstreamFailed)
			if failure.UpstreamStatus != status || requests.Load() != 3 {
				t.Errorf("got %v after %d requests", err, requests.Load())
			}
		})
	}
}

func TestAnUploadIsWholeWhenItsCallIsRepeated(t *testing.T) {
	content := strings.Repeat("0123456789", 500)
	set := filesAt(t, echoRequest)
	for _, source := range []io.Reader{strings.NewReader(content), bytes.NewBufferString(content)} {
		refusing := set.Wrap(func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
			if _, err := next(ctx, call); err != nil {
				t.Error(err)
			}
			return nil, errors.New("not now")
		})
		if _, err := refusing.Call(t.Context(), "put", nil, toolc.Upload("body", source)); err == nil {
			t.Fatal("the first call did not fail")
		}
		result, err := set.Call(t.Context(), "put", nil, toolc.Upload("body", source))
		if err != nil || !strings.Contains(string(result.Value), content) {
			t.Errorf("a %T gave %.80v, %v", source, result, err)
		}
		if rest, _ := io.ReadAll(source); len(rest) > 0 {
			t.Errorf("a %T that was sent still has %d bytes", source, len(rest))
		}
	}
}

type panickingReader struct{}

func (panickingReader) Read([]byte) (int, error) { panic("the reader's own") }

func TestAnUploadWhoseSourceFails(t *testing.T) {
	set := filesAt(t, echoRequest)
	start := strings.Repeat("a", 10_000)
	broken := errors.New("the disk is gone")
	stalled, unstall := io.Pipe()
	t.Cleanup(func() { _ = unstall.Close() })
	tests := []struct {
		name       string
		source     io.Reader
		wantCode   string
		wantEffect toolc.Effect
	}{
		{"at once", iotest.ErrReader(broken), toolc.CodeRunFailed, toolc.EffectNone},
		{"later", io.MultiReader(once(start), iotest.ErrReader(broken)), toolc.CodeRunFailed, toolc.EffectPossible},
		{"by a panic", io.MultiReader(once(start), panickingReader{}), toolc.CodeRunFailed, toolc.EffectPossible},
		{"by being nil", nil, toolc.CodeRunFailed, toolc.EffectNone},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := set.Call(t.Context(), "put", nil, toolc.Upload("body", test.source))
			failure := testkit.Failure(t, err, test.wantCode)
			if failure.Effect != test.wantEffect || !strings.Contains(failure.Detail, `the upload for "body"`) {
				t.Errorf("got %v with the effect %v", err, failure.Effect)
			}
		})
	}
	for name, source := range map[string]io.Reader{"at once": stalled, "later": io.MultiReader(once(start), stalled)} {
		t.Run("by stalling "+name, func(t *testing.T) {
			briefly := toolc.CallTimeout(50 * time.Millisecond)
			_, err := set.Call(t.Context(), "put", nil, toolc.Upload("body", source), briefly)
			testkit.Failure(t, err, toolc.CodeTimeout)
		})
	}
}

// slow takes 20 seconds, of a tool's 30, for each 4 KiB that it reads or writes.
type slow struct{ left int }

func (s *slow) Read(p []byte) (int, error) {
	if s.left == 0 {
		return 0, io.EOF
	}
	time.Sleep(20 * time.Second)
	n := min(len(p), s.left, 4<<10)
	s.left -= n
	return n, nil
}

func TestAFileThatMovesHasNoTimeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const size = 40 << 10
		roundTrip := func(r *http.Request) (*http.Response, error) {
			defer r.Body.Close()
			n, err := io.Copy(io.Discard, r.Body)
			return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(&slow{left: int(n)})}, err
		}
		set := testkit.Set(t, files, testkit.Through(&http.Client{Transport: testkit.Transport(roundTrip)})...)
		var got bytes.Buffer
		_, err := set.Call(t.Context(), "put", nil, toolc.Upload("body", &slow{left: size}), toolc.Download(&got))
		if err != nil || got.Len() != size {
			t.Errorf("got %d bytes and %v", got.Len(), err)
		}
		if _, err := set.Call(t.Context(), "put", nil, toolc.Upload("body", &slow{left: size})); err != nil {
			t.Errorf("an answer that is no download gave %v", err)
		}
	})
}

type fullDisk struct{}

var errFull = errors.New("the disk is full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestDownload(t *testing.T) {
	answering := func(status int, length string) *toolc.Set {
		return filesAt(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "image/png")
			w.Header().Set("Content-Length", length)
			w.WriteHeader(status)
			fmt.Fprint(w, "hello")
		})
	}
	const cached = `{"mime":"text/plain","size":6}`
	canned := func(context.Context, toolc.Call, toolc.Next) (*toolc.Result, error) {
		return &toolc.Result{Value: []byte(`"cached"`)}, nil
	}
	tests := []struct {
		name                      string
		set                       *toolc.Set
		want, wantValue, wantCode string
	}{
		{name: "a success", set: answering(200, "5"), want: "hello", wantValue: `{"mime":"image/png","size":5}`},
		{name: "a failure is not written", set: answering(404, "5"), wantCode: toolc.CodeUpstreamFailed},
		{name: "an answer cut short", set: answering(200, "9"), want: "hello", wantCode: toolc.CodeUpstreamFailed},
		{name: "a mock", set: testkit.Set(t, files, toolc.WithMock()), want: "mock"},
		{name: "middleware's answer", set: answering(200, "5").Wrap(canned), want: "cached", wantValue: cached},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got strings.Builder
			result, err := test.set.Call(t.Context(), "get", nil, toolc.Download(&got))
			if test.wantCode != "" {
				testkit.Failure(t, err, test.wantCode)
			} else if err != nil {
				t.Fatal(err)
			}
			if got.String() != test.want {
				t.Errorf("got %q, want %q", got.String(), test.want)
			}
			if test.wantValue != "" {
				testkit.SameJSON(t, result.Value, test.wantValue)
			}
		})
	}
	t.Run("a writer that fails after a write", func(t *testing.T) {
		_, err := answering(200, "5").Call(t.Context(), "put", []byte(`{"body": ""}`), toolc.Download(fullDisk{}))
		failure := testkit.Failure(t, err, toolc.CodeRunFailed)
		if !errors.Is(err, errFull) || failure.Effect != toolc.EffectDone {
			t.Errorf("got %v with the effect %v", err, failure.Effect)
		}
	})
	t.Run("a handler takes no upload", func(t *testing.T) {
		_, err := fixtures.Tools().Call(t.Context(), "ADD", nil, toolc.Upload("a", once("1")))
		testkit.Failure(t, err, toolc.CodeInvalidInput)
	})
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

// transfers returns a call for each way of moving so many bytes over loopback.
func transfers(t testing.TB, size int64) map[string]func() {
	set := filesAt(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			_, _ = io.CopyN(w, zeros{}, size)
		} else if n, _ := io.Copy(io.Discard, r.Body); n < size {
			t.Errorf("only %d bytes came", n)
		}
	})
	upload := func(tool, argument string) func() {
		return func() {
			content := io.LimitReader(zeros{}, size)
			if _, err := set.Call(t.Context(), tool, nil, toolc.Upload(argument, content)); err != nil {
				t.Error(err)
			}
		}
	}
	download := func() {
		result, err := set.Call(t.Context(), "get", nil, toolc.Download(io.Discard))
		if err != nil || !strings.Contains(string(result.Value), fmt.Sprint(size)) {
			t.Errorf("got %v and %v", result, err)
		}
	}
	return map[string]func(){
		"body":      upload("put", "body"),
		"multipart": upload("form", "file"),
		"base64":    upload("json", "blob.content"),
		"download":  download,
	}
}

func TestAFileIsNotHeldInMemory(t *testing.T) {
	const size = 64 << 20
	for name, transfer := range transfers(t, size) {
		t.Run(name, func(t *testing.T) {
			if allocated := testkit.Allocated(transfer); allocated > size/16 {
				t.Errorf("%d bytes were allocated", allocated)
			}
		})
	}
}

func BenchmarkGigabyte(b *testing.B) {
	const size = 1 << 30
	for name, transfer := range transfers(b, size) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(size)
			b.ReportAllocs()
			for b.Loop() {
				transfer()
			}
		})
	}
}
