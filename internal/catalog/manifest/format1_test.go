package manifest_test

import (
	"fmt"
	"testing"

	"github.com/toolc/toolc/internal/catalog/manifest"
)

func TestABodyOfFormat1DoesNotOverrideTheQuery(t *testing.T) {
	const (
		stored = `{"toolcManifest": 1, "catalog": {},
			"schemas": {"Options": {"properties": {"dryRun": {"type": "array"}, "grace": {}}}},
			"tools": {"drop": {"input": {"properties": {%s}}, "http": {"method": %q,
				"params": [{"arg": %q, "in": "query"}], "body": {"arg": "body", "always": true}}}}}`
		options = `"body": {"$ref": "#/$defs/Options"}`
	)
	tests := []struct {
		name, arguments, method, parameter string
		always, echoes                     bool
	}{
		{name: "the body repeats the query", arguments: options, method: "DELETE", parameter: "grace"},
		{name: "a dry run", arguments: options, method: "DELETE", parameter: "dryRun", echoes: true},
		{name: "the body is hidden", method: "DELETE", parameter: "dryRun", echoes: true},
		{name: "they share nothing", arguments: options, method: "DELETE", parameter: "pretty", always: true},
		{name: "another method", arguments: options, method: "POST", parameter: "dryRun", always: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			catalog, err := manifest.Decode(fmt.Appendf(nil, stored, test.arguments, test.method, test.parameter))
			if err != nil {
				t.Fatal(err)
			}
			body := catalog.Tools[0].Plan().Body
			if body.Always != test.always || (body.Echoes != nil) != test.echoes {
				t.Errorf("got %+v", body)
			}
		})
	}
}
