package serve

import (
	"context"
	"sync"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/lru"
	"github.com/toolc/toolc/internal/runtime/problem"
)

const (
	// replayBytes bounds the answers kept for idempotency keys; the oldest go first.
	replayBytes = 64 << 20
	// One answer may not push out all the others.
	largestReplay  = replayBytes / 8
	replayOverhead = 512
)

// replays runs each idempotency key once.
type replays struct {
	mu       sync.Mutex
	running  map[digest]chan struct{}
	finished *lru.Cache[digest, *replay]
}

type replay struct {
	request digest
	// answer is nil if it was too large to keep.
	answer *answer
}

func newReplays() *replays {
	return &replays{running: map[digest]chan struct{}{}, finished: lru.New[digest, *replay](replayBytes)}
}

// once gives the key's earlier answer, waiting for it if need be, or else runs.
// A refusal is not remembered, since nothing ran.
func (r *replays) once(ctx context.Context, key, request digest, run func() (*answer, *toolc.Error)) (done *answer, replayed bool, err *toolc.Error) {
	earlier, wait := r.claim(key)
	for ; wait != nil; earlier, wait = r.claim(key) {
		select {
		case <-wait:
		case <-ctx.Done():
			return nil, false, refusal(problem.IdempotencyConflict, "a run with this key is still under way")
		}
	}
	switch {
	case earlier == nil:
	case earlier.request != request:
		return nil, false, refusal(problem.IdempotencyConflict, "this key was used for another request; use a new key")
	case earlier.answer == nil:
		return nil, false, refusal(problem.IdempotencyConflict, "the run with this key has finished, but its answer was too large to keep")
	default:
		return earlier.answer, true, nil
	}
	defer r.release(key)
	if done, err = run(); err == nil && len(done.body) <= largestReplay {
		r.finished.Add(key, &replay{request, done}, replayOverhead+cap(done.body)+cap(done.nextPage))
	} else if err == nil {
		r.finished.Add(key, &replay{request: request}, replayOverhead)
	}
	return done, false, err
}

// claim returns the key's finished run, or what to wait on. With neither, the key is the caller's to run and release.
func (r *replays) claim(key digest) (*replay, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if earlier, ok := r.finished.Get(key); ok {
		return earlier, nil
	}
	if wait, ok := r.running[key]; ok {
		return nil, wait
	}
	r.running[key] = make(chan struct{})
	return nil, nil
}

func (r *replays) release(key digest) {
	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.running[key])
	delete(r.running, key)
}
