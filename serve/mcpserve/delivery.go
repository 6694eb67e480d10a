package mcpserve

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A delivery is what a transport knows of the messages that it hands to the SDK.
// It travels in their context, of which the SDK passes on the values but not always the end.
type delivery struct {
	// connection ends when no answer can reach the client any more.
	connection context.Context
	// input, unless nil, ends when the client can send nothing more, such as the answer to a question.
	input context.Context
	// outbox is nil unless the transport is a stream.
	outbox *outbox
	// arguments, unless nil, are those of a lone tools/call, which the SDK was given without them.
	arguments []byte
}

type deliveryKey struct{}

func withDelivery(ctx context.Context, arguments []byte) context.Context {
	return context.WithValue(ctx, deliveryKey{}, delivery{connection: ctx, arguments: arguments})
}

func deliveryOf(ctx context.Context) delivery {
	delivered, _ := ctx.Value(deliveryKey{}).(delivery)
	return delivered
}

// withStream is withDelivery for the messages of a stream.
func withStream(ctx context.Context, s *stream) context.Context {
	return context.WithValue(ctx, deliveryKey{}, delivery{connection: ctx, input: s.input, outbox: s.outbox})
}

// sentArguments returns the arguments of a tools/call as its client wrote them.
func sentArguments(ctx context.Context, params *mcp.CallToolParamsRaw) []byte {
	if taken := deliveryOf(ctx).arguments; taken != nil {
		return taken
	}
	return params.Arguments
}

// whileConnected returns a context that also ends with the connection.
func (d delivery) whileConnected(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	unwatch := context.AfterFunc(d.connection, cancel)
	return ctx, func() {
		unwatch()
		cancel()
	}
}
