// Package pgstore lets the replicas of a registry act as one. It keeps their
// quotas, target throttles and idempotency keys in PostgreSQL:
//
//	store, err := pgstore.Open(ctx, "postgres://toolc@db/toolc")
//	if err != nil {
//		return err
//	}
//	defer store.Close()
//	handler, err := serve.New(set, serve.Config{Store: store})
//
// While the database cannot be reached, a run that needs it is refused with a 503.
package pgstore

import (
	"context"

	"github.com/toolc/toolc/internal/registry/postgres"
	"github.com/toolc/toolc/internal/registry/shared"
)

// Store is a connection to the database. It is safe for concurrent use.
type Store struct{ state *postgres.State }

// Open connects to the database at a postgres:// URL, and makes or upgrades
// its tables. What the URL leaves out is read from PGPASSWORD and the other variables of libpq.
func Open(ctx context.Context, url string) (*Store, error) {
	state, err := postgres.Open(ctx, url)
	if err != nil {
		return nil, err
	}
	return &Store{state: state}, nil
}

// Close ends the connections. Call it after the server has stopped.
func (s *Store) Close() { s.state.Close() }

// Shared implements serve.Store. It is for package serve alone.
func (s *Store) Shared() shared.State { return s.state }
