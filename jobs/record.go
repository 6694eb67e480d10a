package jobs

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/origin"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// isOpen is the condition of the index toolc_job_open. SQLite uses that index only for these very words.
const isOpen = "state IN ('queued', 'running')"

// jobColumns are those that readJob takes.
const jobColumns = "id, tool, max_attempts, cancel_requested, expires_at, retry_of, retried_by, history, ending"

// ending is what the column of that name holds.
type ending struct {
	Value     json.RawMessage `json:"value,omitempty"`
	Files     []job.File      `json:"files,omitempty"`
	Failure   *toolc.Error    `json:"failure,omitempty"`
	Retryable bool            `json:"retryable,omitempty"`
}

// readJob returns the job of a statement that gives jobColumns, or nil if it gives no row.
// Any further columns are read into more.
func (q *queue) readJob(ctx context.Context, s session, more []any, statement string, args ...any) (*job.Job, error) {
	var (
		j             job.Job
		tool, history string
		expiresAt     int64
		ended         []byte
	)
	into := []any{
		&j.ID, &tool, &j.MaxAttempts, &j.CancelRequested, &expiresAt, &j.RetryOf, &j.RetriedBy, &history, &ended,
	}
	err := queryRow(ctx, s, append(into, more...), statement, args...)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	j.ExpiresAt = time.UnixMilli(expiresAt)
	err = errors.Join(json.Unmarshal([]byte(tool), &j.Tool), decodeHistory(history, &j))
	if err == nil && ended != nil {
		err = q.decodeEnding(ended, &j)
	}
	if err != nil {
		return nil, fmt.Errorf("the row of %s is damaged: %w", j.ID, err)
	}
	return &j, nil
}

func decodeHistory(text string, j *job.Job) error {
	lines := strings.ReplaceAll(strings.TrimSpace(text), "\n", ",")
	if lines == "" {
		return errors.New("it has no events")
	}
	return json.Unmarshal([]byte("["+lines+"]"), &j.History)
}

func (q *queue) decodeEnding(text []byte, j *job.Job) error {
	var e ending
	if err := json.Unmarshal(text, &e); err != nil {
		return err
	}
	j.Value, j.Files, j.Retryable = e.Value, e.Files, e.Retryable
	if e.Failure != nil {
		j.Failure = e.Failure
	}
	q.locate(j.Files, resultFolder(j.ID, j.Attempts()))
	for i := range j.Files {
		j.Files[i].URL = job.FilePath(j.ID, i)
	}
	return nil
}

func newEvent(kind job.Kind) job.Event {
	return job.Event{Kind: kind, At: time.Now().UTC().Truncate(time.Millisecond)}
}

// encodeHistory returns events as the text to append to the column history.
func encodeHistory(events ...job.Event) string {
	var lines strings.Builder
	for _, event := range events {
		lines.WriteString(encode(event) + "\n")
	}
	return lines.String()
}

// encode returns the JSON of a value whose type always has one.
func encode(value any) string {
	text, _ := tree.Marshal(value)
	return string(text)
}

// digest stands for a caller in the tables, which so hold no address, and no text that a database might refuse.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

func hasExpired(j *job.Job) bool { return j.HasEnded() && !j.ExpiresAt.After(time.Now()) }

// Get is part of job.Queue.
func (q *queue) Get(ctx context.Context, owner, id string) (*job.Job, error) {
	if !job.IsID(id) {
		return nil, job.NotFound(id)
	}
	const statement = "SELECT " + jobColumns + " FROM toolc_job WHERE id = $1 AND owner = $2"
	found, err := q.readJob(ctx, q.db, nil, statement, id, digest(owner))
	if err == nil && (found == nil || hasExpired(found)) {
		return nil, job.NotFound(id)
	}
	return found, q.forCaller(err)
}

// load returns a job whoever owns it, or nil.
func (q *queue) load(ctx context.Context, id string) (*job.Job, error) {
	return q.readJob(ctx, q.db, nil, "SELECT "+jobColumns+" FROM toolc_job WHERE id = $1", id)
}

// Input is part of job.Queue.
func (q *queue) Input(ctx context.Context, failed *job.Job) (given []byte, files []job.File, _ error) {
	var listed string
	const statement = "SELECT coalesce(given, arguments), files FROM toolc_job_input WHERE id = $1"
	err := queryRow(ctx, q.db, []any{&given, &listed}, statement, failed.ID)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil, job.NotFound(failed.ID)
	}
	if err == nil {
		files, err = q.decodeInputs(failed.ID, listed)
	}
	return given, files, q.forCaller(err)
}

func (q *queue) decodeInputs(id, listed string) (files []job.File, err error) {
	err = json.Unmarshal([]byte(listed), &files)
	q.locate(files, inputFolder(id))
	return files, err
}

// storedOrigin is what a job keeps of where its call came from. Credentials are no part of it.
type storedOrigin struct {
	Protocol    string         `json:"protocol,omitempty"`
	Caller      *origin.Caller `json:"caller,omitempty"`
	TraceParent string         `json:"traceparent,omitempty"`
	TraceState  string         `json:"tracestate,omitempty"`
}

func encodeOrigin(ctx context.Context) (string, error) {
	from := origin.Of(ctx)
	text, err := tree.Marshal(storedOrigin{from.Protocol, from.Caller, from.Trace.Parent, from.Trace.State})
	if err != nil {
		return "", problem.Errorf(problem.Unavailable, "a job cannot keep claims that are not JSON: %v", err)
	}
	return string(text), nil
}

func decodeOrigin(text string) (origin.Request, error) {
	var stored storedOrigin
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&stored)
	trace := origin.Trace{Parent: stored.TraceParent, State: stored.TraceState}
	return origin.Request{Protocol: stored.Protocol, Caller: stored.Caller, Trace: trace}, err
}
