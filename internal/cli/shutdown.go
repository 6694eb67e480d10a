package cli

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/toolc/toolc"
)

// lastWait is how long a server that is ending waits for what should end at once.
const lastWait = 2 * time.Second

// untilSignal returns a context that SIGINT, SIGTERM or SIGHUP ends. A second signal ends the program at once.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// To listen for it would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// unlessStuck calls run, and gives up on it soon after the context ends. A write to a full pipe cannot be cancelled.
func unlessStuck(ctx context.Context, run func() error) error {
	ended := make(chan error, 1)
	go func() { ended <- run() }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(lastWait):
		return nil
	}
}

// outliveOutput makes a write to a closed standard output or error fail, where it would kill the program.
func outliveOutput() (undo func()) {
	unread := make(chan os.Signal, 1)
	signal.Notify(unread, syscall.SIGPIPE)
	return func() { signal.Stop(unread) }
}

// openCalls knows the calls under way, so that none of them is missing from the audit log when a server ends.
type openCalls struct {
	closing context.Context
	cancel  context.CancelFunc
	// running is held for reading by each call.
	running sync.RWMutex
}

func newOpenCalls() *openCalls {
	closing, cancel := context.WithCancel(context.Background())
	return &openCalls{closing: closing, cancel: cancel}
}

// track is middleware.
func (o *openCalls) track(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
	o.running.RLock()
	defer o.running.RUnlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stop := context.AfterFunc(o.closing, cancel)
	defer stop()
	if o.closing.Err() != nil {
		// AfterFunc would cancel it only later, when its request may have gone out.
		cancel()
	}
	return next(ctx, call)
}

// end cancels the calls, and waits briefly for them to return.
func (o *openCalls) end() {
	o.cancel()
	ended := make(chan struct{})
	go func() {
		o.running.Lock()
		defer o.running.Unlock()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(lastWait):
	}
}
