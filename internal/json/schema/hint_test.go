package schema

import "testing"

func TestTheTwoReadings(t *testing.T) {
	tests := []struct{ name, schema, relaxed, plain string }{
		{
			name:    "a oneOf keeps its place",
			schema:  `{"items": {"oneOf": ["@A", "@B"], "title": "T"}}`,
			relaxed: `{"items": {"anyOf": ["@A", "@B"], "title": "T"}}`,
			plain:   `{"items": {"oneOf": ["@A", "@B"], "title": "T"}}`,
		},
		{
			name:    "both kinds of union",
			schema:  `{"oneOf": ["@A"], "anyOf": ["@B"], "toolc:otherwise": "@C"}`,
			relaxed: `{"anyOf": ["@A", "@C"], "allOf": [{"anyOf": ["@B"]}]}`,
			plain:   `{"oneOf": ["@A"], "anyOf": ["@B"]}`,
		},
		{
			name:    "a test stays exact",
			schema:  `{"not": {"oneOf": ["@A"], "toolc:otherwise": "@B"}}`,
			relaxed: `{"not": {"oneOf": ["@A"]}}`,
			plain:   `{"not": {"oneOf": ["@A"]}}`,
		},
		{
			name: "optional names",
			schema: `{"required": ["a", "b"], "toolc:optional": ["a"],
				"items": {"required": ["a"], "toolc:optional": ["a"]}}`,
			relaxed: `{"required": ["b"], "items": {}}`,
			plain:   `{"required": ["a", "b"], "items": {"required": ["a"]}}`,
		},
		{
			name:    "restored properties",
			schema:  `{"properties": {"a": {}}, "toolc:restored": {"a": false, "b": {"oneOf": ["@A"]}}}`,
			relaxed: `{"properties": {"a": {}, "b": {"anyOf": ["@A"]}}}`,
			plain:   `{"properties": {"a": {}}}`,
		},
		{
			name:    "a property that is called like a hint",
			schema:  `{"properties": {"toolc:optional": {}}, "toolc:tolerated": ["a"]}`,
			relaxed: `{"properties": {"toolc:optional": {}}, "toolc:tolerated": ["a"]}`,
			plain:   `{"properties": {"toolc:optional": {}}}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			defs := define(`{"S": ` + test.schema + `}`)
			expectJSON(t, defs.Relaxed().Get("S"), test.relaxed)
			expectJSON(t, defs.WithoutHints().Get("S"), test.plain)
			expectJSON(t, defs.Get("S"), test.schema)
			expectJSON(t, defs.Relaxed().Get("Missing"), "")
		})
	}
}
