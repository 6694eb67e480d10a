package compile_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/emit"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/admit"
)

var cluster = testkit.Spec(`
paths:
  /maps:
    post: {operationId: create, parameters: [{name: meta.dry, in: query}],
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Map"}}}},
      responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/Map"}}}}}}
    put: {operationId: replace, parameters: [{name: kind, in: query}],
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Map"}}}}}
components:
  schemas:
    Map: {properties: {kind: {}, meta: {$ref: "#/components/schemas/Meta"},
      source: {oneOf: [{$ref: "#/components/schemas/File"}, {$ref: "#/components/schemas/Link"}]}}}
    Meta: {required: [name], properties: {name: {type: string}, uid: {type: string}, dry: {}, a.b: {},
      state: {enum: [new, old]}, labels: {type: object}}}
    File: {required: [path], properties: {path: {type: string}, mode: {}}}
    Link: {required: [url], properties: {url: {type: string}}}`)

// shownNames returns the properties that a model is shown of an object in a tool's arguments.
func shownNames(t *model.Tool, path ...string) string {
	s := t.InputSchema()
	for _, name := range path {
		s = s.At("properties", name)
	}
	return strings.Join(s.Get("properties").Keys(), " ")
}

func TestPathsToNestedArguments(t *testing.T) {
	const whole = "name uid dry a.b state labels"
	tests := []struct{ name, tools, create, replace string }{
		{"one tool", "create: {hide: [meta.uid]}", "name dry a.b state labels", whole},
		{"under body", "replace: {hide: [body.meta.uid]}", whole, "name dry a.b state labels"},
		{"wherever the body is", "'*': {bound: [meta.name]}", "uid dry a.b state labels", "uid dry a.b state labels"},
		{"a pointer", "create: {fixed: {/meta/a.b: 1}}", "name uid dry state labels", whole},
		{"a top-level name with a dot", "create: {hide: [meta.dry]}", whole, whole},
		{"the nested one of that name", "create: {hide: [/meta/dry]}", "name uid a.b state labels", whole},
		{"a key of a map", "create: {fixed: {meta.labels.team: a}}", whole, whole},
		{"inside what is hidden", "'*': {hide: [meta.uid]}, create: {hide: [meta]}", "", "name dry a.b state labels"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tools := run{source: cluster, keys: "tools: {" + test.tools + "}"}.mustCompile(t).Catalog.Tools
			if got := shownNames(tools[0], "meta"); got != test.create {
				t.Errorf("create has %s, want %s", got, test.create)
			}
			if got := shownNames(tools[1], "body", "meta"); got != test.replace {
				t.Errorf("replace has %s, want %s", got, test.replace)
			}
			answer := tools[0].OutputSchema().At("properties", "meta", "properties").Keys()
			if got := strings.Join(answer, " "); got != whole {
				t.Errorf("the answer has %s", got)
			}
		})
	}
}

func TestMistakesInPaths(t *testing.T) {
	tests := []struct{ name, tools, want string }{
		{"last step", "create: {hide: [meta.uuid]}", `create has no argument "meta.uuid"; did you mean "meta.uid"?`},
		{"first step", "create: {hide: [meat.uid]}", `create has no argument "meat.uid"`},
		{"under a glob", "'*': {hide: [meta.uuid]}", `has the argument "meta.uuid"; did you mean "meta.uid"?`},
		{"into a scalar", "create: {hide: [meta.uid.x]}", `create has no argument "meta.uid.x"; there are none`},
		{"a name in the body", "replace: {hide: [source]}", `has no argument "source"; did you mean "body.source"?`},
		{"required", "create: {hide: [meta.name]}", `create cannot do without "meta.name"`},
		{"bad value", "create: {fixed: {meta.state: x}}", "the fixed value of meta.state must be one of"},
		{"two spellings", "create: {hide: [meta.uid, /meta/uid]}", `"/meta/uid" is already hidden, fixed or bound`},
		{"inside what is hidden", "create: {hide: [meta], bound: [meta.uid]}",
			`since "meta" is hidden, fixed or bound`},
		{"words for a key", "create: {arguments: {meta.labels.a: A.}}", "so there is nothing to describe"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			run{source: cluster, keys: "tools: {" + test.tools + "}"}.mustFail(t, test.want)
		})
	}
}

func TestRewordingANestedArgument(t *testing.T) {
	keys := "tools: {create: {arguments: {meta.uid: Its id., meta.name: Its name.}, bound: [meta.name]}}"
	tool := run{source: cluster, keys: keys}.mustCompile(t).Catalog.Tools[0]
	shown := tool.InputSchema().At("properties", "meta", "properties", "uid")
	testkit.SameJSON(t, shown.String(), `{"type": "string", "description": "Its id."}`)
	bound := tool.Bound.At("properties", "meta.name")
	testkit.SameJSON(t, bound.String(), `{"type": "string", "description": "Its name."}`)
}

func TestHidingWhatABranchRequiresIsAWarning(t *testing.T) {
	result := run{source: cluster, keys: "tools: {create: {hide: [source.url]}}"}.mustCompile(t)
	const want = `without "source.url", create loses 1 alternative of a union`
	if got := result.Diagnostics.Of(diag.Warning).Error(); !strings.Contains(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASecondWayToSendAParameterIsAWarning(t *testing.T) {
	source := paths(`/a: {get: {operationId: a, parameters: [{name: owner, in: query},
	  {name: filter, in: query, schema: {type: object, properties: {owner: {}}}}]}}`)
	for keys, want := range map[string]bool{"[owner]": true, "[owner, filter.owner]": false} {
		result := run{source: source, keys: "tools: {a: {hide: " + keys + "}}"}.mustCompile(t)
		if got := result.Diagnostics.Of(diag.Warning).Error(); strings.Contains(got, "has filter.owner") != want {
			t.Errorf("%s gives %q", keys, got)
		}
	}
}

func TestNestedArgumentsLeaveTheExamples(t *testing.T) {
	source := handled("{properties: {m: {items: {properties: {a: {}, b: {}}}}}}, " +
		"examples: [{input: {m: [{a: 1, b: 2}]}}]")
	tool := run{source: source, keys: "tools: {t: {hide: [m.a]}}"}.mustCompile(t).Catalog.Tools[0]
	testkit.SameJSON(t, tool.Examples[0].Input.String(), `{"m": [{"b": 2}]}`)
}

func TestCuratingAGeneratedDirectoryAgain(t *testing.T) {
	first := run{source: cluster, keys: "tools: {create: {bound: [meta.uid], fixed: {source.mode: 1}}}"}.mustCompile(t)
	source := string(manifest.Encode(first.Catalog))
	t.Run("adds to it", func(t *testing.T) {
		tool := run{source: source, keys: "tools: {create: {bound: [meta.name]}}"}.mustCompile(t).Catalog.Tools[0]
		if got, want := nestedPlaces(tool), "[[source mode] [meta uid] [meta name]]"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
	for _, changes := range []string{"hide: [meta]", "bound: [source.path]"} {
		t.Run("cannot undo it with "+changes, func(t *testing.T) {
			run{source: source, keys: "tools: {create: {" + changes + "}}"}.mustFail(t, "already takes away")
		})
	}
}

func TestTheBindingsFollowNestedChanges(t *testing.T) {
	section := &lock.Section{}
	// The second run has one more path, and must keep the names of the first.
	for _, paths := range []string{"meta.uid, source.mode", "meta.dry, meta.uid, meta.labels, source.mode"} {
		keys := "tools: {create: {hide: [" + paths + "]}}"
		result := run{source: cluster, keys: keys, section: section}.mustCompile(t)
		code, err := emit.Go(result.Bindings, emit.Options{Package: "api", GoNames: section.GoNames})
		if err != nil {
			t.Fatal(err)
		}
		section.GoNames = code.GoNames
		text := strings.Join(strings.Fields(string(code.Files["tools.gen.go"])+string(code.Files["types.gen.go"])), " ")
		_, copied, _ := strings.Cut(text, "type CreateMeta struct {")
		copied, _, _ = strings.Cut(copied, "}")
		if !strings.Contains(copied, "State *MetaState") || strings.Contains(copied, "UID") {
			t.Errorf("CreateMeta has %s", copied)
		}
		for _, want := range []string{"Meta *CreateMeta", "Meta *Meta", "UID *string", "func CreateSourceFromFile("} {
			if !strings.Contains(text, want) {
				t.Errorf("there is no %q in %s", want, text)
			}
		}
	}
}

func TestAFixedValueReachesEveryBranchThatACallCanTake(t *testing.T) {
	const union = `{oneOf: [{$ref: "#/components/schemas/File"}, {$ref: "#/components/schemas/Link"}],
		discriminator: {propertyName: kind}}`
	source := testkit.BodySpec(`{properties: {source: `+union+`}}`,
		`File: {required: [path], properties: {kind: {}, path: {}, owner: {}}},
		Link: {required: [url], properties: {kind: {}, url: {}}}`)
	catalog := run{source: source, keys: "tools: {send: {fixed: {source.owner: me}}}"}.mustCompile(t).Catalog
	admitter, err := admit.New(catalog.Tools[0], &admit.Config{MaxBytes: 1000, MaxDepth: 10})
	if err != nil {
		t.Fatal(err)
	}
	tests := []struct{ name, source, owner string }{
		{"the tag that was guessed", `{"kind":"File","path":"a"}`, "me"},
		{"another tag", `{"kind":"file","path":"a"}`, "me"},
		{"no tag", `{"path":"a"}`, "me"},
		{"a branch without the property", `{"kind":"Link","url":"a"}`, ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			args, err := admitter.Admit(t.Context(), []byte(`{"source":`+test.source+`}`))
			if err != nil || args.Object.At("source", "owner").Str() != test.owner {
				t.Errorf("got %s, %v", args.Object, err)
			}
		})
	}
}
