package job

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// PathPrefix is what a job's id follows in the registry's routes.
const PathPrefix = "/api/v1/jobs/"

// Path returns a job's path on a registry that is reached under mount, which may be "".
func Path(mount, id string) string { return mount + PathPrefix + id }

// FilePath returns where the registry serves one of a job's result files.
func FilePath(id string, index int) string { return PathPrefix + id + "/files/" + strconv.Itoa(index) }

// document is a tools.job@1.
type document struct {
	ID              string          `json:"id"`
	Object          string          `json:"object"`
	Service         string          `json:"service"`
	Tool            string          `json:"tool"`
	Type            string          `json:"type"`
	TypeVersion     int             `json:"type_version"`
	State           Kind            `json:"state"`
	Progress        progressObject  `json:"progress"`
	Attempts        int             `json:"attempts"`
	MaxAttempts     int             `json:"max_attempts"`
	CancelRequested bool            `json:"cancel_requested"`
	CreatedAt       *string         `json:"created_at"`
	StartedAt       *string         `json:"started_at"`
	FinishedAt      *string         `json:"finished_at"`
	ExpiresAt       *string         `json:"expires_at"`
	Result          *resultObject   `json:"result"`
	Error           error           `json:"error"`
	Retryable       bool            `json:"retryable"`
	RetryOf         *string         `json:"retry_of"`
	RetriedBy       *string         `json:"retried_by"`
	References      json.RawMessage `json:"references"`
	Links           linksObject     `json:"links"`
}

type progressObject struct {
	Percent *float64 `json:"percent"`
	Message *string  `json:"message"`
}

type resultObject struct {
	Files *tree.Node      `json:"files"`
	Data  json.RawMessage `json:"data"`
}

type linksObject struct {
	Self      string  `json:"self"`
	Events    string  `json:"events"`
	Cancel    *string `json:"cancel"`
	Retry     *string `json:"retry"`
	RetriedBy *string `json:"retried_by"`
}

// Document returns the job as a tools.job@1. mount is the path under which the registry is reached, or "".
// It starts the links, but the contract does not let it start the URLs of files.
func (j *Job) Document(mount string) []byte {
	d := document{
		ID:              j.ID,
		Object:          "tools.job",
		Service:         j.Tool.Family,
		Tool:            j.Tool.ID,
		Type:            j.Tool.Type,
		TypeVersion:     1,
		State:           j.State(),
		Attempts:        j.Attempts(),
		MaxAttempts:     j.MaxAttempts,
		CancelRequested: j.CancelRequested,
		CreatedAt:       timestamp(j.History[0].At),
		Error:           j.Failure,
		Retryable:       j.Retryable,
		RetryOf:         orNull(j.RetryOf),
		RetriedBy:       orNull(j.RetriedBy),
		References:      []byte("[]"),
		Links:           j.links(mount),
	}
	for _, event := range j.History {
		d.apply(event)
	}
	if j.HasEnded() {
		d.FinishedAt = timestamp(j.Latest().At)
		d.ExpiresAt = timestamp(j.ExpiresAt)
	}
	if j.State() == Succeeded {
		d.Result = &resultObject{Files: DescribeFiles(j.Files), Data: schema.WrapValue(j.Value)}
	}
	// Nothing in a document can fail to be written: Value is JSON, and Percent is a finite number.
	text, _ := tree.Marshal(d)
	return text
}

func (d *document) apply(event Event) {
	switch event.Kind {
	case Queued:
		d.Progress = progressObject{}
	case Running:
		d.StartedAt = timestamp(event.At)
	case Progress:
		d.Progress = progressObject{Percent: event.Percent, Message: orNull(event.Message)}
	case Succeeded:
		d.Progress.Percent = new(100.0)
	}
}

func (j *Job) links(mount string) linksObject {
	self := Path(mount, j.ID)
	links := linksObject{Self: self, Events: self + "/events"}
	switch {
	case !j.HasEnded():
		links.Cancel = &self
	case j.RetriedBy != "":
		links.RetriedBy = new(Path(mount, j.RetriedBy))
	case j.State() == Failed:
		links.Retry = new(self + "/retry")
	}
	return links
}

// DescribeFiles returns result files as the contract lists them.
func DescribeFiles(files []File) *tree.Node {
	described := tree.NewArray()
	for _, f := range files {
		file := tree.NewObject().
			AddText("name", f.Name).
			AddText("mime", f.MIME).
			Add("size", tree.NewInt64(f.Size)).
			AddText("sha256", f.SHA256).
			AddText("storage", "local").
			Add("media", tree.NewNull()).
			AddText("url", f.URL)
		described.Items = append(described.Items, file)
	}
	return described
}

func timestamp(t time.Time) *string { return new(t.UTC().Format(model.TimeLayout)) }

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
