package jobs

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/bind"
	"github.com/toolc/toolc/internal/dev/pgtest"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/registry/postgres"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/settings"
)

const benchWorkers = 8

// A contender takes empty jobs. wait returns once the job's end has been committed.
type contender func() (wait func())

// ourEngine submits through the whole call path, as the registry does.
func ourEngine(b *testing.B, database string) contender {
	nothing := func(context.Context, struct{}, *toolc.Job) error { return nil }
	const source = `catalog: 1
tools: [{name: empty, description: X., execution: job, job: {type: a.b, operation: c}}]`
	set := testkit.Set(b, source, bind.WithJobHandlers(bind.JobHandlers{"empty": bind.HandleFileJob(nothing)}))
	config := Config{Dir: b.TempDir(), Database: database, Workers: benchWorkers, MaxJobsPerCaller: 10_000}
	engine, err := Open(b.Context(), set, config)
	check(b, err)
	b.Cleanup(func() { check(b, engine.Close(context.Background())) })
	ctx := engine.Context(b.Context())
	return func() func() {
		var latest *job.Job
		detach := func(c *settings.Call) { c.Job.OnAccept = func(accepted *job.Job, _ bool) { latest = accepted } }
		_, err := set.Call(ctx, "empty", nil, detach)
		check(b, err)
		return func() {
			for latest, err = range engine.queue.Watch(ctx, latest) {
				check(b, err)
			}
			check(b, latest.Failure)
		}
	}
}

// bareRiver has our settings of River and of the database, River's own driver, and a worker
// that does no more than complete its job in a transaction, which is River's quickest way to be done.
func bareRiver[Driver riverdriver.Driver[Tx], Tx any](b *testing.B, driver Driver) contender {
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	check(b, err)
	_, err = migrator.Migrate(b.Context(), rivermigrate.DirectionUp, nil)
	check(b, err)

	var waiting sync.Map
	config := tunedRiver(benchWorkers, slog.Default())
	config.Workers = river.NewWorkers()
	river.AddWorkerArgs(config.Workers, ticket{}, river.WorkFunc(func(ctx context.Context, t *river.Job[ticket]) error {
		tx, err := driver.GetExecutor().Begin(ctx)
		check(b, err)
		_, err = river.JobCompleteTx[Driver](ctx, driver.UnwrapTx(tx), t)
		check(b, err)
		check(b, tx.Commit(ctx))
		done, _ := waiting.LoadAndDelete(t.Args.JobID)
		close(done.(chan struct{}))
		return nil
	}))
	client, err := river.NewClient(driver, config)
	check(b, err)
	check(b, client.Start(context.Background()))
	b.Cleanup(func() { check(b, client.Stop(context.Background())) })
	return func() func() {
		id, done := job.NewID(), make(chan struct{})
		waiting.Store(id, done)
		_, err := client.Insert(b.Context(), ticket{JobID: id}, nil)
		check(b, err)
		return func() { <-done }
	}
}

func eachContender(b *testing.B, measure func(*testing.B, contender)) {
	b.Run("SQLite/toolc", func(b *testing.B) { measure(b, ourEngine(b, "")) })
	b.Run("SQLite/River", func(b *testing.B) {
		pool := connectSQLite(filepath.Join(b.TempDir(), "jobs.db"), "journal_mode(WAL)", "synchronous(FULL)")
		b.Cleanup(func() { check(b, pool.Close()) })
		measure(b, bareRiver(b, riversqlite.New(pool)))
	})
	b.Run("PostgreSQL/toolc", func(b *testing.B) { measure(b, ourEngine(b, pgtest.URL(b))) })
	b.Run("PostgreSQL/River", func(b *testing.B) {
		pool, err := postgres.Connect(b.Context(), withPoolSize(pgtest.URL(b)))
		check(b, err)
		b.Cleanup(pool.Close)
		measure(b, bareRiver(b, riverpgxv5.New(pool)))
	})
}

// BenchmarkThroughput has eight clients submit as fast as they can, and ends when every job is done.
func BenchmarkThroughput(b *testing.B) {
	eachContender(b, func(b *testing.B, submit contender) {
		var submitted atomic.Int64
		var clients sync.WaitGroup
		b.ResetTimer()
		for range 8 {
			clients.Go(func() {
				var waits []func()
				for submitted.Add(1) <= int64(b.N) {
					waits = append(waits, submit())
				}
				// From the last to the first, so that few are still to be waited for.
				for _, wait := range slices.Backward(waits) {
					wait()
				}
			})
		}
		clients.Wait()
		b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "jobs/s")
	})
}

// BenchmarkLatency measures one job at a time, from its submission to its end.
func BenchmarkLatency(b *testing.B) {
	eachContender(b, func(b *testing.B, submit contender) {
		var took []time.Duration
		for i := 0; b.Loop(); i++ {
			// Without a pause that varies, each job would come at the same point of a poll.
			time.Sleep(time.Duration(i*7%50) * time.Millisecond)
			start := time.Now()
			submit()()
			took = append(took, time.Since(start))
		}
		slices.Sort(took)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
		b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "p99-ms")
	})
}
