// Package job has what the call path, the registry and the engine all say about
// jobs and their files. It links no engine: that is a [Queue], which comes with a call's context.
package job

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"regexp"
	"time"
)

// A Job is one run of a tool, as it stood at some moment. It is shared, so nobody changes it.
type Job struct {
	ID   string
	Tool Tool
	// History holds all that has happened to the job, and starts with Queued. An event's number is its index plus one.
	History         []Event
	MaxAttempts     int
	CancelRequested bool
	// ExpiresAt is when a job that has ended is forgotten.
	ExpiresAt          time.Time
	RetryOf, RetriedBy string

	// Value and Files are the result of a job that has succeeded.
	Value json.RawMessage
	Files []File
	// Failure is the *toolc.Error of a job that has failed or was cancelled.
	Failure   error
	Retryable bool
}

// Tool is what a job remembers of its tool, which a later version of the program may not have.
type Tool struct {
	Name   string `json:"name"`
	ID     string `json:"id"`
	Family string `json:"family"`
	Type   string `json:"type"`
	// GivesText is set if the result is of the kind text.
	GivesText bool `json:"text,omitempty"`
}

// A Kind is what an event tells. Every kind but Progress is also a state.
type Kind string

// The kinds of event.
const (
	Queued    Kind = "queued"
	Running   Kind = "running"
	Progress  Kind = "progress"
	Succeeded Kind = "succeeded"
	Failed    Kind = "failed"
	Cancelled Kind = "cancelled"
)

// IsFinal reports whether nothing follows an event of this kind.
func (k Kind) IsFinal() bool { return k == Succeeded || k == Failed || k == Cancelled }

// An Event is one step in a job's history. The engine stores it as JSON.
type Event struct {
	Kind Kind      `json:"kind"`
	At   time.Time `json:"at"`
	// Percent is nil unless the event is of the kind Progress, and the tool knows how far it is.
	Percent *float64 `json:"percent,omitempty"`
	Message string   `json:"message,omitempty"`
}

// A File is an upload or a result. The engine stores it as JSON.
type File struct {
	Name   string `json:"name"`
	MIME   string `json:"mime"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256,omitempty"`
	// URL is set for the result of a queued job. It is the path at which the registry serves the file.
	URL  string                                           `json:"-"`
	Open func(context.Context) (io.ReadSeekCloser, error) `json:"-"`
}

// Latest returns the last event.
func (j *Job) Latest() Event { return j.History[len(j.History)-1] }

// State returns the kind of the last event that is not Progress.
func (j *Job) State() Kind {
	if kind := j.Latest().Kind; kind != Progress {
		return kind
	}
	return Running
}

// HasEnded reports whether the job has succeeded, failed or been cancelled.
func (j *Job) HasEnded() bool { return j.State().IsFinal() }

// Attempts counts how often the job has been started.
func (j *Job) Attempts() int {
	attempts := 0
	for _, event := range j.History {
		if event.Kind == Running {
			attempts++
		}
	}
	return attempts
}

// AsOf returns the job as it stood after the event with this number.
func (j *Job) AsOf(number int) *Job {
	if number >= len(j.History) {
		return j
	}
	return &Job{
		ID:          j.ID,
		Tool:        j.Tool,
		History:     j.History[:number],
		MaxAttempts: j.MaxAttempts,
		RetryOf:     j.RetryOf,
	}
}

// NewID returns an id that has the form of a ULID. Where a ULID has the time, it is
// random too, because the id is all that keeps one anonymous caller from another's job.
func NewID() string {
	const digits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	id := make([]byte, 26)
	rand.Read(id)
	// Of the 130 bits that the digits could hold, a ULID has 128.
	id[0] %= 8
	for i, random := range id {
		id[i] = digits[random%32]
	}
	return "job_" + string(id)
}

var idPattern = regexp.MustCompile(`^job_[0-9A-HJKMNP-TV-Z]{26}$`)

// IsID reports whether a text has the form of a job's id.
func IsID(text string) bool { return idPattern.MatchString(text) }
