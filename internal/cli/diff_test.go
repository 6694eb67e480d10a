package cli_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
)

// orderSpec has an argument whose type is named after a schema that its manifest does not hold.
const orderSpec = `
openapi: 3.1.0
info: {title: Shop}
paths:
  /orders:
    post:
      operationId: order
      parameters: [{name: shop, in: query, required: true, schema: {type: string}}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Cart"}}}}
      responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/order_item"}}}}}
components:
  schemas:
    Cart: {properties: {speed: {enum: [slow, fast]}}}
    order_item: {properties: {id: {type: integer}}}
`

// generatedShop has orderSpec as old.yaml and generated in gen, and an edited copy as new.yaml.
func generatedShop(t *testing.T, replacements ...string) workspace {
	w := newWorkspace(t, map[string]string{
		"old.yaml":   orderSpec,
		"new.yaml":   strings.NewReplacer(replacements...).Replace(orderSpec),
		"toolc.yaml": configOfCatalogs("{source: old.yaml, out: gen}"),
	})
	w.exits(0, "generate")
	return w
}

// olds lists the ways to give the old side of generatedShop.
var olds = []string{"old.yaml", "gen", "gen/manifest.json"}

func TestDiffFindsNoChangeBetweenASourceAndItsDirectory(t *testing.T) {
	w := generatedShop(t)
	for _, old := range olds {
		for _, now := range olds {
			if stdout, stderr := w.exits(0, "diff "+old+" "+now); stdout+stderr != "No changes for callers.\n" {
				t.Errorf("%s to %s: got\n%s%s", old, now, stdout, stderr)
			}
		}
	}
}

func TestDiffFiltersTheGoCodeOfADirectoryToo(t *testing.T) {
	w := generatedShop(t)
	stdout, _ := w.exits(0, "diff gen old.yaml --filter read-only")
	w.contains(stdout, "No changes")
}

func TestDiffMentionsWhatBreaksOnlyGoCodeAndSucceeds(t *testing.T) {
	for _, old := range olds {
		t.Run(old, func(t *testing.T) {
			w := generatedShop(t, "required: true", "required: false")
			stdout, _ := w.exits(0, "diff --json "+old+" new.yaml")
			testkit.SameJSON(t, stdout, `{"breaking": false, "changes": [
				{"tool": "order", "kind": "safe", "path": "/input/shop", "message": "is no longer required"},
				{"tool": "order", "kind": "go", "path": "",
					"message": "the field OrderInput.Shop changed from string to *string"}]}`)
		})
	}
}

func TestDiffKnowsThatANewcomerTakesNoGoName(t *testing.T) {
	for _, old := range olds {
		t.Run(old, func(t *testing.T) {
			// Without the old names, Order-Item would sort first and become OrderItem.
			w := generatedShop(t,
				"id: {type: integer}", `id: {type: integer}, more: {$ref: "#/components/schemas/Order-Item"}`,
				"  schemas:\n", "  schemas:\n    Order-Item: {properties: {other: {}}}\n")
			const want = "### Safe (1 tool)\n\n- `order` `/output/more`: the field was added\n"
			if stdout, _ := w.exits(0, "diff "+old+" new.yaml"); stdout != want {
				t.Errorf("got\n%s", stdout)
			}
		})
	}
}

func TestDiffGoesOnWithoutGoCodeToCompare(t *testing.T) {
	tests := []struct {
		name, old string
		prepare   func(workspace)
		want      string
	}{
		{"not committed", "gen", func(w workspace) { w.remove("gen/client.gen.go") }, "gen: there is no client.gen.go"},
		{"in conflict", "gen", func(w workspace) { w.write("gen/tools.gen.go", "<<<<<<<") }, "gen: tools.gen.go:1:1"},
		{
			"copied manifest", "copy.json", func(w workspace) { w.write("copy.json", w.read("gen/manifest.json")) },
			"copy.json: a manifest alone has none",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			w := generatedShop(t, "post:", "delete:")
			test.prepare(w)
			stdout, stderr := w.exits(1, "diff "+test.old+" new.yaml")
			w.contains(stdout, "the method changed from POST to DELETE")
			w.contains(stderr, "warning: the Go code is not compared: "+test.want)
		})
	}
}

func TestDiffReadsNewWithTheConfigOfOld(t *testing.T) {
	w := generatedShop(t, "name: shop", "name: store")
	w.write("toolc.yaml", configOfCatalogs("{source: old.yaml, out: gen, tools: {order: {bound: [shop]}}}"))
	w.exits(0, "generate")

	stdout, _ := w.exits(0, "diff gen old.yaml")
	w.contains(stdout, "No changes")
	stdout, stderr := w.exits(1, "diff gen new.yaml")
	w.contains(stderr, "warning: the config does not fit new.yaml, so it is compared without")
	w.contains(stdout, "`/input/store`: a required argument was added")
}
