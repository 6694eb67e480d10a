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
	// Safe means that every call which worked still does.
	Safe Kind = "safe"
	// Reworded changes nothing for a program, but a description is a prompt.
	Reworded Kind = "reworded"
	// Go means that Go code which uses the bindings may no longer compile. It says nothing about a model's calls.
	Go Kind = "go"
)

func breakingIf(breaks bool) Kind {
	if breaks {
		return Breaking
	}
	return Safe
}

// Change is one difference in one tool.
type Change struct {
	Tool string `json:"tool"`
	Kind Kind   `json:"kind"`
	// Path is a JSON pointer under /input or /output, with * for any item.
	// It is empty for the tool itself and for its Go code.
	Path    string `json:"path"`
	Message string `json:"message"`
}

// Report is all the differences. Among those of one kind, a tool's stand together.
type Report struct {
	// Breaks is set if any change is of the kind Breaking.
	Breaks  bool     `json:"breaking"`
	Changes []Change `json:"changes"`
}

// sections lists the parts of the Markdown, gravest first.
var sections = []struct {
	kind    Kind
	heading string
}{
	{kind: Breaking, heading: "Breaking"},
	{kind: Go, heading: "Breaks Go code"},
	{kind: Safe, heading: "Safe"},
	{kind: Reworded, heading: "Reworded"},
}

// shownPerTool keeps a change to a widely shared schema from burying the rest.
const shownPerTool = 10

// Markdown returns the report as text for a pull request.
func (r *Report) Markdown() string {
	if len(r.Changes) == 0 {
		return "No changes for callers.\n"
	}
	var out strings.Builder
	for _, section := range sections {
		tools := r.byTool(section.kind)
		if len(tools) == 0 {
			continue
		}
		if out.Len() > 0 {
			out.WriteString("\n")
		}
		fmt.Fprintf(&out, "### %s (%s)\n\n", section.heading, phrase.Count(len(tools), "tool"))
		for _, changes := range tools {
			writeChangesOfTool(&out, changes)
		}
	}
	return out.String()
}

// byTool returns the changes of one kind, in a list for each tool.
func (r *Report) byTool(kind Kind) [][]Change {
	var tools [][]Change
	for _, change := range r.Changes {
		if change.Kind != kind {
			continue
		}
		last := len(tools) - 1
		if last >= 0 && tools[last][0].Tool == change.Tool {
			tools[last] = append(tools[last], change)
		} else {
			tools = append(tools, []Change{change})
		}
	}
	return tools
}

func writeChangesOfTool(out *strings.Builder, changes []Change) {
	tool := prose.CodeSpan(changes[0].Tool)
	shown := changes[:min(len(changes), shownPerTool)]
	for _, change := range shown {
		subject := tool
		if change.Path != "" {
			subject += " " + prose.CodeSpan(change.Path)
		}
		fmt.Fprintf(out, "- %s: %s\n", subject, prose.Markdown(change.Message))
	}
	if more := len(changes) - len(shown); more > 0 {
		fmt.Fprintf(out, "- %s: %d more, which --json lists\n", tool, more)
	}
}

// withoutRepeats keeps the first of each change. It reuses the slice.
func withoutRepeats(changes []Change) []Change {
	seen := map[Change]bool{}
	return slices.DeleteFunc(changes, func(change Change) bool {
		isRepeat := seen[change]
		seen[change] = true
		return isRepeat
	})
}
