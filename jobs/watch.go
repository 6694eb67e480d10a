package jobs

import (
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/toolc/toolc/internal/runtime/job"
)

// watchers tells those who wait for a job what this process has done to it.
type watchers struct {
	mu sync.Mutex
	// byJob holds a channel for each watcher, with the latest news that it has not read.
	byJob map[string][]chan *job.Job
}

func (w *watchers) subscribe(id string) (news <-chan *job.Job, unsubscribe func()) {
	own := make(chan *job.Job, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byJob == nil {
		w.byJob = map[string][]chan *job.Job{}
	}
	w.byJob[id] = append(w.byJob[id], own)
	return own, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.byJob[id] = slices.DeleteFunc(w.byJob[id], func(c chan *job.Job) bool { return c == own })
		if len(w.byJob[id]) == 0 {
			delete(w.byJob, id)
		}
	}
}

func (w *watchers) publish(current *job.Job) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, news := range w.byJob[current.ID] {
		latest := current
		select {
		case unread := <-news:
			if len(unread.History) > len(latest.History) {
				latest = unread
			}
		default:
		}
		news <- latest
	}
}

// Watch is part of job.Queue. What another replica does to a job is learnt
// by reading it, at first often, since most jobs are short, and then less so.
func (q *queue) Watch(ctx context.Context, seen *job.Job) iter.Seq2[*job.Job, error] {
	return func(yield func(*job.Job, error) bool) {
		// The first reading comes at once, since the job may have moved on before the watch began.
		w := watch{queue: q, id: seen.ID, lastRead: time.Now()}
		var unsubscribe func()
		w.news, unsubscribe = q.watchers.subscribe(seen.ID)
		defer unsubscribe()
		for latest := seen; !latest.HasEnded() && ctx.Err() == nil; {
			current, err := w.next(ctx)
			if err != nil {
				yield(nil, err)
				return
			}
			if current == nil || len(current.History) <= len(latest.History) {
				continue
			}
			latest = current
			if !yield(current, nil) {
				return
			}
		}
	}
}

// A watch is one watcher's view of a job.
type watch struct {
	queue    *queue
	id       string
	news     <-chan *job.Job
	interval time.Duration
	// lastRead is when the database last answered.
	lastRead time.Time
}

// next waits for news or for the time to read the job. It returns nil if it has learnt nothing.
func (w *watch) next(ctx context.Context) (*job.Job, error) {
	q := w.queue
	select {
	case current := <-w.news:
		return current, nil
	case <-ctx.Done():
		return nil, nil
	case <-q.alive.Done():
		return nil, job.Unavailable("it is shutting down", nil)
	case <-time.After(w.interval):
	}
	w.interval = min(max(w.interval*3/2, q.pace.beat/100), q.pace.beat/2)
	current, err := q.load(ctx, w.id)
	switch {
	case err != nil && time.Since(w.lastRead) < q.pace.lease:
		// The job outlasts a short loss of the database, so the watch does too.
		return nil, nil
	case err != nil:
		return nil, q.forCaller(err)
	case current == nil:
		return nil, job.NotFound(w.id)
	}
	w.lastRead = time.Now()
	return current, nil
}
