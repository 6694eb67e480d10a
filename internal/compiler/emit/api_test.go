package emit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/emit"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestReadAPI(t *testing.T) {
	const source = `
catalog: 1
schemas:
  File: {type: object, properties: {kind: {enum: [a]}, within: {$ref: "#/schemas/File"}}}
tools:
  - {name: first, description: One., output: {schema: {anyOf: [{type: array}, {items: {type: string}}]}}}
  - {name: second, description: Two., input: {type: object, properties: {file: {$ref: "#/schemas/File"}}}}
  - {name: third, description: Three., output: {schema: {$ref: "#/schemas/File"}}}
  - {name: slow, description: Four., execution: job, job: {type: a.b, operation: c}, output: {kind: file}}
  - {name: slower, description: Five., execution: job, job: {type: a.b, operation: c}}
`
	result := testkit.Compiled(t, source)
	files := emitGo(t, result.Bindings, nil).Files
	api, err := emit.ReadAPI(files, result.Catalog)
	if err != nil {
		t.Fatal(err)
	}
	tests := []struct{ name, want string }{
		{"CatalogName", "constant | untyped |  | first"},
		{"New", "function | func(Handler, ...toolc.Option) (*Client, error) | Client | first"},
		{"Handler", "type | interface |  | first"},
		{"Handler.Third", "handler method | func(context.Context, ThirdInput) (File, error) | Handler | third"},
		{"Client.Tools", "method | func() *toolc.Set | Client | first"},
		{
			"Client.Third",
			"method | func(context.Context, ThirdInput, ...toolc.CallOption) (File, error) | Client | third",
		},
		{"ToolSecond", "constant | untyped |  | second"},
		{"SecondInput.File", "field | *File | SecondInput | second"},
		{"File", "type | struct |  | second"},
		{"FileKind", "type | string |  | second"},
		{"FileKindA", "constant | FileKind | FileKind | second"},
		{"FirstOutput.Raw", "field | bind.Raw | FirstOutput | first"},
		{"FirstOutput.AsList", "method | func() ([]any, error) | FirstOutput | first"},
		{"FirstOutputFromStringList", "function | func([]string) FirstOutput | FirstOutput | first"},
		{"JobHandler", "type | interface |  | first"},
		{"JobHandler.Slow", "handler method | func(context.Context, SlowInput, *toolc.Job) error | JobHandler | slow"},
		{"SlowerInput", "type | struct |  | slower"},
		{"Client.tools", ""},
		{"manifestJSON", ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := ""
			if s := api.Lookup(test.name); s != nil {
				got = fmt.Sprintf("%s | %s | %s | %s", s.Kind, s.Type, s.Owner, s.Tool)
			}
			if got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}

	t.Run("for some of the tools", func(t *testing.T) {
		api, err := emit.ReadAPI(files, &model.Catalog{Tools: result.Catalog.Tools[2:3]})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, s := range api.Symbols {
			if s.Tool == "third" {
				got = append(got, s.Name)
			}
		}
		want := strings.Fields("CatalogName Client Handler Handler.Third New Client.Tools " +
			"ToolThird ThirdInput Client.Third File File.Kind File.Within FileKind FileKindA JobHandler WithJobHandler")
		if !slices.Equal(got, want) || len(api.Symbols) != len(want) || api.Lookup("FirstOutput") != nil {
			t.Errorf("got %s of %d symbols, want %s", got, len(api.Symbols), want)
		}
	})
}

func TestWhatIsNoBindings(t *testing.T) {
	tests := []struct{ name, file, text, want string }{
		{"no client", "types.gen.go", "package test", "there is no client.gen.go"},
		{"merge conflict", "client.gen.go", "package test\n<<<<<<< HEAD\n", "client.gen.go:2:1: "},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := emit.ReadAPI(map[string][]byte{test.file: []byte(test.text)}, &model.Catalog{})
			if err == nil || !strings.HasPrefix(err.Error(), test.want) {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}

// FuzzReadAPI stands for generated files that someone has edited.
func FuzzReadAPI(f *testing.F) {
	f.Add("package p\nconst A, B = iota, 1\nvar V []int\ntype T[X any] struct{ X; *T; a, B int }\nfunc F()")
	f.Add("package p\ntype I interface{ error; ~int; M() }\nfunc () M() {}\nconst (\nC = \"c\"\nD\n)")
	f.Fuzz(func(t *testing.T, text string) {
		files := map[string][]byte{"client.gen.go": []byte("package p"), "tools.gen.go": []byte(text)}
		api, err := emit.ReadAPI(files, &model.Catalog{Tools: []*model.Tool{{Name: "c"}}})
		if err != nil {
			return
		}
		for _, s := range api.Symbols {
			if api.Lookup(s.Name) == nil {
				t.Errorf("%s cannot be looked up", s.Name)
			}
		}
	})
}
