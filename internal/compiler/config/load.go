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

// Load reads a config file. Its error lists every fault, each with its place.
func Load(ctx context.Context, path string) ([]*Catalog, error) {
	doc, err := document.Load(ctx, path, nil, document.Options{})
	if err != nil {
		return nil, err
	}
	if err := checkHeadersAreMaps(doc); err != nil {
		return nil, err
	}
	doc.CheckShape(templates.Text("toolc.schema.json"), "version")
	if err := doc.Diagnostics.Err(); err != nil {
		return nil, err
	}

	r := reader{doc: doc, folder: filepath.Dir(path)}
	var catalogs []*Catalog
	for _, entry := range doc.Root.Get("catalogs").Items {
		catalog := r.catalog(entry)
		r.checkDistinct(entry, catalog, catalogs)
		catalogs = append(catalogs, catalog)
	}
	return catalogs, doc.Diagnostics.Err()
}

// reader reads a config whose shape has been checked, so it can rely on the type of each value.
type reader struct {
	doc *document.Document
	// folder is what the config's paths are relative to.
	folder string
}

func (r reader) catalog(entry *tree.Node) *Catalog {
	c := &Catalog{
		Source:           r.source(entry.Get("source").Text),
		Out:              r.path(entry.Get("out").Text),
		Overlays:         r.paths(entry.Get("overlays")),
		Document:         r.documentOptions(entry),
		FullDescriptions: entry.Get("fullDescriptions").IsTrue(),
		Include:          r.selector(entry.Get("include")),
		Exclude:          r.selector(entry.Get("exclude")),
		Prefix:           entry.Get("prefix").Str(),
		Go:               r.goBlock(entry.Get("go")),
		Exports:          []string{"catalog"},
		PublicURL:        strings.TrimRight(entry.Get("publicUrl").Str(), "/"),
		MaxSchemaBytes:   count(entry, "maxSchemaBytes"),
		MaxTokens:        count(entry, "maxTokens"),
		MaxTokensPlace:   r.doc.KeyPlace(entry, "maxTokens"),
	}
	c.Package = cmp.Or(entry.Get("package").Str(), DefaultPackage(c.Out))
	c.Name = cmp.Or(entry.Get("name").Str(), c.Package)
	if entry.Has("exports") {
		c.Exports = entry.Get("exports").Strings()
	}
	for _, tool := range r.settings(entry.Get("tools")) {
		c.Tools = append(c.Tools, r.tool(tool.Word, tool.Value))
	}

	if !naming.ValidPackage(c.Package) {
		r.doc.Fail(entry.Get("package"), "%q cannot be the name of a Go package; try %q",
			c.Package, naming.Package(c.Package))
	}
	if flag := entry.At("exclude", "readOnly"); flag.IsFalse() {
		r.doc.Fail(flag, "this excludes nothing; to leave out the writes, put readOnly: true under include")
	}
	return c
}

// checkDistinct reports a catalog that has the directory or the name of an earlier one.
func (r reader) checkDistinct(entry *tree.Node, c *Catalog, earlier []*Catalog) {
	out := entry.Get("out")
	for _, other := range earlier {
		switch {
		case absolute(other.Out) == absolute(c.Out):
			r.doc.Fail(out, "another catalog is already written to %s; give each its own directory", out.Text)
		case other.Name == c.Name:
			r.doc.Fail(entry, "another catalog is already called %q; give one of them a name", c.Name)
		}
	}
}

func (r reader) source(text string) string {
	if text == Builtin {
		return text
	}
	return r.path(text)
}

// path accepts either kind of slash, so that one config serves on every system.
func (r reader) path(text string) string {
	if document.IsURL(text) {
		return text
	}
	path := filepath.FromSlash(strings.ReplaceAll(text, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.folder, path)
}

func (r reader) paths(list *tree.Node) []string {
	var paths []string
	for _, text := range list.Strings() {
		paths = append(paths, r.path(text))
	}
	return paths
}

func (r reader) documentOptions(entry *tree.Node) document.Options {
	return document.Options{
		MaxBytes:  int64(count(entry, "maxSpecBytes")),
		MaxDepth:  count(entry, "maxDepth"),
		AllowRefs: r.paths(entry.Get("allowRefs")),
		Access:    r.access(entry),
	}
}

// count returns the integer under a key, or zero if the key is absent.
func count(entry *tree.Node, key string) int {
	n, _ := entry.Get(key).Int()
	return n
}

func (r reader) selector(n *tree.Node) Selector {
	for _, m := range n.Entries() {
		if m.Value.Is(tree.Array) && len(m.Value.Items) == 0 {
			r.doc.Fail(m.Value, "%s lists nothing, which could mean all or none; fill it in or remove it", m.Key)
		}
	}
	return Selector{
		Tags:     r.words(n.Get("tags")),
		Paths:    r.words(n.Get("paths")),
		Names:    r.words(n.Get("names")),
		Methods:  r.words(n.Get("methods")),
		ReadOnly: n.Get("readOnly").IsTrue(),
	}
}

func (r reader) tool(key Word, n *tree.Node) Tool {
	t := Tool{
		Key:         key,
		Name:        r.word(n.Get("name")),
		Title:       n.Get("title").Str(),
		Description: strings.TrimSpace(n.Get("description").Str()),
		Keywords:    n.Get("keywords").Strings(),
		Arguments:   r.settings(n.Get("arguments")),
		Fixed:       r.settings(n.Get("fixed")),
		Hide:        r.words(n.Get("hide")),
		Bound:       r.words(n.Get("bound")),
		AllowSlash:  r.words(n.Get("allowSlash")),
		Select:      r.words(n.Get("select")),
		Pagination:  r.pagination(n.Get("pagination")),
	}
	if effects := n.Get("sideEffects"); effects != nil {
		t.SideEffects = new(SideEffects(effects))
	}
	if capability := n.Get("capability"); capability != nil {
		t.Capability = &Capability{
			Reads:  cmp.Or(capability.Get("reads"), capability).Str(),
			Writes: cmp.Or(capability.Get("writes"), capability).Str(),
		}
	}
	if short := n.Get("shortArguments"); short != nil {
		t.ShortArguments = new(short.IsTrue())
	}
	if t.IsGlob() {
		r.checkGlobEntry(key, n)
	}
	return t
}

// checkGlobEntry reports the keys that would leave a model unable to tell the matching tools apart.
func (r reader) checkGlobEntry(glob Word, n *tree.Node) {
	for _, setting := range r.settings(n) {
		switch setting.Text {
		case "name", "title", "description":
			r.doc.Diagnostics.Add(diag.Error, setting.Place,
				"%q is a glob, and a %s belongs to one tool; put it under that tool's name", glob.Text, setting.Text)
		}
	}
}

func (r reader) word(n *tree.Node) Word { return Word{Text: n.Str(), Place: r.doc.Place(n)} }

func (r reader) words(list *tree.Node) []Word {
	var words []Word
	for _, item := range list.List() {
		words = append(words, r.word(item))
	}
	return words
}

func (r reader) settings(object *tree.Node) []Setting {
	var settings []Setting
	for _, m := range object.Entries() {
		key := Word{Text: m.Key, Place: r.doc.KeyPlace(object, m.Key)}
		settings = append(settings, Setting{Word: key, Value: m.Value})
	}
	return settings
}
