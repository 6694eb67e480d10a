package quickfmt

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// plain holds code as jennifer writes it, which must not need go/format.
var plain = map[string]string{
	"a struct": "// Pet is a pet.\n//\n// It has a second\n// paragraph\ntype Pet struct{\n" +
		"ID int64 `json:\"id\"`\nTags [] * Tag `json:\"tags\"`\n" +
		"// A comment ends the columns.\n//\n// Deprecated: so it is.\n" +
		"Größe toolc.Nullable [map[string] any] `json:\"größe\"`\nE struct{} `json:\"e\"`\n}",
	"an empty struct":     "type None struct{}",
	"an embedded field":   "type Either struct{\nbind.Raw\n}",
	"a type and its enum": "type Color string\n\n\nconst (\nColorRed Color = \"a \\\" b\"\nColorMinus1 Color = -1\n)\n",
	"a name":              "// ToolGet is a name.\nconst ToolGet = \"get_pet\"",
	"a method": "func (c * Client) Get (ctx context.Context,in GetInput,options ... toolc.CallOption) " +
		"(struct{},error) {\n" +
		"return bind.Call [struct{}] (ctx,c . tools,ToolGet,in,options)\n}",
	"a constructor": "func EitherFromPet (v [] Pet) Either {\nreturn Either {Pet : & v}\n}",
	"a getter": "func (v * Pet) GetTag () (value * Tag) {\nif v != nil && v . Tag != nil {\n" +
		"if held,ok := v . Tag . Get () ; ok {\nvalue = & held\n}\n}\nreturn value\n}",
}

// doubtful holds code that gofmt changes, or lays out by the length of its names.
var doubtful = map[string]string{
	"a heading":             "// One.\n//\n// Some Heading\n//\n// Two.\ntype A int",
	"a field's heading":     "type A struct{\n// One.\n//\n// Some Heading\n//\n// Two.\nB int `b`\n}",
	"a link":                "// One.\n//\n// [Go]: https://example.com\n//\n// Two.\ntype A int",
	"doubled quotes":        "// A is ``so''.\ntype A int",
	"an indented line":      "// A is:\n//   - so\ntype A int",
	"an empty last line":    "// A is.\n//\ntype A int",
	"two empty lines":       "// A is.\n//\n//\n// So.\ntype A int",
	"a directive":           "//go:generate x\n// A is.\ntype A int",
	"a space at the end":    "// A is. \ntype A int",
	"a tab":                 "//\tA is.\ntype A int",
	"a field with no tag":   "type A struct{\nB int\nLonger string `c`\n}",
	"a comment at the end":  "type A struct{\nB int `b`\n// C\n}",
	"an empty line inside":  "type A struct{\nB int `b`\n\nLonger int `c`\n}",
	"a body on one line":    "func A () int { return " + strings.Repeat("long", 30) + " }",
	"keys in a column":      "func A () B {\nreturn B {\nC : d,\nLonger : e,\n}\n}",
	"a number to normalise": "const (\nA B = 0X1\n)",
	"two without a gap":     "const A = \"a\"\ntype B int",
}

// agreesWithGofmt reports whether the fragment was plain.
func agreesWithGofmt(t *testing.T, f *Formatter, fragment string) bool {
	t.Helper()
	want, wantErr := gofmt(fragment)
	got, err := f.Append([]byte("before"), fragment)
	if (err != nil) != (wantErr != nil) || string(got) != "before"+string(want) {
		t.Fatalf("%q\ngot %q, %v\nwant %q, %v", fragment, got, err, "before"+string(want), wantErr)
	}
	_, isPlain := f.appendPlain(nil, fragment)
	return isPlain
}

func TestPlainCodeIsFormattedHere(t *testing.T) {
	for name, fragment := range plain {
		t.Run(name, func(t *testing.T) {
			if !agreesWithGofmt(t, &Formatter{}, fragment) {
				t.Error("it went to go/format")
			}
		})
	}
}

func TestDoubtfulCodeGoesToGofmt(t *testing.T) {
	for name, fragment := range doubtful {
		t.Run(name, func(t *testing.T) {
			if agreesWithGofmt(t, &Formatter{}, fragment) {
				t.Error("it was taken for plain")
			}
		})
	}
}

func TestInvalidCodeFails(t *testing.T) {
	for name, fragment := range map[string]string{
		"a keyword as a name": "type A struct{\nfunc int `a`\n}",
		"half a type":         "type A struct{\nB map[string] `b`\n}",
		"an open struct":      "type A struct{\nB int `b`\n",
		"an open string":      "const A = \"a",
		"an open call":        "func A () {\nreturn b (c\n}",
	} {
		t.Run(name, func(t *testing.T) {
			var f Formatter
			if got, err := f.Append(nil, fragment); err == nil {
				t.Errorf("got %q and no error", got)
			}
		})
	}
}

// TestChangedCodeAgreesWithGofmt puts pieces into plain code at random. One formatter
// sees all of it, so that shapes come back with names of other lengths.
func TestChangedCodeAgreesWithGofmt(t *testing.T) {
	pieces := []string{
		"x", "Ä", "世", strings.Repeat("Long", 40), "_", "1", " ", "\n", "\n\n", "\n//\n", "// ", "\n// Title\n//\n// ",
		".", ",", "*", "&", "[", "]", "(", ")", "{", "}", ":", ";", "=", "#", "- ", "`", "'", `"`, `\`, "[a]: b://c",
	}
	random := rand.New(rand.NewPCG(1, 2))
	var f Formatter
	for _, name := range slices.Sorted(maps.Keys(plain)) {
		for range 1500 {
			fragment := plain[name]
			for range 1 + random.IntN(3) {
				at := random.IntN(len(fragment))
				fragment = fragment[:at] + pieces[random.IntN(len(pieces))] + fragment[at+random.IntN(2):]
			}
			agreesWithGofmt(t, &f, fragment)
		}
	}
}

func FuzzAgreesWithGofmt(f *testing.F) {
	for _, seeds := range []map[string]string{plain, doubtful} {
		for _, fragment := range seeds {
			f.Add(fragment)
		}
	}
	f.Fuzz(func(t *testing.T, fragment string) { agreesWithGofmt(t, &Formatter{}, fragment) })
}
