package document_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

func parse(text string) (*tree.Node, error) {
	doc, err := document.Parse("f", []byte(text), document.Options{})
	return doc.Root, err
}

func mustParse(t *testing.T, text string) *document.Document {
	t.Helper()
	doc, err := document.Parse("f", []byte(text), document.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %s", err, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const want = `{"name":"café – €","list":[1,"a\nb\n"]}`
	texts := map[string]string{
		"block YAML":       "name: café – €\nlist:\n  - 1\n  - |\n    a\n    b\n",
		"flow YAML":        "%YAML 1.2\n---\n# note\n{name: 'café – €', list: [1, \"a\\nb\\n\"]}\n...\n",
		"an editor's JSON": "{\n\t\"name\": \"café – €\", // note\n\t\"list\": [1, /* note */ \"a\\nb\\n\",],\n}\n",
		"a comment first":  "// note\n{\"name\": \"café – €\", \"list\": [1, \"a\\nb\\n\"]}\n",
	}
	encodings := []encoding.Encoding{
		unicode.UTF8,
		unicode.UTF8BOM,
		charmap.Windows1252,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	}
	for name, text := range texts {
		t.Run(name, func(t *testing.T) {
			for _, savedAs := range encodings {
				for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
					saved, _ := savedAs.NewEncoder().String(strings.ReplaceAll(text, "\n", lineEnd))
					root, err := parse(saved)
					if err != nil || root.String() != want {
						t.Errorf("as %v with %q: got %s, %v", savedAs, lineEnd, root, err)
					}
				}
			}
		})
	}
}

func TestValues(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{"words of YAML 1.1", "a: [NO, 2031-04-01, 1_000, ., -]", `{"a":["NO","2031-04-01","1_000",".","-"]}`},
		{"numbers", "a: [010, 0x1F, 0o17, +1., -.5e3]", `{"a":[10,31,15,1,-0.5e3]}`},
		{"every digit", "a: 9007199254740993", `{"a":9007199254740993}`},
		{"null and true", "a: [~, True]", `{"a":[null,true]}`},
		{"marked strings", "a: ['7', !!str 8, !!int '9']", `{"a":["7","8",9]}`},
		{"a key that is a number", "200: ok", `{"200":"ok"}`},
		{"a key that is an alias", "a: &k b\n*k : 1", `{"a":"b","b":1}`},
		{"a merge", "b: &b {x: 1, y: 2}\nc: {<<: *b, y: 3}", `{"b":{"x":1,"y":2},"c":{"x":1,"y":3}}`},
		{"the first merge wins", "<<: [{x: 1}, {x: 2, y: 2}]", `{"x":1,"y":2}`},
		{"empty documents", "---\n---\na: 1\n---\n", `{"a":1}`},
		{"the escapes of JSON", `"a\/b": "\/ \\/ \\\/ \ud83d\uDE00"`, `{"a/b":"/ \\/ \\/ 😀"}`},
		{"but only in double quotes", "a: [x\\/, '\\/']\nb: |\n  \"\\/\"", `{"a":["x\\/","\\/"],"b":"\"\\/\""}`},
		{"beside the character that hides them", `a: "\uFDD0\/` + "\uFDD1\"", "{\"a\":\"\uFDD0/\uFDD1\"}"},
		{"flow style", "{a: [b]}", `{"a":["b"]}`},
		{"comment marks in a string", `{"a": "\" // # /* ,]", # note` + "\n}", `{"a":"\" // # /* ,]"}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := mustParse(t, test.text).Root.String(); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestJSONReadsTheSameAsYAML(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		value := testkit.Value(random, 3).String()
		if got := mustParse(t, "value: "+value).Root.Get("value").String(); got != value {
			t.Fatalf("%s came back as %s", value, got)
		}
		escaped := strings.ReplaceAll(value, "/", `\/`)
		if got := mustParse(t, "value: "+escaped).Root.Get("value").String(); got != value {
			t.Fatalf("%s came back as %s", escaped, got)
		}
	}
}

func TestEscapesLeavePlacesAsTheyAre(t *testing.T) {
	doc := mustParse(t, `a: ["\/\ud83d\ude00", b]`)
	if got := fmt.Sprint(doc.Place(doc.Root.At("a", "1"))); got != "f:1:23" {
		t.Errorf("got %s", got)
	}
}

func TestARepeatedKeyIsNotedOnce(t *testing.T) {
	texts := map[string]string{
		"YAML":                   "a: 1\na: 2",
		"JSON":                   "{\"a\": 1,\n\"a\": 2}",
		"JSON at the second try": "{\"a\": 1,\n\"a\": 2} // note",
	}
	for name, text := range texts {
		t.Run(name, func(t *testing.T) {
			doc := mustParse(t, text)
			if got := fmt.Sprint(doc.Root, doc.Duplicates); got != `{"a":2} [{a f:2:1}]` {
				t.Errorf("got %s", got)
			}
		})
	}
}

func nestedLists(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

// aliasBomb returns a few lines that would triple in size with each.
func aliasBomb() string {
	text := "a0: &a0 [x, x]\n"
	for i := range 40 {
		text += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	return text
}

func TestBadFilesSayWhatIsWrong(t *testing.T) {
	const tooDeep = "values nest more than 256 levels deep"
	tests := []struct{ name, text, want string }{
		{"empty", " \n", "f: the file is empty"},
		{"only comments", "# nothing\n", "f: the file is empty but for comments"},
		{"a web page", "<!doctype html>", "f:1:1: this is HTML"},
		{"two documents", "a: 1\n---\nb: 2\n", "f:3:1: a second YAML document"},
		{"a tab", "a:\n\tb: 1\n", "indent with plain spaces"},
		{"a merge conflict", "a: 1\n<<<<<<< HEAD\nb: 2\n=====\n", "resolve the merge conflict"},
		{"a Markdown fence", "```yaml\na: 1\n```\n", "remove the Markdown fence"},
		{"a no-break space", "a: 1\nb:\u00a02\nc: 3\n", "replace the no-break space"},
		{"a control character", "a: 1\nb: \x07\n", "f:2:1: not valid YAML: control characters"},
		{"an open bracket", "a: [1\n", "check the indentation, quotes and brackets"},
		{"a list as a key", "? [a]\n: b", "f:1:3: a key must be text"},
		{"a missing comma", `{"a": 1 "b": 2}`, "f:1:9: not valid JSON"},
		{"an alias in itself", "a: &a [*a]", "is inside the value it names"},
		{"an alias bomb", aliasBomb(), "aliases expand this value"},
		{"deep JSON", strings.Repeat("[", 257), "f:1:257: " + tooDeep + "; if that is intended, raise --max-depth"},
		{"deep YAML", "a: " + nestedLists(256), tooDeep},
		{"deep through an alias", "a: &a " + nestedLists(255) + "\nb: [*a]", "f:2:5: " + tooDeep},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := parse(test.text)
			expectError(t, err, test.want)
		})
	}
}

func TestTheDepthLimitItselfIsAllowed(t *testing.T) {
	for _, text := range []string{nestedLists(256), "a: &a " + nestedLists(255) + "\nb: *a"} {
		if _, err := parse(text); err != nil {
			t.Error(err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("a: &x [1, {b: c}]\nd: *x\n<<: {e: 1}"))
	f.Add([]byte(`{"a": [1, /* c */ 2,]}`))
	f.Add([]byte("\xff\xfea\x00:\x00"))
	f.Add([]byte("? [a]\n: b"))
	f.Add([]byte("a: !!int x"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if root, err := parse(string(data)); err == nil {
			testkit.SameJSON(t, root.Pretty(), root.String())
		}
	})
}
