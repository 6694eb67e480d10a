package jobs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/handle"
)

// pace holds the engine's intervals, which tests shorten.
type pace struct {
	// beat is how often a worker renews its lease, and how often lost and expired jobs are looked for.
	beat time.Duration
	// lease is how long a running job may go without a sign of life before its process counts as dead.
	lease time.Duration
}

var usualPace = pace{beat: time.Second, lease: 8 * time.Second}

// queue implements job.Queue.
//
// A job's row in toolc_job is the truth about it. River holds only a ticket with the job's id, and
// hands that to a worker, which runs the job if it can move the row from queued to running. So a ticket
// that comes twice or late does no harm, and a job whose ticket is lost can be given another.
type queue struct {
	Config
	pace pace
	set  *toolc.Set
	// tools holds the set's job tools by name.
	tools map[string]*model.Tool
	db    database

	watchers watchers
	// running holds the *attempt of each job that this process is at work on, by the job's id.
	running sync.Map

	// alive ends when the engine stops waiting for its jobs.
	alive      context.Context
	interrupt  context.CancelFunc
	background sync.WaitGroup
	closeOnce  sync.Once
}

func newQueue(set *toolc.Set, config Config, pace pace) (*queue, error) {
	q := &queue{Config: config, pace: pace, set: set, tools: map[string]*model.Tool{}}
	for _, tool := range handle.Models(set.List()) {
		if tool.IsJob() && tool.NeedsJobHandler() {
			q.tools[tool.Name] = tool
		}
	}
	if len(q.tools) == 0 {
		return nil, errors.New("the set has no tool to run as a job; give one execution: job in its catalog")
	}
	if err := os.MkdirAll(q.SpoolDir(), 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the job engine's directory: %w", err)
	}
	q.clearSpool()
	if q.Files == nil {
		q.Files = directory(filepath.Join(q.Dir, "files"))
	}
	return q, nil
}

func (q *queue) start(ctx context.Context) (err error) {
	if q.Database == "" {
		q.db, err = openSQLite(ctx, q.Dir, q.riverConfig())
	} else {
		q.db, err = openPostgres(ctx, q.Database, q.riverConfig())
	}
	if err != nil {
		return err
	}
	q.alive, q.interrupt = context.WithCancel(context.Background())

	// Neither may keep the engine from starting: a full disk fails both, and the upkeep tries again.
	q.report("cannot remove expired jobs", q.expire(ctx))
	if !q.db.isShared() {
		q.report("cannot recover jobs", q.inherit(ctx))
	}
	err = q.db.tickets().Start(context.Background())
	switch {
	case isFull(err):
		q.background.Go(q.startWorkersLater)
	case err != nil:
		q.interrupt()
		return errors.Join(fmt.Errorf("cannot start the workers: %w", err), q.db.close())
	}
	q.background.Go(q.keepUp)
	return nil
}

// startWorkersLater outwaits a full disk. Meanwhile results are served, and expiry makes room.
func (q *queue) startWorkersLater() {
	for q.pause(q.pace.beat) {
		err := q.db.tickets().Start(context.Background())
		if err == nil {
			return
		}
		q.report("cannot start the workers", err)
	}
}

func (q *queue) close(ctx context.Context) (err error) {
	q.closeOnce.Do(func() {
		// A context that has ended is no failure here: it only ends the waiting.
		_ = q.db.tickets().Stop(ctx)
		q.interrupt()
		q.background.Wait()
		// A worker that is interrupted does not wait for its handler, so this takes only as long as the database does.
		patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*stepTimeout)
		defer cancel()
		err = q.db.tickets().StopAndCancel(patience)
		err = errors.Join(err, q.db.close())
	})
	return err
}

// Runs is part of job.Queue.
func (q *queue) Runs(tool *model.Tool) bool {
	own := q.tools[tool.Name]
	return own != nil && own.Catalog.Name == tool.Catalog.Name
}

// SpoolDir is part of job.Queue.
func (q *queue) SpoolDir() string { return filepath.Join(q.Dir, "spool") }

// clearSpool removes the uploads that a killed process has left on Windows. Elsewhere they have no name to leave.
func (q *queue) clearSpool() {
	left, _ := fs.Glob(os.DirFS(q.SpoolDir()), "upload-*")
	for _, name := range left {
		// This fails for one that another replica has open, which is as it should be.
		_ = os.Remove(filepath.Join(q.SpoolDir(), name))
	}
}

// report logs an error that no caller will hear the cause of, if there is one.
func (q *queue) report(message string, err error) {
	if err != nil {
		q.Logger.Error(message, "cause", err)
	}
}

// pause waits, and reports false if the engine was interrupted first.
func (q *queue) pause(wait time.Duration) bool {
	select {
	case <-time.After(wait):
		return true
	case <-q.alive.Done():
		return false
	}
}
