package jobs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/toolc/toolc/internal/runtime/job"
)

// A FileStore keeps the uploads and the results of jobs. It must be safe for concurrent use.
//
// The engine makes up every path, from letters, digits, "_" and "/". No part of one comes from a caller.
type FileStore interface {
	// Create makes a file. Once Close has returned nil, the file must outlast the process.
	Create(ctx context.Context, path string) (io.WriteCloser, error)
	// Open reads a file.
	Open(ctx context.Context, path string) (io.ReadSeekCloser, error)
	// RemoveAll removes every file whose path starts with folder and "/". That there is none is no error.
	RemoveAll(ctx context.Context, folder string) error
}

func inputFolder(id string) string { return id + "/input" }

// resultFolder differs for each attempt, so that one which was given up for dead cannot spoil the next one's files.
func resultFolder(id string, attempt int) string { return fmt.Sprintf("%s/result_%d", id, attempt) }

func pathIn(folder string, index int) string { return fmt.Sprintf("%s/%d", folder, index) }

// locate lets files be opened from the folder in which they are stored.
func (q *queue) locate(files []job.File, folder string) {
	for i := range files {
		files[i].Open = func(ctx context.Context) (io.ReadSeekCloser, error) {
			return q.Files.Open(ctx, pathIn(folder, i))
		}
	}
}

// copyIn stores a file at a path.
func (q *queue) copyIn(ctx context.Context, file job.File, path string) error {
	source, err := file.Open(ctx)
	if err != nil {
		return err
	}
	defer source.Close()
	stored, err := q.Files.Create(ctx, path)
	if err != nil {
		return err
	}
	_, err = io.Copy(stored, source)
	return errors.Join(err, stored.Close())
}

// discard removes files that are of no more use. If it fails, they go when their job expires.
func (q *queue) discard(folder string) {
	ctx, cancel := context.WithTimeout(context.Background(), stepTimeout)
	defer cancel()
	q.report("cannot remove files", q.Files.RemoveAll(ctx, folder))
}

// directory is the FileStore that keeps its files under a directory.
type directory string

func (d directory) Create(_ context.Context, path string) (io.WriteCloser, error) {
	name := filepath.Join(string(d), path)
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	return durableFile{File: file, root: string(d)}, nil
}

func (d directory) Open(_ context.Context, path string) (io.ReadSeekCloser, error) {
	return os.Open(filepath.Join(string(d), path))
}

func (d directory) RemoveAll(_ context.Context, folder string) error {
	return os.RemoveAll(filepath.Join(string(d), folder))
}

// A durableFile is on the disk once it is closed, so that a power cut cannot leave a job without its files.
type durableFile struct {
	*os.File
	root string
}

func (f durableFile) Close() error {
	if err := errors.Join(f.Sync(), f.File.Close()); err != nil {
		return err
	}
	for name := f.Name(); len(name) > len(f.root); name = filepath.Dir(name) {
		syncDirectory(filepath.Dir(name))
	}
	return nil
}

// syncDirectory does what it can. Windows and some network file systems cannot sync a directory, and need not.
func syncDirectory(name string) {
	if runtime.GOOS == "windows" {
		return
	}
	if dir, err := os.Open(name); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
}
