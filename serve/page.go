package serve

import (
	"bytes"
	"cmp"
	"html/template"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/templates"
)

var pages = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"summary": contract.Summary}
	return template.Must(template.New("").Funcs(functions).Parse(templates.Text("web/pages.html")))
})

// frame is what every page has. Its links are relative to Root, so that it works under any prefix.
type frame struct{ Root, Title string }

type indexPage struct {
	frame
	Tools    []*model.Tool
	Families []*pageFamily
	Tokens   int
}

type pageFamily struct {
	ID, Name string
	Count    int
}

type toolPage struct {
	frame
	Tool   *model.Tool
	Family string
	Terms  contract.Terms
	Fields []formField
	// Open is set if the tool takes arguments that it does not list.
	Open bool
	// Definition is what a model is shown, as JSON.
	Definition string
}

func asset(name, contentType string) renderer {
	return func(*http.Request) (*document, *toolc.Error) {
		return newDocument(contentType+"; charset=utf-8", []byte(templates.Text(name))), nil
	}
}

func (s *server) indexPage(*http.Request) (*document, *toolc.Error) {
	page := indexPage{frame: frame{Root: ".", Title: s.title()}, Tools: s.tools}
	families := map[string]*pageFamily{}
	for _, tool := range s.tools {
		family := families[tool.Family]
		if family == nil {
			family = &pageFamily{ID: tool.Family, Name: tool.Catalog.Families[tool.Family]}
			families[tool.Family] = family
			page.Families = append(page.Families, family)
		}
		family.Count++
		page.Tokens += tool.Tokens()
	}
	return renderPage("index", page)
}

func (s *server) toolPage(r *http.Request) (*document, *toolc.Error) {
	tool, refused := s.find(toolID(r, pagePrefix))
	if refused != nil {
		return nil, refused
	}
	definition := tree.NewObject().
		AddText("name", tool.Name).
		AddText("description", tool.Description).
		Add("parameters", tool.InputSchema())
	return renderPage("tool", toolPage{
		frame:      frame{Root: "..", Title: s.title()},
		Tool:       tool,
		Family:     tool.Catalog.Families[tool.Family],
		Terms:      contract.TermsOf(tool),
		Fields:     formFields(tool),
		Open:       !schema.IsClosed(tool.Input),
		Definition: string(definition.Pretty()),
	})
}

func renderPage(name string, data any) (*document, *toolc.Error) {
	var out bytes.Buffer
	if err := pages().ExecuteTemplate(&out, name, data); err != nil {
		return nil, refusal(toolc.CodeRunFailed, "the page could not be rendered: %v", err)
	}
	return newDocument("text/html; charset=utf-8", out.Bytes()), nil
}

func (s *server) title() string {
	var titles []string
	for _, catalog := range s.catalogs {
		if title := cmp.Or(catalog.Title, catalog.Name); !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	return cmp.Or(strings.Join(titles, " + "), "Tools")
}
