package overlay

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/theory/jsonpath"

	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/json/tree"
)

func mustParseQuery(t *testing.T, text string) *query {
	t.Helper()
	q, err := parseQuery(text)
	if err != nil {
		t.Fatalf("%s %v", text, err)
	}
	return q
}

func TestQueries(t *testing.T) {
	root := tree.MustParse(`{
		"x-foo": 1, "200": 2, "/a/{id}": 3, "$ref": 4, "a.b-c": 5, "true": 6, "é": 7,
		"ops": [{"id": "get", "x-internal": true, "n": 1.5}, {"id": "getter", "n": 2}, {"id": "put", "@": "a.b-c"}]}`)
	tests := []struct{ query, want string }{
		{"$.x-foo", "[1]"},
		{"$..x-foo", "[1]"},
		{"$.200", "[2]"},
		{"$./a/{id}", "[3]"},
		{"$.['/a/{id}']", "[3]"},
		{"$..$ref", "[4]"},
		{" $['a.b-c']\n", "[5]"},
		{"$..true", "[6]"},
		{"$.é", "[7]"},
		{"$.ops[?@.x-internal].id", `["get"]`},
		{"$.ops[?(@.x-internal==true&&@.n==1.5)].id", `["get"]`},
		{"$.ops[?!@.x-internal].id", `["getter","put"]`},
		{"$.ops[?@.n == $.200].id", `["getter"]`},
		{`$.ops[?@['@'] == "a.b-c"].id`, `["put"]`},
		{"$.ops[?match(@.id, 'get|put')].id", `["get","put"]`},
		{"$.ops[?!search(@.id, 'et')].id", `["put"]`},
		{"$.ops[?match(@.id, @.absent)].id", `[]`},
	}
	for _, test := range tests {
		t.Run(test.query, func(t *testing.T) {
			found := find(mustParseQuery(t, test.query), root, plainValues{}).nodes(nil)
			if got := tree.NewArray(found...).String(); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

// randomTree has few keys and values, so that random queries often match.
func randomTree(random *rand.Rand, depth int) *tree.Node {
	kind := random.IntN(5)
	switch {
	case depth == 0 || kind == 0:
		return tree.MustParse(pick(random, "1", "2.0", `"a"`, "true", "null"))
	case kind == 1:
		list := tree.NewArray()
		for range random.IntN(6) {
			list.Items = append(list.Items, randomTree(random, depth-1))
		}
		return list
	}
	object := tree.NewObject()
	for range random.IntN(5) {
		object.Set(pick(random, "a", "b", "x-c", "0"), randomTree(random, depth-1))
	}
	return object
}

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func randomQuery(random *rand.Rand) string {
	selector := func() string {
		return pick(random, "'a'", "'b'", "'x-c'", "'0'", "*", "*", "0", "-2", "1:", "::2", "::-2", "3:0:-1", "::0",
			"?@.a", "?!@.b", "?@ == 1", "?@.a != 2", "?@['x-c'] == @.b", "?@.a == $.a", "?@..b", "?@[0]", "?@.*",
			"?@['a','b']", "?length(@) > 1", "?@.a[?@ == 'a']", "?$.b", "?@.a == '@' || @.b < 2", "?count(@.a.*) == 0")
	}
	text := "$"
	for range random.IntN(4) {
		text += pick(random, "", "", "..") + "[" + selector() + pick(random, "", "", ","+selector()) + "]"
	}
	return text
}

// pointers appends the JSON pointer of each selected node.
func (h *hit) pointers(at string, found []string) []string {
	if h == nil {
		return found
	}
	if h.selected {
		found = append(found, at)
	}
	for _, child := range h.below {
		step := strconv.Itoa(child.index)
		if isObject(h.node) {
			step = h.node.Members[child.index].Key
		}
		found = child.pointers(at+tree.Pointer(step), found)
	}
	return found
}

func TestTheSearchAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		root, text := randomTree(random, 4), randomQuery(random)
		var want []string
		for path := range jsonpath.MustParse(text).SelectLocated(root.Any()).Deduplicate().Paths() {
			want = append(want, path.Pointer())
		}
		got := find(mustParseQuery(t, text), root, plainValues{}).pointers("", nil)
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Fatalf("%s of %s: got %q, want %q", text, root, got, want)
		}
	}
}

// checkEditing applies an overlay, if it is one. The spec's own tree must stay as
// it was, a spec without aliases must gain none, and the result must be JSON with no repeated key.
func checkEditing(t *testing.T, specJSON, overlayText string) {
	spec, specErr := document.Parse("s", []byte(specJSON), document.Options{})
	doc, docErr := document.Parse("o", []byte(overlayText), document.Options{})
	if specErr != nil || docErr != nil {
		return
	}
	actions, err := readAll([]*document.Document{doc})
	if err != nil || spec.Adopt(doc) != nil {
		return
	}
	before := spec.Root.String()
	e := newEditor(spec)
	for _, a := range actions {
		if e.apply(a) != nil {
			return
		}
	}
	if after := spec.Root.String(); after != before {
		t.Fatalf("%s changed the tree of %s to %s", overlayText, before, after)
	}
	if hasAliases(e.root) && !hasAliases(spec.Root) {
		t.Fatalf("%s made aliases in %s", overlayText, before)
	}
	if result := e.root.String(); tree.MustParse(result).String() != result {
		t.Fatalf("%s made %s of %s", overlayText, result, before)
	}
}

func hasAliases(root *tree.Node) bool {
	seen := map[*tree.Node]bool{}
	return root.Holds(func(n *tree.Node) bool {
		wasSeen := seen[n]
		seen[n] = true
		return wasSeen
	})
}

func TestRandomOverlaysLeaveTheSpecsTreeAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		var actions []string
		for range 1 + random.IntN(3) {
			update := "update: " + randomTree(random, 2).String()
			change := pick(random, "remove: true", "copy: $.a", "copy: $", update, update)
			actions = append(actions, fmt.Sprintf("{target: %q, %s}", randomQuery(random), change))
		}
		text := fmt.Sprintf("{overlay: %s, actions: [%s]}", pick(random, "1.0", "1.1"), strings.Join(actions, ","))
		checkEditing(t, randomTree(random, 4).String(), text)
	}
}

func FuzzOverlay(f *testing.F) {
	const spec = `{"a": {"x-b": [1, {"c": "d"}], "e": null}}`
	f.Add(spec, "$..[?@.x-b && match(@.c, 'd|e')]", "update: {f: [1]}")
	f.Add(spec, "$.a.x-b[::-1]", "remove: true")
	f.Add(spec, "$[?count(@..*) > length(value($.a.e))]", "copy: $.a")
	f.Fuzz(func(t *testing.T, spec, target, change string) {
		checkEditing(t, spec, fmt.Sprintf("overlay: 1.0.0\nactions:\n- target: %q\n  %s", target, change))

		// What is forgiven must not change the meaning of a query that is standard.
		strict, err := jsonpath.Parse(target)
		if err != nil {
			return
		}
		forgiven, err := jsonpath.Parse(standardize(target))
		if err != nil || forgiven.String() != strict.String() {
			t.Errorf("%s was read as %s: %v", target, standardize(target), err)
		}
	})
}
