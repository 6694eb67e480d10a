package config_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/remote"
	"github.com/toolc/toolc/internal/json/tree"
)

// load reads a config from the folder "project" of a new working directory.
func load(t *testing.T, text string) ([]*config.Catalog, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.Mkdir("project", 0o777); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join("project", config.FileName)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return config.Load(t.Context(), path)
}

// loadOne reads a config whose one catalog has these keys, which start on line 3.
func loadOne(t *testing.T, keys string) *config.Catalog {
	t.Helper()
	catalogs, err := load(t, "version: 1\ncatalogs:\n- {"+keys+"}\n")
	if err != nil {
		t.Fatal(err)
	}
	return catalogs[0]
}

func texts(words []config.Word) string {
	var all []string
	for _, word := range words {
		all = append(all, word.Text)
	}
	return strings.Join(all, " ")
}

func TestCatalog(t *testing.T) {
	tests := []struct {
		name, keys string
		want       config.Catalog
	}{
		{
			name: "defaults",
			keys: "source: api.yaml, out: gen/My-Shop",
			want: config.Catalog{
				Source:  filepath.FromSlash("project/api.yaml"),
				Out:     filepath.FromSlash("project/gen/My-Shop"),
				Package: "myshop",
				Name:    "myshop",
				Exports: []string{"catalog"},
			},
		},
		{
			name: "every plain key",
			keys: `source: agent-tools, out: gen, package: tools, name: my-tools, prefix: x_, exports: [mcp, gemini],
				fullDescriptions: true, publicUrl: "https://tools.example/", maxTokens: 1, maxSchemaBytes: 2,
				maxSpecBytes: 3, maxDepth: 4, allowRefs: [../shared, "https://specs.example/"]`,
			want: config.Catalog{
				Source:  config.Builtin,
				Out:     filepath.FromSlash("project/gen"),
				Package: "tools",
				Name:    "my-tools",
				Document: document.Options{
					MaxBytes:  3,
					MaxDepth:  4,
					AllowRefs: []string{"shared", "https://specs.example/"},
				},
				FullDescriptions: true,
				Prefix:           "x_",
				Exports:          []string{"mcp", "gemini"},
				PublicURL:        "https://tools.example",
				MaxSchemaBytes:   2,
				MaxTokens:        1,
			},
		},
		{
			name: "overlays and access",
			keys: `source: a.yaml, out: gen, overlays: [b.yaml, "https://specs.example/c"],
				specHeaders: {X-Key: KEY}, cacert: ca.pem, cert: me.pem, key: me.key`,
			want: config.Catalog{
				Source:   filepath.FromSlash("project/a.yaml"),
				Out:      filepath.FromSlash("project/gen"),
				Package:  "gen",
				Name:     "gen",
				Overlays: []string{filepath.FromSlash("project/b.yaml"), "https://specs.example/c"},
				Document: document.Options{Access: remote.Access{
					Headers: []remote.Header{{Name: "X-Key", Variable: "KEY"}},
					TLS: remote.TLS{
						CACert: filepath.FromSlash("project/ca.pem"),
						Cert:   filepath.FromSlash("project/me.pem"),
						Key:    filepath.FromSlash("project/me.key"),
					},
				}},
				Exports: []string{"catalog"},
			},
		},
		{
			name: "no exports, and the config's own folder",
			keys: "source: api.yaml, out: ., exports: []",
			want: config.Catalog{
				Source:  filepath.FromSlash("project/api.yaml"),
				Out:     "project",
				Package: "project",
				Name:    "project",
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := *loadOne(t, strings.ReplaceAll(test.keys, "\t", " "))
			got.MaxTokensPlace = diag.Place{}
			if !reflect.DeepEqual(got, test.want) {
				t.Errorf("got  %+v\nwant %+v", got, test.want)
			}
		})
	}
}

func TestSourcePaths(t *testing.T) {
	absolute := filepath.Join(t.TempDir(), "api.yaml")
	tests := []struct{ name, source, want string }{
		{"relative", "specs/api.yaml", filepath.FromSlash("project/specs/api.yaml")},
		{"backslashes", `specs\api.yaml`, filepath.FromSlash("project/specs/api.yaml")},
		{"above the config", "../api.yaml", "api.yaml"},
		{"absolute", absolute, absolute},
		{"URL", "https://specs.example/a/../api.yaml", "https://specs.example/a/../api.yaml"},
		{"file named like the built-in source", "./agent-tools", filepath.FromSlash("project/agent-tools")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := loadOne(t, "out: gen, source: '"+test.source+"'").Source; got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestSelectorsAndChanges(t *testing.T) {
	c := loadOne(t, `source: a, out: b, maxTokens: 9,
  include: {tags: [t1, t2], paths: [/p], names: [n], methods: [GET], readOnly: true},
  exclude: {tags: [admin]},
  tools: {
    first: {name: renamed, title: Title, description: " Text. ", sideEffects: none,
      arguments: {page: Which page.}, fixed: {region: [eu]},
      hide: [h], bound: [b], select: [s.t], allowSlash: [path]},
    second: {}}`)
	first, second := c.Tools[0], c.Tools[1]
	tests := []struct {
		name      string
		got, want any
	}{
		{"tags", texts(c.Include.Tags), "t1 t2"},
		{"paths", texts(c.Include.Paths), "/p"},
		{"names", texts(c.Include.Names), "n"},
		{"methods", texts(c.Include.Methods), "GET"},
		{"readOnly", c.Include.ReadOnly && !c.Exclude.ReadOnly, true},
		{"exclude", texts(c.Exclude.Tags), "admin"},
		{"keys in order", first.Key.Text + " " + second.Key.Text, "first second"},
		{"name", first.Name.Text, "renamed"},
		{"title", first.Title, "Title"},
		{"description is trimmed", first.Description, "Text."},
		{"no side effects", *first.SideEffects, ""},
		{"side effects not stated", second.SideEffects == nil, true},
		{"arguments", first.Arguments[0].Text + "=" + first.Arguments[0].Value.Text, "page=Which page."},
		{"fixed", first.Fixed[0].Text + "=" + first.Fixed[0].Value.String(), `region=["eu"]`},
		{"hide", texts(first.Hide), "h"},
		{"bound", texts(first.Bound), "b"},
		{"select", texts(first.Select), "s.t"},
		{"allowSlash", texts(first.AllowSlash), "path"},
		{"place of a word", c.Include.Tags[1].Place.Pos, tree.Pos{Line: 4, Column: 24}},
		{"place of a key", first.Key.Place.Pos, tree.Pos{Line: 7, Column: 5}},
		{"place of the budget", c.MaxTokensPlace.Pos, tree.Pos{Line: 3, Column: 23}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if test.got != test.want {
				t.Errorf("got %v, want %v", test.got, test.want)
			}
		})
	}
}

func TestFaults(t *testing.T) {
	const start = "version: 1\ncatalogs:\n"
	tests := []struct {
		name, text string
		want       []string
	}{
		{"newer format", "version: 2\n", []string{"1:10: this file has format 2"}},
		{"no catalogs", "version: 1\n", []string{"catalogs is required"}},
		{"unknown key", start + "- {source: a, out: b, prefx: c}", []string{"3:23: catalogs[0].prefx is not a known"}},
		{"repeated key", start + "- {source: a, out: b, out: c}", []string{`3:23: the key "out" is repeated`}},
		{"unknown export", start + "- {source: a, out: b, exports: [../x]}", []string{"3:33: catalogs[0].exports[0]"}},
		{
			"bad package", start + "- {source: a, out: b, package: func}",
			[]string{`3:32: "func" cannot be the name of a Go package; try "funcapi"`},
		},
		{
			"same directory", start + "- {source: a, out: b}\n- {source: c, out: ./x/../b}",
			[]string{"4:20: another catalog is already written to ./x/../b"},
		},
		{
			"same name", start + "- {source: a, out: one/api}\n- {source: c, out: two/api}",
			[]string{`4:3: another catalog is already called "api"`},
		},
		{
			"one tool's words under a glob", start + "- {source: a, out: b, tools: {'a?': {name: c, description: D.}}}",
			[]string{`3:38: "a?" is a glob, and a name belongs to one tool`, "and a description belongs to one tool"},
		},
		{
			"every fault in one run", start + "- {source: a, out: b, include: {tags: []}, exclude: {readOnly: false}}",
			[]string{"3:39: tags lists nothing", "3:64: this excludes nothing"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := load(t, test.text)
			faults, _ := errors.AsType[diag.List](err)
			if len(faults) != len(test.want) {
				t.Fatalf("got %v, want %q", err, test.want)
			}
			for i, want := range test.want {
				if !strings.Contains(faults[i].Error(), want) {
					t.Errorf("got %v, want %s", faults[i], want)
				}
			}
		})
	}
}

func TestAMissingFileCanBeToldApart(t *testing.T) {
	_, err := config.Load(t.Context(), filepath.Join(t.TempDir(), config.FileName))
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want fs.ErrNotExist", err)
	}
}

func TestSideEffects(t *testing.T) {
	tests := []struct{ value, want string }{
		{`"none"`, ""},
		{`" None. "`, ""},
		{`"no"`, ""},
		{`false`, ""},
		{`true`, "Changes data."},
		{`"Yes"`, "Changes data."},
		{`" Sends mail. "`, "Sends mail."},
		{`"None, but it is billed."`, "None, but it is billed."},
	}
	for _, test := range tests {
		t.Run(test.value, func(t *testing.T) {
			if got := config.SideEffects(tree.MustParse(test.value)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
