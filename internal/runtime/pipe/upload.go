package pipe

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"sync"
	"sync/atomic"
)

// An Upload is the content of one argument, which is read while the request is sent.
type Upload struct {
	// Argument names it, with dots if it lies inside another.
	Argument string
	// Placeholder stands for it in the arguments. It is valid base64, and
	// random, so that nothing else holds it and no cache takes two uploads for one.
	Placeholder string
	// Filename is that of the source, or "".
	Filename string
	// Size is -1 if it is not known.
	Size int64
	// Base64 and IsDeclared are those of the argument's [Place].
	Base64     *base64.Encoding
	IsDeclared bool

	source io.Reader
	// buffer is the caller's, if source reads its bytes. Otherwise it is nil.
	buffer *bytes.Buffer
	// seeker is nil for a source that can be read only once. start is where it stood at first.
	seeker io.Seeker
	start  int64

	// reading is held while the source is used, and guards opening.
	reading sync.Mutex
	// opening is what Peek has taken from the source.
	opening []byte
	// turn counts the readings that have begun. Only the last may go on.
	turn    atomic.Int64
	closed  atomic.Bool
	failure atomic.Pointer[ReadError]
}

// ReadError is the failure of an upload's source.
type ReadError struct {
	Argument string
	Err      error
}

func (e *ReadError) Error() string {
	return fmt.Sprintf("the upload for %q could not be read: %v", e.Argument, e.Err)
}

func (e *ReadError) Unwrap() error { return e.Err }

// NewUpload returns the upload of what a source has from where it stands.
func NewUpload(argument string, source io.Reader) *Upload {
	buffer, _ := source.(*bytes.Buffer)
	if buffer != nil {
		// A buffer cannot seek, but its bytes can be read again.
		source = bytes.NewReader(buffer.Bytes())
	}
	u := &Upload{Argument: argument, Placeholder: "upload" + rand.Text()[:26], Size: -1, source: source, buffer: buffer}
	isRegular := true
	if file, isFile := source.(interface{ Stat() (fs.FileInfo, error) }); isFile {
		info, err := file.Stat()
		isRegular = err == nil && info.Mode().IsRegular()
		if isRegular {
			u.Filename = filepath.Base(info.Name())
		}
	}
	if seeker, canSeek := source.(io.Seeker); canSeek && isRegular {
		u.measure(seeker)
	}
	return u
}

// measure finds the size by seeking. A source that refuses is read once, as a pipe is.
func (u *Upload) measure(seeker io.Seeker) {
	start, err := seeker.Seek(0, io.SeekCurrent)
	if err != nil {
		return
	}
	end, err := seeker.Seek(0, io.SeekEnd)
	if err != nil {
		return
	}
	if _, err := seeker.Seek(start, io.SeekStart); err != nil {
		_ = u.fail(err) // The call asks for it before it sends anything.
		return
	}
	u.seeker, u.start, u.Size = seeker, start, max(0, end-start)
}

// Mark returns the bytes that the placeholder spells in base64.
func (u *Upload) Mark() []byte {
	mark, _ := base64.StdEncoding.DecodeString(u.Placeholder)
	return mark
}

// Opening returns what Peek has read.
func (u *Upload) Opening() []byte {
	u.reading.Lock()
	defer u.reading.Unlock()
	return u.opening
}

// Peek reads enough of the start to tell what kind of file it is. It gives up when the context ends.
func (u *Upload) Peek(ctx context.Context) {
	const openingSize = 2 << 10
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer u.recoverPanic(nil)
		u.reading.Lock()
		defer u.reading.Unlock()
		if u.opening != nil || u.turn.Load() > 0 || u.closed.Load() {
			return
		}
		var err error
		u.opening, err = io.ReadAll(io.LimitReader(WatchdogOf(ctx).FedBy(u.source), openingSize))
		if err != nil {
			_ = u.fail(err) // Err tells of it.
		}
		// The files of /proc and their like give their size as 0, or as a whole page.
		isWhole := len(u.opening) < openingSize
		if isWhole {
			u.Size = int64(len(u.opening))
		} else if u.Size < openingSize {
			u.Size = -1
		}
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// CanBeRead reports whether the whole content can still be had.
func (u *Upload) CanBeRead() bool { return u.seeker != nil || u.turn.Load() == 0 }

// Err returns why the source could not be read, or nil.
func (u *Upload) Err() error {
	if failure := u.failure.Load(); failure != nil {
		return failure
	}
	return nil
}

func (u *Upload) fail(cause error) error {
	u.failure.CompareAndSwap(nil, &ReadError{Argument: u.Argument, Err: cause})
	return u.Err()
}

// recoverPanic is deferred where the source is read in a goroutine, whose panic would end the program.
func (u *Upload) recoverPanic(err *error) {
	value := recover()
	if value == nil {
		return
	}
	failure := u.fail(fmt.Errorf("panic: %v", value))
	if err != nil {
		*err = failure
	}
}

var errChanged = errors.New("it became shorter while it was sent")

// copyTo writes the whole content, from its start.
func (u *Upload) copyTo(w io.Writer) (err error) {
	defer u.recoverPanic(&err)
	content, err := u.begin()
	if err != nil {
		return err
	}
	if u.Size >= 0 {
		content = io.LimitReader(content, u.Size)
	}
	copied, err := io.Copy(w, content)
	if err == nil && copied < u.Size {
		return u.fail(errChanged)
	}
	return err
}

// begin starts a reading, which ends any earlier one.
func (u *Upload) begin() (io.Reader, error) {
	turn := u.turn.Add(1)
	if turn > 1 && u.seeker == nil {
		return nil, u.fail(errors.New("it can be read only once"))
	}
	u.reading.Lock()
	defer u.reading.Unlock()
	if u.closed.Load() || u.turn.Load() != turn {
		return nil, io.ErrClosedPipe
	}
	if turn > 1 {
		if _, err := u.seeker.Seek(u.start+int64(len(u.opening)), io.SeekStart); err != nil {
			return nil, u.fail(err)
		}
	}
	return io.MultiReader(bytes.NewReader(u.opening), reading{upload: u, turn: turn}), nil
}

// A reading is one pass through an upload's source.
type reading struct {
	upload *Upload
	turn   int64
}

func (r reading) Read(p []byte) (int, error) {
	u := r.upload
	u.reading.Lock()
	defer u.reading.Unlock()
	if u.closed.Load() || u.turn.Load() != r.turn {
		return 0, io.ErrClosedPipe
	}
	n, err := u.source.Read(p)
	if err != nil && err != io.EOF {
		return n, u.fail(err)
	}
	return n, err
}

// close lets no further read begin. It waits for one that is under way only
// if the source can seek, since a pipe or a connection may never answer.
// Unless it has been sent, such a source is put back where it stood, so that a repeated call gets all of it.
func (u *Upload) close(succeeded bool) {
	u.closed.Store(true)
	if u.seeker == nil {
		return
	}
	u.reading.Lock()
	defer u.reading.Unlock()
	wasSent := succeeded && u.turn.Load() > 0
	if !wasSent {
		// A source that has been closed meanwhile fails in the next call too.
		_, _ = u.seeker.Seek(u.start, io.SeekStart)
	} else if u.buffer != nil {
		u.buffer.Reset()
	}
}
