package postgres

import (
	"context"

	"github.com/toolc/toolc/internal/registry/quota"
)

// spend refills an allowance of $3 a minute for the time that has passed, and takes $4 from it.
const spend = `
	INSERT INTO toolc_quota AS q (pool, key, balance, counted_at)
	VALUES ($1, $2, $3::float8 - $4::float8, clock_timestamp())
	ON CONFLICT (pool, key) DO UPDATE SET
		balance = least(
			$3, q.balance + $3 * greatest(extract(epoch FROM excluded.counted_at - q.counted_at), 0) / 60
		) - $4,
		counted_at = greatest(excluded.counted_at, q.counted_at)
	RETURNING balance`

// Spend implements shared.State. A run's charges always come in the order of their pools, so two cannot deadlock.
func (s *State) Spend(ctx context.Context, charges []quota.Charge) (*quota.Shortfall, error) {
	if len(charges) == 0 {
		return nil, nil
	}
	short, err := s.spendAll(ctx, charges)
	if err != nil {
		return nil, lost(err)
	}
	return short, nil
}

func (s *State) spendAll(ctx context.Context, charges []quota.Charge) (*quota.Shortfall, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	tx, err := s.pool.Begin(ctx)
	if err != nil {
		return nil, err
	}
	// This undoes the earlier charges after a shortfall, and does nothing after a commit.
	defer func() { _ = tx.Rollback(ctx) }()

	// Commits would otherwise queue for the disk while they hold a row. A crash then forgives only the last charges.
	if _, err := tx.Exec(ctx, "SET LOCAL synchronous_commit = off"); err != nil {
		return nil, err
	}
	for _, charge := range charges {
		var balance float64
		row := tx.QueryRow(ctx, spend, int16(charge.Pool), charge.Key[:], charge.PerMinute, charge.Cost)
		if err := row.Scan(&balance); err != nil {
			return nil, err
		}
		if balance < 0 {
			return charge.ShortBy(-balance), nil
		}
	}
	return nil, tx.Commit(ctx)
}
