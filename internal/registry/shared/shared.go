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
