package emit_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestJobToolsTakeNoNameThatAProgramUses(t *testing.T) {
	const before = `catalog: 1
schemas:
  JobHandler: {type: object, properties: {tool: {$ref: "#/schemas/Tool"}, in: {$ref: "#/schemas/PngInput"}}}
  Tool: {enum: [png]}
  PngInput: {type: object, properties: {x: {type: string}}}
tools:
  - {name: plain, description: Is no job., output: {schema: {$ref: "#/schemas/JobHandler"}}}
`
	const png = "  - {name: png, description: A job., execution: job, job: {type: a.b, operation: c}}\n"
	old := emitGo(t, testkit.Compiled(t, before).Bindings, nil)
	now := emitGo(t, testkit.Compiled(t, before+png).Bindings, old.GoNames)
	for name, source := range old.Files {
		if !bytes.Equal(source, now.Files[name]) {
			t.Errorf("%s has changed to\n%s", name, now.Files[name])
		}
	}
	jobs := string(now.Files["jobs.gen.go"])
	for _, want := range []string{"const ToolPng2 ", "type PngInput2 ", "func WithJobHandler(handler JobHandler2)"} {
		if !strings.Contains(jobs, want) {
			t.Errorf("there is no %q in\n%s", want, jobs)
		}
	}
}
