package model

import (
	"math"
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/prose"
)

// The schemas of the values that stand for a file and for an answer without content.
const (
	binarySchema = `{"type":"object","properties":{"mime":{"type":"string"},"size":{"type":"integer"},` +
		`"base64":{"type":"string","contentEncoding":"base64"}},"required":["mime","size","base64"]}`
	emptySchema = `{"type":"object","properties":{"status":{"type":"integer"}}}`
)

// InputSchema returns the arguments as a model is shown them: one schema that stands alone.
func (t *Tool) InputSchema() *tree.Node {
	defs, input := t.Catalog.ForArguments(t.Input)
	shown := defs.Bundle(input, t.Catalog.maxSchemaBytes())
	if t.Brief.On {
		shown = schema.Rewrite(shown, t.Brief.shorten)
	}
	if !t.IsUpstream() {
		return shown
	}
	// A vendor's titles and examples cost tokens in every prompt and constrain nothing.
	return schema.Rewrite(shown, func(s *tree.Node) *tree.Node {
		if s.Has("description") {
			s = s.Without("title", "examples")
		}
		return s.Without("writeOnly", "readOnly", schema.ToleratedHint)
	})
}

// shorten cuts a schema's description to its first sentence.
func (b Brief) shorten(s *tree.Node) *tree.Node {
	const longestSentence = 300
	whole := s.Get("description").Str()
	// The description of a file or of an XML body ends with how to write it.
	if whole == "" || s.Has("contentMediaType") || slices.Contains(b.Except, whole) {
		return s
	}
	first := prose.Sentence(whole, longestSentence)
	if len(first) >= len(whole) {
		return s
	}
	if first == "" {
		return s.Without("description")
	}
	return s.With("description", tree.NewString(first))
}

// InputIsCut reports whether InputSchema had to be looser than Input to stay within the catalog's limit.
func (t *Tool) InputIsCut() bool {
	defs, input := t.Catalog.ForArguments(t.Input)
	return !defs.Fits(input, t.Catalog.maxSchemaBytes())
}

// ResultSchema returns the schema of the value that a call gives a model, or
// nil if the source does not say. It refers to the catalog's definitions.
func (t *Tool) ResultSchema() *tree.Node {
	switch t.Answer {
	case AnswerText:
		return schema.OfType("string")
	case AnswerBinary:
		return tree.MustParse(binarySchema)
	case AnswerEmpty:
		return tree.MustParse(emptySchema)
	default:
		return t.Catalog.Defs.Narrow(t.Output, schema.Select(t.Select))
	}
}

// OutputSchema is ResultSchema in a form that stands alone.
func (t *Tool) OutputSchema() *tree.Node {
	return t.Catalog.bundle(t.ResultSchema())
}

// WrappedOutputSchema is OutputSchema for protocols in which a result must be an object.
func (t *Tool) WrappedOutputSchema() *tree.Node {
	return t.Catalog.bundle(t.Catalog.Defs.Wrap(t.ResultSchema()))
}

// Tokens estimates what the tool's definition costs in a prompt.
func (t *Tool) Tokens() int {
	const (
		envelope      = `{"name":"","description":"","parameters":}`
		bytesPerToken = 4
	)
	size := len(envelope) + len(t.Name) + len(t.Description) + t.InputSchema().SizeUpTo(math.MaxInt32)
	return (size + bytesPerToken - 1) / bytesPerToken
}

// CatalogEntry returns the tool in the catalog format, which toolc convert prints.
func (t *Tool) CatalogEntry() *tree.Node {
	method, path := t.Route()
	return tree.NewObject().
		AddText("name", t.Name).
		AddText("description", t.Description).
		AddText("method", method).
		Add("path", tree.NewString(path)).
		Add("parameters", t.InputSchema()).
		AddText("returns", t.Returns).
		AddText("side_effects", t.Effects())
}
