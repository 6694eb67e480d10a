// Package egress is how the handler of a tool with "egress: true" reaches the
// hosts that its callers name. Its client and dialer refuse loopback, private,
// link-local and other addresses that are not public, so a caller cannot use the
// tool to look into your own network. An address is checked after its name is
// resolved, and again for each redirect.
package egress

import (
	"context"
	"net"
	"net/http"
	"net/netip"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/outbound"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// ErrRefused is wrapped by the error of a connection that is not allowed.
var ErrRefused = outbound.ErrRefused

// Client returns the HTTP client for the handler that was given ctx. It uses no proxy.
// For a tool without "egress: true" it refuses every request.
func Client(ctx context.Context) *http.Client {
	return &http.Client{Transport: outbound.FromContext(ctx)}
}

// Dial makes a TCP or UDP connection for the handler that was given ctx, under the same rules as [Client].
func Dial(ctx context.Context, network, address string) (net.Conn, error) {
	return outbound.FromContext(ctx).Dial(ctx, network, address)
}

// Allow lets a catalog's handlers reach these ranges too, such as 10.2.0.0/16.
func Allow(ranges ...netip.Prefix) toolc.Option {
	return func(s *settings.Set[toolc.Middleware]) { s.Execute.Egress = s.Execute.Egress.With(ranges...) }
}

// NewContext returns a context such as a handler with egress gets, for a test that calls one directly.
func NewContext(ctx context.Context, allowed ...netip.Prefix) context.Context {
	return outbound.NewContext(ctx, outbound.Public.With(allowed...))
}
