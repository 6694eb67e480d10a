package overlay_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/overlay"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// overlayOf returns an overlay whose actions, each in YAML's flow style, start on line 4.
func overlayOf(version string, actions ...string) string {
	text := "overlay: " + version + "\ninfo: {title: T, version: '1'}\nactions:\n"
	for _, action := range actions {
		text += "- {" + action + "}\n"
	}
	return text
}

// inFolder makes a new working directory that holds the files.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func load(t *testing.T, source string, overlays ...string) (*overlay.Result, error) {
	t.Helper()
	doc, err := document.Load(t.Context(), source, nil, document.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return overlay.Apply(t.Context(), doc, overlays)
}

// apply applies the text of an overlay, as the file o, to that of a spec, as the file s.
func apply(t *testing.T, spec, text string) (*overlay.Result, error) {
	t.Helper()
	inFolder(t, map[string]string{"s": spec, "o": text})
	return load(t, "s", "o")
}

func mustApply(t *testing.T, spec, text string) *overlay.Result {
	t.Helper()
	result, err := apply(t, spec, text)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestActions(t *testing.T) {
	tests := []struct {
		name, spec string
		// actions are parted by semicolons.
		actions, want string
	}{
		{"order", "{b: 1, a: {d: 1}}", "target: $, update: {z: 1, a: {c: 2}, b: 3}", `{"b":3,"a":{"d":1,"c":2},"z":1}`},
		{"digits", "{a: 1.50}", "target: $, update: {b: 9007199254740993}", `{"a":1.50,"b":9007199254740993}`},
		{"arrays are joined", "{a: [1]}", "target: $, update: {a: [2]}; target: $.a, update: [3]", `{"a":[1,2,3]}`},
		{"an item is appended", "{a: []}", "target: $.a, update: {}; target: $.a, update: null", `{"a":[{},null]}`},
		{"a scalar", "{a: x}", "target: $.a, update: 0", `{"a":0}`},
		{"the last item", "[1, 2]", "target: '$[-1]', update: ~", `[1,null]`},
		{"a blank key is filled", "{a: }", "target: $, update: {a: [1]}", `{"a":[1]}`},
		{"items are removed at once", "[1, 2, 2, 3]", "target: '$[?@ == 2]', remove: true", `[1,3]`},
		{"a target inside another", "{a: {a: {}}}", "target: $..a, update: {b: 1}", `{"a":{"a":{"b":1},"b":1}}`},
		{"removing both", "{a: {a: 1}, b: [{a: 1}]}", "target: $..a, remove: true", `{"b":[{}]}`},
		{"a target selected twice", "[[]]", "target: '$[0,0,*]', update: 1", `[[1]]`},
		{
			"a move", "{a: {x: [1]}}", "target: $, update: {b: {}}; target: $.b, copy: $.a; target: $.a, remove: true",
			`{"b":{"x":[1]}}`,
		},
		{
			"a copy is its own", "{a: {x: {}}, b: {}}", "target: $.b, copy: $.a; target: $.b.x, update: {y: 1}",
			`{"a":{"x":{}},"b":{"x":{"y":1}}}`,
		},
		{"a copy into itself", "{a: {}}", "target: $.a, copy: $", `{"a":{"a":{}}}`},
		{"an alias", "{a: &x {l: [1]}, b: *x}", "target: $.b.l, update: 2", `{"a":{"l":[1]},"b":{"l":[1,2]}}`},
		{"its anchor", "{a: &x {l: 1}, b: {<<: *x}}", "target: $.a.l, remove: true", `{"a":{},"b":{"l":1}}`},
		{"both, once each", "{a: &x [], b: *x}", "target: $.*, update: 1", `{"a":[1],"b":[1]}`},
		{
			"a filter sees the last action", "{a: {n: 1}, b: {n: 2}}",
			"target: '$[?@.n == 1]', update: {n: 2}; target: '$[?@.n == $.b.n]', update: {m: 0}",
			`{"a":{"n":2,"m":0},"b":{"n":2,"m":0}}`,
		},
	}
	for _, test := range tests {
		for _, version := range []string{"1.0.0", "1.1.0"} {
			t.Run(test.name+" in "+version, func(t *testing.T) {
				doc := mustApply(t, test.spec, overlayOf(version, strings.Split(test.actions, ";")...)).Doc
				if got := doc.Root.String(); got != test.want || doc.Diagnostics != nil {
					t.Errorf("got %s, want %s\n%v", got, test.want, doc.Diagnostics)
				}
			})
		}
	}
}

func TestClashesAreErrorsOnlySince11(t *testing.T) {
	tests := []struct{ name, spec, action, result, warning, fault string }{
		{
			name: "an array over a scalar", spec: "{type: a}", action: "target: $, update: {type: [a, b]}",
			result: `{"type":["a","b"]}`, fault: "o:4:30: an array cannot be merged into a string at s:1:8; to replace",
		},
		{
			name: "a scalar over an object", spec: "{a: {b: 1}}", action: "target: $, update: {a: false}",
			result: `{"a":false}`, warning: "it replaces that", fault: "a boolean cannot be merged into an object",
		},
		{
			name: "targets of several kinds", spec: "{a: {}, b: [], c: x}", action: "target: $.*, update: {n: 1}",
			result: `{"a":{"n":1},"b":[],"c":"x"}`, warning: "left alone", fault: "selects objects and other values",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			doc := mustApply(t, test.spec, overlayOf("1.0", test.action)).Doc
			warnings := doc.Diagnostics.Error()
			warnsAsWanted := strings.Contains(warnings, test.warning) && (warnings == "") == (test.warning == "")
			if doc.Root.String() != test.result || !warnsAsWanted {
				t.Errorf("got %s\n%s", doc.Root, warnings)
			}
			_, err := apply(t, test.spec, overlayOf("1.1.3", test.action))
			expectError(t, err, test.fault)
		})
	}
}

func TestWarnings(t *testing.T) {
	const spec = "{paths: {/pets: {get: {$ref: '#/x'}}}}"
	tests := []struct{ name, action, want string }{
		{
			"a misspelt name", "target: $.paths./pet.get, remove: true",
			`o:4:12: warning: the target $.paths./pet.get matches nothing, so this action is skipped; ` +
				`the object at s:1:9 has no "/pet"; did you mean "/pets"?`,
		},
		{"a way through a $ref", "target: $.paths./pets.get.a, update: 1", "does not follow the $ref at s:1:30"},
		{"a wildcard", "target: $.paths.*.put, copy: $.lost", "check whether the spec has changed"},
		{"a null", "target: $, update: {paths: }", "to take one away, use remove: true"},
		{"no change", "target: $.paths, remove: false", "o:4:3: warning: this action changes nothing"},
		{"remove and update", "target: $.paths, remove: true, update: {}", "its update or copy is ignored"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			expectError(t, mustApply(t, spec, overlayOf("1.1.0", test.action)).Doc.Diagnostics, test.want)
		})
	}
	t.Run("no info", func(t *testing.T) {
		result := mustApply(t, spec, "{overlay: 1.0.0, x-a: 1, actions: [{target: $, x-b: 1, update: {}}]}")
		expectError(t, result.Doc.Diagnostics, "o:1:1: warning: an overlay should have an info")
	})
}

func TestFaults(t *testing.T) {
	const head = "overlay: 1.0.0\nactions:\n"
	one := func(action string) string { return overlayOf("1.1.0", action) }
	often := func(action string) string { return overlayOf("1.1.0", slices.Repeat([]string{action}, 40)...) }
	tests := []struct{ name, overlay, want string }{
		{"a spec", "openapi: 3.1.0", "o:1:1: this is not an overlay"},
		{"a list", "[]", "o:1:1: this is not an overlay"},
		{"a later version", "overlay: 1.10.0", `o:1:10: overlay version "1.10.0" is not supported`},
		{"no actions", head, "o:2:1: an overlay needs actions"},
		{"actions without dashes", head + "  target: $", "o:2:1: an overlay needs actions"},
		{"one dash missing", head + "- target: $.a\n  target: $.b", `o:4:3: the key "target" is repeated`},
		{"an action that is text", head + "- $.a", "o:3:3: an action must be an object"},
		{"no target", one("remove: true"), "o:4:3: this action has no target"},
		{"a target that is no text", one("target: [a], remove: true"), "o:4:12: target must be a string"},
		{"a pointer", one("target: /a, remove: true"), "o:4:12: target must be a JSONPath that starts with $"},
		{"a broken path", one("target: $, copy: '$[1'"), "o:4:21: copy is not a JSONPath of RFC 9535: unexpected eof"},
		{"a broken pattern", one(`target: "$[?match(@, '(')]", remove: true`), "is no regular expression"},
		{"a long path", one("remove: true, target: $" + strings.Repeat(".a", 64)), "more than 63 segments"},
		{"a misspelt key", one("target: $, updates: {}"), `o:4:15: "updates" is not a known key here; did you mean`},
		{"a quoted flag", one("target: $.a, remove: 'true'"), "o:4:25: remove must be a boolean"},
		{"update and copy", one("target: $, update: {}, copy: $"), "cannot have both update and copy"},
		{"removing the root", one("target: $, remove: true"), "the whole document cannot be removed"},
		{"a scalar for an object", one("target: $.a, update: 1"), "a number cannot be merged into an object at s:1:5"},
		{"a copy of nothing", one("target: $.a, copy: $.b"), "o:4:23: copy must select one value, but $.b matches no"},
		{"a copy of several", one("target: $.a, copy: $.*"), "$.* matches 2"},
		{"endless growth", often("target: $.list, copy: $.list"), "add more than 64 MiB"},
		{"endless depth", often("target: '$..[?length(@) == 0]', copy: $.a"), "nest more than 256 levels"},
	}
	spec := "{a: {b: {}}, list: [" + strings.Repeat("x", 1000) + "]}"
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := apply(t, spec, test.overlay)
			expectError(t, err, test.want)
		})
	}
}

func TestPlacesSurvive(t *testing.T) {
	const spec = "kept: {a: 1}\nswapped: 1\naimed: 1\nmerged: {}"
	result := mustApply(t, spec, overlayOf("1.1.0",
		"target: $, update: {swapped: 2, added: {}, merged: {n: 1}}",
		"target: $.aimed, update: 2",
		"target: $.added, copy: $.kept"))
	doc := result.Doc
	tests := []struct{ path, key, value string }{
		{"kept", "s:1:1", "s:1:7"},
		{"swapped", "o:4:24", "o:4:33"},
		{"aimed", "o:5:29", "o:5:29"},
		{"merged", "s:4:1", "s:4:9"},
		{"merged/n", "o:4:56", "o:4:59"},
		{"added/a", "s:1:8", "s:1:11"},
	}
	for _, test := range tests {
		t.Run(test.path, func(t *testing.T) {
			steps := strings.Split(test.path, "/")
			parent, key := doc.Root.At(steps[:len(steps)-1]...), steps[len(steps)-1]
			got := fmt.Sprint(doc.KeyPlace(parent, key), doc.Place(parent.Get(key)))
			if want := test.key + " " + test.value; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
	t.Run("in diagnostics", func(t *testing.T) {
		for _, key := range []string{"kept", "swapped", "merged"} {
			doc.Warn(doc.Root.Get(key), "%s", key)
		}
		result.Attribute(doc.Diagnostics)
		var got []string
		for _, d := range doc.Diagnostics.Of(diag.Warning) {
			got = append(got, fmt.Sprint(d.Message, " ", d.Prominent))
		}
		if want := "[swapped true kept false merged (o:4:12 changes this) false]"; fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	})
}

func TestARefInAnOverlayResolvesAgainstTheSpec(t *testing.T) {
	inFolder(t, map[string]string{
		"vendor/s.yaml":    "{own: own, named: {$anchor: n, title: named}, old: old}",
		"vendor/part.yaml": "{beside: beside, back: {$ref: 's.yaml#/old'}}",
		"mine/part.yaml":   "{beside: wrong}",
		"mine/o.yaml": overlayOf("1.1.0", `target: $, update: {new: new, old: mended, refs: [{$ref: '#/own'}, `+
			`{$ref: '#/new'}, {$ref: '#n'}, {$ref: 'part.yaml#/beside'}, {$ref: 'part.yaml#/back'}]}`),
	})
	result, err := load(t, "vendor/s.yaml", "mine/o.yaml")
	if err != nil {
		t.Fatal(err)
	}
	want := []string{`"own"`, `"new"`, `{"$anchor":"n","title":"named"}`, `"beside"`, `"mended"`}
	for i, ref := range result.Doc.Root.Get("refs").Items {
		if got, err := result.Doc.Deref(ref); err != nil || got.String() != want[i] {
			t.Errorf("%s: got %s, %v", ref, got, err)
		}
	}
}

func TestExtends(t *testing.T) {
	appending := func(item, extends string) string {
		return overlayOf("1.0.0", "target: $, update: "+item) + "extends: " + extends
	}
	inFolder(t, map[string]string{
		"v/s.yaml":     "[spec]",
		"v/inner.yaml": appending("inner", "./s.yaml"),
		"outer.yaml":   appending("outer", "v/inner.yaml"),
		"flag.yaml":    appending("flag", "ignored.yaml"),
		"v/up.yaml":    appending("up", "../outer.yaml"),
		"url.yaml":     appending("url", testkit.Server(t, nil)),
		"loop.yaml":    appending("loop", "loop.yaml"),
		"bare.yaml":    overlayOf("1.0.0", "target: $, update: 1"),
	})
	t.Run("a chain runs from the spec outwards", func(t *testing.T) {
		result, err := load(t, "outer.yaml", "flag.yaml", "bare.yaml")
		if err != nil {
			t.Fatal(err)
		}
		testkit.SameJSON(t, result.Doc.Root.JSON(), `["spec", "inner", "outer", "flag", 1]`)
	})
	for source, want := range map[string]string{
		"v/up.yaml": "outside the overlay's own folder",
		"url.yaml":  "allow it with --allow-ref",
		"loop.yaml": "loop.yaml:5:10: extends leads only to further overlays",
		"flag.yaml": "flag.yaml:5:10: extends cannot be read",
		"bare.yaml": "no extends names its spec",
	} {
		t.Run(source, func(t *testing.T) {
			_, err := load(t, source)
			expectError(t, err, want)
		})
	}
}

func TestAnActionCostsLittleBesideTheSpec(t *testing.T) {
	testkit.AllocatesLinearly(t, 25, func(size int) func() {
		var spec strings.Builder
		var actions []string
		for i := range size {
			fmt.Fprintf(&spec, "p%d: {id: %[1]d, list: [%s]}\n", i, strings.Repeat("{a: b},", 200))
			actions = append(actions, fmt.Sprintf("target: '$..[?@.id == %d]', update: {seen: true}", i))
		}
		inFolder(t, map[string]string{"s": spec.String(), "o": overlayOf("1.1.0", actions...)})
		return func() {
			if _, err := load(t, "s", "o"); err != nil {
				t.Error(err)
			}
		}
	})
}
