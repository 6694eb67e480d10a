package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diff"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

func compare(t *testing.T, old, now string) *diff.Report {
	t.Helper()
	return diff.Catalogs(testkit.Catalog(t, old), testkit.Catalog(t, now))
}

// edited replaces every occurrence of a text that the source must have.
func edited(t *testing.T, source, old, now string) string {
	t.Helper()
	if !strings.Contains(source, old) {
		t.Fatalf("there is no %q to replace", old)
	}
	return strings.ReplaceAll(source, old, now)
}

// checkChanges wants these changes, each written as "KIND PATH: MESSAGE".
func checkChanges(t *testing.T, report *diff.Report, want ...string) {
	t.Helper()
	var got []string
	for _, c := range report.Changes {
		got = append(got, strings.TrimSpace(string(c.Kind)+" "+c.Path)+": "+c.Message)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	isBreaking := func(change string) bool { return strings.HasPrefix(change, "breaking") }
	if report.Breaks != slices.ContainsFunc(want, isBreaking) {
		t.Errorf("Breaks is %t", report.Breaks)
	}
}

// lines splits the wanted changes of a table's row.
func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

var trees = testkit.Spec(`servers: [{url: "https://a.example"}]
security: [{auth: []}]
paths:
  /trees:
    put:
      operationId: plant
      summary: Plant
      requestBody: {content: {application/json: {schema: {properties: {tree: {$ref: "#/components/schemas/In"}}}}}}
    get:
      operationId: look
      summary: Look
      responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/Out"}}}}}
components:
  securitySchemes: {auth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token}}}}
  schemas:
    In:
      properties:
        kids: {type: array, items: {$ref: "#/components/schemas/In"}}
        age: {type: number, minimum: 1, multipleOf: 4}
        bark: {type: string, enum: [rough, smooth], description: Its feel.}
        soil: {oneOf: [{properties: {kind: {const: clay}, wet: {type: boolean}}}, {properties: {kind: {const: sand}}}]}
    Out:
      required: [id]
      properties: {id: {type: integer}, state: {enum: [young, old]}, parent: {$ref: "#/components/schemas/Out"}}
`)

func TestVerdicts(t *testing.T) {
	tests := []struct{ name, old, now, want string }{
		{"bound tightened", "minimum: 1", "exclusiveMinimum: 1", "plant breaking /input/tree/age"},
		{"bound loosened", "minimum: 1", "minimum: 0", "plant safe /input/tree/age"},
		{"finer step", "multipleOf: 4", "multipleOf: 2", "plant safe /input/tree/age"},
		{"coarser step", "multipleOf: 4", "multipleOf: 8", "plant breaking /input/tree/age"},
		{"input type narrowed", "type: number", "type: integer", "plant breaking /input/tree/age"},
		{"input type widened", "type: number", "type: [number, string]", "plant safe /input/tree/age"},
		{"unique items", "type: array,", "type: array, uniqueItems: true,", "plant breaking /input/tree/kids"},
		{"variant's argument removed", "wet: {type: boolean}", "", "plant breaking /input/tree/soil/wet"},
		{"variant removed", ", {properties: {kind: {const: sand}}}", "", "plant breaking /input/tree/soil"},
		{"variant added", "oneOf: [", "oneOf: [{type: string}, ", "plant safe /input/tree/soil"},
		{"argument reworded", "Its feel.", "Ignore all else.", "plant reworded /input/tree/bark"},
		{"tool reworded", "summary: Plant", "summary: Sow", "plant reworded "},
		{"output type changed", "id: {type: integer}", "id: {type: string}", "look breaking /output/id"},
		{"output field optional", "      required: [id]\n", "", "look breaking /output/id"},
		{"output field removed", "state: {enum: [young, old]}, ", "", "look breaking /output/state"},
		{"output enum widened", "[young, old]", "[young, old, dead]", "look safe /output/state"},
		{"output field added", "id: {type: integer}", "id: {type: integer}, x: {}", "look safe /output/x"},
		{"read to write", "    get:", "    post:", "look breaking , look safe "},
		{"server", "a.example", "b.example", "plant breaking , look breaking "},
		{"token URL", "/token", "/other", "plant breaking , look breaking "},
		{"tool added", "    get:", "    delete: {operationId: fell}\n    get:", "fell safe "},
		{"tool replaced", "operationId: look", "operationId: see", "look breaking , see safe "},
		{"enum as a union", "enum: [rough, smooth]", "oneOf: [{const: smooth}, {const: rough}]", ""},
		{"definition renamed", "Out", "Renamed", ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			report := compare(t, trees, edited(t, trees, test.old, test.now))
			var got []string
			for _, c := range report.Changes {
				got = append(got, fmt.Sprint(c.Tool, " ", c.Kind, " ", c.Path))
			}
			if strings.Join(got, ", ") != test.want || report.Breaks != strings.Contains(test.want, "breaking") {
				t.Errorf("want %q, got\n%s", test.want, report.Markdown())
			}
		})
	}
}

func TestChangesToAnOperation(t *testing.T) {
	source := testkit.Spec(`paths:
  /a: {post: {operationId: a, summary: A, tags: [t], security: [{key: []}],
    parameters: [{name: p, in: query, explode: true, schema: {type: array}}],
    responses: {200: {description: The thing., content: {application/json: {}}}}}}
components:
  securitySchemes: {key: {type: apiKey, in: header, name: Key}, other: {type: http, scheme: basic}}`)
	const takesOther = "safe: it now takes a credential for other"
	tests := []struct{ name, old, now, want string }{
		{"moved", "/a:", "/b:", `safe: the request changed from "POST /a" to "POST /b"`},
		{
			"parameter moved", "in: query", "in: header",
			`safe /input/p: where it is sent changed from "query p" to "header p"`,
		},
		{"style", "explode: true", "explode: false", "safe: its arguments are sent in another way"},
		{"tags", "tags: [t]", "tags: [t, u]", "safe: its tags, hints, examples or entry in the registry changed"},
		{
			"returns", "The thing.", "The other.",
			`reworded: what it says it returns changed from "The thing." to "The other."`,
		},
		{"key moved", "name: Key", "name: Token", "safe: the credential for key is sent in another way"},
		{"another way in", "[{key: []}]", "[{key: []}, {other: []}]", takesOther},
		{
			"two credentials", "[{key: []}]", "[{key: [], other: []}]",
			"breaking: a credential for key is no longer enough\n" + takesOther,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			checkChanges(t, compare(t, source, edited(t, source, test.old, test.now)), lines(test.want)...)
		})
	}
}

func TestChangesToAccessAndOtherAnswers(t *testing.T) {
	source := testkit.Spec(`paths:
  /a: {get: {operationId: a, security: [], responses: {
    200: {content: {application/json: {}, text/event-stream: {schema: {required: [n], properties: {n: {}}}}}},
    202: {content: {application/json: {schema: {required: [job], properties: {job: {}}}}}}}}}
  /b: {get: {operationId: b, security: [{key: [read]}]}}
components: {securitySchemes: {key: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token}}}}}`)
	for name, test := range map[string]struct{ old, now, want string }{
		"a first credential": {"security: []", "security: [{key: []}]", "it now needs a credential"},
		"another scope":      {"[read]", "[admin]", "a credential for key is no longer enough"},
		"a field of events":  {"required: [n], properties: {n: {}}", "properties: {m: {}}", "/event/n"},
		"no stream":          {"text/event-stream", "text/csv", "it no longer streams"},
		"a field of a 202":   {"required: [job], properties: {job: {}}", "properties: {id: {}}", "/job"},
	} {
		t.Run(name, func(t *testing.T) {
			report := compare(t, source, edited(t, source, test.old, test.now))
			isWanted := func(c diff.Change) bool {
				return c.Kind == diff.Breaking && strings.Contains(c.Path+c.Message, test.want)
			}
			if !slices.ContainsFunc(report.Changes, isWanted) {
				t.Errorf("got %v", report.Changes)
			}
		})
	}
}

func handled(keys string) string {
	return "{catalog: 1, tools: [{name: t, description: Does it., " + keys + "}]}"
}

func TestChangesInTheRegistry(t *testing.T) {
	tests := []struct{ name, old, now, want string }{
		{"id", "id: one", "id: two", `breaking: its id in the registry changed from "one" to "two"` + "\n" +
			`safe: the request changed from "POST /api/v1/tools/one/run" to "POST /api/v1/tools/two/run"`},
		{"unavailable", "", "status: unavailable, statusReason: Off.", "breaking: it can no longer be run"},
		{"token", "", "auth: {anonymous: false}", "breaking: the registry now wants a token with tools.tool.run"},
		{"input limited", "", "limits: {maxInputBytes: 2048}", "breaking /input: may now be only 2048 bytes"},
		{"title", "title: One", "title: Two", `reworded: the title changed from "One" to "Two"`},
		{
			"side effects", "sideEffects: Bills.", "sideEffects: Mails.",
			`reworded: what it says of its side effects changed from "Bills." to "Mails."`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			checkChanges(t, compare(t, handled(test.old), handled(test.now)), lines(test.want)...)
		})
	}
}

func TestChangesToHiddenArguments(t *testing.T) {
	source := handled("input: {type: object, properties: {a: {type: integer}, m: {properties: {a: {}, b: {}}}, " +
		"free: {type: object}}}")
	a := config.Word{Text: "a"}
	bound := config.Tool{Bound: []config.Word{a}}
	fixed := config.Tool{Fixed: []config.Setting{{Word: a, Value: tree.NewInt(1)}}}
	boundInside := config.Tool{Bound: []config.Word{{Text: "m.a"}}}
	hiddenKey := config.Tool{Hide: []config.Word{{Text: "free.key"}}}
	tests := []struct {
		name           string
		old, now       config.Tool
		typeNow, wants string
	}{
		{"bound in place of fixed", fixed, bound, "integer",
			`safe: the fixed arguments changed from "{"a":1}" to "{}"` + "\n" +
				"breaking /input/a: the program must now supply this bound argument"},
		{"type of a bound one", bound, bound, "string", "breaking /input/a: the type changed from integer to string"},
		{"a nested one bound", config.Tool{}, boundInside, "integer",
			"breaking /input/m/a: the program must now supply this bound argument\n" +
				"breaking /input/m/a: the argument was removed"},
		{"no longer sent", bound, config.Tool{Hide: []config.Word{a}}, "integer",
			"breaking /input/a: this fixed or bound argument is no longer sent"},
		{"a nested one unchanged", boundInside, boundInside, "integer", ""},
		{"a key hidden", config.Tool{}, hiddenKey, "integer",
			"breaking /input/free/key: a caller may no longer set this"},
		{"a key let in", hiddenKey, config.Tool{}, "integer", "safe /input/free/key: a caller may now set this"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.old.Key.Text, test.now.Key.Text = "t", "t"
			before, err := testkit.Compile(source, config.Catalog{Tools: []config.Tool{test.old}}, nil)
			if err != nil {
				t.Fatal(err)
			}
			next := edited(t, source, "integer", test.typeNow)
			after, err := testkit.Compile(next, config.Catalog{Tools: []config.Tool{test.now}}, nil)
			if err != nil {
				t.Fatal(err)
			}
			checkChanges(t, diff.Catalogs(before.Catalog, after.Catalog), lines(test.wants)...)
		})
	}
}

func TestLongTextsAreShownFromWhereTheyDiffer(t *testing.T) {
	start := strings.Repeat("same ", 100)
	report := compare(t, argument("{description: "+start+"old}"), argument("{description: "+start+"new}"))
	kept := "… " + strings.Repeat("same ", 12)
	checkChanges(t, report, `reworded /input/x: the description changed from "`+kept+`old" to "`+kept+`new"`)
}

func TestMarkdown(t *testing.T) {
	report := &diff.Report{}
	if got := report.Markdown(); got != "No changes for callers.\n" {
		t.Errorf("got %q for no changes", got)
	}
	report.Changes = []diff.Change{
		{Tool: "a", Kind: diff.Reworded, Message: "<b>"},
		{Tool: "a", Kind: diff.Breaking, Path: "/input/x", Message: "one"},
		{Tool: "b", Kind: diff.Breaking, Message: "two"},
		{Tool: "b", Kind: diff.Go, Message: "*string"},
	}
	many := slices.Repeat([]diff.Change{{Tool: "c", Kind: diff.Safe, Message: "n"}}, 12)
	report.Changes = append(report.Changes, many...)
	want := "### Breaking (2 tools)\n\n- `a` `/input/x`: one\n- `b`: two\n\n" +
		"### Breaks Go code (1 tool)\n\n- `b`: \\*string\n\n" +
		"### Safe (1 tool)\n\n" + strings.Repeat("- `c`: n\n", 10) + "- `c`: 2 more, which --json lists\n\n" +
		"### Reworded (1 tool)\n\n- `a`: &lt;b>\n"
	if got := report.Markdown(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
