package mcpserve

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc/internal/json/tree"
)

// stream is MCP as lines of JSON. The SDK's own ends the session at the first
// line it cannot read, and drops the answers still due when its input ends;
// this one answers the first with an error, and waits for the second.
type stream struct {
	in       *bufio.Reader
	messages chan jsonrpc.Message
	closed   chan struct{}
	closing  sync.Once

	mu  sync.Mutex
	out io.Writer
	// due holds the requests that have no answer yet, each with its batch if it came in one.
	due     map[jsonrpc.ID]*batch
	ended   bool
	drained chan struct{}
}

// batch gathers the answers to an array of requests, which the 2025-03-26 revision allows.
type batch struct {
	missing int
	answers [][]byte
}

func newStream(in io.Reader, out io.Writer) *stream {
	return &stream{
		in: bufio.NewReaderSize(in, 64<<10), out: out, due: map[jsonrpc.ID]*batch{},
		messages: make(chan jsonrpc.Message), closed: make(chan struct{}), drained: make(chan struct{}),
	}
}

func (s *stream) Connect(context.Context) (mcp.Connection, error) {
	go s.listen()
	return s, nil
}

func (*stream) SessionID() string { return "" }

func (s *stream) Close() error {
	s.closing.Do(func() { close(s.closed) })
	return nil
}

func (s *stream) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-s.messages:
		return message, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-s.drained:
	case <-s.closed:
	}
	return nil, io.EOF
}

func (s *stream) listen() {
	for err := error(nil); err == nil; {
		var line []byte
		line, err = s.readLine()
		for _, message := range s.decode(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))) {
			select {
			case s.messages <- message:
			case <-s.closed:
				return
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended = true
	s.checkDrained()
}

func (s *stream) checkDrained() {
	if s.ended && len(s.due) == 0 {
		s.ended = false
		close(s.drained)
	}
}

// readLine keeps no more of a line than it takes to see that it is too long.
func (s *stream) readLine() (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		if part, err = s.in.ReadSlice('\n'); len(line) <= largestRequest {
			line = append(line, part...)
		}
	}
	return line, err
}

// decode returns a line's messages, and answers what is none.
func (s *stream) decode(line []byte) (messages []jsonrpc.Message) {
	if len(line) == 0 {
		return nil
	}
	var group *batch
	parts := []json.RawMessage{line}
	if listed := []json.RawMessage{}; line[0] == '[' && json.Unmarshal(line, &listed) == nil && len(listed) > 0 {
		parts, group = listed, &batch{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, part := range parts {
		message, err := jsonrpc.DecodeMessage(part)
		if err != nil {
			_ = s.writeLine(refusal(part, err)) // a broken output shows on the next answer
			continue
		}
		// A subscription is answered only when it ends, so it cannot be waited for.
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
			if s.due[request.ID] = group; group != nil {
				group.missing++
			}
		}
		messages = append(messages, message)
	}
	return messages
}

func refusal(message []byte, cause error) []byte {
	id, code := []byte("null"), jsonrpc.CodeInvalidRequest
	members, _ := tree.Split(message)
	for _, m := range members {
		if value, err := tree.ParseBytes(m.Value); m.Key == "id" && err == nil && value.IsScalar() {
			id = m.Value
		}
	}
	if len(message) > largestRequest {
		cause = fmt.Errorf("the message is larger than %d bytes", largestRequest)
	} else if members == nil && !json.Valid(message) {
		code = jsonrpc.CodeParseError
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, id, code, tree.NewString(fmt.Sprintf("%.300v", cause)))
}

func (s *stream) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if response, ok := message.(*jsonrpc.Response); ok {
		group := s.due[response.ID]
		delete(s.due, response.ID)
		defer s.checkDrained()
		if group != nil {
			if group.answers, group.missing = append(group.answers, data), group.missing-1; group.missing > 0 {
				return nil
			}
			data = fmt.Appendf(nil, "[%s]", bytes.Join(group.answers, []byte(",")))
		}
	}
	return s.writeLine(data)
}

func (s *stream) writeLine(data []byte) error {
	_, err := s.out.Write(append(data, '\n'))
	return err
}
