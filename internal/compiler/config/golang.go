package config

import (
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/suggest"
)

// Go is the go block, which changes the bindings and nothing that a model sees. Its zero value changes nothing.
type Go struct {
	Formats []Format
	Renames []Rename
	// TrimPrefixes lists the starts to take off the names of types.
	TrimPrefixes []Word
	Getters      bool
	// Answers says whether an Output is wrapped to hold several answers. It is nil if the lock is to decide.
	Answers *bool
}

// Format gives the scalars with a schema's format a Go type.
type Format struct {
	Word
	Type GoType
}

// GoType names a Go type. Path is its package's import path, and is empty for a predeclared type.
type GoType struct{ Path, Name string }

// Rename gives a type a name. From is the name of its schema, or the Go name that it has without the go block.
type Rename struct{ From, To Word }

// standardTypes lists those of the standard library that stand for a JSON string or number, as people write them.
var standardTypes = []string{
	"string", "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64",
	"float32", "float64", "time.Time", "json.Number", "json.RawMessage", "big.Int",
	"net.IP", "netip.Addr", "netip.AddrPort", "netip.Prefix",
}

// standardPaths has the import paths that are more than their package's name.
var standardPaths = map[string]string{
	"big": "math/big", "json": "encoding/json", "netip": "net/netip", "url": "net/url",
}

var importPath = regexp.MustCompile(`^\w[\w.~-]*(/\w[\w.~+-]*)*$`)

func (r reader) goBlock(n *tree.Node) Go {
	block := Go{TrimPrefixes: r.words(n.Get("trimPrefixes")), Getters: n.Get("getters").IsTrue()}
	if answers := n.Get("answers"); answers != nil {
		block.Answers = new(answers.IsTrue())
	}
	for _, format := range r.settings(n.Get("formats")) {
		typ, err := parseGoType(format.Value.Text)
		if err != nil {
			r.doc.Fail(format.Value, "%v", err)
		}
		block.Formats = append(block.Formats, Format{Word: format.Word, Type: typ})
	}
	for _, rename := range r.settings(n.Get("rename")) {
		name := rename.Value.Text
		if !token.IsIdentifier(name) || !token.IsExported(name) {
			r.doc.Fail(rename.Value, "%q cannot be the name of an exported Go type; try %q",
				name, naming.Exported(name))
		}
		block.Renames = append(block.Renames, Rename{From: rename.Word, To: r.word(rename.Value)})
	}
	return block
}

// parseGoType reads "int32", "time.Time", "encoding/json.Number" or "github.com/google/uuid.UUID".
func parseGoType(text string) (GoType, error) {
	const remedy = "write a type with its import path, as in github.com/google/uuid.UUID"
	if strings.HasPrefix(text, "*") {
		return GoType{}, fmt.Errorf("%q is a pointer; leave out the *, since optional fields become pointers", text)
	}
	dot := strings.LastIndexByte(text, '.')
	typ := GoType{Path: text[:max(dot, 0)], Name: text[dot+1:]}
	// A path of one word could only be a standard package's.
	isImported := strings.ContainsAny(typ.Path, "./")
	for name, path := range standardPaths {
		if typ.Path == name || typ.Path == path {
			typ.Path = path
			text = name + "." + typ.Name
			isImported = false
		}
	}
	switch {
	case slices.Contains(standardTypes, text):
		return typ, nil
	case text == "time.Duration" || text == "url.URL":
		return GoType{}, fmt.Errorf("%s does not read and write itself as JSON text; "+
			"name a type of your own that has MarshalText and UnmarshalText", text)
	case !isImported:
		return GoType{}, fmt.Errorf("%q is not a standard type that a string or a number can have; %s%s",
			text, remedy, suggest.Perhaps(text, standardTypes))
	case !importPath.MatchString(typ.Path) || !token.IsIdentifier(typ.Name) || !token.IsExported(typ.Name):
		return GoType{}, fmt.Errorf("%q does not name an exported type of a package; %s", text, remedy)
	}
	return typ, nil
}
