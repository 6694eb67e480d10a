package document

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// A resource is a file, or a schema in it that has an $id. A $ref is resolved
// against the URI of the nearest one around it. That URI is only a name: it
// finds what the document holds, and is never fetched.
type resource struct {
	root *tree.Node
	uri  *url.URL
	// dynamicAnchors holds the schemas in it that have a $dynamicAnchor, by that name. A name may repeat.
	dynamicAnchors []tree.Member
}

// identities is what the files of a document say with $id, $self and anchors.
type identities struct {
	byURI map[string]*resource
	// around gives the resource of each object and $ref inside a schema with an $id. The rest are in their file's.
	around map[*tree.Node]*resource
	// anchors holds each anchored schema under every node that holds it, up to its resource.
	anchors map[anchorKey]*tree.Node
	// holders lists the nodes around each $ref to an anchor, from its resource inwards.
	holders map[*tree.Node][]*tree.Node

	hasDynamicAnchors bool
}

type anchorKey struct {
	holder *tree.Node
	name   string
}

func newIdentities() identities {
	return identities{
		byURI:   map[string]*resource{},
		around:  map[*tree.Node]*resource{},
		anchors: map[anchorKey]*tree.Node{},
		holders: map[*tree.Node][]*tree.Node{},
	}
}

// resourceOf returns the nearest resource around an object or the value of a $ref.
func (d *Document) resourceOf(n *tree.Node) *resource {
	own := d.identify(d.files[n.File])
	if embedded := d.ids.around[n]; embedded != nil {
		return embedded
	}
	return own
}

// identify reads the identifiers of a file the first time that it is asked, and returns the file's own resource.
func (d *Document) identify(f *file) *resource {
	if f.resource != nil {
		return f.resource
	}
	f.resource = &resource{root: f.root, uri: f.uri()}
	f.asWritten = map[string]*tree.Node{}
	for _, key := range []string{"$self", "$id"} {
		if uri := f.resource.resolveID(f.root.Get(key)); uri != nil {
			f.resource.uri = uri
			d.ids.byURI[uri.String()] = f.resource
		}
	}
	w := identifier{identities: &d.ids, file: f}
	w.walk(f.root, f.resource, false)
	return f.resource
}

// uri returns where the file came from.
func (f *file) uri() *url.URL {
	if f.url != nil {
		return f.url
	}
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(f.key()), "/")}
}

// resolveID returns the URI that an $id inside the resource stands for. It is
// nil for one that only marks a place, as "#name" and "#/properties/a" do in older drafts.
func (r *resource) resolveID(id *tree.Node) *url.URL {
	if !id.Is(tree.String) {
		return nil
	}
	location, fragment, _ := strings.Cut(id.Text, "#")
	if location == "" || fragment != "" {
		return nil
	}
	return r.resolve(location)
}

// resolve returns the URI that a location stands for inside the resource, or nil if it is no URI.
func (r *resource) resolve(location string) *url.URL {
	relative, err := url.Parse(location)
	if err != nil {
		return nil
	}
	return r.uri.ResolveReference(relative)
}

// identifier walks one file for its identifiers.
type identifier struct {
	*identities
	file *file
	// path holds the nodes from the present resource's root to the present node.
	path []*tree.Node
}

// walk visits n, which is inside a resource. holdsNames says that its keys are names, as under properties.
func (w *identifier) walk(n *tree.Node, in *resource, holdsNames bool) {
	if len(n.Members) == 0 && len(n.Items) == 0 {
		return
	}
	outerPath := w.path
	if embedded := w.embeddedAt(n, in); embedded != nil {
		in = embedded
		w.path = nil
	}
	w.path = append(w.path, n)
	if in != w.file.resource {
		w.around[n] = in
	}
	for _, item := range n.Items {
		w.walk(item, in, false)
	}
	for _, m := range n.Members {
		switch {
		case m.Value.IsScalar():
			w.scalar(n, m, in)
		case holdsNames:
			w.walk(m.Value, in, false)
		case !holdsData(m.Key):
			w.walk(m.Value, in, isMapOfNames(m.Key))
		}
	}
	w.path = outerPath
}

// embeddedAt returns the resource that starts at n, or nil.
func (w *identifier) embeddedAt(n *tree.Node, in *resource) *resource {
	if n == w.file.root {
		return nil
	}
	uri := in.resolveID(n.Get("$id"))
	if uri == nil {
		return nil
	}
	embedded := &resource{root: n, uri: uri}
	w.byURI[uri.String()] = embedded
	return embedded
}

// holdsData reports whether a keyword's value is data, in which an "$id" identifies nothing.
func holdsData(keyword string) bool {
	switch keyword {
	case "const", "enum", "default", "example", "examples":
		return true
	}
	return false
}

func isMapOfNames(keyword string) bool {
	switch keyword {
	case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions",
		"schemas", "responses", "parameters", "requestBodies", "headers":
		return true
	}
	return false
}

func (w *identifier) scalar(object *tree.Node, m tree.Member, in *resource) {
	text := m.Value.Text
	switch m.Key {
	case "$ref", "$dynamicRef", "$recursiveRef":
		if in != w.file.resource {
			w.around[m.Value] = in
		}
		if isAnchorRef(text) {
			w.holders[m.Value] = slices.Clone(w.path)
		}
	case "$id":
		w.file.asWritten[strings.TrimSuffix(text, "#")] = object
		if isAnchorRef(text) {
			w.addAnchor(object, text[1:])
		}
	case "$anchor":
		w.addAnchor(object, text)
	case "$dynamicAnchor", "$recursiveAnchor":
		if name, ok := dynamicAnchorOf(object); ok {
			w.addAnchor(object, name)
			w.hasDynamicAnchors = true
			in.dynamicAnchors = append(in.dynamicAnchors, tree.Member{Key: name, Value: object})
		}
	}
}

// isAnchorRef reports whether a reference is of the form "#name".
func isAnchorRef(ref string) bool {
	return strings.HasPrefix(ref, "#") && isAnchor(ref[1:])
}

func (w *identifier) addAnchor(anchored *tree.Node, name string) {
	w.file.asWritten["#"+name] = anchored
	for _, holder := range w.path {
		w.anchors[anchorKey{holder: holder, name: name}] = anchored
	}
}

// named returns the resource that has a URI as its $id or $self, or nil.
func (ids *identities) named(uri *url.URL) *resource {
	if uri == nil {
		return nil
	}
	return ids.byURI[uri.String()]
}

// anchored returns the schema that has an anchor, or nil. Components often repeat a name without
// an $id to keep them apart, so holders are tried from the last, which is the innermost.
func (ids *identities) anchored(name string, holders ...*tree.Node) *tree.Node {
	for _, holder := range slices.Backward(holders) {
		if found := ids.anchors[anchorKey{holder: holder, name: name}]; found != nil {
			return found
		}
	}
	return nil
}
