// Package diff tells what changed between two catalogs, from the caller's side.
package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/prose"
)

// Kind says what a change means for callers.
type Kind string

// The kinds of change.
const (
	// Breaking means that a call which worked may now fail, go elsewhere or do more.
	Breaking Kind = "breaking"
	Safe     Kind = "safe"
	// Reworded changes nothing for a program, but a description is a prompt.
	Reworded Kind = "reworded"
)

// Change is one difference in one tool.
type Change struct {
	Tool string `json:"tool"`
	Kind Kind   `json:"kind"`
	// Path is a JSON pointer under /input or /output, with * for any item; it is empty for the tool itself.
	Path    string `json:"path"`
	Message string `json:"message"`
}

// Report is all the differences, by tool.
type Report struct {
	Breaks  bool     `json:"breaking"`
	Changes []Change `json:"changes"`
}

// shownPerTool keeps a change to a widely shared schema from burying the rest.
const shownPerTool = 10

// Markdown returns the report as text for a pull request.
func (r *Report) Markdown() string {
	if len(r.Changes) == 0 {
		return "No changes for callers.\n"
	}
	var sections []string
	for _, kind := range []Kind{Breaking, Safe, Reworded} {
		changes := slices.DeleteFunc(slices.Clone(r.Changes), func(c Change) bool { return c.Kind != kind })
		var lines strings.Builder
		tools := 0
		for ; len(changes) > 0; tools++ {
			count := slices.IndexFunc(changes, func(c Change) bool { return c.Tool != changes[0].Tool })
			if count < 0 {
				count = len(changes)
			}
			for _, c := range changes[:min(count, shownPerTool)] {
				subject := prose.CodeSpan(c.Tool)
				if c.Path != "" {
					subject += " " + prose.CodeSpan(c.Path)
				}
				fmt.Fprintf(&lines, "- %s: %s\n", subject, prose.Markdown(c.Message))
			}
			if count > shownPerTool {
				fmt.Fprintf(&lines, "- %s: %d more, which --json lists\n", prose.CodeSpan(changes[0].Tool), count-shownPerTool)
			}
			changes = changes[count:]
		}
		if tools > 0 {
			sections = append(sections, fmt.Sprintf("### %s (%s)\n\n%s", prose.Capital(string(kind)), phrase.Count(tools, "tool"), lines.String()))
		}
	}
	return strings.Join(sections, "\n")
}
