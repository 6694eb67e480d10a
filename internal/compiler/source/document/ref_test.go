package document_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

func TestResolve(t *testing.T) {
	doc := mustParse(t, `
list: [a, b]
a/b c: slash
50%25: percent
named: {$anchor: word, v: 1}
identified: {$id: "urn:thing#", v: 2}`)
	tests := []struct{ name, ref, want, fault string }{
		{name: "an item", ref: "#/list/1", want: `"b"`},
		{name: "escapes", ref: "#/a~1b%20c", want: `"slash"`},
		{name: "a literal percent sign", ref: "#/50%25", want: `"percent"`},
		{name: "an anchor", ref: "#word", want: `{"$anchor":"word","v":1}`},
		{name: "an $id", ref: "urn:thing#/v", want: `2`},
		{name: "a missing anchor", ref: "#other", fault: "names no $anchor"},
		{name: "a misspelt key", ref: "#/lists/0", fault: `there is no "lists"; did you mean "list"?`},
		{name: "a missing item", ref: "#/list/2", fault: `there is no "2"; define it or correct the $ref`},
		{name: "another file", ref: "other.yaml", fault: "leaves the spec's own folder"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			target, err := doc.Resolve(tree.NewString(test.ref))
			if test.fault != "" {
				expectError(t, err, test.fault)
			} else if err != nil || target.Node.String() != test.want {
				t.Errorf("got %s, %v", target.Node, err)
			}
		})
	}
}

func TestDeref(t *testing.T) {
	doc := mustParse(t, `
first: {$ref: '#/second', b: first}
second: {$ref: '#/third', b: second, c: second}
third: {a: third, b: third}
loop: {$ref: '#/loop'}`)
	got, err := doc.Deref(doc.Root.Get("first"))
	if want := `{"a":"third","b":"first","c":"second"}`; err != nil || got.String() != want {
		t.Errorf("got %s, %v", got, err)
	}
	if third := doc.Root.Get("third").String(); third != `{"a":"third","b":"third"}` {
		t.Errorf("the target became %s", third)
	}
	_, err = doc.Deref(doc.Root.Get("loop"))
	expectError(t, err, "f:5:7: this $ref leads only to further $refs")
}

// wideObject returns YAML with the keys name0, name1 and so on, one a line.
func wideObject(width int) string {
	var text strings.Builder
	for i := range width {
		fmt.Fprintf(&text, "name%d: %[1]d\n", i)
	}
	return text.String()
}

func TestKeysOfAWideObject(t *testing.T) {
	doc := mustParse(t, wideObject(100))
	if got := doc.At(doc.Root, "name41").Str(); got != "41" || doc.At(doc.Root, "other", "x") != nil {
		t.Errorf("got %s", got)
	}
	if got := fmt.Sprint(doc.KeyPlace(doc.Root, "name41"), doc.KeyPlace(doc.Root, "other")); got != "f:42:1 f:1:1" {
		t.Errorf("got the places %s", got)
	}
}

func TestGuessesAtBrokenRefsAreBounded(t *testing.T) {
	const width = 1000
	doc := mustParse(t, wideObject(width))
	guess := func(i int) bool {
		_, err := doc.Resolve(tree.NewString(fmt.Sprint("#/nane", i)))
		return strings.Contains(err.Error(), "did you mean")
	}
	guesses := 0
	for i := range width {
		if guess(i) {
			guesses++
		}
	}
	if guesses < 100 || guesses > width/2 {
		t.Errorf("%d of %d broken $refs got a guess", guesses, width)
	}
	if !guess(0) {
		t.Error("one $ref gives two messages")
	}
}

func TestCheckShape(t *testing.T) {
	const format = `{"properties": {"version": {}, "tools": {"items": {"required": ["name"]}}},
		"additionalProperties": false}`
	tests := []struct{ name, text, want string }{
		{"a newer format", "version: 2\nnew: 1", "f:1:10: this file has format 2, but this toolc reads format 1"},
		{"a repeated key", "tools: []\ntools: []", `f:2:1: the key "tools" is repeated; give it once`},
		{"an unknown key", "version: 1\ntoolz: []", "f:2:1: toolz is not a known key"},
		{"a missing key", "tools:\n- {name: a}\n- {}", "f:3:3: tools[1].name is required"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			doc := mustParse(t, test.text)
			doc.CheckShape(format, "version")
			got := doc.Diagnostics.Error()
			if !strings.HasPrefix(got, test.want) || len(doc.Diagnostics) != 1 {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestAFaultOfTheWholeValue(t *testing.T) {
	doc := mustParse(t, "a: 1")
	doc.FailAt(doc.Root.Get("a"), validate.Fault{Message: "is odd"})
	expectError(t, doc.Diagnostics.Err(), "f:1:4: the value is odd")
}
