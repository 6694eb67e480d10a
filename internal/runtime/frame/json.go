package frame

import (
	"bytes"
	"encoding/json"
)

// recordSeparator stands before each value of a JSON text sequence (RFC 7464).
const recordSeparator = '\x1e'

// between holds the bytes that may stand between values.
const between = " \t\r\n" + string(recordSeparator)

func opensValue(b byte) bool { return b == '{' || b == '[' }

// nextLine returns the next line that is not blank.
func (r *Reader) nextLine() (Event, error) {
	for {
		err := r.readLine(0)
		data := bytes.Trim(r.text, between)
		switch {
		case err != nil && (!IsEnd(err) || len(data) == 0):
			return Event{}, err
		case err != nil && !json.Valid(data) && string(data) != r.Sentinel:
			// The last line needs no end, but then only its content can show that it is whole.
			return Event{}, ErrUnfinished
		}
		r.whole = r.taken
		if len(data) > 0 {
			return Event{Data: data}, nil
		}
	}
}

// nextValue returns the next object or array, however many lines it has. Anything else lasts to the end of its line.
func (r *Reader) nextValue() (Event, error) {
	for {
		piece, err := r.buffered()
		if err != nil {
			return Event{}, err
		}
		rest := bytes.TrimLeft(piece, between)
		r.passBetween(piece[:len(piece)-len(rest)])
		switch {
		case len(rest) == 0:
		case opensValue(rest[0]):
			return r.readNested()
		default:
			return r.nextLine()
		}
	}
}

// passBetween passes over what stands between values. A record separator belongs to the value that follows it.
func (r *Reader) passBetween(gap []byte) {
	if r.whole == r.taken {
		space, _, _ := bytes.Cut(gap, []byte{recordSeparator})
		r.whole += int64(len(space))
	}
	r.discard(len(gap))
}

// readNested reads up to the bracket that closes the one which comes next.
func (r *Reader) readNested() (Event, error) {
	r.text = r.text[:0]
	var open nesting
	for {
		piece, err := r.buffered()
		if IsEnd(err) {
			return Event{}, ErrUnfinished
		}
		if err != nil {
			return Event{}, err
		}
		piece = piece[:open.advance(piece)]
		if bytes.IndexByte(piece, recordSeparator) >= 0 {
			return Event{}, ErrUnfinished
		}
		if err := r.keep(piece, 0); err != nil {
			return Event{}, err
		}
		if open.depth == 0 {
			r.whole = r.taken
			return Event{Data: r.text}, nil
		}
	}
}

// nesting is a place within a JSON value.
type nesting struct {
	depth             int
	inString, escaped bool
}

// advance moves through the next piece of the value, and returns how many of its bytes belong to the value.
func (n *nesting) advance(piece []byte) int {
	for i, b := range piece {
		switch {
		case n.escaped:
			n.escaped = false
		case n.inString:
			n.escaped = b == '\\'
			n.inString = b != '"'
		case b == '"':
			n.inString = true
		case opensValue(b):
			n.depth++
		case b == '}' || b == ']':
			n.depth--
			if n.depth == 0 {
				return i + 1
			}
		}
	}
	return len(piece)
}
