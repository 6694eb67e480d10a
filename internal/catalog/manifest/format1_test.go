package manifest_test

import (
	"fmt"
	"testing"

	"github.com/toolc/toolc/internal/catalog/manifest"
)

func TestAnEmptyBodyOfFormat1DoesNotOverrideTheQuery(t *testing.T) {
	const (
		stored = `{"toolcManifest": 1, "catalog": {}, "schemas": {"Options": {"properties": {"dryRun": {}}}},
			"tools": {"drop": {"input": {"properties": {%s}}, "http": {"method": %q,
				"params": [{"arg": %q, "in": "query"}], "body": {"arg": "body", "always": true}}}}}`
		options = `"body": {"$ref": "#/$defs/Options"}`
	)
	tests := []struct {
		name, arguments, method, parameter string
		always                             bool
	}{
		{name: "the body repeats the query", arguments: options, method: "DELETE", parameter: "dryRun"},
		{name: "the body is hidden", method: "DELETE", parameter: "dryRun"},
		{name: "they share nothing", arguments: options, method: "DELETE", parameter: "pretty", always: true},
		{name: "another method", arguments: options, method: "POST", parameter: "dryRun", always: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			catalog, err := manifest.Decode(fmt.Appendf(nil, stored, test.arguments, test.method, test.parameter))
			if err != nil {
				t.Fatal(err)
			}
			if got := catalog.Tools[0].Plan().Body.Always; got != test.always {
				t.Errorf("Always is %v", got)
			}
		})
	}
}
