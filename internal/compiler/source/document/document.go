// Package document reads JSON and YAML files into trees, and follows $refs among them.
package document

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/source/remote"
	"github.com/toolc/toolc/internal/json/tree"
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
	Access    remote.Access
}

func (o Options) maxBytes() int64 { return cmp.Or(o.MaxBytes, DefaultMaxBytes) }
func (o Options) maxDepth() int   { return cmp.Or(o.MaxDepth, DefaultMaxDepth) }

// Document is a file and those that its $refs have led to.
type Document struct {
	Root *tree.Node
	// Diagnostics holds what reading has found so far; readers add theirs.
	Diagnostics diag.List
	// Duplicates lists repeated keys, for the reader to judge.
	Duplicates []Duplicate

	options Options
	// fetch is nil for a document that may reach no URL.
	fetch   func(*url.URL) ([]byte, error)
	fetcher *remote.Fetcher
	// files is indexed by [tree.Node.File]. An overlay's index leads to the first file, which its values are part of.
	files []*file
	// overlays maps the index of each overlay to its name.
	overlays map[uint16]string
	// loaded holds the outcome for each file that was tried, by its key.
	loaded map[string]loadResult
	// indexes maps each wide object that was looked into to the positions of its keys.
	indexes map[*tree.Node]map[string]int
	ids     identities
	guesses guesser
}

// Duplicate is the second appearance of a key in one object.
type Duplicate struct {
	Key   string
	Place diag.Place
}

type file struct {
	// name is how diagnostics call the file. Of path and url, at most one is set.
	name string
	path string
	url  *url.URL
	root *tree.Node
	// resource is nil until the file's identifiers have been read.
	resource *resource
	// asWritten maps each $id, and "#name" for each anchor, to its schema, whatever resource that is in.
	asWritten map[string]*tree.Node
}

type loadResult struct {
	root *tree.Node
	err  error
}

func newDocument(options Options) *Document {
	return &Document{
		options: options,
		loaded:  map[string]loadResult{},
		ids:     newIdentities(),
		indexes: map[*tree.Node]map[string]int{},
	}
}

// key is the same for every way to spell the file's path.
func (f *file) key() string {
	if f.url != nil {
		return f.url.String()
	}
	if abs, err := filepath.Abs(f.path); err == nil {
		return abs
	}
	return f.path
}

func (f *file) place(pos tree.Pos) diag.Place { return diag.Place{File: f.name, Pos: pos} }

// Name returns what diagnostics call the document's first file.
func (d *Document) Name() string { return d.files[0].name }

// URL returns where the document was fetched from, or nil.
func (d *Document) URL() *url.URL { return d.files[0].url }

// Place returns where a node of the document stands. For nil, that is the first file as a whole.
func (d *Document) Place(n *tree.Node) diag.Place {
	if n == nil {
		return diag.Place{File: d.Name()}
	}
	if overlay := d.overlays[n.File]; overlay != "" {
		return diag.Place{File: overlay, Pos: n.Pos}
	}
	return d.files[n.File].place(n.Pos)
}

// KeyPlace returns where an object's key stands, or the object if it has no such key.
func (d *Document) KeyPlace(object *tree.Node, key string) diag.Place {
	place := d.Place(object)
	// A member that a reader added has no position.
	if m := d.member(object, key); m.Pos.Line > 0 {
		place.Pos = m.Pos
		// An overlay puts its members among the spec's, and copies the spec's among its own.
		if d.overlays[m.Value.File] != "" || d.overlays[object.File] != "" {
			place.File = d.Place(m.Value).File
		}
	}
	return place
}

// Warn records that something at a node was repaired or dropped.
func (d *Document) Warn(at *tree.Node, format string, args ...any) {
	d.Diagnostics.Add(diag.Warning, d.Place(at), format, args...)
}

// Fail records an error at a node.
func (d *Document) Fail(at *tree.Node, format string, args ...any) {
	d.Diagnostics.Add(diag.Error, d.Place(at), format, args...)
}

// At is [tree.Node.At] for a node that no longer changes. It indexes the wide
// objects on its way, such as components.schemas, which every $ref looks into.
func (d *Document) At(n *tree.Node, steps ...string) *tree.Node {
	for _, step := range steps {
		if n.Is(tree.Array) {
			n = n.At(step)
		} else {
			n = d.member(n, step).Value
		}
	}
	return n
}

// longestScan is the number of members up to which an object is scanned and not indexed.
const longestScan = 16

// member returns an object's member, or the zero Member.
func (d *Document) member(object *tree.Node, key string) tree.Member {
	members := object.Entries()
	var position int
	var found bool
	if len(members) > longestScan {
		position, found = d.indexOf(object)[key]
	} else {
		position = slices.IndexFunc(members, func(m tree.Member) bool { return m.Key == key })
		found = position >= 0
	}
	if !found {
		return tree.Member{}
	}
	return members[position]
}

func (d *Document) indexOf(object *tree.Node) map[string]int {
	index := d.indexes[object]
	if index == nil {
		index = make(map[string]int, len(object.Members))
		for i, m := range object.Members {
			index[m.Key] = i
		}
		d.indexes[object] = index
	}
	return index
}
