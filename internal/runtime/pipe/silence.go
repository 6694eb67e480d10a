package pipe

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/toolc/toolc/internal/runtime/problem"
)

// A Watchdog ends a context once nothing has moved for some time. A nil one does nothing.
type Watchdog struct {
	limit time.Duration

	mu     sync.Mutex
	timer  *time.Timer
	paused bool
}

type watchdogKey struct{}

// Watch returns a context that ends after so much silence, with a [problem.Silence] as its cause.
func Watch(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	w := &Watchdog{limit: limit, timer: time.AfterFunc(limit, func() { cancel(problem.Silence(limit)) })}
	return context.WithValue(ctx, watchdogKey{}, w), func() {
		w.setPaused(true)
		cancel(nil)
	}
}

// WatchdogOf returns the watchdog of a context, or nil.
func WatchdogOf(ctx context.Context) *Watchdog {
	w, _ := ctx.Value(watchdogKey{}).(*Watchdog)
	return w
}

// Feed starts the time afresh.
func (w *Watchdog) Feed() {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.paused {
		w.timer.Reset(w.limit)
	}
}

// Pause stops the time while the caller is busy with what it was given, which is no silence of the API's.
func (w *Watchdog) Pause() { w.setPaused(true) }

// Resume undoes Pause.
func (w *Watchdog) Resume() { w.setPaused(false) }

func (w *Watchdog) setPaused(paused bool) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.paused = paused
	if paused {
		w.timer.Stop()
	} else {
		w.timer.Reset(w.limit)
	}
}

// FedBy returns a reader whose every byte counts as a sign of life.
func (w *Watchdog) FedBy(source io.Reader) io.Reader {
	if w == nil {
		return source
	}
	return feeder{source: source, watchdog: w}
}

type feeder struct {
	source   io.Reader
	watchdog *Watchdog
}

func (f feeder) Read(p []byte) (int, error) {
	n, err := f.source.Read(p)
	if n > 0 {
		f.watchdog.Feed()
	}
	return n, err
}
