package output

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"text/template"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/prose"
	"github.com/toolc/toolc/templates"
)

// The limits of one row in a table of arguments.
const (
	shownValues        = 8
	longestDescription = 200
)

// page is what the template of TOOLS.md shows.
type page struct {
	Header, Title string
	// Count words the number of tools.
	Count    string
	Families []*family
}

type family struct {
	Name  string
	Tools []*model.Tool
}

// markdown returns TOOLS.md.
func markdown(c *model.Catalog, header string) ([]byte, error) {
	functions := template.FuncMap{
		"text":      prose.Markdown,
		"code":      prose.CodeSpan,
		"arguments": enumTexts{}.argumentRows,
		"returns":   returns,
		"pages":     func(plan *model.Paging) string { return plan.Describe(prose.CodeSpan) + "." },
	}
	layout, err := template.New(markdownFile).Funcs(functions).Parse(templates.Text("TOOLS.md.tmpl"))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = layout.Execute(&out, page{
		Header:   header,
		Title:    cmp.Or(c.Title, c.Name),
		Count:    phrase.Count(len(c.Tools), "tool"),
		Families: families(c),
	})
	return out.Bytes(), err
}

// families groups the tools. The groups are in the order of their first tools.
func families(c *model.Catalog) []*family {
	var all []*family
	byID := map[string]*family{}
	for _, t := range c.Tools {
		f := byID[t.Family]
		if f == nil {
			f = &family{Name: c.Families[t.Family]}
			byID[t.Family] = f
			all = append(all, f)
		}
		f.Tools = append(f.Tools, t)
	}
	return all
}

// returns describes a tool's result. For a tool written in Go, whose results are small, it adds the type or schema.
func returns(t *model.Tool) string {
	if t.IsUpstream() {
		return prose.Markdown(t.Returns)
	}
	result := t.ResultSchema()
	if result == nil {
		return prose.Markdown(t.Returns)
	}
	defs := t.Catalog.Defs
	shape := defs.Types(result).Label()
	if !schema.OnlyAnnotates(result, "type") {
		shape = t.OutputSchema().Without("description").String()
	}
	if prose.Repeats(t.Returns, defs.Summary(result)) {
		return prose.CodeSpan(shape)
	}
	return prose.Markdown(t.Returns) + " " + prose.CodeSpan(shape)
}

// enumTexts remembers how each enum is shown, since many arguments may share a long one.
type enumTexts map[*tree.Node]string

// of returns "" for an enum that is absent, or that has no value to show.
func (e enumTexts) of(enum *tree.Node) string {
	text, isKnown := e[enum]
	if !isKnown {
		text = prose.Markdown(phrase.Quoted(enum.Strings(), shownValues))
		e[enum] = text
	}
	return text
}

// argumentRows returns the table for a tool from OpenAPI, whose schema is too large to show.
func (e enumTexts) argumentRows(t *model.Tool) string {
	if !t.IsUpstream() {
		return ""
	}
	defs := t.Catalog.Defs
	required := schema.Required(t.Input)
	var rows strings.Builder
	for _, argument := range t.Input.Get("properties").Entries() {
		flat := defs.Flatten(argument.Value)
		kind := cmp.Or(e.of(flat.Get("enum")), defs.Types(argument.Value).Label())
		if required.Has(argument.Key) {
			kind += "; required"
		}
		description := prose.Sentence(flat.Get("description").Str(), longestDescription)
		fmt.Fprintf(&rows, "| %s | %s | %s |\n", prose.CodeSpan(argument.Key), kind, prose.Markdown(description))
	}
	return rows.String()
}
