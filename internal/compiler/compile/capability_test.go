package compile_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/registry/contract"
)

func TestTheConfigGivesToolsACapability(t *testing.T) {
	const source = `{catalog: 1, families: [{id: all, name: All}], defaults: {family: all}, tools: [
  {name: read, description: Reads.}, {name: write, description: Writes., sideEffects: Writes.}]}`
	entry := func(key, reads, writes string) config.Tool {
		return config.Tool{Key: config.Word{Text: key}, Capability: &config.Capability{Reads: reads, Writes: writes}}
	}
	harmless := config.Tool{Key: config.Word{Text: "write"}, SideEffects: new("")}
	for name, test := range map[string]struct {
		entries []config.Tool
		// want has the scope of each tool, or "-" for an anonymous one.
		want string
	}{
		"none":                           {nil, "- tools.tool.run"},
		"by side effects":                {[]config.Tool{entry("*", "r", "w")}, "r w"},
		"for writes alone":               {[]config.Tool{entry("*", "", "w")}, "- w"},
		"a tool's own entry wins":        {[]config.Tool{entry("write", "own", "own"), entry("*", "r", "w")}, "r own"},
		"a later glob keeps the rest":    {[]config.Tool{entry("*", "r", "w"), entry("*e*", "", "x")}, "r x"},
		"side effects as the config has": {[]config.Tool{entry("*", "r", "w"), harmless}, "r r"},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := testkit.Compile(source, config.Catalog{Tools: test.entries}, nil)
			if err != nil {
				t.Fatal(err)
			}
			var scopes []string
			for _, tool := range result.Catalog.Tools {
				terms := contract.TermsOf(tool)
				if terms.Anonymous {
					terms.Scope = "-"
				}
				scopes = append(scopes, terms.Scope)
				descriptor := contract.Embedded(tool, "https://a.example")
				if faults := contract.Validator("tool").Check(descriptor); faults != nil {
					t.Errorf("the descriptor of %s breaks the contract: %v", tool.Name, faults)
				}
			}
			if got := strings.Join(scopes, " "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
