package document

import (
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
func (d *Document) Resolve(ref *tree.Node) (Target, error) {
	target, err := d.resolve(d.files[ref.File], ref.Text)
	if err != nil {
		return Target{}, diag.Errorf(d.Place(ref), "$ref %q %v", ref.Text, err)
	}
	return target, nil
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
	target, err := d.findFragment(root, fragment)
	if location == "" {
		location = filepath.ToSlash(from.name)
	}
	name := path.Base(location)
	target.Stem = strings.TrimSuffix(name, path.Ext(name))
	return target, err
}

// rootAt returns what the part of a $ref before its "#" names: the same file, a schema with that $id, or another file.
func (d *Document) rootAt(from *file, location string) (*tree.Node, error) {
	if location == "" {
		return from.root, nil
	}
	if identified := from.anchor(location); identified != nil {
		return identified, nil
	}
	return d.open(from, location)
}

// findFragment follows the part of a $ref after its "#", which is a JSON pointer or the name of an anchor.
func (d *Document) findFragment(root *tree.Node, fragment string) (Target, error) {
	decoded, err := url.PathUnescape(fragment)
	if err != nil {
		decoded = fragment
	}
	if decoded != "" && !strings.Contains(decoded, "/") {
		anchored := d.files[root.File].anchor("#" + decoded)
		if anchored == nil {
			return Target{}, errors.New("names no $anchor; add one or use a JSON pointer")
		}
		return Target{Node: anchored, Steps: []string{decoded}}, nil
	}
	steps := tree.Steps(decoded)
	found := d.At(root, steps...)
	if found == nil {
		// Some generators leave a literal % in a pointer.
		found = d.At(root, tree.Steps(fragment)...)
	}
	if found == nil {
		return Target{}, d.deadEnd(root, steps)
	}
	return Target{Node: found, Steps: steps}, nil
}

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

// anchor returns the schema that has a name as its $id, or as its $anchor after a "#".
func (f *file) anchor(name string) *tree.Node {
	if f.anchors == nil {
		f.anchors = map[string]*tree.Node{}
		f.collectAnchors(f.root)
	}
	return f.anchors[name]
}

func (f *file) collectAnchors(n *tree.Node) {
	for _, m := range n.Members {
		if !m.Value.Is(tree.String) {
			continue
		}
		switch m.Key {
		case "$anchor", "$dynamicAnchor":
			f.anchors["#"+m.Value.Text] = n
		case "$id":
			f.anchors[strings.TrimSuffix(m.Value.Text, "#")] = n
		}
	}
	for _, item := range n.Items {
		f.collectAnchors(item)
	}
	for _, m := range n.Members {
		f.collectAnchors(m.Value)
	}
}
