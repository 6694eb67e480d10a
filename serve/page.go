package serve

import (
	"bytes"
	"cmp"
	"html/template"
	"slices"
	"strings"
	"sync"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/text/prose"
	"github.com/toolc/toolc/templates"
)

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"summary": contract.Summary}).Parse(templates.Text("web/pages.html")))
})

type indexPage struct {
	Root, Title string
	Tools       []*model.Tool
	Families    []pageFamily
	Tokens      int
}

type pageFamily struct {
	ID, Name string
	Count    int
}

type toolPage struct {
	Root, Title, Family string
	Tool                *model.Tool
	Terms               contract.Terms
	Fields              []formField
	// Open is set if the tool takes arguments that it does not list.
	Open       bool
	Definition string
}

// formField is one argument in the form.
type formField struct {
	Name, Type, Description string
	Required                bool
	// Control is "text", "number", "choice" or "json".
	Control string
	// Choices and Example are JSON, except for the example of a text.
	Choices []string
	Example string
}

// page renders the web page's routes. Its links are relative, so it works under any prefix.
func (s *server) page(key documentKey) (*document, *toolc.Error) {
	id, isTool := strings.CutPrefix(key.path, "/tool/")
	switch {
	case key.path == "/assets/app.js":
		return newDocument("text/javascript; charset=utf-8", []byte(templates.Text("web/app.js"))), nil
	case key.path == "/assets/app.css":
		return newDocument("text/css; charset=utf-8", []byte(templates.Text("web/app.css"))), nil
	case key.path == "/":
		return render("index", s.indexPage())
	case isTool:
		t, err := s.find(id)
		if err != nil {
			return nil, err
		}
		return render("tool", s.toolPage(t))
	}
	return nil, refusal(problem.RouteNotFound, "there is nothing here; the tools are at %s", contract.ToolsPath)
}

func render(name string, data any) (*document, *toolc.Error) {
	var out bytes.Buffer
	if err := pages().ExecuteTemplate(&out, name, data); err != nil {
		return nil, refusal(toolc.CodeRunFailed, "the page could not be rendered: %v", err)
	}
	return newDocument("text/html; charset=utf-8", out.Bytes()), nil
}

func (s *server) title() string {
	var titles []string
	for _, c := range s.catalogs {
		if title := cmp.Or(c.Title, c.Name); !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	return cmp.Or(strings.Join(titles, " + "), "Tools")
}

func (s *server) indexPage() indexPage {
	page := indexPage{Root: ".", Title: s.title(), Tools: s.tools}
	for _, t := range s.tools {
		i := slices.IndexFunc(page.Families, func(f pageFamily) bool { return f.ID == t.Family })
		if i < 0 {
			i, page.Families = len(page.Families), append(page.Families, pageFamily{ID: t.Family, Name: t.Catalog.Families[t.Family]})
		}
		page.Families[i].Count++
		page.Tokens += t.Tokens()
	}
	return page
}

func (s *server) toolPage(t *model.Tool) toolPage {
	definition := tree.NewObject().AddText("name", t.Name).AddText("description", t.Description).Add("parameters", t.InputSchema())
	page := toolPage{
		Root: "..", Title: s.title(), Family: t.Catalog.Families[t.Family], Tool: t, Terms: contract.TermsOf(t),
		Open: !schema.IsClosed(t.Input), Definition: string(definition.Pretty()),
	}
	var example *tree.Node
	if len(t.Examples) > 0 {
		example = t.Examples[0].Input
	}
	for _, m := range t.Input.Get("properties").Entries() {
		flat, types := t.Catalog.Defs.Flatten(m.Value), t.Catalog.Defs.Types(m.Value)
		field := formField{
			Name: m.Key, Type: types.Label(), Required: schema.Requires(t.Input, m.Key), Control: "json",
			Description: strings.Join(prose.Paragraphs(flat.Get("description").Str()), " "),
		}
		values := schema.Values(flat)
		if types == schema.Boolean && values == nil {
			values = []*tree.Node{tree.NewBool(true), tree.NewBool(false)}
		}
		if given := example.Get(m.Key); given != nil {
			field.Example = given.String()
		}
		switch {
		case values != nil:
			field.Control = "choice"
			for _, value := range values {
				field.Choices = append(field.Choices, value.String())
			}
		case types&^schema.Null == schema.String:
			field.Control, field.Example = "text", example.Get(m.Key).Str()
		case types&^(schema.Number|schema.Null) == 0:
			field.Control = "number"
		}
		page.Fields = append(page.Fields, field)
	}
	return page
}
