package compile_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// run is one compilation.
type run struct {
	source string
	// keys are those of the catalog's entry in the config, as YAML.
	keys    string
	section *lock.Section
	env     compile.Env
}

func (r run) compile(t *testing.T) (*compile.Result, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), config.FileName)
	writeFile(t, path, "{version: 1, catalogs: [{source: api, out: test, "+r.keys+"}]}")
	catalogs, err := config.Load(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	catalogs[0].Source = "-"
	r.env.Stdin = strings.NewReader(r.source)
	return compile.Catalog(t.Context(), catalogs[0], r.section, r.env)
}

func (r run) mustCompile(t *testing.T) *compile.Result {
	t.Helper()
	result, err := r.compile(t)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (r run) mustFail(t *testing.T, want string) {
	t.Helper()
	if _, err := r.compile(t); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %s", err, want)
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// paths returns a spec with these members under paths.
func paths(members string) string { return testkit.Spec("paths: {" + members + "}") }

func toolNames(c *model.Catalog) string {
	var names []string
	for _, t := range c.Tools {
		names = append(names, t.Name)
	}
	return strings.Join(names, " ")
}

func TestEachKindOfSourceIsToldFromItsContent(t *testing.T) {
	spec := paths("/a: {get: {operationId: fromSpec}}")
	tests := []struct {
		name, source, wantTools string
		wantKind                model.Kind
	}{
		{"OpenAPI", spec, "from_spec", model.Upstream},
		{"catalog YAML", "{catalog: 1, tools: [{name: OWN, description: Does it.}]}", "OWN", model.Handled},
		{"JSON Schema", "{title: Bare one, properties: {a: {}}}", "bare_one", model.Handled},
		{"manifest", string(manifest.Encode(testkit.Catalog(t, spec))), "from_spec", model.Upstream},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			catalog := run{source: test.source}.mustCompile(t).Catalog
			if toolNames(catalog) != test.wantTools || catalog.Kind != test.wantKind {
				t.Errorf("got %s of kind %s", toolNames(catalog), catalog.Kind)
			}
		})
	}
}

func TestWhatIsNoSource(t *testing.T) {
	tests := []struct{ name, source, want string }{
		{"config", "{version: 1, catalogs: []}", "this is a config, not a source"},
		{"other JSON", `{"a": 1}`, "this is not an OpenAPI spec, a catalog YAML or a JSON Schema"},
		{"newer manifest", `{"toolcManifest": 99}`, "manifest.json has format 99"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { run{source: test.source}.mustFail(t, test.want) })
	}
}

func TestFrozenSources(t *testing.T) {
	original := testkit.Catalog(t, paths("/a: {get: {operationId: a}}"))
	stored := manifest.Encode(original)
	directory := t.TempDir()
	writeFile(t, filepath.Join(directory, manifest.FileName), string(stored))
	env := compile.Env{
		Builtin: func() (*model.Catalog, error) { return manifest.Decode(stored) },
		Now:     time.Unix(500, 0),
	}
	for name, source := range map[string]string{"directory": directory, "built in": config.Builtin} {
		t.Run(name, func(t *testing.T) {
			result, err := compile.Catalog(t.Context(), &config.Catalog{Source: source}, nil, env)
			if err != nil {
				t.Fatal(err)
			}
			if got := manifest.Encode(result.Catalog); string(got) != string(stored) {
				t.Errorf("got\n%s\nwant\n%s", got, stored)
			}
		})
	}
	t.Run("directory without a manifest", func(t *testing.T) {
		_, err := compile.Catalog(t.Context(), &config.Catalog{Source: t.TempDir()}, nil, env)
		if _, ok := errors.AsType[*document.UnreadableError](err); !ok {
			t.Errorf("got %v, want an UnreadableError", err)
		}
	})
}

func TestSourceNameAndStem(t *testing.T) {
	tests := []struct{ source, wantName, wantStem string }{
		{"specs/shop.openapi.yaml", "shop.openapi.yaml", "shop"},
		{"Own.Catalog.YML", "Own.Catalog.YML", "Own"},
		{"api.github.com.json", "api.github.com.json", "api.github.com"},
		{".json", ".json", ".json"},
		{"-", "stdin", "stdin"},
		{"https://user:secret@specs.example/v1/shop.json?key=secret", "https://specs.example/v1/shop.json", "shop"},
	}
	for _, test := range tests {
		t.Run(test.source, func(t *testing.T) {
			if got := compile.SourceName(test.source); got != test.wantName {
				t.Errorf("got the name %s, want %s", got, test.wantName)
			}
			if got := compile.Stem(test.source); got != test.wantStem {
				t.Errorf("got the stem %s, want %s", got, test.wantStem)
			}
		})
	}
}

func TestSelection(t *testing.T) {
	source := paths(`
  /a: {get: {operationId: look, tags: [one]}, post: {operationId: find, tags: [two]}},
  /b: {get: {operationId: secret, x-mcp: false}}`)
	const all, withheld = "Kept all operations.", "Kept all operations, less 1 withheld."
	tests := []struct {
		name, keys, wantTools, wantBasis string
		wantExcluded                     int
	}{
		{"no filter", "", "look find", withheld, 1},
		{"a glob does not overrule the spec", `include: {names: ["*"]}`, "look find", withheld, 1},
		{"an exact name does", `include: {names: ["*", secret]}`, "look find secret", all, 0},
		{"by the prefixed name", "prefix: x_, exclude: {names: [x_look]}", "x_find", withheld, 2},
		{"by the new name", "tools: {look: {name: see}}, include: {names: [see]}", "see", withheld, 2},
		{"read-only", "include: {readOnly: true}", "look", withheld, 2},
		{"declared read-only", "include: {readOnly: true}, tools: {find: {sideEffects: no}}", "look find", withheld, 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result := run{source: source, keys: test.keys}.mustCompile(t)
			got := toolNames(result.Catalog)
			if got != test.wantTools || result.Basis != test.wantBasis || result.Excluded != test.wantExcluded {
				t.Errorf("got %q, %d excluded: %s", got, result.Excluded, result.Basis)
			}
		})
	}
	t.Run("families without tools go", func(t *testing.T) {
		keys := "exclude: {tags: [two]}, tools: {find: {title: Find}}"
		families := run{source: source, keys: keys}.mustCompile(t).Catalog.Families
		if len(families) != 1 || families["one"] == "" {
			t.Errorf("got the families %v", families)
		}
	})
}

func TestAnOperationThatCannotBeReadIsLeftOut(t *testing.T) {
	source := paths("/a: {get: {operationId: a}}, /b: {get: {operationId: b, parameters: [{$ref: '#/nowhere'}]}}")
	result := run{source: source}.mustCompile(t)
	leftOut := result.Diagnostics.Of(diag.LeftOut)
	if toolNames(result.Catalog) != "a" || len(leftOut) != 1 || !strings.HasPrefix(leftOut[0].Message, "GET /b: ") {
		t.Errorf("got %s and %v", toolNames(result.Catalog), leftOut)
	}
	result = run{source: source, keys: "exclude: {names: [b]}"}.mustCompile(t)
	if leftOut := result.Diagnostics.Of(diag.LeftOut); len(leftOut) != 0 {
		t.Errorf("an excluded operation was read: %v", leftOut)
	}
}

func TestLimits(t *testing.T) {
	source := testkit.BodySpec("{properties: {a: {$ref: '#/components/schemas/A'}}}", "A: {enum: [one, two, three]}")
	t.Run("over the budget", func(t *testing.T) {
		run{source: source, keys: "maxTokens: 5"}.mustFail(t, "over maxTokens (5); the heaviest tools are send (")
	})
	t.Run("a schema that is cut", func(t *testing.T) {
		warnings := run{source: source, keys: "maxSchemaBytes: 5"}.mustCompile(t).Diagnostics.Of(diag.Warning)
		if len(warnings) != 1 || !strings.HasPrefix(warnings[0].Message, "the arguments of send lead to too many") {
			t.Errorf("got %v", warnings)
		}
	})
}

func TestWeighNamesTheFiveHeaviest(t *testing.T) {
	var tools []*model.Tool
	for i, name := range strings.Fields("a b c d e f") {
		tool := model.Placeholder(name, testkit.Catalog(t, paths("")))
		tool.Description = strings.Repeat("word", i/2)
		tools = append(tools, tool)
	}
	total, heaviest := compile.Weigh(tools)
	if want := "e (17), f (17), c (16), d (16), a (15)"; total != 96 || heaviest != want {
		t.Errorf("got %d and %s, want 96 and %s", total, heaviest, want)
	}
}
