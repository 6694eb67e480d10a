package postgres

import (
	"context"
	"errors"
	"time"
)

// retention bounds what is kept for callers with a token, and again for those without.
type retention struct {
	age         time.Duration
	keys        int64
	answerBytes int64
}

var defaultRetention = retention{age: 24 * time.Hour, keys: 1_000_000, answerBytes: 1 << 30}

// An allowance that has been idle for a minute is full, which is what a missing row means.
// Rows that are being charged are skipped, so that a sweep cannot deadlock with a run.
const dropFullAllowances = `
	DELETE FROM toolc_quota WHERE (pool, key) IN (
		SELECT pool, key FROM toolc_quota WHERE counted_at < now() - interval '1 minute' FOR UPDATE SKIP LOCKED)`

const dropOldKeys = "DELETE FROM toolc_replay WHERE touched_at < now() - $1::interval"

// Room is taken from the caller who holds the most. A row's depth is how much of its caller's
// is as new as it or newer, and the rows that are kept are the shallowest that fit together.
const (
	dropSurplusKeys = `
		WITH held AS (
			SELECT caller, key, anonymous, row_number() OVER (PARTITION BY caller ORDER BY touched_at DESC) AS depth
			FROM toolc_replay WHERE holder IS NULL AND (SELECT count(*) FROM toolc_replay) > $1
		), ranked AS (
			SELECT caller, key, row_number() OVER (PARTITION BY anonymous ORDER BY depth) AS total FROM held
		)
		DELETE FROM toolc_replay WHERE (caller, key) IN (SELECT caller, key FROM ranked WHERE total > $1)`

	dropSurplusAnswers = `
		WITH held AS (
			SELECT caller, key, anonymous, length(answer) AS size,
				sum(length(answer)) OVER (PARTITION BY caller ORDER BY touched_at DESC, key) AS depth
			FROM toolc_replay WHERE answer IS NOT NULL AND (SELECT sum(length(answer)) FROM toolc_replay) > $1
		), ranked AS (
			SELECT caller, key, sum(size) OVER (PARTITION BY anonymous ORDER BY depth, caller) AS total FROM held
		)
		UPDATE toolc_replay SET answer = NULL WHERE (caller, key) IN (SELECT caller, key FROM ranked WHERE total > $1)`
)

func (s *State) sweepUntilClosed() {
	for pause(s.closing, time.Minute) {
		// What one sweep fails to drop, the next one will.
		_ = s.sweep(s.closing, defaultRetention)
	}
}

// sweep drops what is no longer needed, or has no room.
func (s *State) sweep(ctx context.Context, keep retention) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	run := func(statement string, args ...any) error {
		_, err := s.pool.Exec(ctx, statement, args...)
		return err
	}
	return errors.Join(
		run(dropFullAllowances),
		run(dropOldKeys, keep.age),
		run(dropSurplusKeys, keep.keys),
		run(dropSurplusAnswers, keep.answerBytes),
	)
}
