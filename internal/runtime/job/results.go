package job

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"sync"

	"github.com/toolc/toolc/internal/catalog/model"
)

// mostResults is the contract's limit on the files of a result.
const mostResults = 100

var errEnded = errors.New("the job has ended, so nothing more can be written")

// Results collects the files that a handler writes. It is safe for concurrent
// use, also by a handler that is still at work when its time is up.
type Results struct {
	tool *model.Tool
	// store makes the file with an index. If it is nil, the files are kept in memory.
	store func(index int) (io.WriteCloser, error)

	mu    sync.Mutex
	files []*resultFile
	ended bool
	// failure is the first fault of the storage. It counts even if the handler takes no notice of it.
	failure error
}

// NewResults returns the results of an attempt at a tool. Without an attempt, they are kept in memory.
func NewResults(tool *model.Tool, attempt *Attempt) *Results {
	if attempt == nil {
		return &Results{tool: tool}
	}
	return &Results{tool: tool, store: attempt.Create}
}

type resultFile struct {
	results *Results
	File
	buffer *bufio.Writer
	digest hash.Hash
	close  func() error
}

// Create adds a file.
func (r *Results) Create(name, media string) (io.Writer, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.ended:
		return nil, errEnded
	case !r.tool.IsJob():
		return nil, fmt.Errorf("only a job can give files; say execution: job for %s in its catalog", r.tool.Name)
	case len(r.files) == mostResults:
		return nil, fmt.Errorf("a job may give %d files; put more than that in an archive", mostResults)
	case !isMediaType(media):
		return nil, fmt.Errorf("%q is not a media type, such as image/png", media)
	}
	f := &resultFile{results: r, File: File{Name: CleanName(name), MIME: media}, digest: sha256.New()}
	destination, err := r.open(f)
	if err != nil {
		return nil, r.fail(err)
	}
	f.buffer = bufio.NewWriterSize(io.MultiWriter(destination, f.digest), 32<<10)
	r.files = append(r.files, f)
	return f, nil
}

// open returns where a new file's bytes go, and tells the file how to end that.
func (r *Results) open(f *resultFile) (io.Writer, error) {
	if r.store == nil {
		var memory bytes.Buffer
		f.close = func() error { return nil }
		f.Open = func(context.Context) (io.ReadSeekCloser, error) {
			return unclosed{bytes.NewReader(memory.Bytes())}, nil
		}
		return &memory, nil
	}
	stored, err := r.store(len(r.files))
	if err != nil {
		return nil, err
	}
	f.close = stored.Close
	return stored, nil
}

func (f *resultFile) Write(p []byte) (int, error) {
	f.results.mu.Lock()
	defer f.results.mu.Unlock()
	if f.results.ended {
		return 0, errEnded
	}
	n, err := f.buffer.Write(p)
	f.Size += int64(n)
	return n, f.results.fail(err)
}

// fail records a fault of the storage, if err is one, and returns it as a handler may pass it on.
func (r *Results) fail(err error) error {
	if err == nil {
		return nil
	}
	if r.failure == nil {
		r.failure = StorageFailed(err)
	}
	return r.failure
}

// End closes the files and returns them, unless one of them could not be stored whole.
func (r *Results) End() ([]File, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = true
	var files []File
	for _, f := range r.files {
		// Any fault is returned below, once every file is closed.
		_ = r.fail(errors.Join(f.buffer.Flush(), f.close()))
		f.SHA256 = hex.EncodeToString(f.digest.Sum(nil))
		files = append(files, f.File)
	}
	if r.failure != nil {
		return nil, r.failure
	}
	return files, nil
}
