package openapi

import (
	"net/http"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/prose"
)

const (
	longestSentence = 300
	longestTitle    = 80
)

// describe gives a tool its words, from the spec's own and nothing else.
func (r *reader) describe(op *operation) {
	t := op.tool
	summaryText, fullText := op.texts()
	summary := prose.Sentence(summaryText, longestSentence)
	t.Title = titleOf(summary, t.Name)
	t.Doc = strings.TrimSpace(summary + "\n\n" + fullText)
	if r.options.FullDescriptions && t.Doc != "" {
		t.Description = fullDescription(summaryText, fullText)
	} else {
		t.Description = op.shortDescription(summary, prose.Sentence(fullText, longestSentence))
	}
	if t.Deprecated {
		t.Description = "Deprecated: " + t.Description
	}
	if !model.IsSafe(op.method) {
		t.SideEffects = op.effects()
	}
}

// texts returns the operation's summary and description, or its path's if it has neither.
func (op *operation) texts() (summary, description string) {
	holder := op.node
	if holder.Get("summary").Str() == "" && holder.Get("description").Str() == "" {
		holder = op.item
	}
	return holder.Get("summary").Str(), holder.Get("description").Str()
}

func titleOf(summary, name string) string {
	title := strings.TrimSuffix(summary, ".")
	if title == "" || len(title) > longestTitle {
		return phrase.Clip(prose.Title(name), longestTitle)
	}
	return title
}

// shortDescription joins two sentences, unless one only repeats the other.
func (op *operation) shortDescription(summary, detail string) string {
	switch {
	case summary == "" && detail == "":
		return "Calls " + op.route() + "."
	case prose.Repeats(detail, summary):
		return summary
	case prose.Repeats(summary, detail):
		return detail
	}
	return summary + " " + detail
}

func fullDescription(summary, description string) string {
	joined := prose.Stop(strings.TrimSpace(summary)) + "\n\n" + strings.TrimSpace(description)
	return strings.TrimSpace(prose.Clean(joined))
}

// effects says what a call may change, as far as its method tells.
func (op *operation) effects() string {
	verb := "May change"
	switch op.method {
	case http.MethodPost:
		verb = "Creates or changes"
	case http.MethodPut:
		verb = "Creates or replaces"
	case http.MethodPatch:
		verb = "Changes"
	case http.MethodDelete:
		verb = "Deletes"
	}
	return verb + " data through " + op.route() + "."
}
