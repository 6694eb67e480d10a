package openapi

import (
	"cmp"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
)

// A model reads these examples in every prompt, so they are few and small.
const (
	mostUsages   = 3
	longestUsage = 2048
)

// usages puts an operation's examples together as calls: those of its parameters, with each of its body's.
func (r *reader) usages(in *input, parameters []*parameter, b *body) []*tree.Node {
	shared := tree.NewObject()
	for i, p := range parameters {
		// An optional header is seldom what a call is about.
		if !p.callerMustGive() && p.In != model.InQuery {
			continue
		}
		examples := r.statedExamples(p.source)
		if examples == nil && p.callerMustGive() {
			examples = r.defs.Flatten(p.schema).Get("examples").List()
		}
		if len(examples) > 0 {
			shared.Add(in.plan.Params[i].Arg, examples[0])
		}
	}
	calls := []*tree.Node{shared}
	if examples := r.bodyExamples(in, b); len(examples) > 0 {
		calls = nil
		for _, example := range examples {
			calls = append(calls, in.withBody(shared, example))
		}
	}
	var kept []*tree.Node
	for _, call := range calls {
		if len(call.Entries()) > 0 && call.SizeUpTo(longestUsage) <= longestUsage && len(kept) < mostUsages {
			kept = append(kept, call)
		}
	}
	return kept
}

// statedExamples returns the values under the example or examples of a parameter or a media type.
func (r *reader) statedExamples(holder *tree.Node) []*tree.Node {
	if example := cmp.Or(holder.Get("example"), holder.Get("x-example")); example != nil {
		return []*tree.Node{example}
	}
	var values []*tree.Node
	for _, m := range holder.Get("examples").Entries() {
		example, _ := r.doc.Deref(m.Value)
		if value := cmp.Or(example.Get("value"), example.Get("dataValue")); value != nil {
			values = append(values, value)
		}
	}
	return values
}

// bodyExamples returns the media type's examples, or else the schema's, or else one made of its required properties'.
func (r *reader) bodyExamples(in *input, b *body) []*tree.Node {
	if b == nil || in.plan.Body == nil {
		return nil
	}
	if stated := r.statedExamples(b.content); stated != nil {
		return stated
	}
	flat := r.defs.Flatten(b.schema)
	if flat.Has("examples") {
		return flat.Get("examples").List()
	}
	made := tree.NewObject()
	for _, name := range flat.Get("required").Strings() {
		made.Add(name, r.defs.Flatten(flat.At("properties", name)).At("examples", "0"))
	}
	if len(made.Members) == 0 {
		return nil
	}
	return []*tree.Node{made}
}

// withBody returns the arguments with those that send a body, or nil if none would. A
// member that is no argument, such as a read-only id, is left out.
func (in *input) withBody(arguments, example *tree.Node) *tree.Node {
	if whole := in.plan.Body.Arg; whole != "" {
		return arguments.With(whole, example)
	}
	if !example.Is(tree.Object) {
		return nil
	}
	for _, m := range example.Members {
		if name := in.argumentOf[m.Key]; name != "" {
			arguments = arguments.With(name, m.Value)
		}
	}
	return arguments
}
