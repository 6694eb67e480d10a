package toolc_test

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/bind"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/settings"
)

const jobCatalog = `catalog: 1
tools:
  - name: copy
    description: Copies a file.
    execution: job
    job: {type: a.b, operation: c}
    files: {min: 0, max: 1, accept: [text/plain], maxBytes: 10}
    output: {kind: files}
    limits: {maxPixels: 1, maxPages: 2, maxDurationSec: 3}
  - {name: now, description: Is no job., files: {min: 0, max: 1, accept: [text/plain], maxBytes: 10}}
  - {name: plain, description: Takes no files.}
`

func jobSet(t *testing.T, run func(*toolc.Job) error) *toolc.Set {
	handler := bind.HandleFileJob(func(_ context.Context, _ struct{}, job *toolc.Job) error { return run(job) })
	return testkit.Set(t, jobCatalog, bind.WithJobHandlers(bind.JobHandlers{"copy": handler, "now": handler}))
}

func oneFile(content string) toolc.CallOption {
	return toolc.JobFiles(toolc.InputFile{Name: "dir/a.txt", ReadSeeker: strings.NewReader(content)})
}

func TestWithoutAnEngineAJobRunsWithinTheCall(t *testing.T) {
	var late io.Writer
	set := jobSet(t, func(job *toolc.Job) error {
		file := job.Files[0]
		result, err := job.Create(file.Name, file.MIME)
		if err != nil {
			return err
		}
		late = result
		fmt.Fprint(result, job.MaxPixels, job.MaxPages, job.MaxDuration, file.Size, " ")
		_, err = io.Copy(result, file)
		return err
	})
	result, err := set.Call(t.Context(), "copy", nil, oneFile("text"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := late.Write([]byte("more")); err == nil {
		t.Error("a file can be written after its job's end")
	}
	content, _ := result.Files[0].Open(t.Context())
	if text, _ := io.ReadAll(content); string(text) != "1 2 3s 4 text" {
		t.Errorf("the file holds %q", text)
	}
	if notes := result.Notes(); notes != `Made the file "a.txt" (text/plain, 13 bytes)` {
		t.Errorf("the notes are %s", notes)
	}
}

func TestProgressIsKeptWithinTheContract(t *testing.T) {
	set := jobSet(t, func(job *toolc.Job) error {
		for _, percent := range []float64{0, 150, math.Inf(1), -1, math.NaN()} {
			job.Progress(percent, "\xff"+strings.Repeat("x", 600))
		}
		return nil
	})
	var got []string
	observe := func(event execute.Event) {
		if p, ok := event.(execute.Progressed); ok {
			got = append(got, fmt.Sprint(p.Done, p.Total, len([]rune(p.Message))))
		}
	}
	_, err := set.Call(t.Context(), "copy", nil, func(c *settings.Call) { c.Observers = append(c.Observers, observe) })
	if want := "[0 100 500 100 100 500 100 100 500 0 0 500 0 0 500]"; err != nil || fmt.Sprint(got) != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
}

func TestJobFailures(t *testing.T) {
	creating := func(files int, mime string) *toolc.Set {
		return jobSet(t, func(job *toolc.Job) (err error) {
			for range files {
				_, err = job.Create("a", mime)
			}
			return err
		})
	}
	tests := []struct {
		name, tool, file string
		set              *toolc.Set
		code, detail     string
	}{
		{"no handler", "copy", "text", testkit.Set(t, jobCatalog), toolc.CodeUnavailable, "no JobHandler"},
		{"too large", "copy", "a longer text", creating(0, ""), toolc.CodeFileTooLarge, "10 bytes"},
		{"another type", "copy", "\x00", creating(0, ""), toolc.CodeFileUnsupported, "takes text/plain"},
		{"a tool without files", "plain", "text", creating(0, ""), "tools.run.invalid", "takes no files"},
		{"a header in the type", "copy", "text", creating(1, "a/b\r\nX: y"), toolc.CodeRunFailed, "not a media type"},
		{"too many results", "copy", "text", creating(101, "a/b"), toolc.CodeRunFailed, "100 files"},
		{"a result of what is no job", "now", "text", creating(1, "a/b"), toolc.CodeRunFailed, "execution: job"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := test.set.Call(t.Context(), test.tool, nil, oneFile(test.file))
			if failure := testkit.Failure(t, err, test.code); !strings.Contains(failure.Detail, test.detail) {
				t.Errorf("got %s, want %s", failure.Detail, test.detail)
			}
		})
	}
}
