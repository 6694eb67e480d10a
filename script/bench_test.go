package script_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/script"
)

// BenchmarkStart measures a whole script that does nothing: starting its process and engine, and ending them.
func BenchmarkStart(b *testing.B) {
	mode := script.Mode(new(desk).set(b), script.Limits{})
	for b.Loop() {
		if _, err := run(b.Context(), mode, "return 1"); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkBytesRead reports what a model reads to count the closed tickets on three pages:
// the definitions of the mode's tools, and the answer and notes of each call.
func BenchmarkBytesRead(b *testing.B) {
	type step struct{ tool, arguments string }
	pages := func(more string) (steps []step) {
		for page := 1; page <= 3; page++ {
			arguments := fmt.Sprintf(`{"name":"list_tickets","arguments":{"page":%d}%s}`, page, more)
			steps = append(steps, step{"call_tool", arguments})
		}
		return steps
	}
	const code = `{"code":"return (await tools.list_tickets.all()).filter(t => t.state === 'closed').length"}`
	set := new(desk).set(b)
	ways := []struct {
		name  string
		mode  *toolc.Set
		steps []step
	}{
		{name: "calls", mode: set.SearchMode(), steps: pages("")},
		{name: "calls with select", mode: set.SearchMode(), steps: pages(`,"select":["state"]`)},
		{name: "script", mode: script.Mode(set, script.Limits{}), steps: []step{{"run_code", code}}},
	}
	finding := []step{{"search_tools", `{"query":"list tickets"}`}, {"describe_tool", `{"name":"list_tickets"}`}}
	for _, way := range ways {
		b.Run(way.name, func(b *testing.B) {
			var definitions json.RawMessage
			if _, err := way.mode.Export(toolc.Anthropic, &definitions); err != nil {
				b.Fatal(err)
			}
			read := 0
			for b.Loop() {
				read = len(definitions)
				for _, s := range slices.Concat(finding, way.steps) {
					result, err := way.mode.Call(b.Context(), s.tool, []byte(s.arguments))
					if err != nil {
						b.Fatal(err)
					}
					shown := result.ForModel()
					read += len(shown.Value) + len(shown.Notes())
				}
			}
			b.ReportMetric(float64(read), "bytes-read")
		})
	}
}
