// Package jobs is the engine that runs job tools. It keeps jobs in SQLite, which
// needs nothing installed, or in PostgreSQL for several replicas, and has River hand them to workers.
//
//	engine, err := jobs.Open(ctx, set, jobs.Config{Dir: "data"})
//	if err != nil {
//		return err
//	}
//	defer engine.Close(ctx)
//	handler, err := serve.New(set, serve.Config{Jobs: engine})
//
// A job that has been accepted is never lost. If its process is killed, it is
// started again if its tool only reads, and otherwise fails as retryable.
package jobs

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/job"
)

// Config adjusts an engine. Only Dir is required.
type Config struct {
	// Dir is where the engine keeps its files and, without Database, its SQLite database. It is made if need be.
	Dir string
	// Database is the URL of a PostgreSQL database. Engines that have the same one work as one,
	// and must also have the same files: a Dir that they all mount, or a shared Files.
	Database string
	// Files, if set, keeps the uploads and the results in place of Dir.
	Files FileStore

	// Workers is how many jobs this process runs at once. The default is 8.
	Workers int
	// MaxJobs is how many jobs may be queued or running. The default is 10,000.
	// Anonymous callers may have half of them.
	MaxJobs int
	// MaxJobsPerCaller is one caller's share of those. The default is 100.
	MaxJobsPerCaller int
	// Retention is how long a job and its files are kept after its end, and
	// how long it may wait for a worker. The default is 24 hours.
	Retention time.Duration
	// Logger is told of jobs that fail, and of trouble with the database or the disk. The default is slog's.
	Logger *slog.Logger
}

func (c Config) withDefaults() (Config, error) {
	if c.Dir == "" {
		return c, errors.New("the job engine needs a directory; set Dir")
	}
	if c.Workers < 0 || c.MaxJobs < 0 || c.MaxJobsPerCaller < 0 || c.Retention < 0 {
		return c, errors.New("a limit of the job engine must not be negative")
	}
	c.Workers = cmp.Or(c.Workers, 8)
	c.MaxJobs = cmp.Or(c.MaxJobs, 10_000)
	c.MaxJobsPerCaller = cmp.Or(c.MaxJobsPerCaller, 100)
	c.Retention = cmp.Or(c.Retention, 24*time.Hour)
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return c, nil
}

// An Engine keeps jobs and runs them. It is safe for concurrent use.
type Engine struct{ queue *queue }

// Open makes or upgrades the engine's tables, and starts to run the jobs of the set's tools,
// those left from an earlier run too. The context bounds only the opening.
func Open(ctx context.Context, set *toolc.Set, config Config) (*Engine, error) {
	return open(ctx, set, config, usualPace)
}

func open(ctx context.Context, set *toolc.Set, config Config, pace pace) (*Engine, error) {
	config, err := config.withDefaults()
	if err != nil {
		return nil, err
	}
	q, err := newQueue(set, config, pace)
	if err != nil {
		return nil, err
	}
	if err := q.start(ctx); err != nil {
		return nil, err
	}
	return &Engine{queue: q}, nil
}

// Context returns a context whose calls to job tools are queued here, and wait for their job.
// Give it to Set.Call or mcpserve.Serve. A registry that has the engine in its Config needs none.
func (e *Engine) Context(ctx context.Context) context.Context {
	const program = "program"
	return job.WithClient(ctx, job.Client{Queue: e.queue, Owner: program, Caller: program})
}

// Close starts no more jobs, and waits for those that are running until the context ends.
// It then interrupts them, with the same outcome as if the process had been killed.
func (e *Engine) Close(ctx context.Context) error { return e.queue.close(ctx) }
