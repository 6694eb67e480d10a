package serve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"runtime"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/rawjson"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/registry/replay"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// mostEnvelopeFaults is how many faults of a run request are listed.
const mostEnvelopeFaults = 20

// runRequest is a tools.run-request@1 that has been read.
type runRequest struct {
	// input is the caller's own text, so that the call sees repeated keys and the true size.
	input          []byte
	idempotencyKey string
	// content stands for the tool, the input and the files, however they are spelt. It is set only with a key.
	content replay.Digest

	// wait is how long the caller waits for a job to end.
	wait time.Duration
	// files were uploaded, and references name those of earlier jobs.
	files      []job.File
	references []*tree.Node
	// retryOf is the id of the job that this request repeats, if any.
	retryOf string
}

// A requestReader reads the bodies of run requests.
type requestReader struct {
	maxBytes int
	envelope *validate.Validator
	// large bounds how many large bodies are parsed at once. That happens before
	// the gate, since a replay must be given even when every slot is taken.
	large chan struct{}
}

func newRequestReader(config Config) *requestReader {
	return &requestReader{
		maxBytes: config.MaxRequestBytes,
		envelope: contract.Validator("run-request"),
		large:    make(chan struct{}, min(config.MaxConcurrent, runtime.GOMAXPROCS(0))),
	}
}

func (rr *requestReader) tooLarge() *toolc.Error {
	return refusal(toolc.CodeInputTooLarge, "the request is larger than the limit of %d bytes; send less", rr.maxBytes)
}

func (rr *requestReader) read(w http.ResponseWriter, r *http.Request, tool *model.Tool) (*runRequest, *toolc.Error) {
	body, refused := rr.readBody(w, r)
	if refused != nil {
		return nil, refused
	}
	return rr.interpret(r, tool, body, nil)
}

// interpret returns the run request that has this JSON, and any files that were uploaded beside it.
func (rr *requestReader) interpret(
	r *http.Request, tool *model.Tool, body []byte, files []job.File,
) (*runRequest, *toolc.Error) {
	if len(body) > contract.EnvelopeBytes {
		select {
		case rr.large <- struct{}{}:
			defer func() { <-rr.large }()
		case <-r.Context().Done():
			return nil, busy()
		}
	}
	// A check that was cut short would call a good request invalid.
	envelope, input, refused := rr.parse(context.WithoutCancel(r.Context()), body)
	if refused != nil {
		return nil, refused
	}

	// The header wins, since a client's transport may set it over what the program wrote in the body.
	key := cmp.Or(r.Header.Get("Idempotency-Key"), envelope.Get("idempotency_key").Str())
	request := &runRequest{input: input, idempotencyKey: key, files: files, references: envelope.Get("files").List()}
	if tool.IsJob() {
		request.wait = time.Duration(envelope.Get("wait_ms").Count()) * time.Millisecond
	}
	if len(request.references) > 0 && tool.Listing.Files == nil {
		return nil, refusal(problem.RunInvalid, "%s takes no files", tool.ID)
	}
	if request.idempotencyKey != "" {
		request.content = request.digest(tool)
	}
	return request, nil
}

func (r *runRequest) digest(tool *model.Tool) replay.Digest {
	parsed, _ := tree.ParseBytes(r.input)
	parts := []string{tool.ID, cmp.Or(parsed, tree.NewObject()).Sorted().String()}
	for _, file := range r.files {
		parts = append(parts, file.Name, file.SHA256)
	}
	for _, reference := range r.references {
		parts = append(parts, reference.Sorted().String())
	}
	return digestOf(parts...)
}

func (rr *requestReader) readBody(w http.ResponseWriter, r *http.Request) ([]byte, *toolc.Error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(rr.maxBytes)))
	if errors.As(err, new(*http.MaxBytesError)) {
		return nil, rr.tooLarge()
	}
	if err != nil {
		return nil, refusal(problem.RunInvalid, "the request's body could not be read")
	}
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	if len(bytes.TrimSpace(body)) == 0 {
		return []byte("{}"), nil
	}
	return body, nil
}

// parse checks the envelope of a run request. The tool's own schema judges the
// input, so here that only has to be an object.
func (rr *requestReader) parse(ctx context.Context, body []byte) (*tree.Node, []byte, *toolc.Error) {
	text, input := rawjson.Extract(body, "input")
	if !json.Valid(body) {
		// Parsing the whole body gives an error that has the true line and column.
		text = body
	}
	repeatsField := false
	envelope, err := tree.Parse(string(text), tree.ParseOptions{
		OnDuplicate: func(string, tree.Pos) { repeatsField = true },
	})
	if err != nil {
		return nil, nil, refusal(problem.RunInvalid, "the body is not JSON: %v", err)
	}
	faults, err := rr.envelope.CheckUpTo(ctx, envelope, mostEnvelopeFaults)
	if err != nil || faults != nil {
		invalid := refusal(problem.RunInvalid, `the body must be a run request, such as {"input": {…}}`)
		invalid.Faults = validate.Public[toolc.Fault](faults)
		return nil, nil, invalid
	}
	if repeatsField {
		return nil, nil, refusal(problem.RunInvalid, "the body repeats a field")
	}
	return envelope, input, nil
}
