package output

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"text/template"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/prose"
	"github.com/toolc/toolc/templates"
)

type family struct {
	id, Name string
	Tools    []*model.Tool
}

// markdown returns TOOLS.md.
func markdown(c *model.Catalog, header string) ([]byte, error) {
	var families []*family
	for _, t := range c.Tools {
		i := slices.IndexFunc(families, func(f *family) bool { return f.id == t.Family })
		if i < 0 {
			i, families = len(families), append(families, &family{id: t.Family, Name: c.Families[t.Family]})
		}
		families[i].Tools = append(families[i].Tools, t)
	}
	page, err := template.New("").Funcs(template.FuncMap{"text": prose.Markdown, "code": prose.CodeSpan, "arguments": argumentRows, "returns": returns}).
		Parse(templates.Text("TOOLS.md.tmpl"))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, map[string]any{
		"Header": header, "Title": cmp.Or(c.Title, c.Name), "Count": phrase.Count(len(c.Tools), "tool"), "Families": families,
	})
	return out.Bytes(), err
}

// returns adds the result's type for a tool written in Go, whose results are small enough to show.
func returns(t *model.Tool) string {
	s, defs := t.ResultSchema(), t.Catalog.Defs
	if t.HTTP != nil || s == nil {
		return prose.Markdown(t.Returns)
	}
	shown := prose.CodeSpan(t.OutputSchema().Without("description").String())
	if schema.OnlyAnnotates(s, "type") {
		shown = prose.CodeSpan(defs.Types(s).Label())
	}
	if prose.Repeats(t.Returns, defs.Summary(s)) {
		return shown
	}
	return prose.Markdown(t.Returns) + " " + shown
}

// argumentRows is for tools from OpenAPI, whose schemas are in catalog.json.
func argumentRows(t *model.Tool) string {
	if t.HTTP == nil {
		return ""
	}
	var rows strings.Builder
	for _, m := range t.Input.Get("properties").Members {
		flat := t.Catalog.Defs.Flatten(m.Value)
		kind := t.Catalog.Defs.Types(m.Value).Label()
		if values := flat.Get("enum").Strings(); values != nil {
			kind = prose.Markdown(phrase.Quoted(values, 8))
		}
		if schema.Requires(t.Input, m.Key) {
			kind += "; required"
		}
		rows.WriteString("| " + prose.CodeSpan(m.Key) + " | " + kind + " | " + prose.Markdown(prose.Sentence(flat.Get("description").Str(), 200)) + " |\n")
	}
	return rows.String()
}
