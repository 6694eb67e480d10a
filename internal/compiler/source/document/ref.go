package document

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/suggest"
)

// longestChain is how many $refs may lead from one to the next before that counts as a loop.
const longestChain = 64

// Target is what a $ref names.
type Target struct {
	Node *tree.Node
	// Steps lead to the node inside its file; an anchor is its own single step.
	Steps []string
	// Stem is the file's name without its extension.
	Stem string
}

// Resolve follows one $ref, given as the string node that holds it.
//
// Specs paste in schemas that have an $id, and go on writing their $refs from
// the file's root and folder. So what no identifier explains is read in that way.
func (d *Document) Resolve(ref *tree.Node) (Target, error) {
	if target, found := d.ResolveByID(ref); found {
		return target, nil
	}
	target, err := d.resolve(d.files[ref.File], ref.Text)
	if err == nil {
		return target, nil
	}
	if meant := d.movedByID(ref); meant != nil {
		target, err = d.resolveMoved(ref, meant, err)
	}
	if err != nil {
		return Target{}, diag.Errorf(d.Place(ref), "$ref %q %v", ref.Text, err)
	}
	return target, nil
}

// movedByID returns the URI of the file that a $ref names, if an $id or $self makes that another than it seems.
func (d *Document) movedByID(ref *tree.Node) *url.URL {
	location, _, _ := strings.Cut(ref.Text, "#")
	plain := resource{uri: d.files[ref.File].uri()}
	meant := d.resourceOf(ref).resolve(location)
	if location == "" || meant == nil || meant.String() == plain.resolve(location).String() {
		return nil
	}
	return meant
}

// resolveMoved follows such a $ref to a local file, as under `$id: parts/gate`.
// For any other, it adds the remedy to the error of reading the $ref without its $id.
func (d *Document) resolveMoved(ref *tree.Node, meant *url.URL, plainErr error) (Target, error) {
	from := d.files[ref.File]
	if from.url != nil || meant.Scheme != "file" {
		return Target{}, fmt.Errorf("%w; by the $id or $self around it, it means %s, which is never fetched: "+
			"give a schema of the spec that $id, or write the $ref in full", plainErr, PublicURL(meant))
	}
	folder := path.Dir(from.uri().Path)
	relative, err := filepath.Rel(filepath.FromSlash(folder), filepath.FromSlash(meant.Path))
	if err != nil {
		return Target{}, plainErr
	}
	_, fragment, _ := strings.Cut(ref.Text, "#")
	location := url.URL{Path: filepath.ToSlash(relative)}
	return d.resolve(from, location.EscapedPath()+"#"+fragment)
}

// ResolveByID follows a $ref that an $id, a $self or an anchor gives its meaning, and reports whether it is one.
func (d *Document) ResolveByID(ref *tree.Node) (Target, bool) {
	from := d.resourceOf(ref)
	location, fragment, _ := strings.Cut(ref.Text, "#")
	if anchored := d.ids.anchored(fragment, d.ids.holders[ref]...); anchored != nil {
		return Target{Node: anchored, Steps: []string{fragment}, Stem: stemOf(d.files[ref.File].name)}, true
	}
	in := d.ids.around[ref]
	stem := "root"
	if location != "" {
		in = d.ids.named(from.resolve(location))
		stem = stemOf(location)
	}
	if in == nil {
		return Target{}, false
	}
	target := d.find(in.root, fragment)
	target.Stem = stem
	return target, target.Node != nil
}

func stemOf(location string) string {
	name := path.Base(filepath.ToSlash(location))
	return strings.TrimSuffix(name, path.Ext(name))
}

// Deref follows an object's $refs to the object that has none. Keys beside a
// $ref win over the target's.
func (d *Document) Deref(n *tree.Node) (*tree.Node, error) {
	start := n
	for range longestChain {
		ref := n.Get("$ref")
		if !ref.Is(tree.String) {
			return n, nil
		}
		target, err := d.Resolve(ref)
		if err != nil {
			return nil, err
		}
		n = withSiblings(target.Node, n)
	}
	return nil, diag.Errorf(d.Place(start), "this $ref leads only to further $refs; point it at a definition")
}

// withSiblings returns the target of a $ref with the members that stand beside that $ref.
func withSiblings(target, referrer *tree.Node) *tree.Node {
	if len(referrer.Members) == 1 || !target.Is(tree.Object) {
		return target
	}
	joined := target.Copy()
	for _, m := range referrer.Members {
		if m.Key != "$ref" {
			joined.Add(m.Key, m.Value)
		}
	}
	joined.Members = tree.Deduplicate(joined.Members, nil)
	return joined
}

// resolve follows a $ref that stands in a file. Its errors read on from the words `$ref "…"`.
func (d *Document) resolve(from *file, ref string) (Target, error) {
	location, fragment, _ := strings.Cut(ref, "#")
	root, err := d.rootAt(from, location)
	if err != nil {
		return Target{}, err
	}
	target := d.find(root, fragment)
	target.Stem = stemOf(cmp.Or(location, from.name))
	switch {
	case target.Node != nil:
		return target, nil
	case isAnchor(unescaped(fragment)):
		return Target{}, errors.New("names no $anchor; add one or use a JSON pointer")
	}
	return Target{}, d.deadEnd(root, target.Steps)
}

// rootAt returns what the part of a $ref before its "#" names: the same file, a schema with that $id, or another file.
func (d *Document) rootAt(from *file, location string) (*tree.Node, error) {
	if location == "" {
		return from.root, nil
	}
	if identified := from.asWritten[location]; identified != nil {
		return identified, nil
	}
	return d.open(from, location)
}

// find follows the part of a $ref after its "#", which is a JSON pointer or the
// name of an anchor. The target's Node is nil if that leads nowhere.
func (d *Document) find(root *tree.Node, fragment string) Target {
	f := d.files[root.File]
	d.identify(f)
	decoded := unescaped(fragment)
	if isAnchor(decoded) {
		anchored := cmp.Or(d.ids.anchored(decoded, root), f.asWritten["#"+decoded])
		return Target{Node: anchored, Steps: []string{decoded}}
	}
	steps := tree.Steps(decoded)
	found := d.At(root, steps...)
	if found == nil {
		// Some generators leave a literal % in a pointer.
		found = d.At(root, tree.Steps(fragment)...)
	}
	return Target{Node: found, Steps: steps}
}

func unescaped(fragment string) string {
	if decoded, err := url.PathUnescape(fragment); err == nil {
		return decoded
	}
	return fragment
}

// isAnchor reports whether a fragment is the name of an anchor, and no JSON pointer.
func isAnchor(fragment string) bool { return fragment != "" && !strings.Contains(fragment, "/") }

// deadEnd returns the error for steps that lead nowhere from n. It names the first that is missing.
func (d *Document) deadEnd(n *tree.Node, steps []string) error {
	for d.At(n, steps[0]) != nil {
		n = d.At(n, steps[0])
		steps = steps[1:]
	}
	missing := steps[0]
	if meant := d.guesses.nearest(n, missing); meant != nil {
		return fmt.Errorf("leads nowhere: there is no %q; did you mean %q?", missing, meant[0])
	}
	return fmt.Errorf("leads nowhere: there is no %q; define it or correct the $ref", missing)
}

// mostComparisons bounds the names that a document's broken $refs are compared
// with. Without it, a spec that lost half of its schemas would compare each
// with all the rest.
const mostComparisons = 250_000

// guesser finds the key that a broken $ref may have meant.
type guesser struct {
	known       map[missingKey][]string
	comparisons int
}

type missingKey struct {
	object *tree.Node
	key    string
}

// nearest returns the one key of the object that is nearest to a missing one, or nil.
func (g *guesser) nearest(object *tree.Node, key string) []string {
	missing := missingKey{object: object, key: key}
	near, known := g.known[missing]
	if known || g.comparisons > mostComparisons {
		return near
	}
	g.comparisons += len(object.Members)
	near = suggest.Near(key, object.Keys(), 1)
	if g.known == nil {
		g.known = map[missingKey][]string{}
	}
	g.known[missing] = near
	return near
}
