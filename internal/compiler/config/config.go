// Package config reads toolc.yaml.
package config

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/templates"
)

// FileName is the config's usual name.
const FileName = "toolc.yaml"

// Builtin is the source that names the deterministic tools inside the command.
const Builtin = "agent-tools"

// Catalog says how one source becomes a catalog. Its paths are ready to open.
type Catalog struct {
	Source, Out, Package, Name string
	Document                   document.Options
	FullDescriptions           bool

	// Hint is a filter in words, from the command line.
	Hint             string
	Include, Exclude Selector
	Prefix           string
	Tools            []Tool

	Exports        []string
	PublicURL      string
	MaxSchemaBytes int
	MaxTokens      int
	// MaxTokensPlace is where to report a catalog that outgrows it.
	MaxTokensPlace diag.Place
}

// Word is a string of the config with its place.
type Word struct {
	Text  string
	Place diag.Place
}

// Selector is an include or an exclude.
type Selector struct {
	Tags, Paths, Names, Methods []Word
	ReadOnly                    bool
}

// Setting is an argument's name with a value for it.
type Setting struct {
	Word
	Value *tree.Node
}

// Tool is the changes to one tool.
type Tool struct {
	// Key names the tool as it is called without these changes.
	Key, Name          Word
	Title, Description string
	// SideEffects is nil if it is not overridden, and empty for none.
	SideEffects                     *string
	Arguments, Fixed                []Setting
	Hide, Bound, Select, AllowSlash []Word
}

// Load reads a config file.
func Load(ctx context.Context, path string) ([]*Catalog, error) {
	doc, err := document.Load(ctx, path, nil, document.Options{})
	if err != nil {
		return nil, err
	}
	if doc.CheckShape(templates.Text("toolc.schema.json"), "version"); doc.Diagnostics.Err() != nil {
		return nil, doc.Diagnostics.Err()
	}
	r := reader{doc, filepath.Dir(path)}
	var catalogs []*Catalog
	for _, n := range doc.Root.Get("catalogs").Items {
		c := r.catalog(n)
		for _, other := range catalogs {
			if absolute(other.Out) == absolute(c.Out) {
				doc.Fail(n.Get("out"), "another catalog is already written to %s; give each its own directory", n.Get("out").Text)
			} else if other.Name == c.Name {
				doc.Fail(n, "another catalog is already called %q; give one of them a name", c.Name)
			}
		}
		catalogs = append(catalogs, c)
	}
	return catalogs, doc.Diagnostics.Err()
}

// DefaultPackage returns the Go package for a generated directory.
func DefaultPackage(out string) string { return naming.Package(filepath.Base(absolute(out))) }

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

type reader struct {
	doc    *document.Document
	folder string
}

// path accepts either kind of slash, so that one config serves on every system.
func (r reader) path(text string) string {
	if document.IsURL(text) {
		return text
	}
	if text = filepath.FromSlash(strings.ReplaceAll(text, `\`, "/")); filepath.IsAbs(text) {
		return text
	}
	return filepath.Join(r.folder, text)
}

func (r reader) catalog(n *tree.Node) *Catalog {
	number := func(key string) int {
		i, _ := n.Get(key).Int()
		return i
	}
	c := &Catalog{
		Source: n.Get("source").Text, Out: r.path(n.Get("out").Text), Prefix: n.Get("prefix").Str(),
		Document:         document.Options{MaxBytes: int64(number("maxSpecBytes")), MaxDepth: number("maxDepth")},
		FullDescriptions: n.Get("fullDescriptions").IsTrue(), PublicURL: strings.TrimRight(n.Get("publicUrl").Str(), "/"),
		Include: r.selector(n.Get("include")), Exclude: r.selector(n.Get("exclude")), Exports: []string{"catalog"},
		MaxSchemaBytes: number("maxSchemaBytes"), MaxTokens: number("maxTokens"), MaxTokensPlace: r.doc.KeyPlace(n, "maxTokens"),
	}
	if flag := n.At("exclude", "readOnly"); flag.IsFalse() {
		r.doc.Fail(flag, "this excludes nothing; to leave out the writes, put readOnly: true under include")
	}
	if c.Source != Builtin {
		c.Source = r.path(c.Source)
	}
	c.Package = cmp.Or(n.Get("package").Str(), DefaultPackage(c.Out))
	if c.Name = cmp.Or(n.Get("name").Str(), c.Package); !naming.ValidPackage(c.Package) {
		r.doc.Fail(n.Get("package"), "%q cannot be the name of a Go package; try %q", c.Package, naming.Package(c.Package))
	}
	if n.Has("exports") {
		c.Exports = n.Get("exports").Strings()
	}
	for _, allowed := range n.Get("allowRefs").Strings() {
		c.Document.AllowRefs = append(c.Document.AllowRefs, r.path(allowed))
	}
	for _, tool := range r.settings(n.Get("tools")) {
		c.Tools = append(c.Tools, r.tool(tool.Word, tool.Value))
	}
	return c
}

func (r reader) selector(n *tree.Node) Selector {
	for _, m := range n.Entries() {
		if m.Value.Is(tree.Array) && len(m.Value.Items) == 0 {
			r.doc.Fail(m.Value, "%s lists nothing, which could mean all or none; fill it in or remove it", m.Key)
		}
	}
	return Selector{r.words(n.Get("tags")), r.words(n.Get("paths")), r.words(n.Get("names")), r.words(n.Get("methods")), n.Get("readOnly").IsTrue()}
}

func (r reader) tool(key Word, n *tree.Node) Tool {
	t := Tool{
		Key: key, Name: Word{n.Get("name").Str(), r.doc.Place(n.Get("name"))},
		Title: n.Get("title").Str(), Description: strings.TrimSpace(n.Get("description").Str()),
		Arguments: r.settings(n.Get("arguments")), Fixed: r.settings(n.Get("fixed")),
		Hide: r.words(n.Get("hide")), Bound: r.words(n.Get("bound")), Select: r.words(n.Get("select")), AllowSlash: r.words(n.Get("allowSlash")),
	}
	if effects := n.Get("sideEffects"); effects != nil {
		t.SideEffects = new(SideEffects(effects))
	}
	return t
}

// SideEffects reads the key of that name, which catalog YAML has too. It gives "" for none.
func SideEffects(n *tree.Node) string {
	switch text := strings.TrimSpace(n.Str()); strings.ToLower(strings.TrimSuffix(text, ".")) {
	case "none", "false", "no":
		return ""
	case "true", "yes":
		return "Changes data."
	default:
		return text
	}
}

func (r reader) words(list *tree.Node) []Word {
	var words []Word
	for _, item := range list.List() {
		words = append(words, Word{item.Text, r.doc.Place(item)})
	}
	return words
}

func (r reader) settings(object *tree.Node) []Setting {
	var settings []Setting
	for _, m := range object.Entries() {
		settings = append(settings, Setting{Word{m.Key, r.doc.KeyPlace(object, m.Key)}, m.Value})
	}
	return settings
}
