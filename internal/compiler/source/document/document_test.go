package document_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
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

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const want = `{"name":"café – €","list":[1,"a\nb\n"]}`
	for _, clean := range []string{
		"name: café – €\nlist:\n  - 1\n  - |\n    a\n    b\n",
		"%YAML 1.2\n---\n# note\n{name: 'café – €', list: [1, \"a\\nb\\n\"]}\n...\n",
		"{\n\t\"name\": \"café – €\", // note\n\t\"list\": [1, /* note */ \"a\\nb\\n\",],\n}\n",
		"// note\n{\"name\": \"café – €\", \"list\": [1, \"a\\nb\\n\"]}\n",
	} {
		for _, saved := range []encoding.Encoding{
			unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
			unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		} {
			for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
				text, _ := saved.NewEncoder().String(strings.ReplaceAll(clean, "\n", lineEnd))
				if root, err := parse(text); err != nil || root.String() != want {
					t.Errorf("%q as %v with %q: got %s, %v", clean, saved, lineEnd, root, err)
				}
			}
		}
	}
}

func TestYAMLScalarsAndMerges(t *testing.T) {
	root, err := parse("a: [NO, 2031-04-01, 010, 0x1F, +1., 9007199254740993, 1_000, ~, True, '7', !!str 8]\nb: &b {x: 1, y: 2}\nc: {<<: *b, y: 3}\n200: ok\n")
	if want := `{"a":["NO","2031-04-01",10,31,1,9007199254740993,"1_000",null,true,"7","8"],"b":{"x":1,"y":2},"c":{"x":1,"y":3},"200":"ok"}`; err != nil || root.String() != want {
		t.Errorf("got %s, %v", root, err)
	}
}

func TestJSONReadsTheSameAsYAML(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		value := testkit.Value(random, 3)
		if root, err := parse("value: " + value.String()); err != nil || root.Get("value").String() != value.String() {
			t.Fatalf("%s came back as %s (%v)", value, root, err)
		}
	}
}

func TestBadFilesSayWhatIsWrong(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		" \n":                               "f: the file is empty",
		"# nothing\n":                       "f: the file is empty but for comments",
		"<!doctype html>":                   "f:1:1: this is HTML",
		"a: 1\n---\nb: 2\n":                 "f:3:1: a second YAML document",
		"a:\n\tb: 1\n":                      "indent with plain spaces",
		"a: 1\n<<<<<<< HEAD\nb: 2\n=====\n": "resolve the merge conflict",
		`{"a": 1 "b": 2}`:                   "f:1:9: not valid JSON",
		"a: &a [*a]":                        "is inside the value it names",
		bomb:                                "aliases expand this value",
		strings.Repeat("[", 257):            "f:1:257: values nest more than 256 levels deep; if that is intended, raise --max-depth",
		"a: " + strings.Repeat("[", 256) + strings.Repeat("]", 256): "values nest more than 256 levels deep",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
	if _, err := parse(strings.Repeat("[", 256) + strings.Repeat("]", 256)); err != nil {
		t.Errorf("256 levels are within the limit: %v", err)
	}
}

func TestSizeLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.json")
	if err := os.WriteFile(path, nil, 0o666); err != nil || os.Truncate(path, document.DefaultMaxBytes+1) != nil {
		t.Fatal(err)
	}
	for source, options := range map[string]document.Options{path: {}, "-": {MaxBytes: 3}} {
		if _, err := document.Load(t.Context(), source, strings.NewReader("a: 1"), options); err == nil || !strings.Contains(err.Error(), "--max-spec-bytes") {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestRefsStayInsideTheFolder(t *testing.T) {
	folder, fetched := t.TempDir(), 0
	server := testkit.Server(t, func(w http.ResponseWriter, _ *http.Request) {
		fetched++
		fmt.Fprint(w, "found: true")
	})
	refs := map[string]bool{"parts/a%20b.yaml": true, "../secret.yaml": false, "link.yaml": false, filepath.Join(folder, "secret.yaml"): false, server + "/x.yaml": false}
	for name, text := range map[string]string{"secret.yaml": "found: true", "spec/parts/a b.yaml": "found: true", "spec/spec.yaml": "a: 1"} {
		if os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o777) != nil || os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666) != nil {
			t.Fatal("cannot write", name)
		}
	}
	if err := os.Symlink(filepath.Join(folder, "secret.yaml"), filepath.Join(folder, "spec", "link.yaml")); err != nil {
		delete(refs, "link.yaml")
	}
	for _, allowed := range [][]string{nil, {folder, server}} {
		doc, err := document.Load(t.Context(), filepath.Join(folder, "spec", "spec.yaml"), nil, document.Options{AllowRefs: allowed})
		if err != nil {
			t.Fatal(err)
		}
		for ref, inside := range refs {
			if target, err := doc.Resolve(tree.NewString(ref + "#/found")); target.Node.IsTrue() != (inside || allowed != nil) {
				t.Errorf("%s with %v allowed: got %v", ref, allowed, err)
			}
		}
		if fetched != len(allowed)/2 {
			t.Errorf("with %v allowed, %d requests were made", allowed, fetched)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a: &x [1, {b: c}]\nd: *x\n<<: {e: 1}", `{"a": [1, /* c */ 2,]}`, "\xff\xfea\x00:\x00", "? [a]\n: b", "a: !!int x"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if root, err := parse(string(data)); err == nil {
			testkit.SameJSON(t, root.Pretty(), root.String())
		}
	})
}
