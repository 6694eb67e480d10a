// Package outbound lets a handler reach the public internet, and keeps it from the networks around its own machine.
package outbound

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"syscall"
	"time"
)

// ErrRefused is the cause of every connection that is not allowed.
var ErrRefused = errors.New("egress refused")

// A Network is the public addresses and those that are allowed besides. Nil is the network of a tool without egress.
type Network struct {
	allowed []netip.Prefix

	// Each network has connections of its own, since one that is reused is not checked again.
	transportOnce sync.Once
	transport     *http.Transport
}

// With returns a new network that also has these ranges. It may be called on nil.
func (n *Network) With(allowed ...netip.Prefix) *Network {
	if n == nil {
		return &Network{allowed: slices.Clone(allowed)}
	}
	return &Network{allowed: slices.Concat(n.allowed, allowed)}
}

// Public is the network that allows nothing besides the public addresses.
var Public = &Network{}

type contextKey struct{}

// NewContext returns a context for a handler that may reach the network.
func NewContext(ctx context.Context, n *Network) context.Context {
	return context.WithValue(ctx, contextKey{}, n)
}

// FromContext returns what NewContext stored, or nil.
func FromContext(ctx context.Context) *Network {
	n, _ := ctx.Value(contextKey{}).(*Network)
	return n
}

// Permits reports whether a connection may be made to an address.
func (n *Network) Permits(address netip.Addr) bool {
	address = destination(address)
	return n != nil && (isPublic(address) || within(n.allowed, address))
}

var errNoEgress = fmt.Errorf("%w: the tool does not have egress: true in its catalog", ErrRefused)

// Dial is [net.Dialer.DialContext] for TCP and UDP within the network.
func (n *Network) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	if n == nil {
		return nil, errNoEgress
	}
	if !slices.Contains([]string{"tcp", "tcp4", "tcp6", "udp", "udp4", "udp6"}, network) {
		return nil, fmt.Errorf("%w: %q is not TCP or UDP", ErrRefused, network)
	}
	dialer := net.Dialer{Timeout: 30 * time.Second, Control: n.check}
	return dialer.DialContext(ctx, network, address)
}

// check runs between resolving and connecting, for each address that is tried.
// So a name cannot pass with one address and then be dialled with another.
func (n *Network) check(_, address string, _ syscall.RawConn) error {
	resolved, err := netip.ParseAddrPort(address)
	if err != nil || !n.Permits(resolved.Addr()) {
		return fmt.Errorf("%w: the address is not public", ErrRefused)
	}
	return nil
}

// RoundTrip implements http.RoundTripper. Every redirect comes here too.
func (n *Network) RoundTrip(request *http.Request) (*http.Response, error) {
	if n == nil {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, errNoEgress
	}
	n.transportOnce.Do(func() {
		// It has no proxy, because a proxy would connect to addresses that are never checked.
		n.transport = &http.Transport{
			DialContext:         n.Dial,
			ForceAttemptHTTP2:   true,
			MaxIdleConns:        100,
			IdleConnTimeout:     90 * time.Second,
			TLSHandshakeTimeout: 10 * time.Second,
		}
	})
	return n.transport.RoundTrip(request)
}
