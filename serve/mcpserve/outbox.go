package mcpserve

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// An outbox writes a stream's output, and keeps track of the answers that are
// due: to gather those of a batch, to drop those that the client has cancelled,
// and to tell when the last one has gone.
type outbox struct {
	// drained is closed once the input has ended and no answer is due.
	drained chan struct{}
	closed  atomic.Bool

	mu  sync.Mutex
	out io.Writer
	// due holds each request until its whole reply has gone, so it can be cancelled until then.
	due        map[jsonrpc.ID]*answer
	inputEnded bool
}

// A reply is what answers one line of input.
type reply struct {
	isBatch bool
	answers []*answer
}

// An answer is one part of a reply.
type answer struct {
	reply *reply
	// id is not valid if the answer is a refusal of the outbox's own.
	id jsonrpc.ID
	// text is nil until the answer is ready.
	text      []byte
	cancelled bool
	// tools, unless nil, goes into the result under that name.
	tools []byte
}

func (a *answer) isAwaited() bool { return a.text == nil }

func (r *reply) refuse(text []byte) { r.answers = append(r.answers, &answer{reply: r, text: text}) }

func newOutbox(out io.Writer) *outbox {
	return &outbox{out: out, due: map[jsonrpc.ID]*answer{}, drained: make(chan struct{})}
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
	if isBatch(line) && json.Valid(line) {
		var err error
		parts, err = splitBatch(line)
		reply.isBatch = err == nil
		if err != nil {
			reply.refuse(errorAnswer(nullID, jsonrpc.CodeInvalidRequest, err))
		}
	}
	var messages []jsonrpc.Message
	for _, part := range parts {
		message, refusal := o.admit(part, reply)
		if refusal != nil {
			reply.refuse(refusal)
		} else {
			messages = append(messages, message)
		}
	}
	// If the output is broken, that shows at the next answer, whose writer can be told.
	_ = o.writeIfWhole(reply)
	return messages
}

// admit decodes one message and notes what it means for the output, or returns the answer that refuses it.
//
// Every call is waited for. That includes subscriptions/listen, which ends at
// once because this server has nothing to subscribe to.
func (o *outbox) admit(text []byte, reply *reply) (message jsonrpc.Message, refusal []byte) {
	message, refusal = decode(text)
	request, isRequest := message.(*jsonrpc.Request)
	if !isRequest {
		return message, refusal
	}
	if o.due[request.ID] != nil {
		// With the id, this answer would pass for that of the earlier request.
		const format = "a request with the id %s is still under way, so this one was not run"
		return nil, errorAnswer(nullID, jsonrpc.CodeInvalidRequest, fmt.Errorf(format, describeID(request.ID)))
	}
	if request.Method == "notifications/cancelled" {
		o.cancel(parseID(member(request.Params, "requestId")))
	}
	if request.IsCall() {
		awaited := &answer{reply: reply, id: request.ID}
		o.due[request.ID] = awaited
		reply.answers = append(reply.answers, awaited)
	}
	return message, nil
}

// cancel marks a request's answer as unwanted. The SDK stops its handler, but would still answer it.
func (o *outbox) cancel(id jsonrpc.ID) {
	if unwanted := o.due[id]; unwanted != nil {
		unwanted.cancelled = true
	}
}

// attachTools gives the outbox the tools for an answer to tools/list.
// If they were in the result, encoding/json would go through their megabytes only to check them.
func (o *outbox) attachTools(id jsonrpc.ID, tools []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.due[id].tools = tools
}

// send writes a message of the server's, unless it is an answer that must wait for its batch or is no longer wanted.
func (o *outbox) send(message jsonrpc.Message) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	response, isResponse := message.(*jsonrpc.Response)
	if !isResponse || o.due[response.ID] == nil {
		text, err := jsonrpc.EncodeMessage(message)
		if err != nil {
			return err
		}
		return o.writeLine(text)
	}
	ready := o.due[response.ID]
	text, err := encodeAnswer(response, ready.tools)
	if err != nil {
		return err
	}
	ready.text = text
	defer o.checkDrained()
	return o.writeIfWhole(ready.reply)
}

func (o *outbox) writeIfWhole(r *reply) error {
	if slices.ContainsFunc(r.answers, (*answer).isAwaited) {
		return nil
	}
	var wanted [][]byte
	for _, ready := range r.answers {
		delete(o.due, ready.id)
		if !ready.cancelled {
			wanted = append(wanted, ready.text)
		}
	}
	switch {
	case len(wanted) == 0:
		return nil
	case r.isBatch:
		return o.writeLine(fmt.Appendf(nil, "[%s]", bytes.Join(wanted, []byte(","))))
	}
	return o.writeLine(wanted[0])
}

func (o *outbox) writeLine(text []byte) error {
	if o.closed.Load() {
		return io.ErrClosedPipe
	}
	_, err := o.out.Write(append(text, '\n'))
	return err
}

// close gives the output back to its owner. A read of the input cannot be
// stopped, so a line may still arrive afterwards, and must not be answered.
func (o *outbox) close() { o.closed.Store(true) }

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
