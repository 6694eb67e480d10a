// Package serve offers a [toolc.Set] as a REST registry that keeps the
// tools.tool-list@1 contract, with a web page to browse and try it.
package serve

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/lru"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/suggest"
)

// Config adjusts a registry. With the zero Config, only anonymous tools can be run.
type Config struct {
	// Token is the bearer token that grants every capability. It is never passed upstream.
	Token string
	// Authenticate, if set, is used in place of Token. It returns nil and no
	// error for a request without credentials, and an error for one with bad ones.
	Authenticate func(*http.Request) (*Caller, error)
	// PublicURL is where others reach the registry. The default is the catalog's
	// own, if it has one. With a public URL, other websites may read the list.
	PublicURL string
	// AllowedHosts names the hosts that a request to a loopback address may
	// ask for, besides loopback itself and the public URL's.
	AllowedHosts []string
	// Quotas limits the cost that one caller may spend in a minute, for each
	// quota class. A class that is not listed is unlimited.
	Quotas map[string]int
	// MaxConcurrent is how many runs may be under way at once. The default is 64.
	MaxConcurrent int
	// MaxRequestBytes is the size of a request's body. The default leaves room for 4 MiB of arguments.
	MaxRequestBytes int
	// MCP, if set, makes the handler for /mcp from the set behind the registry's
	// gate. Pass mcpserve.Handler.
	MCP func(*toolc.Set) http.Handler
	// Logger, if set, gets a line for each request, without its query, headers or body.
	Logger *slog.Logger
}

// A Caller is who a request is from.
type Caller struct {
	// ID keys the caller's quotas and idempotent replays.
	ID string
	// Capabilities lists what the caller may run: "tools.tool.run", "tools.net.probe".
	Capabilities []string
}

type server struct {
	Config
	// gated is the set behind the gate; nothing here calls any other.
	gated     *toolc.Set
	tools     []*model.Tool
	byID      map[string]*model.Tool
	catalogs  []*model.Catalog
	updatedAt string
	public    *url.URL
	mcp       http.Handler
	envelope  *validate.Validator
	documents *lru.Cache[documentKey, *document]
	replays   *replays
}

// New returns the registry's handler. It can be mounted under a prefix with [http.StripPrefix].
func New(set *toolc.Set, config Config) (http.Handler, error) {
	s := &server{
		Config: config, byID: map[string]*model.Tool{}, updatedAt: time.Unix(0, 0).UTC().Format(model.TimeLayout),
		envelope: contract.Validator("run-request"), documents: lru.New[documentKey, *document](cachedBytes), replays: newReplays(),
	}
	s.MaxRequestBytes = cmp.Or(s.MaxRequestBytes, settings.DefaultMaxArgumentBytes+settings.EnvelopeBytes)
	for _, tool := range set.List() {
		t, err := handle.Entry(tool).Decode()
		if err != nil {
			return nil, err
		}
		if other := s.byID[t.ID]; other != nil {
			return nil, fmt.Errorf("%s and %s both have the id %s; give one of their catalogs a prefix", other.Name, t.Name, t.ID)
		}
		if s.tools, s.byID[t.ID] = append(s.tools, t), t; !slices.Contains(s.catalogs, t.Catalog) {
			s.catalogs, s.updatedAt = append(s.catalogs, t.Catalog), max(s.updatedAt, t.Catalog.UpdatedAt)
		}
	}
	// One catalog's public URL must not open the others to the web.
	if len(s.catalogs) > 0 && !slices.ContainsFunc(s.catalogs, func(c *model.Catalog) bool { return c.PublicURL != s.catalogs[0].PublicURL }) {
		s.PublicURL = cmp.Or(s.PublicURL, s.catalogs[0].PublicURL)
	}
	if err := s.checkConfig(); err != nil {
		return nil, err
	}
	if s.gated = set.Wrap(newGate(s.Config).admit); config.MCP != nil {
		s.mcp = config.MCP(s.gated)
	}
	return s, nil
}

func (s *server) checkConfig() (err error) {
	if s.PublicURL = strings.TrimRight(s.PublicURL, "/"); s.PublicURL != "" {
		s.public, err = url.Parse(s.PublicURL)
		if err != nil || s.public.Host == "" || s.public.Scheme != "http" && s.public.Scheme != "https" || s.public.User != nil || strings.ContainsAny(s.PublicURL, "?# ") {
			return errors.New("the public URL must be http(s)://HOST, perhaps with a path")
		}
	}
	if s.MaxConcurrent < 0 || s.MaxRequestBytes < 0 {
		return errors.New("a limit must not be negative")
	}
	classes := map[string]bool{}
	for _, t := range s.tools {
		classes[contract.TermsOf(t).QuotaClass] = true
	}
	for class, allowance := range s.Quotas {
		if !classes[class] {
			return fmt.Errorf("no tool is in the quota class %q; %s", class, suggest.Hint(class, slices.Sorted(maps.Keys(classes))))
		} else if allowance < 0 {
			return fmt.Errorf("the quota of %s must not be negative", class)
		}
	}
	return nil
}

// ValidateToolList checks JSON against tools.tool-list@1: the contract's
// schemas and its further rules. It returns nothing for a valid list.
func ValidateToolList(list []byte) []toolc.Fault {
	return validate.Public[toolc.Fault](contract.CheckFile(list))
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.Logger != nil {
		recorder, start := &statusRecorder{ResponseWriter: w, status: http.StatusOK}, time.Now()
		w = recorder
		defer func() {
			s.Logger.LogAttrs(r.Context(), slog.LevelInfo, "request", slog.String("method", r.Method),
				slog.String("path", phrase.Clip(r.URL.Path, 200)), slog.Int("status", recorder.status), slog.Duration("took", time.Since(start)))
		}()
	}
	if err := s.route(w, r); err != nil {
		writeProblem(w, err)
	}
}

func (s *server) route(w http.ResponseWriter, r *http.Request) *toolc.Error {
	if err := s.checkOrigin(r); err != nil {
		return err
	}
	path := r.URL.Path
	rest, underTools := strings.CutPrefix(path, contract.ToolsPath+"/")
	id, action, _ := strings.Cut(rest, "/")
	switch {
	case path == contract.ToolsPath:
		return s.read(w, r, true, s.list)
	case underTools && action == "run":
		return s.run(w, r, id)
	case underTools && (action == "" || action == "schema"):
		return s.read(w, r, true, func(key documentKey) (*document, *toolc.Error) { return s.describe(key.base, id, action == "schema") })
	case path == "/mcp" && s.mcp != nil:
		caller, err := s.identify(r)
		if r.ContentLength > int64(s.MaxRequestBytes) {
			err = s.tooLarge()
		}
		if err == nil {
			r = r.WithContext(withCaller(r.Context(), caller))
			r.Body = http.MaxBytesReader(w, r.Body, int64(s.MaxRequestBytes))
			s.mcp.ServeHTTP(w, r)
		}
		return err
	case path == "/healthz":
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprintln(w, "ok")
		return nil
	}
	return s.read(w, r, false, s.page)
}

// find returns the tool with an id, or says why there is none.
func (s *server) find(id string) (*model.Tool, *toolc.Error) {
	if t := s.byID[id]; t != nil {
		return t, nil
	}
	for _, c := range s.catalogs {
		if slices.Contains(c.Planned, id) {
			return nil, refusal(toolc.CodeNotFound, "%s is planned, and is not a tool yet", id)
		}
		if original := c.Mirrors[id]; s.byID[original] != nil {
			return nil, refusal(toolc.CodeNotFound, "%s is a mirror of %s; use that id", id, original)
		}
	}
	return nil, refusal(toolc.CodeNotFound, "there is no tool with the id %q%s", phrase.Clip(id, 60), suggest.Perhaps(id, slices.Collect(maps.Keys(s.byID))))
}

func refusal(code, format string, args ...any) *toolc.Error {
	return &toolc.Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (s *server) tooLarge() *toolc.Error {
	return refusal(toolc.CodeInputTooLarge, "the request is larger than the limit of %d bytes; send less", s.MaxRequestBytes)
}

func writeProblem(w http.ResponseWriter, err *toolc.Error) {
	status, _ := problem.Describe(err.Code)
	header := w.Header()
	if status == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	setRetryAfter(header, err.RetryAfter)
	body, _ := err.MarshalJSON()
	writeJSON(w, status, "application/problem+json", body)
}

func setRetryAfter(header http.Header, wait time.Duration) {
	if wait > 0 {
		header.Set("Retry-After", strconv.Itoa(int((wait+time.Second-1)/time.Second)))
	}
}

func writeJSON(w http.ResponseWriter, status int, contentType string, body []byte) {
	header := w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("Cache-Control", "no-store")
	header["X-Content-Type-Options"] = noSniff
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone cannot be told
}

type statusRecorder struct {
	http.ResponseWriter
	status int
}

func (r *statusRecorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

// Unwrap lets MCP flush its streams through an http.ResponseController.
func (r *statusRecorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
