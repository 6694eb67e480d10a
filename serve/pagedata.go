package serve

import (
	"errors"
	"net/http"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/workbench"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/text/phrase"
)

// dataToolPrefix is what a tool's id follows in the page's routes.
const dataToolPrefix = dataPrefix + "tools/"

// addDataRoutes adds what the page's script asks for. It sends the caller's token, so these show that caller's view.
func (s *server) addDataRoutes(mux *http.ServeMux) {
	const tool = dataToolPrefix + "{id}"
	mux.Handle(dataPrefix+"tools", s.pageRoute(s.rows))
	mux.Handle(tool, s.aboutTool(s.sheet))
	mux.Handle(tool+"/output", s.aboutTool(func(tool *model.Tool) any { return workbench.OutputOf(tool) }))
	mux.Handle(tool+"/views", s.aboutTool(func(tool *model.Tool) any { return workbench.ViewsOf(tool) }))
	mux.Handle(tool+"/preview", route(s.preview))
	mux.Handle(dataPrefix+"search", route(s.search))
	mux.Handle(dataPrefix+"caller", route(s.checkToken))
}

func (s *server) rows(*http.Request) (*document, *toolc.Error) {
	rows := make([]workbench.Row, len(s.tools))
	for i, tool := range s.tools {
		rows[i] = s.row(tool)
	}
	return jsonDocument(rows)
}

func (s *server) row(tool *model.Tool) workbench.Row {
	return workbench.RowOf(tool, handle.PreviewerOf(s.gated).Unavailable(tool.Name))
}

func (s *server) sheet(tool *model.Tool) any {
	return workbench.SheetOf(tool, s.row(tool), handle.PreviewerOf(s.gated).Mocks(tool.Name))
}

// aboutTool returns the route for a document about the tool that the path names.
func (s *server) aboutTool(describe func(*model.Tool) any) route {
	return s.pageRoute(func(r *http.Request) (*document, *toolc.Error) {
		tool, refused := s.find(toolID(r, dataToolPrefix))
		if refused != nil {
			return nil, refused
		}
		return jsonDocument(describe(tool))
	})
}

func jsonDocument(value any) (*document, *toolc.Error) {
	body, err := tree.Marshal(value)
	if err != nil {
		return nil, refusal(toolc.CodeRunFailed, "the page's data could not be written: %v", err)
	}
	return newDocument(jsonType, body), nil
}

// search answers with the ids of the tools for a query, best first.
func (s *server) search(w http.ResponseWriter, r *http.Request) *toolc.Error {
	const (
		longestQuery = 500
		mostRanked   = 50
	)
	if refused := requireMethod(w, r, http.MethodGet); refused != nil {
		return refused
	}
	query := phrase.Clip(r.URL.Query().Get("q"), longestQuery)
	ranked, err := s.gated.SearchContext(r.Context(), query, mostRanked)
	if err != nil && s.Logger != nil && r.Context().Err() == nil {
		s.Logger.WarnContext(r.Context(), "searched without the ranker", "cause", err)
	}
	ids := workbench.Find(query, s.tools, handle.Models(ranked))
	writeJSON(w, tree.NewStrings(ids).JSON())
	return nil
}

// preview takes a run request from someone who may run it, and answers as --dry-run would.
func (s *server) preview(w http.ResponseWriter, r *http.Request) *toolc.Error {
	if refused := requireMethod(w, r, http.MethodPost); refused != nil {
		return refused
	}
	tool, refused := s.find(toolID(r, dataToolPrefix))
	if refused != nil {
		return refused
	}
	who, refused := s.identify(r)
	if refused != nil {
		return refused
	}
	// A run's refusal would go to the audit log, which a preview at each keystroke must not fill.
	if err := s.rules.check(who, tool); err != nil {
		return refusalOf(err)
	}
	request, refused := s.requests.read(w, r, tool)
	if refused != nil {
		return refused
	}
	description, err := handle.PreviewerOf(s.gated).Preview(withCaller(r.Context(), who), tool.Name, request.input)
	if err != nil {
		return refusalOf(err)
	}
	writeJSON(w, description)
	return nil
}

// checkToken lets the page tell a wrong token as soon as it is typed.
func (s *server) checkToken(w http.ResponseWriter, r *http.Request) *toolc.Error {
	if refused := requireMethod(w, r, http.MethodGet); refused != nil {
		return refused
	}
	who, refused := s.identify(r)
	switch {
	case refused != nil:
		return refused
	case !who.authenticated:
		return invalidToken()
	}
	writeJSON(w, []byte("{}"))
	return nil
}

func requireMethod(w http.ResponseWriter, r *http.Request, method string) *toolc.Error {
	if r.Method == method {
		return nil
	}
	w.Header().Set("Allow", method)
	return refusal(problem.MethodNotAllowed, "this route takes %s", method)
}

// refusalOf returns an error of a call's or of the rules' as an answer.
func refusalOf(err error) *toolc.Error {
	if failure, ok := errors.AsType[*toolc.Error](err); ok {
		return failure
	}
	if worded, ok := errors.AsType[*problem.Error](err); ok {
		return refusal(worded.Code, "%s", worded.Detail)
	}
	return refusal(toolc.CodeRunFailed, "%v", err)
}

func writeJSON(w http.ResponseWriter, body []byte) {
	(&answer{status: http.StatusOK, contentType: jsonType, body: body}).write(w)
}
