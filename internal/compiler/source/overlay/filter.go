package overlay

import (
	"strconv"
	"strings"

	"github.com/theory/jsonpath/spec"

	"github.com/toolc/toolc/internal/json/tree"
)

// filter is a filter selector that is being run over one state of the spec.
type filter struct {
	selector *spec.FilterSelector
	values   plainValues
	// root is nil if no filter refers to it.
	root any
	// keys lists the members of a value that the filter looks into. It is nil if it may look at more than that.
	keys []string
	// keepsOthers is the answer for every value that has none of the keys.
	keepsOthers bool
}

func newFilter(selector *spec.FilterSelector, values plainValues, root any) *filter {
	return &filter{
		selector:    selector,
		values:      values,
		root:        root,
		keys:        keysOf(selector),
		keepsOthers: selector.Eval(nil, root),
	}
}

// keeps spares the library nearly all of a spec for a query such as $..[?@.operationId == 'a'].
func (f *filter) keeps(n *tree.Node) bool {
	if f.keys != nil && !n.Has(f.keys...) {
		return f.keepsOthers
	}
	return f.selector.Eval(f.values.of(n), f.root)
}

// keysOf reads the library's own spelling of a filter, @["name"], since it does not export the parts. An @
// in a string or in an inner filter adds a key or gives nil, which costs time but cannot change an answer.
func keysOf(selector *spec.FilterSelector) []string {
	keys := []string{}
	text := selector.String()
	for {
		_, after, found := strings.Cut(text, "@")
		if !found {
			return keys
		}
		quoted, err := strconv.QuotedPrefix(strings.TrimPrefix(after, "["))
		if err != nil || !strings.HasPrefix(after, "["+quoted+"]") {
			return nil
		}
		// QuotedPrefix has checked it.
		key, _ := strconv.Unquote(quoted)
		keys = append(keys, key)
		text = after
	}
}

// plainValues holds objects and arrays as the maps and slices that filters
// read. Since nodes never change, an action converts only what the last one made.
type plainValues map[*tree.Node]any

func (v plainValues) of(n *tree.Node) any {
	if !isContainer(n) {
		return n.Any()
	}
	value, known := v[n]
	if !known {
		value = v.convert(n)
		v[n] = value
	}
	return value
}

func (v plainValues) convert(n *tree.Node) any {
	if n.Is(tree.Array) {
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = v.of(item)
		}
		return items
	}
	members := make(map[string]any, len(n.Members))
	for _, m := range n.Members {
		members[m.Key] = v.of(m.Value)
	}
	return members
}

func isContainer(n *tree.Node) bool { return n.Is(tree.Object) || n.Is(tree.Array) }
