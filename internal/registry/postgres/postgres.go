// Package postgres keeps a registry's quotas, throttles and idempotency keys in PostgreSQL.
//
// Every time in the tables is the database's own, so replicas need not agree on a clock.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/toolc/toolc/internal/registry/shared"
)

// stepTimeout bounds one exchange with the database, so that one which has stopped answering is an error and no hang.
const stepTimeout = 5 * time.Second

// State implements shared.State.
type State struct {
	pool *pgxpool.Pool
	// lease is how long a key's claim holds after the last sign of life from its replica.
	lease   time.Duration
	overdue chan overdue

	// closing ends the work that goes on in the background.
	closing    context.Context
	beginClose context.CancelFunc
	background sync.WaitGroup
}

// Open connects to a database, and brings its tables up to date.
func Open(ctx context.Context, url string) (*State, error) {
	pool, err := Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	if err := upgrade(ctx, pool, migrations); err != nil {
		pool.Close()
		return nil, err
	}
	s := &State{pool: pool, lease: 20 * time.Second, overdue: make(chan overdue, mostOverdue)}
	s.closing, s.beginClose = context.WithCancel(context.WithoutCancel(ctx))
	s.background.Go(s.sweepUntilClosed)
	s.background.Go(s.catchUpUntilClosed)
	return s, nil
}

// Connect returns a pool that has reached the database. Its errors hold no password.
func Connect(ctx context.Context, url string) (*pgxpool.Pool, error) {
	// The parser's own error is left out, because it may quote a password.
	config, err := pgxpool.ParseConfig(url)
	if err != nil || !strings.Contains(url, "://") {
		return nil, errors.New("the database's URL is not valid; write it as postgres://USER@HOST:PORT/NAME")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = stepTimeout
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("cannot reach the database: %w", err)
	}
	return pool, nil
}

// Close ends the work in the background, and then the connections.
func (s *State) Close() {
	s.beginClose()
	s.background.Wait()
	s.pool.Close()
}

// exec runs one statement within the time of a step.
func (s *State) exec(ctx context.Context, statement string, args ...any) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	_, err := s.pool.Exec(ctx, statement, args...)
	return err
}

// lost returns the error for a step that failed.
func lost(err error) error { return fmt.Errorf("%w: %w", shared.ErrUnavailable, err) }

// pause waits, and reports false if the context ended first.
func pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}
