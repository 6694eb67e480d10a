package tree_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/toolc/toolc/internal/json/tree"
)

// wideObject returns {"k0": 0, "k1": 1, …}.
func wideObject(members int) *tree.Node {
	object := tree.NewObject()
	for i := range members {
		object.Add("k"+strconv.Itoa(i), tree.NewInt(i))
	}
	return object
}

func TestReadersAcceptAnAbsentValue(t *testing.T) {
	var n *tree.Node
	_, isInt := n.Int()
	answersAsAbsent := map[string]bool{
		"Is":       !n.Is(tree.Null) && !n.IsTrue() && !n.IsFalse() && !n.IsScalar(),
		"Str":      n.Str() == "",
		"children": n.List() == nil && n.Entries() == nil && n.Strings() == nil && n.Keys() == nil,
		"lookups":  n.Get("a") == nil && n.At("a", "0") == nil && !n.Has("a"),
		"numbers":  !isInt && !n.IsInteger() && n.Rat() == nil,
		"copies":   n.Without("a") == nil && n.Sorted() == nil,
		"JSON":     n.String() == "null" && n.Any() == nil,
	}
	for readers, ok := range answersAsAbsent {
		if !ok {
			t.Errorf("%s: a nil node does not read as absent", readers)
		}
	}
}

func TestReaders(t *testing.T) {
	n := tree.MustParse(`{"z": ["a", 1.0, true, null, []], "a": null}`)
	if got := n.Keys(); !slices.Equal(got, []string{"z", "a"}) {
		t.Errorf("got the keys %q", got)
	}
	if got := n.Get("z").Strings(); !slices.Equal(got, []string{"a", "1.0", "true"}) {
		t.Errorf("got the strings %q", got)
	}
	if !n.Has("missing", "a") || n.Has("missing") {
		t.Error("Has must find a null member, and no missing one")
	}
	if n.Kind.String() != "object" || n.Kind.Phrase() != "an object" {
		t.Errorf("the kind is %s, %s", n.Kind, n.Kind.Phrase())
	}
}

func TestBuilding(t *testing.T) {
	n := tree.NewObject().
		Add("list", tree.NewStrings([]string{"a"})).
		Add("absent", nil).
		AddText("empty", "").
		AddText("text", "b").
		Add("removed", tree.NewNull()).
		Set("list", tree.NewArray()).
		Set("new", tree.NewBool(false)).
		Set("removed", nil)
	if want := `{"list":[],"text":"b","new":false}`; n.String() != want {
		t.Errorf("got %s, want %s", n, want)
	}
}

func TestChangedCopiesLeaveTheOriginal(t *testing.T) {
	const object, array = `{"a":1,"b":2,"c":3}`, `[1,2,3]`
	// This change removes 1, and replaces 2 with its key.
	change := func(key string, child *tree.Node) *tree.Node {
		switch child.Text {
		case "1":
			return nil
		case "2":
			return tree.NewString(key)
		}
		return child
	}
	mapped := func(n *tree.Node) *tree.Node { return n.Map(change) }
	with := func(n *tree.Node) *tree.Node { return n.With("b", tree.NewNull()) }
	without := func(n *tree.Node) *tree.Node { return n.Without("a", "c") }
	tests := []struct {
		name, original, want string
		copy                 func(*tree.Node) *tree.Node
	}{
		{name: "With", original: object, copy: with, want: `{"a":1,"b":null,"c":3}`},
		{name: "Without", original: object, copy: without, want: `{"b":2}`},
		{name: "Map of an object", original: object, copy: mapped, want: `{"b":"b","c":3}`},
		{name: "Map of an array", original: array, copy: mapped, want: `["1",3]`},
		{name: "Sorted", original: `{"b":[1.0],"a":1e1}`, copy: (*tree.Node).Sorted, want: `{"a":10,"b":[1]}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			original := tree.MustParse(test.original)
			if got := test.copy(original).String(); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
			if original.String() != test.original {
				t.Errorf("the original became %s", original)
			}
		})
	}
}

func TestNoChangeMakesNoCopy(t *testing.T) {
	n := wideObject(3)
	same := func(_ string, child *tree.Node) *tree.Node { return child }
	if n.Map(same) != n || n.Without("other") != n {
		t.Error("got a copy")
	}
}

func TestEqual(t *testing.T) {
	reversed := wideObject(100)
	slices.Reverse(reversed.Members)
	wide := wideObject(100).String()
	tests := []struct {
		name, a, b string
		want       bool
	}{
		{name: "numbers by value", a: `[1, 0]`, b: `[10e-1, -0.0]`, want: true},
		{name: "numbers beyond a double", a: `9007199254740993`, b: `9007199254740992`},
		{name: "kinds", a: `1`, b: `"1"`},
		{name: "order of items", a: `[1, 2]`, b: `[2, 1]`},
		{name: "order of members", a: `{"a": 1, "b": 2, "c": 3}`, b: `{"a": 1, "c": 3, "b": 2}`, want: true},
		{name: "another key", a: `{"a": null}`, b: `{"b": null}`},
		{name: "a member more", a: `{"a": 1}`, b: `{"a": 1, "b": 2}`},
		{name: "wide and reversed", a: wide, b: reversed.String(), want: true},
		{name: "wide with another value", a: wide, b: reversed.With("k50", tree.NewNull()).String()},
		{name: "wide with another key", a: wide, b: reversed.Without("k50").AddText("x", "y").String()},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			a, b := tree.MustParse(test.a), tree.MustParse(test.b)
			if tree.Equal(a, b) != test.want || tree.Contains([]*tree.Node{nil, b}, a) != test.want {
				t.Errorf("want %v", test.want)
			}
			if sameText := a.Sorted().String() == b.Sorted().String(); sameText != test.want {
				t.Errorf("the sorted forms are %s and %s", a.Sorted(), b.Sorted())
			}
		})
	}
}

func TestPointers(t *testing.T) {
	root := tree.MustParse(`{"a/b": {"~1": [10, 20]}, "": 30}`)
	tests := []struct {
		pointer string
		steps   []string
		want    *tree.Node
	}{
		{pointer: "", want: root},
		{pointer: "/", steps: []string{""}, want: tree.NewInt(30)},
		{pointer: "/a~1b/~01/1", steps: []string{"a/b", "~1", "1"}, want: tree.NewInt(20)},
		{pointer: "/a~1b/~01/2", steps: []string{"a/b", "~1", "2"}},
		{pointer: "/a~1b/~01/-1", steps: []string{"a/b", "~1", "-1"}},
		{pointer: "/missing/0", steps: []string{"missing", "0"}},
	}
	for _, test := range tests {
		t.Run(test.pointer, func(t *testing.T) {
			if got := tree.Pointer(test.steps...); got != test.pointer {
				t.Errorf("Pointer gave %q", got)
			}
			if got := tree.Steps(test.pointer); !slices.Equal(got, test.steps) {
				t.Errorf("Steps gave %q", got)
			}
			if got := root.At(test.steps...); !tree.Equal(got, test.want) {
				t.Errorf("At gave %s", got)
			}
		})
	}
}

func TestWalkVisitsParentsFirst(t *testing.T) {
	var visits []string
	tree.MustParse(`{"a": [1], "b": null}`).Walk(func(steps []string, n *tree.Node) {
		visits = append(visits, fmt.Sprint(steps, n.Kind))
	})
	if want := []string{"[] object", "[a] array", "[a 0] number", "[b] null"}; !slices.Equal(visits, want) {
		t.Errorf("got %q, want %q", visits, want)
	}
}

func TestHolds(t *testing.T) {
	for text, want := range map[string]bool{`true`: true, `{"a": [0, {"b": true}]}`: true, `{"a": [false]}`: false} {
		t.Run(text, func(t *testing.T) {
			if got := tree.MustParse(text).Holds((*tree.Node).IsTrue); got != want {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestPointerAfter(t *testing.T) {
	root := tree.MustParse("{\"a\": 1,\n\"b\": [2, 3]}")
	pointers := map[tree.Pos]string{
		{Line: 1, Column: 2}: "/a",
		{Line: 1, Column: 7}: "/b",
		{Line: 2, Column: 7}: "/b/1",
		{Line: 3, Column: 1}: "",
	}
	for at, want := range pointers {
		t.Run(fmt.Sprint(at), func(t *testing.T) {
			if got := root.PointerAfter(at); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
