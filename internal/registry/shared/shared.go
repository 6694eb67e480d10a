// Package shared is the seam between a registry and a database in which its
// replicas keep what they must agree on. It lets serve use one without linking its driver.
package shared

import (
	"context"
	"errors"

	"github.com/toolc/toolc/internal/registry/quota"
	"github.com/toolc/toolc/internal/registry/replay"
)

// ErrUnavailable marks a failure to reach the database. Nothing was run.
var ErrUnavailable = errors.New("the registry's database cannot be reached")

// UnavailableDetail is what a caller is told of ErrUnavailable.
const UnavailableDetail = "the registry's database cannot be reached, so nothing was run; try again shortly"

// ErrAbandoned means that a key's run began and never reported its end.
var ErrAbandoned = errors.New("the run with this key was cut off before it could record its answer")

// State is what replicas share. It is safe for concurrent use.
type State interface {
	// Spend is [quota.Ledger.Spend], with an error if the database is lost.
	Spend(ctx context.Context, charges []quota.Charge) (*quota.Shortfall, error)
	// Once is [replay.Store.Once] for answers that are stored as bytes. A run's answer is
	// returned even if it cannot be stored, since its caller must learn what happened.
	Once(ctx context.Context, request Request, run Run) (answer []byte, replayed bool, err error)
}

// A Store is what a program hands over for its State. Only a type that embeds a [Handle] is one,
// so State is no part of toolc's API, and can change.
type Store interface{ state() State }

// A Handle makes a [Store] of the type that embeds it.
type Handle struct{ held State }

// NewHandle returns the handle of a state.
func NewHandle(state State) Handle { return Handle{held: state} }

func (h Handle) state() State { return h.held }

// StateOf returns a store's state, or nil for no store.
func StateOf(store Store) State {
	if store == nil {
		return nil
	}
	return store.state()
}

// Run runs a request. It returns the answer, and whether that is the last word on the request's key.
type Run func() (answer []byte, spent bool)

// Request is a request with its idempotency key.
type Request struct {
	replay.Request
	// Anonymous is set for a caller without a token. Those have room of their own,
	// because anyone can pass for many of them.
	Anonymous bool
	// Repeatable is set if the request changes nothing, so that a run which was cut off may start again.
	Repeatable bool
}
