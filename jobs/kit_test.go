package jobs_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/bind"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/pgtest"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/jobs"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/mcpserve"
)

const catalog = `catalog: 1
defaults: {family: test, auth: {anonymous: true}}
families: [{id: test, name: Test}]
schemas:
  Order:
    type: object
    additionalProperties: false
    properties: {do: {type: string}, say: {type: string}, mode: {type: string}}
tools:
  - name: read
    description: Has no side effects.
    execution: job
    job: {type: test.read, operation: read, preset: {mode: preset}}
    input: {$ref: "#/schemas/Order"}
    files: {min: 0, max: 2, accept: [text/plain, "image/*"], maxBytes: 100000}
    output: {kind: files, schema: {type: object}}
    limits: {timeoutMs: 600000}
  - name: write
    description: Has side effects.
    sideEffects: Writes.
    execution: job
    job: {type: test.write, operation: write}
    input: {$ref: "#/schemas/Order"}
    limits: {timeoutMs: 600000}
  - name: brief
    description: Has little time.
    execution: job
    job: {type: test.brief, operation: brief}
    input: {$ref: "#/schemas/Order"}
    limits: {timeoutMs: 1000}
  - name: text
    description: Gives text.
    execution: job
    job: {type: test.text, operation: text}
    output: {kind: text}
  - name: now
    description: Takes a file, and is no job.
    files: {min: 1, max: 1, accept: [text/plain], maxBytes: 100}
    output: {kind: text}
`

var storedCatalog = sync.OnceValue(func() []byte {
	result, err := testkit.Compile(catalog, config.Catalog{}, nil)
	if err != nil {
		panic(err)
	}
	return manifest.Encode(result.Catalog)
})

// An order tells the test's handler what to do.
type order struct {
	Do   string `json:"do,omitzero"`
	Say  string `json:"say,omitzero"`
	Mode string `json:"mode,omitzero"`
}

// A handler runs every job of the catalog.
type handler struct {
	// release lets the jobs go on that were told to hold.
	release chan struct{}
	starts  atomic.Int32
}

// run copies its files to the result in upper case, and gives its order back.
func (h *handler) run(ctx context.Context, in order, job *toolc.Job) (order, error) {
	isFirst := h.starts.Add(1) == 1
	switch in.Do {
	case "hold":
		job.Progress(25, "holding")
		select {
		case <-h.release:
		case <-ctx.Done():
			return in, ctx.Err()
		}
		job.Progress(-1, "released")
	case "fail once":
		if isFirst {
			return in, errors.New("it failed")
		}
	case "say too much":
		in.Say = strings.Repeat("x", 32<<20)
	case "panic":
		panic("a secret")
	case "name the caller":
		in.Say = fmt.Sprint(*serve.CallerOf(ctx))
	}
	for _, file := range job.Files {
		content, err := io.ReadAll(file)
		if err != nil {
			return in, err
		}
		result, err := job.Create(file.Name, file.MIME)
		if err != nil {
			return in, err
		}
		// The engine must notice a failure that the handler does not.
		_, _ = result.Write(bytes.ToUpper(content))
	}
	return in, nil
}

func toolsOf(run func(context.Context, order, *toolc.Job) (order, error)) (*toolc.Set, error) {
	content := func(_ context.Context, _ struct{}, job *toolc.Job) (string, error) {
		if len(job.Files) == 0 {
			return "no file", nil
		}
		text, err := io.ReadAll(job.Files[0])
		return string(text), err
	}
	return toolc.Load(storedCatalog(), bind.WithJobHandlers(bind.JobHandlers{
		"read":  bind.HandleJob(run),
		"write": bind.HandleJob(run),
		"brief": bind.HandleJob(run),
		"text":  bind.HandleJob(content),
		"now":   bind.HandleJob(content),
	}))
}

var quiet = slog.New(slog.DiscardHandler)

// onEachDatabase runs a test on SQLite and, if there is a server, on PostgreSQL.
func onEachDatabase(t *testing.T, test func(*testing.T, jobs.Config)) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) { test(t, jobs.Config{Dir: t.TempDir(), Logger: quiet}) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, onPostgres(t)) })
}

func onPostgres(t testing.TB) jobs.Config {
	return jobs.Config{Dir: t.TempDir(), Database: pgtest.URL(t), Logger: quiet}
}

// A site is a registry with an engine.
type site struct {
	client
	*handler
	set    *toolc.Set
	engine *jobs.Engine
}

// The tests' beat is fast, but their lease is long: one that waits for a lease's end moves that in the table.
const beat = 50 * time.Millisecond

func newSite(t *testing.T, config jobs.Config, adjust ...func(*serve.Config)) *site {
	t.Helper()
	s := &site{handler: &handler{release: make(chan struct{})}}
	var err error
	s.set, err = toolsOf(s.run)
	must(t, err)
	s.engine, err = jobs.OpenPaced(t.Context(), s.set, config, beat, time.Minute)
	must(t, err)
	registry := serve.Config{Jobs: s.engine, MCP: mcpserve.Handler, Authenticate: byName}
	for _, change := range adjust {
		change(&registry)
	}
	routes, err := serve.New(s.set, registry)
	must(t, err)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	t.Cleanup(s.stop)
	s.client = client{t: t, url: server.URL}
	return s
}

// stop closes the engine without waiting for its jobs.
func (s *site) stop() {
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	if err := s.engine.Close(ended); err != nil {
		s.t.Error(err)
	}
}

func byName(r *http.Request) (*serve.Caller, error) {
	name := r.Header.Get("Name")
	if name == "" {
		return nil, nil
	}
	return &serve.Caller{ID: name, Claims: map[string]any{"big": int64(9007199254740993)}}, nil
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for something that must come. Its limit is there only to end a test that hangs.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain until", what)
		}
	}
}

// A client makes requests, and holds every answer to the contract.
type client struct {
	t       *testing.T
	url     string
	headers []string
}

// with returns a client that also sends a header.
func (c client) with(name, value string) client {
	c.headers = append([]string{name, value}, c.headers...)
	return c
}

type reply struct {
	t      *testing.T
	status int
	header http.Header
	body   []byte
	*tree.Node
}

var (
	runContract = sync.OnceValue(func() *validate.Validator { return contract.Validator("run") })
	jobContract = sync.OnceValue(func() *validate.Validator { return contract.Validator("job") })
)

func (c client) open(method, path string, body io.Reader) *http.Response {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, body)
	must(c.t, err)
	for i := 0; i < len(c.headers); i += 2 {
		request.Header.Set(c.headers[i], c.headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	must(c.t, err)
	return response
}

func (c client) ask(method, path, body string) reply {
	c.t.Helper()
	response := c.open(method, path, strings.NewReader(body))
	defer response.Body.Close()
	r := reply{t: c.t, status: response.StatusCode, header: response.Header}
	var err error
	r.body, err = io.ReadAll(response.Body)
	must(c.t, err)
	r.Node, _ = tree.ParseBytes(r.body)
	var faults []validate.Fault
	switch {
	case r.Has("object"):
		faults = jobContract().Check(r.Node)
	case r.Has("state"):
		faults = runContract().Check(r.Node)
	}
	if faults != nil {
		c.t.Errorf("%s breaks the contract: %v", r.body, faults)
	}
	return r
}

func runPath(tool string) string { return "/api/v1/tools/" + tool + "/run" }
func jobPath(id string) string   { return "/api/v1/jobs/" + id }

func (c client) post(tool, body string) reply {
	c.t.Helper()
	return c.ask(http.MethodPost, runPath(tool), body)
}

// upload posts parts to the tool read, each a name and a content. A name such as "file a.txt" also names the file.
func (c client) upload(parts ...string) reply {
	c.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(parts); i += 2 {
		name, fileName, _ := strings.Cut(parts[i], " ")
		if fileName == "" {
			must(c.t, form.WriteField(name, parts[i+1]))
			continue
		}
		part, err := form.CreateFormFile(name, fileName)
		must(c.t, err)
		fmt.Fprint(part, parts[i+1])
	}
	must(c.t, form.Close())
	return c.with("Content-Type", form.FormDataContentType()).post("read", body.String())
}

func (c client) get(id string) reply {
	c.t.Helper()
	return c.ask(http.MethodGet, jobPath(id), "")
}

// await returns a job once it is in a state.
func (c client) await(id, state string) (job reply) {
	c.t.Helper()
	eventually(c.t, id+" is "+state, func() bool {
		job = c.get(id)
		if finished := job.Get("finished_at"); finished.Is(tree.String) {
			job.want("state", state)
		}
		return job.text("state") == state
	})
	return job
}

// holding returns the id of a new job once it is running, which it does until it is released.
func (c client) holding(tool string) string {
	c.t.Helper()
	id := c.post(tool, `{"input": {"do": "hold"}}`).wantStatus(http.StatusAccepted).id()
	eventually(c.t, id+" holds", func() bool { return c.get(id).text("progress.message") == "holding" })
	return id
}

// text returns the value at a path of members and indexes, such as "result.files.0.name".
func (r reply) text(path string) string {
	value := r.Node
	for step := range strings.SplitSeq(path, ".") {
		if index := int(step[0] - '0'); index >= 0 && index < len(value.List()) {
			value = value.Items[index]
		} else {
			value = value.Get(step)
		}
	}
	if value == nil {
		return ""
	}
	return cmp.Or(value.Str(), value.String())
}

// id returns the id of the job that the reply is or carries.
func (r reply) id() string { return cmp.Or(r.text("job.id"), r.text("id")) }

// want checks the values at some paths, given in pairs.
func (r reply) want(pairs ...string) reply {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := r.text(pairs[i]); got != pairs[i+1] {
			r.t.Fatalf("%s is %q, want %q, in %s", pairs[i], got, pairs[i+1], r.body)
		}
	}
	return r
}

func (r reply) wantStatus(status int) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("got the status %d, want %d, with %s", r.status, status, r.body)
	}
	return r
}

func (r reply) wantRefusal(status int, code string) reply {
	r.t.Helper()
	return r.wantStatus(status).want("code", code)
}

func (r reply) wantHeader(name, value string) reply {
	r.t.Helper()
	if got := r.header.Get(name); got != value {
		r.t.Errorf("%s is %q, want %q", name, got, value)
	}
	return r
}

func (r reply) wantBody(body string) reply {
	r.t.Helper()
	if string(r.body) != body {
		r.t.Errorf("got the body %q, want %q", r.body, body)
	}
	return r
}

func (h *handler) wantStarts(t *testing.T, starts int32) {
	t.Helper()
	if got := h.starts.Load(); got != starts {
		t.Errorf("the handler was started %d times, want %d", got, starts)
	}
}
