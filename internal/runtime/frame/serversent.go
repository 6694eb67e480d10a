package frame

import (
	"bytes"
	"encoding/json"
	"io"
)

// serverSentState is what a reader of server-sent events keeps between lines.
type serverSentState struct {
	// name and data are those of the event that is being read. Each line of data ends with LF.
	name string
	data []byte
	// isOpen is set from an event's first field to the empty line after it.
	isOpen bool
	id     string
	// sawEvent and sawStray tell a stream without events from a text that is no stream.
	sawEvent, sawStray bool
}

func (r *Reader) nextServerSent() (Event, error) {
	s := &r.serverSent
	for {
		err := r.readLine(len("data: "))
		if IsEnd(err) {
			return r.lastServerSent()
		}
		if err != nil {
			return Event{}, err
		}
		if len(r.text) > 0 {
			if err := r.takeField(); err != nil {
				return Event{}, err
			}
			continue
		}
		r.whole = r.taken
		if event, ok := s.finish(); ok {
			return event, nil
		}
	}
}

// takeField adds the line that has just been read to the event.
func (r *Reader) takeField() error {
	s := &r.serverSent
	field, value, _ := bytes.Cut(r.text, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch string(field) {
	case "data":
		if len(s.data)+len(value) > r.limit {
			return TooLargeError{Limit: r.limit}
		}
		s.data = append(append(s.data, value...), '\n')
		s.isOpen = true
	case "event":
		s.name = string(value)
		s.isOpen = true
	case "id":
		if bytes.IndexByte(value, 0) < 0 {
			s.id = string(value)
		}
	case "", "retry":
		// A line without a field is a comment, which servers send to show that they are there.
	default:
		s.sawStray = true
	}
	return nil
}

// finish ends the event that is being read. One that says nothing is only a heartbeat, and is not given out.
func (s *serverSentState) finish() (event Event, ok bool) {
	event = Event{Name: s.name, ID: s.id, Data: bytes.TrimSuffix(s.data, []byte("\n"))}
	ok = len(event.Data) > 0 || len(s.data) > 0 && s.name != ""
	s.name = ""
	s.data = s.data[:0]
	s.isOpen = false
	s.sawEvent = s.sawEvent || ok
	return event, ok
}

// lastServerSent deals with the end of the stream. Many servers leave out the
// empty line after their last event, so that event counts if its data is plainly whole.
func (r *Reader) lastServerSent() (Event, error) {
	s := &r.serverSent
	endsInField := len(r.text) > 0 && r.text[0] != ':'
	if err := r.takeField(); err != nil {
		return Event{}, err
	}
	isUnfinished := s.isOpen || endsInField
	event, ok := s.finish()
	switch {
	case ok && r.isPlainlyWhole(event.Data):
		r.whole = r.taken
		return event, nil
	case s.sawStray && !s.sawEvent:
		return Event{}, ErrNoEvents
	case isUnfinished:
		return Event{}, ErrUnfinished
	}
	return Event{}, io.EOF
}

func (r *Reader) isPlainlyWhole(data []byte) bool {
	if len(data) == 0 {
		return false
	}
	return string(data) == r.Sentinel || opensValue(data[0]) && json.Valid(data)
}
