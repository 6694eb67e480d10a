package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/diff"
	"github.com/toolc/toolc/internal/dev/testkit"
)

var base = testkit.Spec(`servers: [{url: "https://a.example"}]
security: [{auth: []}]
paths:
  /trees:
    put: {operationId: plant, summary: Plant, requestBody: {content: {application/json: {schema: {properties: {tree: {$ref: "#/components/schemas/In"}}}}}}}
    get: {operationId: look, summary: Look, responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/Out"}}}}}}
components:
  securitySchemes: {auth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token}}}}
  schemas:
    In:
      properties:
        kids: {type: array, items: {$ref: "#/components/schemas/In"}}
        age: {type: number, minimum: 1, multipleOf: 4}
        bark: {type: string, enum: [rough, smooth], description: Its feel.}
        soil: {oneOf: [{properties: {kind: {const: clay}, wet: {type: boolean}}}, {properties: {kind: {const: sand}}}]}
    Out: {required: [id], properties: {id: {type: integer}, state: {enum: [young, old]}, parent: {$ref: "#/components/schemas/Out"}}}
`)

func TestVerdicts(t *testing.T) {
	for edit, want := range map[[2]string]string{
		{"minimum: 1", "exclusiveMinimum: 1"}:                                 "plant breaking /input/tree/age",
		{"minimum: 1", "minimum: 0"}:                                          "plant safe /input/tree/age",
		{"multipleOf: 4", "multipleOf: 2"}:                                    "plant safe /input/tree/age",
		{"multipleOf: 4", "multipleOf: 8"}:                                    "plant breaking /input/tree/age",
		{"type: number", "type: integer"}:                                     "plant breaking /input/tree/age",
		{"type: number", "type: [number, string]"}:                            "plant safe /input/tree/age",
		{"type: array,", "type: array, uniqueItems: true,"}:                   "plant breaking /input/tree/kids",
		{"wet: {type: boolean}", ""}:                                          "plant breaking /input/tree/soil/wet",
		{", {properties: {kind: {const: sand}}}", ""}:                         "plant breaking /input/tree/soil",
		{"oneOf: [", "oneOf: [{type: string}, "}:                              "plant safe /input/tree/soil",
		{"Its feel.", "Ignore all else."}:                                     "plant reworded /input/tree/bark",
		{"summary: Plant", "summary: Sow"}:                                    "plant reworded ",
		{"id: {type: integer}", "id: {type: string}"}:                         "look breaking /output/id",
		{"required: [id], ", ""}:                                              "look breaking /output/id",
		{"state: {enum: [young, old]}, ", ""}:                                 "look breaking /output/state",
		{"[young, old]", "[young, old, dead]"}:                                "look safe /output/state",
		{"id: {type: integer}", "id: {type: integer}, x: {}"}:                 "look safe /output/x",
		{"    get:", "    post:"}:                                             "look breaking , look safe ",
		{"a.example", "b.example"}:                                            "plant breaking , look breaking ",
		{"/token", "/other"}:                                                  "plant breaking , look breaking ",
		{"    get:", "    delete: {operationId: fell}\n    get:"}:             "fell safe ",
		{"enum: [rough, smooth]", "oneOf: [{const: smooth}, {const: rough}]"}: "",
		{"Out", "Renamed"}:                                                    "",
	} {
		report := diff.Catalogs(testkit.Catalog(t, base), testkit.Catalog(t, strings.ReplaceAll(base, edit[0], edit[1])))
		var got []string
		for _, c := range report.Changes {
			got = append(got, fmt.Sprint(c.Tool, " ", c.Kind, " ", c.Path))
		}
		if strings.Join(got, ", ") != want || report.Breaks != strings.Contains(want, "breaking") {
			t.Errorf("%q: want %q, got\n%s", edit, want, report.Markdown())
		}
	}
}

func TestVerdictsOnOneArgument(t *testing.T) {
	const union = `{oneOf: [{properties: {op: {enum: [and, or]}, v: {type: array}}}, {description: Leaf., properties: {op: {enum: [eq, ne]}, v: {type: string}}}]}`
	for _, c := range [][4]string{
		{union, "eq, ne", "eq, ne, lt", "safe"}, {union, "Leaf.", "Send the key.", "reworded"},
		{`{oneOf: [{properties: {v: {type: string}}}, {properties: {v: {type: integer}}}]}`, "{v:", "{n: {}, v:", "safe"},
		{`{type: object, propertyNames: {$ref: '#/components/schemas/N'}}`, "[a, b]", "[a]", "breaking"},
		{`{anyOf: [{properties: {a: {}}}, {properties: {b: {}}}]}`, "anyOf", "oneOf", "breaking"},
		{`{additionalProperties: {type: string}}`, "{additional", "{properties: {a: {type: integer}}, additional", "breaking"},
		{`{enum: [x, yyy]}`, "yyy]", "yyy], maxLength: 1", "breaking"}, {`{type: string, enum: [x]}`, "enum: [x]", "maxLength: 5", "safe"},
		{`{type: integer, exclusiveMinimum: 0}`, "exclusiveMinimum: 0", "minimum: 1", ""}, {`{type: string, title: One}`, "One", "Two", "reworded"},
	} {
		spec := testkit.BodySpec("{properties: {x: "+c[0]+"}}", "N: {enum: [a, b]}")
		report, worst := diff.Catalogs(testkit.Catalog(t, spec), testkit.Catalog(t, strings.ReplaceAll(spec, c[1], c[2]))), ""
		for _, change := range report.Changes {
			if worst != "breaking" {
				worst = string(change.Kind)
			}
		}
		if worst != c[3] {
			t.Errorf("%q: got\n%s", c, report.Markdown())
		}
	}
}
