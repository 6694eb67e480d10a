package jobs

import (
	"context"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
)

// riverQueue is the queue of River's that holds every ticket.
const riverQueue = "toolc"

// A ticket is what River keeps of a job.
type ticket struct {
	JobID string `json:"job"`
	tool  string
}

// Kind names the tool, so that a replica is handed only the jobs that it can run, also in the midst of an upgrade.
func (t ticket) Kind() string { return "toolc:" + t.tool }

// InsertOpts leaves River one try. Whether a job may be started again is the engine's to decide.
func (ticket) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: riverQueue, MaxAttempts: 1}
}

func (q *queue) riverConfig() *river.Config {
	workers := river.NewWorkers()
	work := river.WorkFunc(func(_ context.Context, t *river.Job[ticket]) error { return q.work(t.Args.JobID) })
	for name := range q.tools {
		river.AddWorkerArgs(workers, ticket{tool: name}, work)
	}
	config := tunedRiver(q.Workers, q.Logger)
	config.Workers = workers
	return config
}

// tunedRiver returns River's settings, but for its workers.
func tunedRiver(maxWorkers int, logger *slog.Logger) *river.Config {
	const ticketRetention = 10 * time.Minute
	return &river.Config{
		Queues:              map[string]river.QueueConfig{riverQueue: {MaxWorkers: maxWorkers}},
		FetchOnlyKnownKinds: true,
		// A replica also gives new tickets to lost jobs of tools that it does not have.
		SkipUnknownJobCheck: true,
		// River's usual 100 ms between fetches would be most of a short job's time.
		FetchCooldown:     time.Millisecond,
		FetchPollInterval: 250 * time.Millisecond,
		// A job has its tool's own limit. This one only tells River when to clear away the ticket of a dead process.
		JobTimeout:                  time.Hour,
		CompletedJobRetentionPeriod: ticketRetention,
		CancelledJobRetentionPeriod: ticketRetention,
		DiscardedJobRetentionPeriod: ticketRetention,
		Logger:                      slog.New(warningsOnly{logger.Handler()}),
	}
}

// warningsOnly keeps River's routine lines out of a program's log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
