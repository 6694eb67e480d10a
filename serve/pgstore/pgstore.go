// Package pgstore lets the replicas of a registry act as one. It keeps their
// quotas, target throttles, idempotency keys and approvals in PostgreSQL:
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

// Store is a connection to the database, for serve.Config and mcpserve.ApprovalConfig. It is safe for concurrent use.
type Store struct {
	handle
	database *postgres.State
}

// handle is embedded under this name so that it is not exported.
type handle = shared.Handle

// Open connects to the database at a postgres:// URL, and makes or upgrades
// its tables. What the URL leaves out is read from PGPASSWORD and the other variables of libpq.
func Open(ctx context.Context, url string) (*Store, error) {
	database, err := postgres.Open(ctx, url)
	if err != nil {
		return nil, err
	}
	return &Store{handle: shared.NewHandle(database), database: database}, nil
}

// Close ends the connections. Call it after the server has stopped.
func (s *Store) Close() { s.database.Close() }
