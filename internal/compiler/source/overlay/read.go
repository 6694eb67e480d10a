package overlay

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/suggest"
)

// The keys of an overlay and of an action, besides extensions.
var (
	overlayKeys = []string{"overlay", "info", "extends", "actions", "$schema"}
	actionKeys  = []string{"target", "description", "update", "copy", "remove"}
)

// action is one change. At most one of update and copy is set, and with neither it removes its targets.
type action struct {
	target *query
	update *tree.Node
	copy   *query
	// strict is set for Overlay 1.1, which makes errors of clashes that 1.0 says nothing about.
	strict bool
}

// readAll returns the actions of all the overlays in order, or the faults of all.
func readAll(docs []*document.Document) ([]action, error) {
	var actions []action
	var faults diag.List
	for _, doc := range docs {
		actions = append(actions, reader{doc}.overlay()...)
		faults = append(faults, doc.Diagnostics...)
	}
	return actions, faults.Err()
}

// reader reads one overlay, and records its faults in its document.
type reader struct{ *document.Document }

func (r reader) overlay() []action {
	strict, known := r.version()
	if !known {
		return nil
	}
	for _, repeat := range r.Duplicates {
		r.Diagnostics.Add(diag.Error, repeat.Place,
			"the key %q is repeated; give it once, and start each action with a dash", repeat.Key)
	}
	r.checkKeys(r.Root, overlayKeys)
	if info := r.Root.Get("info"); !info.Has("title") || !info.Has("version") {
		r.Warn(r.Root, "an overlay should have an info with a title and a version")
	}
	r.checkKind(r.Root, "extends", tree.String)

	list := r.Root.Get("actions")
	if len(list.List()) == 0 {
		r.Diagnostics.Add(diag.Error, r.KeyPlace(r.Root, "actions"),
			"an overlay needs actions: a list of at least one, each with a target")
	}
	var actions []action
	for _, n := range list.List() {
		if a, changes := r.action(n); changes {
			a.strict = strict
			actions = append(actions, a)
		}
	}
	return actions
}

func (r reader) version() (strict, known bool) {
	stated := r.Root.Get("overlay")
	if stated == nil {
		r.Fail(r.Root, "this is not an overlay; start it with overlay: 1.1.0")
		return false, false
	}
	is := func(version string) bool { return strings.HasPrefix(stated.Text+".", version+".") }
	if !is("1.0") && !is("1.1") {
		r.Fail(stated, "overlay version %s is not supported; use 1.0.0 or 1.1.0",
			phrase.Clip(stated.String(), longestQuote))
		return false, false
	}
	return is("1.1"), true
}

// action reports false for an action that is faulty or changes nothing.
func (r reader) action(n *tree.Node) (action, bool) {
	if !n.Is(tree.Object) {
		r.Fail(n, "an action must be an object with a target, not %s", n.Kind.Phrase())
		return action{}, false
	}
	r.checkKeys(n, actionKeys)
	r.checkKind(n, "remove", tree.Bool)
	if !n.Has("target") {
		r.Fail(n, "this action has no target; give a JSONPath such as $.paths['/pets'].get")
	}
	a := action{target: r.query(n, "target"), update: n.Get("update"), copy: r.query(n, "copy")}
	merges := n.Has("update", "copy")
	switch {
	case n.Get("remove").IsTrue():
		if merges {
			r.Warn(n, "this action removes its target, so its update or copy is ignored; make two actions of it")
		}
		return action{target: a.target}, true
	case n.Has("update") && n.Has("copy"):
		r.Fail(n, "an action cannot have both update and copy; make two actions of it")
	case !merges:
		r.Warn(n, "this action changes nothing; give it update, copy or remove: true")
	}
	return a, merges
}

// query returns the JSONPath under a key, or nil if that is absent or faulty.
func (r reader) query(action *tree.Node, key string) *query {
	if !r.checkKind(action, key, tree.String) {
		return nil
	}
	n := action.Get(key)
	q, err := parseQuery(n.Text)
	if err != nil {
		r.Fail(n, "%s %v", key, err)
		return nil
	}
	q.place = r.Place(n)
	return q
}

// checkKind reports whether an object has a member of this kind. One of another kind is a fault.
func (r reader) checkKind(object *tree.Node, key string, want tree.Kind) bool {
	n := object.Get(key)
	if n != nil && n.Kind != want {
		r.Fail(n, "%s must be %s, not %s", key, want.Phrase(), n.Kind.Phrase())
	}
	return n.Is(want)
}

func (r reader) checkKeys(object *tree.Node, known []string) {
	for _, m := range object.Members {
		if !slices.Contains(known, m.Key) && !strings.HasPrefix(m.Key, "x-") {
			r.Diagnostics.Add(diag.Error, r.KeyPlace(object, m.Key),
				"%q is not a known key here; %s", m.Key, suggest.Hint(m.Key, known))
		}
	}
}
