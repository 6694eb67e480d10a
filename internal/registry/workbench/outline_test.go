package workbench_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/workbench"
)

func outlineOf(text string) workbench.Outline {
	root := tree.MustParse(text)
	return workbench.OutlineOf(schema.DefsOf(root), root.Without("$defs"))
}

// sketch words the root of an outline: its kind, its label, and then its choices, fields or variants.
func sketch(outline workbench.Outline) string {
	root := outline[0]
	parts := append([]string{string(root.Kind), root.Label}, root.Choices...)
	for _, field := range root.Fields {
		parts = append(parts, fmt.Sprintf("%s:%v", field.Name, field.Required))
	}
	for _, variant := range root.Variants {
		parts = append(parts, variant.Label+"="+string(outline[variant.Shape].Kind))
	}
	return strings.Join(append(parts, root.Rules...), " | ")
}

func TestEachSchemaGetsItsShape(t *testing.T) {
	for _, test := range []struct{ name, schema, want string }{
		{"a nullable text", `{"type":["string","null"],"maxLength":5}`, "string | string or null | length at most 5"},
		{"digits", `{"enum":[1.10,9007199254740993,null]}`, "choice | number or null | 1.10 | 9007199254740993"},
		{"a boolean", `{"type":"boolean"}`, "choice | boolean | true | false"},
		{"only null", `{"type":"null"}`, "choice | null"},
		{"a list", `{"type":"array","items":{"type":"integer"}}`, "list | list of integer"},
		{"a tuple", `{"type":"array","prefixItems":[{}]}`, "json | list"},
		{"a map", `{"additionalProperties":{"type":"string"}}`, "object | map of string"},
		{
			"a file", `{"type":"string","contentEncoding":"base64","contentMediaType":"image/png"}`,
			"file | file | image/png",
		},
		{
			"base64 of anything", `{"type":"string","contentEncoding":"base64"}`,
			"union | string or file | string=string | file=file",
		},
		{
			"anything", `{}`,
			"union | any | string=string | number=number | boolean=choice | list=list | object=object",
		},
		{
			"merged parts", `{"allOf":[{"properties":{"a":{}}},{"properties":{"b":{}},"required":["b","c"]}]}`,
			"object | object | a:false | b:true | c:true",
		},
		{
			"a union that only requires",
			`{"properties":{"a":{},"b":{}},"anyOf":[{"required":["a"]},{"required":["b"]}]}`,
			"object | object | a:false | b:false",
		},
		{
			"a tagged union", `{"oneOf":[{"properties":{"is":{"const":"cat"}}},{"properties":{"is":{"const":"dog"}}}]}`,
			"union | object | cat=object | dog=object",
		},
		{
			"an untagged union", `{"oneOf":[{"properties":{"id":{},"a":{}}},{"properties":{"id":{}},"title":"Bare"}]}`,
			"union | object | with a=object | Bare=object",
		},
		{
			"variants that look alike", `{"anyOf":[{"type":"string","pattern":"a"},{"type":"string","pattern":"b"}]}`,
			"union | string | string=string | string (2)=string",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := sketch(outlineOf(test.schema)); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestAShapeThatContainsItselfIsListedOnce(t *testing.T) {
	outline := outlineOf(`{"$ref":"#/$defs/n","$defs":{"n":{"type":"object","properties":{
		"next":{"$ref":"#/$defs/n","description":"The *next* one.","default":{"a":1.10}}}}}}`)
	next := outline[0].Fields[0]
	if len(outline) != 1 || next.Shape != 0 {
		t.Errorf("got %d shapes, and next is shape %d", len(outline), next.Shape)
	}
	if len(next.About) != 1 || next.Default != `{"a":1.10}` {
		t.Errorf("next is about %q, with the default %s", next.About, next.Default)
	}
}
