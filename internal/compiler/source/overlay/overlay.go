// Package overlay applies OpenAPI Overlays 1.0 and 1.1, with which a user mends a spec without editing it.
//
// No node of the spec is ever changed, since YAML aliases share nodes. An action
// copies the way from the root to each of its targets, and shares the rest.
package overlay

import (
	"context"
	"fmt"
	"slices"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/json/tree"
)

// Detect reports whether a document means to be an overlay.
func Detect(root *tree.Node) bool {
	return root.Get("overlay").IsScalar() && root.Has("actions", "extends")
}

// Result is a spec with its overlays applied.
type Result struct {
	Doc *document.Document
	// Overlays has the name of each overlay, in the order in which they were applied.
	Overlays []string
	// changedBy maps the place of each object or array whose content was changed to the last action that did so.
	changedBy map[diag.Place]diag.Place
}

// Apply applies the overlays at these paths or URLs to a source, in order. If the source is an
// overlay itself, the spec is what it extends, and it comes first. Warnings go to the spec's diagnostics.
func Apply(ctx context.Context, source *document.Document, paths []string) (*Result, error) {
	spec, docs, err := unwind(ctx, source)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		doc, err := source.LoadBeside(ctx, path)
		if err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	result := &Result{Doc: spec}
	if len(docs) == 0 {
		return result, nil
	}
	actions, err := readAll(docs)
	if err != nil {
		return nil, err
	}
	for _, doc := range docs {
		if err := spec.Adopt(doc); err != nil {
			return nil, err
		}
		result.Overlays = append(result.Overlays, doc.Name())
	}

	e := newEditor(spec)
	for _, a := range actions {
		// Later actions build on this one, so their faults would only mislead.
		if err := e.apply(a); err != nil {
			return nil, err
		}
	}
	spec.Replace(e.root)
	result.changedBy = e.changedBy
	return result, nil
}

// unwind follows extends from a source to the first document that is no
// overlay. It also returns the overlays on the way, with the source last.
func unwind(ctx context.Context, source *document.Document) (*document.Document, []*document.Document, error) {
	const longestChain = 64
	var overlays []*document.Document
	doc := source
	for Detect(doc.Root) {
		extends := doc.Root.Get("extends")
		if !extends.Is(tree.String) || extends.Text == "" {
			return nil, nil, diag.Errorf(doc.Place(doc.Root), "this is an overlay, and no extends names its spec; "+
				"give the spec as the source, and this file with --overlay (overlays in toolc.yaml)")
		}
		if len(overlays) == longestChain {
			return nil, nil, diag.Errorf(doc.Place(extends), "extends leads only to further overlays; name a spec")
		}
		overlays = append(overlays, doc)
		extended, err := doc.LoadExtended(ctx, extends)
		if err != nil {
			return nil, nil, err
		}
		doc = extended
	}
	slices.Reverse(overlays)
	return doc, overlays, nil
}

// Attribute shows the overlays' part in diagnostics. One that stands in an overlay becomes
// prominent, and one that stands at something which an action changed names that action.
func (r *Result) Attribute(diagnostics diag.List) {
	if len(r.Overlays) == 0 {
		return
	}
	for i := range diagnostics {
		d := &diagnostics[i]
		if slices.Contains(r.Overlays, d.Place.File) {
			d.Prominent = true
		} else if action, changed := r.changedBy[d.Place]; changed {
			d.Message += fmt.Sprintf(" (%s changes this)", action)
		}
	}
}
