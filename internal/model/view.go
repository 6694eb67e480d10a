package model

import (
	"cmp"
	"net/http"

	"github.com/toolc/toolc/internal/schema"
	"github.com/toolc/toolc/internal/tree"
)

// InputSchema returns the arguments as a model is shown them: one schema that stands alone.
func (t *Tool) InputSchema() *tree.Node {
	shown := t.Catalog.bundle(t.Input)
	if t.HTTP == nil {
		return shown
	}
	// A vendor's titles and examples cost tokens in every prompt and constrain nothing.
	return schema.Rewrite(shown, func(s *tree.Node) *tree.Node {
		if s.Has("description") {
			s = s.Without("title", "examples")
		}
		return s.Without("writeOnly", "readOnly")
	})
}

// InputIsCut reports whether InputSchema is looser than Input, to stay within the catalog's limit.
func (t *Tool) InputIsCut() bool { return !t.Catalog.Defs.Fits(t.Input, t.Catalog.maxSchemaBytes()) }

// ResultSchema returns the schema of the value that a call gives a model, or
// nil if the source does not say. It refers to the catalog's definitions.
func (t *Tool) ResultSchema() *tree.Node {
	switch t.Answer {
	case AnswerText:
		return schema.OfType("string")
	case AnswerBinary:
		return tree.MustParse(`{"type":"object","properties":{"mime":{"type":"string"},"size":{"type":"integer"},` +
			`"base64":{"type":"string","contentEncoding":"base64"}},"required":["mime","size","base64"]}`)
	case AnswerEmpty:
		return tree.MustParse(`{"type":"object","properties":{"status":{"type":"integer"}}}`)
	}
	return t.Catalog.Defs.Narrow(t.Output, schema.Select(t.Select))
}

// OutputSchema is ResultSchema in a form that stands alone.
func (t *Tool) OutputSchema() *tree.Node {
	return t.Catalog.bundle(t.ResultSchema())
}

// WrappedOutputSchema is OutputSchema for protocols in which a result is an object.
func (t *Tool) WrappedOutputSchema() *tree.Node {
	return t.Catalog.bundle(t.Catalog.Defs.Wrap(t.ResultSchema()))
}

func (c *Catalog) bundle(s *tree.Node) *tree.Node { return c.Defs.Bundle(s, c.maxSchemaBytes()) }

func (c *Catalog) maxSchemaBytes() int { return cmp.Or(c.MaxSchemaBytes, schema.DefaultMaxBytes) }

// Tokens estimates what the tool's definition costs in a prompt, at four bytes a token.
func (t *Tool) Tokens() int {
	const envelope = len(`{"name":"","description":"","parameters":}`)
	return (envelope + len(t.Name) + len(t.Description) + t.InputSchema().SizeUpTo(1<<30) + 3) / 4
}

// Destructive reports whether a call may overwrite or remove something. Only
// a tool that reads, or whose source says so, is known not to.
func (t *Tool) Destructive() bool { return !t.ReadOnly() && stated(t.Hints.Destructive, true) }

// Idempotent reports whether repeating a call changes nothing more.
func (t *Tool) Idempotent() bool {
	method, _ := t.Route()
	return stated(t.Hints.Idempotent, t.ReadOnly() || method == http.MethodPut || method == http.MethodDelete)
}

// OpenWorld reports whether the tool deals with things outside the program.
func (t *Tool) OpenWorld() bool { return stated(t.Hints.OpenWorld, t.Egress()) }

func stated(hint *bool, otherwise bool) bool {
	if hint != nil {
		return *hint
	}
	return otherwise
}

// CatalogEntry returns the tool in the catalog format.
func (t *Tool) CatalogEntry() *tree.Node {
	method, path := t.Route()
	return tree.NewObject().AddText("name", t.Name).AddText("description", t.Description).AddText("method", method).Add("path", tree.NewString(path)).
		Add("parameters", t.InputSchema()).AddText("returns", t.Returns).AddText("side_effects", t.Effects())
}
