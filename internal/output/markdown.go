package output

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"text/template"

	"github.com/toolc/toolc/internal/model"
	"github.com/toolc/toolc/internal/prose"
	"github.com/toolc/toolc/internal/schema"
	"github.com/toolc/toolc/internal/suggest"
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
	page, err := template.New("").Funcs(template.FuncMap{"text": escapeText, "code": codeSpan, "arguments": argumentRows, "returnType": returnType}).
		Parse(templates.Text("TOOLS.md.tmpl"))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, map[string]any{
		"Header": header, "Title": cmp.Or(c.Title, c.Name), "Count": suggest.Count(len(c.Tools), "tool"), "Families": families,
	})
	return out.Bytes(), err
}

// escapeText keeps a spec's words from being read as Markdown or HTML, and leaves the rest readable.
func escapeText(text string) string {
	text = prose.Line(text)
	var out strings.Builder
	isWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] >= '0' && text[i] <= '9' || text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z')
	}
	for i := range len(text) {
		switch c := text[i]; {
		case c == '<':
			out.WriteString("&lt;")
			continue
		case strings.IndexByte("\\`*[]|~", c) >= 0, c == '_' && (!isWord(i-1) || !isWord(i+1)), c == '&' && (isWord(i+1) || strings.HasPrefix(text[i:], "&#")),
			i == 0 && strings.IndexByte("#>-+=", c) >= 0:
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// codeSpan puts text between more backticks than it has in a row.
func codeSpan(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text = strings.ReplaceAll(prose.Clean(text), "\n", " "); len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// returnType is for tools written in Go, whose results are small enough to show.
func returnType(t *model.Tool) string {
	if s := t.ResultSchema(); t.HTTP == nil && s != nil {
		if schema.OnlyAnnotates(s, "type") {
			return cmp.Or(strings.Join(schema.Declared(s.Get("type")).Keyword().Strings(), " or "), s.Get("type").Str(), "any")
		}
		return t.OutputSchema().Without("description").String()
	}
	return ""
}

// argumentRows is for tools from OpenAPI, whose schemas are in catalog.json.
func argumentRows(t *model.Tool) string {
	if t.HTTP == nil {
		return ""
	}
	var rows strings.Builder
	for _, m := range t.Input.Get("properties").Members {
		flat := t.Catalog.Defs.Flatten(m.Value)
		kind := cmp.Or(strings.Join(t.Catalog.Defs.Types(m.Value).Keyword().Strings(), " or "), t.Catalog.Defs.Types(m.Value).Keyword().Str(), "any")
		if values := flat.Get("enum").Strings(); values != nil {
			kind = escapeText(suggest.Quoted(values, 8))
		}
		if schema.Requires(t.Input, m.Key) {
			kind += "; required"
		}
		rows.WriteString("| " + codeSpan(m.Key) + " | " + kind + " | " + escapeText(prose.Sentence(flat.Get("description").Str(), 200)) + " |\n")
	}
	return rows.String()
}
