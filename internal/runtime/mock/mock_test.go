package mock_test

import (
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/mock"
)

func answering(t *testing.T, media string) *model.Tool {
	return testkit.Catalog(t, testkit.Spec(`paths: {/a: {get: {responses: {200: {content: {application/json: `+media+`}}}}}}
components: {schemas: {Expr: {oneOf: [{type: object, required: [left], properties: {left: {$ref: "#/components/schemas/Expr"}}}, {type: integer}]}}}`)).Tools[0]
}

func TestAnswersFitTheirSchema(t *testing.T) {
	for _, s := range []string{
		`{type: string, pattern: "^[A-Z]{2}-\\d+$", minLength: 9}`, `{type: string, pattern: "^(?!tmp)[a-z]+$"}`, `{type: string, minLength: 20, maxLength: 20}`,
		`{type: integer, exclusiveMinimum: 100, multipleOf: 7}`, `{type: number, exclusiveMinimum: 0, exclusiveMaximum: 0.1}`, `{type: integer, maximum: -5}`,
		`{type: array, minItems: 3, uniqueItems: true, items: {type: string}}`, `{prefixItems: [{const: 1}, {type: boolean}], items: false}`,
		`{type: object, minProperties: 2, additionalProperties: {type: integer}}`, `{$ref: "#/components/schemas/Expr"}`,
		`{type: string, example: 5, maxLength: 1}`, `{oneOf: [{type: number}, {type: integer}, {type: string}]}`,
		`{type: array, minItems: 3, uniqueItems: true, items: {type: string, format: uuid}}`, `{type: string, format: email, maxLength: 10}`,
		`{type: object, minProperties: 1, propertyNames: {pattern: "^[A-Z]{3}$"}}`, `{items: {type: integer}, contains: {const: 7}}`,
		`{minProperties: 1, additionalProperties: false, patternProperties: {"^x-": {type: integer}}}`, `{type: object, if: {}, then: {required: [z]}}`,
		`{type: string, pattern: "^(?=.*[A-Z])(?=.*\\d).{8,}$"}`,
		`{properties: {a: {type: string}, b: {type: string}}, oneOf: [{required: [a]}, {required: [b]}]}`,
	} {
		tool := answering(t, "{schema: "+s+"}")
		answer := mock.Answer(tool)
		if faults, err := validate.Once(tool.Catalog.Defs, tool.Output, answer); err != nil || faults != nil || mock.Answer(tool).String() != answer.String() {
			t.Errorf("%s: got %s: %v %v", s, answer, faults, err)
		}
	}
}

func TestExamplesAreUsedWhereTheyFit(t *testing.T) {
	for media, want := range map[string]string{
		`{schema: {type: integer}, example: 42}`: "42", `{schema: {type: integer}, example: many}`: "1", `{examples: {one: {value: [1]}}}`: "[1]",
		`{schema: {properties: {city: {type: string, example: Oslo}}}}`: `{"city":"Oslo"}`,
	} {
		testkit.SameJSON(t, mock.Answer(answering(t, media)).JSON(), want)
	}
}
