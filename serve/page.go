package serve

import (
	"bytes"
	"cmp"
	"html/template"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/prose"
	"github.com/toolc/toolc/templates"
)

// What lies under uiPrefix is the web page's own, and may change in any release.
const (
	uiPrefix   = "/ui/"
	dataPrefix = uiPrefix + "data/"
)

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Parse(templates.Text("web/pages.html")))
})

var assetTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8"}

// A frame is the HTML of a page, which its script then fills.
type frame struct {
	// Root leads back to the registry, so that the page works under any prefix.
	Root, Title string
	// Page is "list" or "tool", and is empty for a page without a script.
	Page, ToolID     string
	Heading, Summary string
	// TokenSource is "server" or "issuer", and is empty if no tool needs a token.
	TokenSource string
	// KeyHeaders lists the headers in which callers bring their own credentials.
	KeyHeaders []string
	// Mocked is set if no tool does anything.
	Mocked bool
}

func (s *server) addPageRoutes(mux *http.ServeMux) {
	mux.Handle("/{$}", s.pageRoute(s.listPage))
	mux.Handle(pagePrefix+"{id}", s.pageRoute(s.toolPage))
	mux.Handle("/assets/app.js", s.pageRoute(asset))
	mux.Handle("/assets/app.css", s.pageRoute(asset))
	mux.Handle(uiPrefix, s.pageRoute(asset))
	// ServeMux would redirect this path, to a place that lacks the prefix under which we may be mounted.
	mux.Handle(strings.TrimSuffix(uiPrefix, "/"), route(noRoute))
	s.addDataRoutes(mux)
}

// isFrameOrAsset reports whether a browser asks for a path by itself, and so without the caller's token.
func isFrameOrAsset(p string) bool {
	isAsset := strings.HasPrefix(p, "/assets/") || strings.HasPrefix(p, uiPrefix) && !strings.HasPrefix(p, dataPrefix)
	return isAsset || p == "/" || strings.HasPrefix(p, pagePrefix)
}

func asset(r *http.Request) (*document, *toolc.Error) {
	name := "web" + r.URL.Path
	contentType := assetTypes[path.Ext(name)]
	if contentType == "" || !templates.Has(name) {
		return nil, noRoute(nil, r)
	}
	return newDocument(contentType, []byte(templates.Text(name))), nil
}

func (s *server) listPage(*http.Request) (*document, *toolc.Error) {
	page := s.frame(".")
	page.Page = "list"
	return renderPage("workbench", page)
}

func (s *server) toolPage(r *http.Request) (*document, *toolc.Error) {
	page := s.frame("..")
	page.Page = "tool"
	page.ToolID = toolID(r, pagePrefix)
	// It is not known who is asking, so the frame must not tell whether a hidden tool exists.
	if !s.HideForbidden {
		tool, refused := s.find(page.ToolID)
		if refused != nil {
			return nil, refused
		}
		page.Heading = tool.Name
		page.Summary = contract.Summary(tool)
	}
	return renderPage("workbench", page)
}

func (s *server) frame(root string) frame {
	previewer := handle.PreviewerOf(s.gated)
	isLive := func(tool *model.Tool) bool { return !previewer.Mocks(tool.Name) }
	needsToken := func(tool *model.Tool) bool { return !contract.TermsOf(tool).Anonymous }
	page := frame{Root: root, Title: s.title(), Mocked: len(s.tools) > 0 && !slices.ContainsFunc(s.tools, isLive)}
	switch {
	case s.Authenticate != nil:
		page.TokenSource = "issuer"
	case slices.ContainsFunc(s.tools, needsToken):
		page.TokenSource = "server"
	}
	for _, credential := range s.CallerCredentials {
		if header := http.CanonicalHeaderKey(credential.Header); !slices.Contains(page.KeyHeaders, header) {
			page.KeyHeaders = append(page.KeyHeaders, header)
		}
	}
	return page
}

func (s *server) title() string {
	const plain = "Tools"
	if s.HideForbidden {
		return plain
	}
	var titles []string
	for _, catalog := range s.catalogs {
		if title := cmp.Or(catalog.Title, catalog.Name); !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	return cmp.Or(strings.Join(titles, " + "), plain)
}

func renderPage(name string, page frame) (*document, *toolc.Error) {
	var out bytes.Buffer
	if err := pages().ExecuteTemplate(&out, name, page); err != nil {
		return nil, refusal(toolc.CodeRunFailed, "the page could not be rendered: %v", err)
	}
	return newDocument("text/html; charset=utf-8", out.Bytes()), nil
}

// isWrongAddress reports whether a refusal is for a person who has opened an address that is no page.
func isWrongAddress(r *http.Request, refused *toolc.Error) bool {
	isForPrograms := func(prefix string) bool { return strings.HasPrefix(r.URL.Path, prefix) }
	if slices.ContainsFunc([]string{"/api/v1/", "/mcp", "/.well-known/", dataPrefix}, isForPrograms) {
		return false
	}
	// With HideForbidden, a token may be asked for before the path is looked at.
	codes := []string{problem.RouteNotFound, toolc.CodeNotFound, problem.TokenMissing}
	isMissing := slices.Contains(codes, refused.Code)
	return isMissing && r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html")
}

// writeMissingPage answers a wrong address with a way back.
func (s *server) writeMissingPage(w http.ResponseWriter, r *http.Request, refused *toolc.Error) {
	page := s.frame(s.base(r))
	if requested := r.URL.EscapedPath(); strings.HasPrefix(requested, "/") {
		page.Root = "." + strings.Repeat("/..", strings.Count(requested, "/")-1)
	}
	page.Heading = "Page not found"
	page.Summary = "There is nothing at this address."
	if refused.Code == toolc.CodeNotFound {
		page.Heading = "Tool not found"
		page.Summary = prose.Stop(prose.Capital(refused.Detail))
		page.ToolID = phrase.Clip(toolID(r, pagePrefix), 100)
	}
	rendered, failure := renderPage("missing", page)
	if failure != nil {
		writeProblem(w, failure)
		return
	}
	w.Header()["Content-Security-Policy"] = ownAssetsOnly
	missing := answer{status: http.StatusNotFound, contentType: rendered.contentType[0], body: rendered.plain.body}
	missing.write(w)
}
