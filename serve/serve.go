// Package serve offers a [toolc.Set] as a REST registry that keeps the
// tools.tool-list@1 contract, with a web page to browse and try it.
package serve

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/lru"
	"github.com/toolc/toolc/internal/runtime/origin"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/text/phrase"
)

type server struct {
	Config
	*directory
	// public is nil unless the registry has a public URL.
	public  *url.URL
	origins *http.CrossOriginProtection
	routes  *http.ServeMux

	// gated is the set behind the gate. Nothing here calls any other.
	gated     *toolc.Set
	requests  *requestReader
	state     state
	jobs      *jobDesk
	documents *lru.Cache[documentKey, *document]

	rules *rules
	// scopes lists the capabilities that the tools ask for.
	scopes []string
	// views holds copies of this server for HideForbidden. Only those have a viewKey.
	views   *lru.Cache[string, *server]
	viewKey string
	// whole is the server that has every tool, of which this one may be a view.
	whole *server
}

// New returns the registry's handler. It can be mounted under a prefix with [http.StripPrefix].
func New(set *toolc.Set, config Config) (http.Handler, error) {
	directory, err := newDirectory(set)
	if err != nil {
		return nil, err
	}
	config.PublicURL = strings.TrimRight(cmp.Or(config.PublicURL, directory.sharedPublicURL()), "/")
	public, err := parsePublicURL(config.PublicURL)
	if err != nil {
		return nil, err
	}
	if err := config.check(directory.tools); err != nil {
		return nil, err
	}
	config.MaxConcurrent = cmp.Or(config.MaxConcurrent, contract.DefaultMaxConcurrent)
	config.MaxRequestBytes = cmp.Or(config.MaxRequestBytes, admit.DefaultMaxBytes+contract.EnvelopeBytes)
	origins, err := newOriginProtection(public)
	if err != nil {
		return nil, err
	}
	rules, err := newRules(&config, directory)
	if err != nil {
		return nil, err
	}
	directory.restate(rules)

	state := newState(config)
	s := &server{
		Config:    config,
		directory: directory,
		public:    public,
		origins:   origins,
		gated:     newGate(config, rules, state).around(set).Wrap(config.Middleware...),
		requests:  newRequestReader(config),
		state:     state,
		jobs:      newJobDesk(config),
		documents: lru.New[documentKey, *document](cachedBytes),
		rules:     rules,
		scopes:    scopesOf(directory.tools),
		views:     lru.New[string, *server](mostViews),
	}
	s.whole = s
	s.routes = s.newRoutes()
	return s, nil
}

// ValidateToolList checks JSON against tools.tool-list@1: the contract's
// schemas and its further rules. It returns nothing for a valid list.
func ValidateToolList(list []byte) []toolc.Fault {
	return validate.Public[toolc.Fault](contract.CheckFile(list))
}

// A route answers a request, or returns the refusal to answer it with.
type route func(http.ResponseWriter, *http.Request) *toolc.Error

// ServeHTTP lets a ServeMux hold a route. The server calls the route itself, and so gets its refusal.
func (handle route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if refused := handle(w, r); refused != nil {
		writeProblem(w, refused)
	}
}

// A tool's id follows these prefixes in a path.
const (
	apiPrefix  = contract.ToolsPath + "/"
	pagePrefix = "/tool/"
)

// newRoutes names no methods in its patterns. Each route checks its own, because
// the contract wants a problem object where ServeMux would answer in plain text.
func (s *server) newRoutes() *http.ServeMux {
	const tool = apiPrefix + "{id}"
	mux := http.NewServeMux()
	mux.Handle(contract.ToolsPath, s.apiRoute(s.list))
	mux.Handle(tool, s.apiRoute(s.descriptor))
	mux.Handle(tool+"/{$}", s.apiRoute(s.descriptor))
	mux.Handle(tool+"/schema", s.apiRoute(s.schemas))
	mux.Handle(tool+"/run", route(s.run))
	s.addJobRoutes(mux)

	s.addPageRoutes(mux)

	mux.HandleFunc("/healthz", health)
	mux.Handle("/", route(noRoute))
	if s.Issuer != "" {
		mux.Handle(metadataPath, route(s.metadata))
		mux.Handle(metadataPath+"/", route(s.metadata))
	}
	if s.MCP != nil {
		mux.Handle("/mcp", s.mcpRoute(s.MCP(s.gated)))
	}
	return mux
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.Logger != nil {
		recorder := &statusRecorder{ResponseWriter: w, status: http.StatusOK}
		defer s.logRequest(r, recorder, time.Now())
		w = recorder
	}
	refused := s.dispatch(w, r)
	switch {
	case refused == nil:
	case isWrongAddress(r, refused):
		s.writeMissingPage(w, r, refused)
	default:
		s.challenge(w.Header(), r, refused)
		writeProblem(w, refused)
	}
}

func (s *server) dispatch(w http.ResponseWriter, r *http.Request) *toolc.Error {
	if refused := s.checkOrigin(r); refused != nil {
		return refused
	}
	// ServeMux would redirect such a path, to a place that lacks the prefix under which we may be mounted.
	if !isCleanPath(r.URL.Path) {
		return noRoute(w, r)
	}
	if !s.HideForbidden || !showsTools(r) {
		return s.follow(w, r)
	}
	who, refused := s.identify(r)
	if refused != nil {
		return refused
	}
	return s.viewFor(who).follow(w, r.WithContext(withCaller(r.Context(), who)))
}

// follow passes a request to its route.
func (s *server) follow(w http.ResponseWriter, r *http.Request) *toolc.Error {
	handler := s.routeOf(r)
	if handle, isRoute := handler.(route); isRoute {
		return handle(w, r)
	}
	handler.ServeHTTP(w, r)
	return nil
}

// routeOf only looks a route up. ServeMux.ServeHTTP would also overwrite the request's
// pattern and path values, which an Authenticate hook may need from the router that we are mounted in.
func (s *server) routeOf(r *http.Request) http.Handler {
	if r.URL.RawPath != "" {
		// ServeMux does not take %2F for a slash, but toolID and the cache of documents do.
		r = &http.Request{Method: r.Method, Host: r.Host, URL: &url.URL{Path: r.URL.Path}}
	}
	handler, _ := s.routes.Handler(r)
	return handler
}

// toolID returns the step of a request's path that follows a prefix.
func toolID(r *http.Request, prefix string) string {
	id, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, prefix), "/")
	return id
}

func isCleanPath(p string) bool {
	if p == "/" {
		return true
	}
	p = strings.TrimSuffix(p, "/")
	return strings.HasPrefix(p, "/") && p != "/" && path.Clean(p) == p
}

func (s *server) logRequest(r *http.Request, answer *statusRecorder, start time.Time) {
	s.Logger.LogAttrs(r.Context(), slog.LevelInfo, "request",
		slog.String("method", r.Method),
		slog.String("path", phrase.Clip(r.URL.Path, 200)),
		slog.Int("status", answer.status),
		slog.Duration("took", time.Since(start)))
}

// mcpRoute tells the gate who is calling, and leaves the rest to the MCP handler.
func (s *server) mcpRoute(mcp http.Handler) route {
	return func(w http.ResponseWriter, r *http.Request) *toolc.Error {
		// MCP wants the origin of every request checked, since a GET can open a stream.
		if refused := s.checkCrossOrigin(asPost(r)); refused != nil {
			return refused
		}
		if r.ContentLength > int64(s.MaxRequestBytes) {
			return s.requests.tooLarge()
		}
		who, refused := s.identify(r)
		if refused != nil {
			return refused
		}
		answer := &deniable{ResponseWriter: w}
		answer.challenge = func(denied *toolc.Error) { s.challenge(w.Header(), r, denied) }
		ctx := s.jobs.context(r.Context(), who)
		from := origin.Of(ctx)
		from.Protocol = origin.MCP
		from.IsPersonal = s.HideForbidden
		from.CheckAny = func() error { return s.rules.checkAny(who, s.tools) }
		from.OnDenied = answer.deny

		r = r.WithContext(origin.NewContext(ctx, from))
		r.Body = http.MaxBytesReader(w, r.Body, int64(s.MaxRequestBytes))
		mcp.ServeHTTP(answer, r)
		return nil
	}
}

func health(w http.ResponseWriter, _ *http.Request) {
	w.Header()["Cache-Control"] = noStore
	fmt.Fprintln(w, "ok")
}

func noRoute(http.ResponseWriter, *http.Request) *toolc.Error {
	return refusal(problem.RouteNotFound, "there is nothing here; the tools are at %s", contract.ToolsPath)
}
