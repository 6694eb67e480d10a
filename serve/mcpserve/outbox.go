package mcpserve

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// An outbox writes a stream's output, and keeps track of the answers that are
// due: to gather those of a batch, to drop those that the client has cancelled,
// and to tell when the last one has gone.
type outbox struct {
	// drained is closed once the input has ended and no answer is due.
	drained chan struct{}

	mu         sync.Mutex
	out        io.Writer
	due        map[jsonrpc.ID]*dueAnswer
	inputEnded bool
}

type dueAnswer struct {
	reply     *reply
	cancelled bool
}

// A reply gathers the answers to one line of input.
type reply struct {
	isBatch bool
	answers [][]byte
	missing int
}

func newOutbox(out io.Writer) *outbox {
	return &outbox{out: out, due: map[jsonrpc.ID]*dueAnswer{}, drained: make(chan struct{})}
}

// accept returns the messages of a line that are to be handled, and answers the rest itself.
func (o *outbox) accept(line []byte) []jsonrpc.Message {
	if len(line) == 0 {
		return nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()

	reply := &reply{}
	parts := [][]byte{line}
	if line[0] == '[' && json.Valid(line) {
		var err error
		parts, err = splitBatch(line)
		reply.isBatch = err == nil
		if err != nil {
			reply.answers = [][]byte{errorAnswer(nullID, jsonrpc.CodeInvalidRequest, err)}
		}
	}
	var messages []jsonrpc.Message
	for _, part := range parts {
		message, refusal := o.admit(part, reply)
		if refusal != nil {
			reply.answers = append(reply.answers, refusal)
		} else {
			messages = append(messages, message)
		}
	}
	// If the output is broken, that shows at the next answer, whose writer can be told.
	_ = o.writeIfWhole(reply)
	return messages
}

// admit decodes one message and notes what it means for the output, or returns the answer that refuses it.
func (o *outbox) admit(text []byte, reply *reply) (message jsonrpc.Message, refusal []byte) {
	message, err := jsonrpc.DecodeMessage(text)
	if err != nil {
		return nil, unreadableAnswer(text, err)
	}
	request, isRequest := message.(*jsonrpc.Request)
	switch {
	case !isRequest:
	case request.Method == "notifications/cancelled":
		o.cancel(request.Params)
	case !request.IsCall():
	case o.due[request.ID] != nil:
		// With the id, this answer would pass for that of the earlier request.
		err := fmt.Errorf("a request with the id %v is still under way, so this one was not run", request.ID.Raw())
		return nil, errorAnswer(nullID, jsonrpc.CodeInvalidRequest, err)
	case request.Method == "subscriptions/listen":
		// A subscription is answered only when it ends, so it cannot be waited for.
	default:
		o.due[request.ID] = &dueAnswer{reply: reply}
		reply.missing++
	}
	return message, nil
}

// cancel marks the request that a notification names. The SDK stops its handler, but would still answer it.
func (o *outbox) cancel(params json.RawMessage) {
	var notice struct {
		RequestID any `json:"requestId"`
	}
	if json.Unmarshal(params, &notice) != nil {
		return
	}
	id, err := jsonrpc.MakeID(notice.RequestID)
	if due := o.due[id]; due != nil && err == nil {
		due.cancelled = true
	}
}

// send writes a message of the server's, unless it is an answer that must wait for its batch or is no longer wanted.
func (o *outbox) send(message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	response, isResponse := message.(*jsonrpc.Response)
	if !isResponse || o.due[response.ID] == nil {
		return o.writeLine(text)
	}

	due := o.due[response.ID]
	delete(o.due, response.ID)
	defer o.checkDrained()
	due.reply.missing--
	if !due.cancelled {
		due.reply.answers = append(due.reply.answers, text)
	}
	return o.writeIfWhole(due.reply)
}

func (o *outbox) writeIfWhole(r *reply) error {
	switch {
	case r.missing > 0 || len(r.answers) == 0:
		return nil
	case r.isBatch:
		return o.writeLine(fmt.Appendf(nil, "[%s]", bytes.Join(r.answers, []byte(","))))
	}
	return o.writeLine(r.answers[0])
}

func (o *outbox) writeLine(text []byte) error {
	_, err := o.out.Write(append(text, '\n'))
	return err
}

func (o *outbox) endInput() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.inputEnded = true
	o.checkDrained()
}

// checkDrained runs after the end of input and after each answer that was due,
// so only one of those finds both conditions met.
func (o *outbox) checkDrained() {
	if o.inputEnded && len(o.due) == 0 {
		close(o.drained)
	}
}
