// Package document reads JSON and YAML files into trees, and follows $refs among them.
package document

import (
	"cmp"
	"errors"
	"strings"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/charset"
)

// The default limits on a document.
const (
	DefaultMaxBytes = 256 << 20
	DefaultMaxDepth = 256
)

// Options says what reading a document may cost and reach. The zero value is the default.
type Options struct {
	MaxBytes int64
	MaxDepth int
	// AllowRefs lists the folders and URL prefixes that a $ref may reach
	// besides the document's own folder tree.
	AllowRefs []string
}

func (o Options) maxBytes() int64 { return cmp.Or(o.MaxBytes, DefaultMaxBytes) }
func (o Options) maxDepth() int   { return cmp.Or(o.MaxDepth, DefaultMaxDepth) }

const depthRemedy = "; if that is intended, raise --max-depth (maxDepth in toolc.yaml)"

// Parse reads one file that refers to no other.
func Parse(name string, data []byte, options Options) (*Document, error) {
	d := &Document{options: options}
	root, err := d.parse(&file{name: name}, data)
	d.Root = root
	return d, err
}

// parse adds a file to the document and returns its tree.
func (d *Document) parse(f *file, data []byte) (*tree.Node, error) {
	index := uint16(len(d.files))
	d.files = append(d.files, f)
	at := func(pos tree.Pos) diag.Place { return diag.Place{File: f.name, Pos: pos} }

	text, guessed := charset.Decode(data)
	if guessed > 0 {
		d.Diagnostics.Add(diag.Warning, at(tree.Pos{Line: int32(guessed)}), "the file is not UTF-8 and was read as Windows-1252; save it as UTF-8")
	}
	start := strings.TrimSpace(text)
	switch {
	case start == "":
		return nil, diag.Errorf(at(tree.Pos{}), "the file is empty")
	case start[0] == '<' && !strings.HasPrefix(start, "<<"):
		return nil, diag.Errorf(at(tree.Pos{Line: 1}), "this is HTML or XML, not JSON or YAML; download the raw file, not the page that shows it")
	}

	var duplicates []Duplicate
	options := tree.ParseOptions{MaxDepth: d.options.maxDepth(), File: index, OnDuplicate: func(key string, pos tree.Pos) {
		duplicates = append(duplicates, Duplicate{key, at(pos)})
	}}
	var err error
	if start[0] == '{' || start[0] == '[' || strings.HasPrefix(start, "//") || strings.HasPrefix(start, "/*") {
		f.root, err = parseJSON(text, options, func() { duplicates = nil })
	} else {
		f.root, err = parseYAML(text, options)
	}
	if syntax, ok := errors.AsType[*tree.SyntaxError](err); ok {
		if syntax.TooDeep {
			syntax.Message += depthRemedy
		}
		return nil, diag.Errorf(at(syntax.Pos), "%s", syntax.Message)
	}
	d.Duplicates = append(d.Duplicates, duplicates...)
	return f.root, err
}

// parseJSON reads JSON as JSON, because yaml.v3 refuses some of it. What is not
// JSON gets a second try as YAML's flow style, with comments or trailing commas.
func parseJSON(text string, options tree.ParseOptions, restart func()) (*tree.Node, error) {
	root, err := tree.Parse(text, options)
	syntax, failed := errors.AsType[*tree.SyntaxError](err)
	if !failed || syntax.TooDeep {
		return root, err
	}
	restart()
	if root, err := tree.Parse(blankExtensions(text), options); err == nil {
		return root, nil
	}
	restart()
	// In YAML a missing comma or colon can go unnoticed, so a file that quotes
	// its first key as JSON does is held to JSON's rules.
	if !strings.HasPrefix(strings.TrimLeft(text, "{[ \t\n"), `"`) {
		if root, err := parseYAML(text, options); err == nil {
			return root, nil
		}
	}
	syntax.Message = "not valid JSON: " + syntax.Message
	return nil, syntax
}

// blankExtensions overwrites the comments and trailing commas that editors
// allow in JSON with spaces, so that positions stay true.
func blankExtensions(text string) string {
	out := []byte(text)
	comma := -1
	blank := func(from int, closer string) int {
		end := len(text)
		if length := strings.Index(text[from+1:], closer); length >= 0 {
			end = from + 1 + length + len(closer)
		}
		for i := from; i < end; i++ {
			if out[i] != '\n' {
				out[i] = ' '
			}
		}
		return end - 1
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == ' ' || c == '\t' || c == '\n':
		case c == '#' || strings.HasPrefix(text[i:], "//"):
			i = blank(i, "\n")
		case strings.HasPrefix(text[i:], "/*"):
			i = blank(i, "*/")
		case c == ',':
			comma = i
		case c == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			comma = -1
		default:
			if comma >= 0 && (c == '}' || c == ']') {
				out[comma] = ' '
			}
			comma = -1
		}
	}
	return string(out)
}
