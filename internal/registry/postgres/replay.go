package postgres

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/toolc/toolc/internal/registry/replay"
	"github.com/toolc/toolc/internal/registry/shared"
)

// largestAnswer is the size of the largest answer that is kept for a replay.
const largestAnswer = 8 << 20

// A claim is one request's try at holding its key. Its row is written before the run
// begins, so a key whose replica dies stays taken, and its write is not made again.
type claim struct {
	shared.Request
	caller replay.Digest
	holder string
}

// A standing is what the table says of a key that another claim took.
type standing struct {
	content  []byte
	finished bool
	// silent is set if the holder has given no sign of life for longer than the lease.
	silent bool
	answer []byte
}

// Once implements shared.State.
func (s *State) Once(ctx context.Context, request shared.Request, run shared.Run) ([]byte, bool, error) {
	c := &claim{Request: request, caller: sha256.Sum256([]byte(request.Caller)), holder: rand.Text()}
	earlier, err := s.await(ctx, c)
	if err != nil {
		return nil, false, err
	}
	if earlier != nil {
		answer, err := earlier.answerTo(c)
		return answer, err == nil, err
	}

	answer, spent := s.holding(c, run)
	switch {
	case !spent:
		s.release(c)
	case len(answer) > largestAnswer:
		s.finish(c, nil)
	default:
		s.finish(c, answer)
	}
	return answer, false, nil
}

func (earlier *standing) answerTo(c *claim) ([]byte, error) {
	switch {
	case !bytes.Equal(earlier.content, c.Content[:]):
		return nil, replay.ErrOtherRequest
	case !earlier.finished:
		return nil, shared.ErrAbandoned
	case earlier.answer == nil:
		return nil, replay.ErrAnswerGone
	}
	return earlier.answer, nil
}

// await returns the key's earlier run, once that has ended. If there is none, the key is now held by the claim.
func (s *State) await(ctx context.Context, c *claim) (*standing, error) {
	const shortestWait, longestWait = 10 * time.Millisecond, 500 * time.Millisecond
	for wait := shortestWait; ; wait = min(2*wait, longestWait) {
		// To be interrupted here would leave it unknown whether the key was taken.
		taken, earlier, err := s.try(context.WithoutCancel(ctx), c)
		switch {
		case err != nil:
			// The row may have been written though the reply was lost. In an outage every
			// request comes here, and those must leave room for the answers of runs under way.
			if len(s.overdue) < mostOverdue/2 {
				s.insistInBackground(releaseKey, c.caller[:], c.Key[:], c.holder)
			}
			return nil, lost(err)
		case taken:
			return nil, nil
		case earlier != nil && (earlier.finished || earlier.silent):
			return earlier, nil
		case !pause(ctx, wait):
			return nil, replay.ErrUnderWay
		}
	}
}

// takeKey also takes a key over from a silent holder, if the same request may be repeated.
const takeKey = `
	INSERT INTO toolc_replay AS r (caller, key, holder, anonymous, content, touched_at)
	VALUES ($1, $2, $3, $4, $5, clock_timestamp())
	ON CONFLICT (caller, key) DO UPDATE SET holder = excluded.holder, touched_at = excluded.touched_at
	WHERE $6 AND r.holder IS NOT NULL AND r.content = excluded.content AND r.touched_at < now() - $7::interval`

const readKey = `
	SELECT content, holder IS NULL, touched_at < now() - $3::interval, answer
	FROM toolc_replay WHERE caller = $1 AND key = $2`

// try takes the key or reads its standing. It gives neither if the key was released between the two.
func (s *State) try(ctx context.Context, c *claim) (taken bool, earlier *standing, err error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	written, err := s.pool.Exec(ctx, takeKey,
		c.caller[:], c.Key[:], c.holder, c.Anonymous, c.Content[:], c.Repeatable, s.lease)
	if err != nil || written.RowsAffected() > 0 {
		return err == nil, nil, err
	}
	earlier = &standing{}
	row := s.pool.QueryRow(ctx, readKey, c.caller[:], c.Key[:], s.lease)
	err = row.Scan(&earlier.content, &earlier.finished, &earlier.silent, &earlier.answer)
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil, nil
	}
	return false, earlier, err
}

const (
	ofHolder   = " WHERE caller = $1 AND key = $2 AND holder = $3"
	touchKey   = "UPDATE toolc_replay SET touched_at = now()" + ofHolder
	finishKey  = "UPDATE toolc_replay SET touched_at = now(), holder = NULL, answer = $4" + ofHolder
	releaseKey = "DELETE FROM toolc_replay" + ofHolder
)

// holding calls run, and gives signs of life until it returns.
func (s *State) holding(c *claim, run shared.Run) (answer []byte, spent bool) {
	running, stop := context.WithCancel(s.closing)
	var heartbeat sync.WaitGroup
	defer heartbeat.Wait()
	defer stop()
	heartbeat.Go(func() {
		for pause(running, s.lease/4) {
			// One that is missed does no harm, since the lease lasts for several.
			_ = s.exec(running, touchKey, c.caller[:], c.Key[:], c.holder)
		}
	})
	return run()
}

func (s *State) finish(c *claim, answer []byte) {
	s.insist(finishKey, c.caller[:], c.Key[:], c.holder, answer)
}

func (s *State) release(c *claim) {
	s.insist(releaseKey, c.caller[:], c.Key[:], c.holder)
}
