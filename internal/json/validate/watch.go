package validate

import (
	"context"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolc/toolc/internal/json/regex"
)

// A watch bounds one check. It hooks into every loop of the library whose
// length the value decides, to stop when the context ends and to pass over the
// rest of a list that already has more faults than anyone will read. The hooks
// walk a value in the order of its faults, so that every check stops at the same place.
type watch struct {
	ctx context.Context
	// limit is how many faults the caller wants.
	limit int
	// failed counts the items and members, at any depth, whose faults are being held.
	failed int

	// plain is the same for every check.
	plain plainSchemas
}

// begin readies the watch for another check.
func (w *watch) begin(ctx context.Context, limit int) {
	w.ctx = ctx
	w.limit = limit
	w.failed = 0
}

// nestedFactor bounds the failures in lists of lists, each of which could
// otherwise have its own full share: that would be a million at three levels.
const nestedFactor = 100

func unwatched() *watch { return &watch{ctx: context.Background(), limit: everyFault} }

// The library has no way to be stopped, so a hook panics with one of these, and CheckUpTo recovers it.
type (
	contextEnded struct{}
	// slowMatch ends the whole check, because a thousand such strings would each take the full limit.
	slowMatch struct {
		pattern, text string
		err           error
	}
)

// poll ends the check if its context has ended.
func (w *watch) poll() {
	if w.ctx.Err() != nil {
		panic(contextEnded{})
	}
}

// install hooks the watch into a compiled schema and all that it leads to, which it notes in seen.
func (w *watch) install(s *jsonschema.Schema, seen map[*jsonschema.Schema]bool) {
	if s == nil || seen[s] {
		return
	}
	seen[s] = true
	for _, sub := range subschemas(s) {
		w.install(sub, seen)
	}

	if s.Items2020 != nil {
		s.Extensions = append(s.Extensions, itemsHook{watch: w, schema: s.Items2020, first: len(s.PrefixItems)})
		s.Items2020 = nil
	}
	if members := takeMembers(w, s); members != nil {
		s.Extensions = append(s.Extensions, members)
	}
	if s.PropertyNames != nil {
		s.Extensions = append(s.Extensions, namesHook{watch: w, schema: s.PropertyNames})
		s.PropertyNames = nil
	}
	// These loops are rare enough to be left to the library, with a poll in each turn.
	for _, repeated := range []*jsonschema.Schema{s.Contains, s.UnevaluatedItems, s.UnevaluatedProperties} {
		if repeated != nil {
			repeated.Extensions = append(repeated.Extensions, pollHook{watch: w})
		}
	}
}

// subschemas returns the schemas that a compiled schema applies. Some are nil.
func subschemas(s *jsonschema.Schema) []*jsonschema.Schema {
	others, _ := s.AdditionalProperties.(*jsonschema.Schema)
	all := []*jsonschema.Schema{
		s.Ref, s.Not, s.If, s.Then, s.Else, s.Items2020, s.Contains, s.UnevaluatedItems,
		others, s.PropertyNames, s.UnevaluatedProperties,
	}
	all = slices.Concat(all, s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems)
	all = slices.AppendSeq(all, maps.Values(s.Properties))
	all = slices.AppendSeq(all, maps.Values(s.PatternProperties))
	return slices.AppendSeq(all, maps.Values(s.DependentSchemas))
}

// pollHook checks nothing, and only gives the watch a turn.
type pollHook struct{ watch *watch }

func (h pollHook) Validate(*jsonschema.ValidatorContext, any) { h.watch.poll() }

// watchedPattern is a pattern as the library wants it, which has no room for an error.
type watchedPattern struct {
	*regex.Pattern
	watch *watch
}

func (p watchedPattern) MatchString(text string) bool {
	matched, err := p.MatchContext(p.watch.ctx, text)
	p.watch.poll()
	if err != nil {
		panic(slowMatch{pattern: p.String(), text: text, err: err})
	}
	return matched
}
