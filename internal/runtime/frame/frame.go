// Package frame splits a stream into its events: server-sent events, JSON
// Lines, JSON values that follow one another, and lines of text.
//
// An event is given out as soon as its last byte has come, and a stream that
// ends inside one is told from a stream that is complete.
package frame

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/toolc/toolc/internal/catalog/model"
)

// An Event is one event of a stream.
type Event struct {
	// Name and ID are those of a server-sent event. As in a browser, an ID holds until another comes.
	Name, ID string
	// Data is valid until the next event is read. It may not be JSON, nor even UTF-8.
	Data []byte
}

// The ways in which a stream can be malformed.
var (
	ErrUnfinished = errors.New("it ends in the middle of an event")
	ErrNoEvents   = errors.New("it has text that is no event")
)

// IsEnd reports whether an error is the end of a complete stream. One that only wraps io.EOF is a broken connection.
func IsEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // See above.
}

// TooLargeError is the error for an event that passes the limit.
type TooLargeError struct{ Limit int }

func (e TooLargeError) Error() string {
	return fmt.Sprintf("an event is larger than the limit of %d bytes", e.Limit)
}

// A Reader reads the events of one stream. It holds one event at a time.
type Reader struct {
	// Sentinel is data that is whole although it is no JSON and nothing follows it, such as [DONE].
	Sentinel string

	source  *bufio.Reader
	framing model.Framing
	limit   int
	started bool

	// taken counts the bytes that have been read, and whole those of them that are in no unfinished event.
	taken, whole int64
	// text holds the line or the value that is being read.
	text []byte
	// afterReturn is set if the last line ended with CR, so that an LF may still belong to it.
	afterReturn bool

	serverSent serverSentState
}

// NewReader returns a reader of events that have at most limit bytes each.
func NewReader(source io.Reader, framing model.Framing, limit int) *Reader {
	const bufferSize = 16 << 10
	return &Reader{source: bufio.NewReaderSize(source, bufferSize), framing: framing, limit: limit}
}

// Next returns the next event, or io.EOF at the end of a complete stream. Do not call it again after an error.
func (r *Reader) Next() (Event, error) {
	if !r.started {
		r.started = true
		if err := r.start(); err != nil {
			return Event{}, err
		}
	}
	switch r.framing {
	case model.ServerSent:
		return r.nextServerSent()
	case model.JSONLines:
		return r.nextLine()
	case model.TextLines:
		return r.nextText()
	default:
		return r.nextValue()
	}
}

// nextText returns the next line as it is. The last one needs no end.
func (r *Reader) nextText() (Event, error) {
	err := r.readLine(0)
	if err != nil && (!IsEnd(err) || len(r.text) == 0) {
		return Event{}, err
	}
	r.whole = r.taken
	return Event{Data: r.text}, nil
}

// Whole returns the length of the longest start of the stream that has been read and ends between events.
func (r *Reader) Whole() int64 { return r.whole }

// start skips a byte order mark. It also notices a server that promised
// server-sent events and sends plain JSON, every line of which they would ignore.
func (r *Reader) start() error {
	const mark = "\ufeff"
	first, err := r.buffered()
	if err != nil {
		return err
	}
	if first[0] == mark[0] {
		start, err := r.source.Peek(len(mark))
		if err != nil && !IsEnd(err) {
			return err
		}
		if string(start) == mark {
			r.discard(len(mark))
		}
	}
	first, err = r.buffered()
	if err == nil && r.framing == model.ServerSent && opensValue(first[0]) {
		r.framing = model.JSONValues
	}
	return err
}

// buffered returns the bytes that have come and are not yet taken. It waits only if there are none.
func (r *Reader) buffered() ([]byte, error) {
	if _, err := r.source.Peek(1); err != nil {
		return nil, err
	}
	return r.source.Peek(r.source.Buffered())
}

// discard passes over bytes that buffered has returned, which cannot fail.
func (r *Reader) discard(count int) {
	_, _ = r.source.Discard(count)
	r.taken += int64(count)
}

// keep moves bytes that buffered has returned to the text, which may have that much room beyond the limit.
func (r *Reader) keep(piece []byte, room int) error {
	if len(r.text)+len(piece)-room > r.limit {
		return TooLargeError{Limit: r.limit}
	}
	r.text = append(r.text, piece...)
	r.discard(len(piece))
	return nil
}

// readLine reads a line into the text. With an error, the text has as much of the line as came.
func (r *Reader) readLine(room int) error {
	r.text = r.text[:0]
	for {
		piece, err := r.buffered()
		if err != nil {
			return err
		}
		// To wait after a CR for the LF that may follow would hold back the event that the CR completes.
		if r.afterReturn && piece[0] == '\n' {
			r.skipLineFeed()
			continue
		}
		r.afterReturn = false
		end := bytes.IndexAny(piece, "\r\n")
		if end < 0 {
			end = len(piece)
		}
		if err := r.keep(piece[:end], room); err != nil {
			return err
		}
		if end < len(piece) {
			r.afterReturn = piece[end] == '\r'
			r.discard(1)
			return nil
		}
	}
}

func (r *Reader) skipLineFeed() {
	wasWhole := r.whole == r.taken
	r.afterReturn = false
	r.discard(1)
	if wasWhole {
		r.whole = r.taken
	}
}
