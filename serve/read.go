package serve

import (
	"net/http"
	"strings"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// cachedBytes bounds the rendered documents that are kept.
const cachedBytes = 64 << 20

// allowedHeaders are those that another website may send. The contract's own client always sends the tracing ones.
const allowedHeaders = "If-None-Match, traceparent, tracestate, X-OpenVibe-Request-Id"

// Header values that are the same in every answer are made once.
var (
	noSniff       = []string{"nosniff"}
	anyOrigin     = []string{"*"}
	exposeETag    = []string{"ETag"}
	varyEncoding  = []string{"Accept-Encoding"}
	gzipEncoding  = []string{"gzip"}
	cacheable     = []string{"public, max-age=300"}
	noStore       = []string{"no-store"}
	revalidate    = []string{"no-cache"}
	personal      = []string{"private, no-cache"}
	ownAssetsOnly = []string{"default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " +
		"img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
		"require-trusted-types-for 'script'; trusted-types 'none'"}
)

// A renderer makes the document for a request. It may depend only on what a documentKey holds.
type renderer func(*http.Request) (*document, *toolc.Error)

type documentKey struct{ view, base, path, query string }

// apiRoute serves one of the contract's documents. With a public URL, other websites may read it.
func (s *server) apiRoute(render renderer) route {
	return func(w http.ResponseWriter, r *http.Request) *toolc.Error {
		header := w.Header()
		if s.public != nil {
			header["Access-Control-Allow-Origin"] = anyOrigin
			header["Access-Control-Expose-Headers"] = exposeETag
		}
		if s.public != nil && r.Method == http.MethodOptions {
			header.Set("Access-Control-Allow-Headers", allowedHeaders)
			w.WriteHeader(http.StatusNoContent)
			return nil
		}
		d, refused := s.documentFor(w, r, render)
		if refused != nil {
			return refused
		}
		header["Cache-Control"] = s.caching(cacheable)
		d.write(w, r)
		return nil
	}
}

// pageRoute serves a part of the web page.
func (s *server) pageRoute(render renderer) route {
	return func(w http.ResponseWriter, r *http.Request) *toolc.Error {
		d, refused := s.documentFor(w, r, render)
		if refused != nil {
			return refused
		}
		w.Header()["Cache-Control"] = s.caching(revalidate)
		w.Header()["Content-Security-Policy"] = ownAssetsOnly
		d.write(w, r)
		return nil
	}
}

// caching keeps a proxy from giving one caller's view of the tools to another.
func (s *server) caching(usual []string) []string {
	if s.viewKey != "" {
		return personal
	}
	return usual
}

// documentFor returns the document that a GET or HEAD asks for, and renders it the first time.
func (s *server) documentFor(w http.ResponseWriter, r *http.Request, render renderer) (*document, *toolc.Error) {
	// This is about what the cache spends on an entry.
	const overhead = 1024
	key := documentKey{view: s.viewKey, base: s.base(r), path: r.URL.Path, query: r.URL.RawQuery}
	d, cached := s.documents.Get(key)
	if !cached {
		var refused *toolc.Error
		d, refused = render(r)
		if refused != nil {
			return nil, refused
		}
		s.documents.Add(key, d, overhead+len(key.base)+len(key.path)+len(key.query)+d.size())
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		return nil, refusal(problem.MethodNotAllowed, "this route takes GET")
	}
	return d, nil
}

// base returns the registry's URL: the public one, or else the one that this request used.
func (s *server) base(r *http.Request) string {
	if s.public != nil {
		return s.PublicURL
	}
	// What http.StripPrefix has taken off the path is still in the request's first line.
	requested, _, _ := strings.Cut(r.RequestURI, "?")
	prefix, mounted := strings.CutSuffix(requested, r.URL.Path)
	if !mounted || !strings.HasPrefix(prefix, "/") {
		prefix = ""
	}
	if r.TLS != nil {
		return "https://" + r.Host + prefix
	}
	return "http://" + r.Host + prefix
}
