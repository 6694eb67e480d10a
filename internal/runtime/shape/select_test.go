package shape_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/shape"
)

func TestSelect(t *testing.T) {
	tests := []struct{ name, value, paths, want string }{
		{name: "members keep their order", value: `{"a":1, "b":2, "c":3}`, paths: "c a", want: `{"a":1,"c":3}`},
		{name: "through arrays", value: `[[{"a":{"b":1,"c":2}}],7]`, paths: "a.b", want: `[[{"a":{"b":1}}],7]`},
		{name: "numbers as written", value: `{"a":[1.10, 1e400]}`, paths: "a", want: `{"a":[1.10,1e400]}`},
		{name: "an escaped key", value: `{"\u0061":1,"b":2}`, paths: "a", want: `{"\u0061":1}`},
		{name: "nothing that is there", value: `{"a":1}`, paths: "b", want: `{}`},
		{name: "text has no parts", value: `"{\"a\":1}"`, paths: "b", want: `"{\"a\":1}"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, _ := shape.Select([]byte(test.value), schema.Select(strings.Fields(test.paths)))
			if string(got) != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

// parsed returns the tree of a text, or nil if a tree would not hold all that the text says.
func parsed(text []byte) *tree.Node {
	repeatsKey := false
	value, err := tree.Parse(string(text), tree.ParseOptions{OnDuplicate: func(string, tree.Pos) { repeatsKey = true }})
	if err != nil || repeatsKey || !json.Valid(text) || !utf8.Valid(text) {
		return nil
	}
	return value
}

// checkSelect holds the selection from a text to that from its tree.
func checkSelect(t *testing.T, text []byte, selection schema.Selection) {
	t.Helper()
	got, _ := shape.Select(text, selection)
	value := parsed(text)
	if value == nil {
		return
	}
	if want := selection.Apply(value); parsed(got).String() != want.String() {
		t.Fatalf("%v of %s gave %s, want %s", selection, text, got, want)
	}
}

// someOf returns a selection of about half the members of a value, at every depth.
func someOf(random *rand.Rand, value *tree.Node) schema.Selection {
	if len(value.Items) > 0 {
		return someOf(random, testkit.Pick(random, value.Items...))
	}
	selection := schema.Selection{}
	for _, m := range value.Members {
		if random.IntN(2) == 0 {
			selection[m.Key] = someOf(random, m.Value)
		}
	}
	return selection
}

func TestSelectingFromTextAgreesWithSelectingFromATree(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 1000 {
		value := testkit.Value(random, 4)
		checkSelect(t, testkit.Pick(random, value.JSON(), value.Pretty()), someOf(random, value))
	}
}

func FuzzSelect(f *testing.F) {
	f.Add([]byte(`[{"a": {"b":1, "\u0063":[]}, "d":"}"}]`), "a.c d")
	f.Add([]byte(`{"a":[{`), "a.b")
	f.Fuzz(func(t *testing.T, text []byte, paths string) {
		checkSelect(t, text, schema.Select(strings.Fields(paths)))
	})
}

func TestASelectionThatMatchesNothingSaysSo(t *testing.T) {
	const none = `The config selects "data.id", and the answer has none of that; `
	tests := []struct{ name, value, warning string }{
		{name: "another envelope", value: `{"items":[{"id":1}],"total":1}`, warning: none + `it has "items", "total".`},
		{name: "a bare list", value: `[{"id":1},{"id":2}]`, warning: none + `it has "id".`},
		{name: "records without it", value: `{"data":[{"key":1}]}`, warning: none + `it has "data".`},
		{name: "one record with it", value: `{"data":[{"key":1},{"id":2}]}`},
		{name: "no records", value: `{"data":[],"total":0}`},
		{name: "null for the records", value: `{"data":null,"total":0}`},
		{name: "nothing to leave out", value: `{}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			paths := []string{"data.id"}
			warning := ""
			if _, matched := shape.Select([]byte(test.value), schema.Select(paths)); !matched {
				warning = shape.NoMatch([]byte(test.value), paths)
			}
			if warning != test.warning {
				t.Errorf("got %q, want %q", warning, test.warning)
			}
		})
	}
}
