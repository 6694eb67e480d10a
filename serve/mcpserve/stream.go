package mcpserve

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A stream is MCP as lines of JSON. The SDK's own transport ends the session at
// the first line that it cannot read, and drops the answers that are still due
// when its input ends. This one answers such a line with an error, and waits for those answers.
type stream struct {
	in       *bufio.Reader
	messages chan jsonrpc.Message
	outbox   *outbox
	// inputError is why the input ended. It is set before the outbox is drained.
	inputError error
	// input ends when the last line has been read.
	input    context.Context
	endInput context.CancelFunc

	closed  chan struct{}
	closing sync.Once
}

func newStream(in io.Reader, out io.Writer) *stream {
	input, endInput := context.WithCancel(context.Background())
	return &stream{
		input:    input,
		endInput: endInput,
		in:       bufio.NewReaderSize(in, 64<<10),
		messages: make(chan jsonrpc.Message),
		outbox:   newOutbox(out),
		closed:   make(chan struct{}),
	}
}

func (s *stream) Connect(context.Context) (mcp.Connection, error) {
	go s.listen()
	return s, nil
}

func (*stream) SessionID() string { return "" }

func (s *stream) Close() error {
	s.closing.Do(func() { close(s.closed) })
	s.outbox.close()
	return nil
}

func (s *stream) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-s.messages:
		return message, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-s.outbox.drained:
		return nil, s.inputError
	case <-s.closed:
		return nil, io.EOF
	}
}

func (s *stream) Write(_ context.Context, message jsonrpc.Message) error {
	return s.outbox.send(message)
}

// listen hands each message of the input to Read.
func (s *stream) listen() {
	for {
		line, err := s.readLine()
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		for _, message := range s.outbox.accept(line) {
			select {
			case s.messages <- message:
			case <-s.closed:
				return
			}
		}
		if err != nil {
			s.inputError = err
			s.endInput()
			s.outbox.endInput()
			return
		}
	}
}

// readLine keeps no more of a line than it takes to see that it is too long.
func (s *stream) readLine() ([]byte, error) {
	var line []byte
	for {
		part, err := s.in.ReadSlice('\n')
		if len(line) <= largestRequest {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}
