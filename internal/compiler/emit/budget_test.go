package emit_test

import (
	"strings"
	"testing"
)

func TestMergingWithoutEndFallsBackToJSON(t *testing.T) {
	// No object fits a Child or its "next", so each union is one struct, whose properties are merged anew.
	definitions := "Base: {properties: {next: " + ref("Either") + "}}, " +
		"Either: {anyOf: [" + ref("Child") + ", " + ref("Base") + "]}, " +
		"Child: {type: array, allOf: [" + ref("Base") + "], " +
		"properties: {next: {type: integer, properties: {side: " + ref("Child") + "}}, side: " + ref("Base") + "}}"
	code := source(emitChecked(t, argument(t, ref("Base"), definitions), nil))
	if types := strings.Count(code, " type "); types > 300 || !strings.Contains(code, "Next json.RawMessage") {
		t.Errorf("there are %d types: %.2000s", types, code)
	}
}

func TestStatedSchemasHaveTypesHoweverMany(t *testing.T) {
	wide := "Wide: {properties: {" + repeat(300, "p{i}: {properties: {a: {}}}") + "}}"
	code := source(emitChecked(t, argument(t, ref("Wide"), wide), nil))
	if !strings.Contains(code, "P299 *WideP299") {
		t.Errorf("the last property has no type: %.2000s", code)
	}
}
