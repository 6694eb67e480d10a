package document

import (
	"errors"
	"strings"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/charset"
)

// Parse reads one file that refers to no other.
func Parse(name string, data []byte, options Options) (*Document, error) {
	d := newDocument(options)
	root, err := d.parse(&file{name: name}, data)
	d.Root = root
	return d, err
}

// parse adds a file to the document and returns its tree.
func (d *Document) parse(f *file, data []byte) (*tree.Node, error) {
	p := fileParser{file: f, index: uint16(len(d.files)), maxDepth: d.options.maxDepth()}
	d.files = append(d.files, f)

	text, guessedLine := charset.Decode(data)
	if guessedLine > 0 {
		d.Diagnostics.Add(diag.Warning, f.place(tree.Pos{Line: int32(guessedLine)}),
			"the file is not UTF-8 and was read as Windows-1252; save it as UTF-8")
	}
	root, err := p.parse(text)
	if err != nil {
		return nil, f.diagnostic(err)
	}
	f.root = root
	d.Duplicates = append(d.Duplicates, p.duplicates...)
	return root, nil
}

// diagnostic gives a syntax error the file's name.
func (f *file) diagnostic(err error) error {
	syntax, ok := errors.AsType[*tree.SyntaxError](err)
	if !ok {
		return err
	}
	message := syntax.Message
	if syntax.TooDeep {
		message += "; if that is intended, raise --max-depth (maxDepth in toolc.yaml)"
	}
	return diag.Errorf(f.place(syntax.Pos), "%s", message)
}

// fileParser reads the text of one file, which may take several attempts.
type fileParser struct {
	file     *file
	index    uint16
	maxDepth int
	// duplicates are those of the latest attempt.
	duplicates []Duplicate
}

// attempt returns the options for a fresh reading of the text.
func (p *fileParser) attempt() tree.ParseOptions {
	p.duplicates = nil
	return tree.ParseOptions{MaxDepth: p.maxDepth, File: p.index, OnDuplicate: p.noteDuplicate, Separable: true}
}

func (p *fileParser) noteDuplicate(key string, pos tree.Pos) {
	p.duplicates = append(p.duplicates, Duplicate{Key: key, Place: p.file.place(pos)})
}

// parse tells JSON from YAML by how the text starts, since a file's name may be anything.
func (p *fileParser) parse(text string) (*tree.Node, error) {
	start := strings.TrimSpace(text)
	switch {
	case start == "":
		return nil, &tree.SyntaxError{Message: "the file is empty"}
	case isMarkup(start):
		return nil, &tree.SyntaxError{
			Pos:     tree.Pos{Line: 1},
			Message: "this is HTML or XML, not JSON or YAML; download the raw file, not the page that shows it",
		}
	case startsLikeJSON(start):
		return p.parseJSON(text)
	}
	return parseYAML(text, p.attempt())
}

// isMarkup does not count "<<", which is YAML's merge key or the mark of a merge conflict.
func isMarkup(start string) bool {
	return start[0] == '<' && !strings.HasPrefix(start, "<<")
}

func startsLikeJSON(start string) bool {
	isComment := strings.HasPrefix(start, "//") || strings.HasPrefix(start, "/*")
	return start[0] == '{' || start[0] == '[' || isComment
}

// parseJSON reads JSON as JSON, because yaml.v3 refuses some of it. What is not
// JSON is tried without comments and trailing commas, and then as YAML's flow style.
func (p *fileParser) parseJSON(text string) (*tree.Node, error) {
	root, err := tree.Parse(text, p.attempt())
	syntax, failed := errors.AsType[*tree.SyntaxError](err)
	if !failed || syntax.TooDeep {
		return root, err
	}
	if root, err := tree.Parse(blankExtensions(text), p.attempt()); err == nil {
		return root, nil
	}
	// In YAML a missing comma or colon can go unnoticed, so a file that quotes
	// its first key as JSON does is held to JSON's rules.
	quotesFirstKey := strings.HasPrefix(strings.TrimLeft(text, "{[ \t\n"), `"`)
	if !quotesFirstKey {
		if root, err := parseYAML(text, p.attempt()); err == nil {
			return root, nil
		}
	}
	syntax.Message = "not valid JSON: " + syntax.Message
	return nil, syntax
}
