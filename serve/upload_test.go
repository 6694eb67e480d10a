package serve_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/bind"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/serve"
)

// uploadRegistry has no engine. Its tool "sizes" lists the names and sizes of its files.
func uploadRegistry(t testing.TB) http.Handler {
	const source = `catalog: 1
tools:
  - name: sizes
    description: Measures files.
    input: {properties: {label: {type: string}}}
    files: {min: 1, max: 2, accept: [text/plain], maxBytes: 20000000}
    output: {kind: text}
  - {name: batch, description: A job., execution: job, job: {type: a.b, operation: c}}
`
	type input struct {
		Label string `json:"label,omitzero"`
	}
	sizes := bind.HandleJob(func(_ context.Context, in input, job *toolc.Job) (string, error) {
		for _, file := range job.Files {
			size, err := io.Copy(io.Discard, file)
			if err != nil {
				return "", err
			}
			in.Label += fmt.Sprintf(" %s=%d", file.Name, size)
		}
		return in.Label, nil
	})
	set := testkit.Set(t, source, bind.WithJobHandlers(bind.JobHandlers{"sizes": sizes, "batch": sizes}))
	return registryOf(t, set, serve.Config{MaxRequestBytes: 1000})
}

const lastBoundary = "--b--\r\n"

func textPart(name, content string) string {
	return "--b\r\nContent-Disposition: form-data; name=" + name + "\r\n\r\n" + content + "\r\n"
}

func filePart(name, content string) string { return textPart(`file; filename="`+name+`"`, content) }

func sendUpload(handler http.Handler, tool, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodPost, toolsPath+"/"+tool+"/run", strings.NewReader(body))
	request.Header.Set("Content-Type", "multipart/form-data; boundary=b")
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, request)
	return answer
}

// spoolIn makes uploads wait in a directory, on every system.
func spoolIn(t *testing.T, dir string) {
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
}

func TestUploads(t *testing.T) {
	handler := uploadRegistry(t)
	spool := t.TempDir()
	spoolIn(t, spool)
	file := filePart("../a", "text")
	tests := []struct {
		name, body string
		status     int
		want       string
	}{
		{"files and input in any order", file + textPart("input", `{"label": "x"}`) + file, 200, `"x a=4 a=4"`},
		{"input in UTF-16", textPart("input", "\xff\xfe{\x00}\x00") + file, 200, `" a=4"`},
		{"a form's empty fields", textPart("input", "") + filePart("", "") + file, 200, `" a=4"`},
		{"a file with an empty name", filePart("", "text"), 200, `" file=4"`},
		{"no file", "", 400, "takes 1 to 2 files"},
		{"too many files", file + file + file, 400, "takes 1 to 2 files"},
		{"too large a file", filePart("a", strings.Repeat("x", 20_000_001)), 413, "tools.file.too_large"},
		{"another type", filePart("a.txt", "\x89PNG\r\n\x1a\n"), 415, "tools.file.unsupported_type"},
		{"an unknown part", textPart("label", "x") + file, 400, `and not \"label\"`},
		{"a file name without its quotes", textPart("file; filename=a b", "x"), 400, "filename=a b"},
		{"a repeated part", textPart("input", "") + textPart("input", "{}") + file, 400, "is repeated"},
		{"input that would add a field", textPart("input", `{}, "wait_ms": 1`) + file, 400, "input is not JSON"},
		{"input that is no object", textPart("input", "[]") + file, 400, "/input"},
		{"input that does not fit", textPart("input", `{"label": 1}`) + file, 422, "/label"},
		{"too large an input", textPart("input", strings.Repeat(" ", 1001)) + file, 413, "tools.input.too_large"},
		{"too long a wait", textPart("wait_ms", "60001") + file, 400, "/wait_ms"},
		{"too short a key", textPart("idempotency_key", "x") + file, 400, "/idempotency_key"},
		{"a key", textPart("idempotency_key", "one-two-three") + file, 200, `" a=4"`},
		{"the key with another file", textPart("idempotency_key", "one-two-three") + filePart("a", "TEXT"), 409, "key"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			answer := sendUpload(handler, "sizes", test.body+lastBoundary)
			if answer.Code != test.status || !strings.Contains(answer.Body.String(), test.want) {
				t.Errorf("got %d %s, want %d and %s", answer.Code, answer.Body, test.status, test.want)
			}
			if left, _ := os.ReadDir(spool); len(left) > 0 {
				t.Errorf("%v are left on disk", left)
			}
		})
	}
	t.Run("a body that breaks off runs nothing", func(t *testing.T) {
		whole := file + file + lastBoundary
		if answer := sendUpload(handler, "sizes", strings.TrimSpace(whole)); answer.Code != http.StatusOK {
			t.Errorf("a body that lacks only its last line end gives %s", answer.Body)
		}
		for length := 1; length < len(whole)-len("\r\n"); length++ {
			if answer := sendUpload(handler, "sizes", whole[:length]); answer.Code != http.StatusBadRequest {
				t.Errorf("%q gives %d %s", whole[:length], answer.Code, answer.Body)
			}
		}
	})
	t.Run("a large file is not held in memory", func(t *testing.T) {
		body := filePart("a", strings.Repeat("x", 20_000_000)) + lastBoundary
		var answer *httptest.ResponseRecorder
		allocated := testkit.Allocated(func() { answer = sendUpload(handler, "sizes", body) })
		if !strings.Contains(answer.Body.String(), "a=20000000") || allocated > 2_000_000 {
			t.Errorf("got %s for %d bytes of memory", answer.Body, allocated)
		}
	})
	t.Run("no room on disk", func(t *testing.T) {
		spoolIn(t, filepath.Join(spool, "missing"))
		answer := sendUpload(handler, "sizes", file+lastBoundary)
		if answer.Code != http.StatusServiceUnavailable || strings.Contains(answer.Body.String(), "missing") {
			t.Errorf("got %d %s", answer.Code, answer.Body)
		}
	})
	t.Run("a job without an engine", func(t *testing.T) {
		answer := sendUpload(handler, "batch", lastBoundary)
		if answer.Code != http.StatusServiceUnavailable || !strings.Contains(answer.Body.String(), "no engine") {
			t.Errorf("got %d %s", answer.Code, answer.Body)
		}
	})
}

func FuzzUpload(f *testing.F) {
	f.Add(filePart("a", "text") + textPart("input", "{}") + textPart("wait_ms", "1") + lastBoundary)
	handler := uploadRegistry(f)
	f.Fuzz(func(t *testing.T, body string) {
		if answer := sendUpload(handler, "sizes", body); answer.Code >= http.StatusInternalServerError {
			t.Errorf("got %d %s", answer.Code, answer.Body)
		}
	})
}
