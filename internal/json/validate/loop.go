package validate

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// A loop checks the children of one array or object.
type loop struct {
	watch   *watch
	library *jsonschema.ValidatorContext
	failed  int
	// done is set once no further child is worth checking. To stop after a
	// failure cannot change the verdict, only the list of faults.
	done bool
}

// check checks one child against one schema.
func (l *loop) check(schema *jsonschema.Schema, step string, child any) {
	l.watch.poll()
	if l.watch.plain.surelyFits(schema, child) {
		return
	}
	failedBefore := l.watch.failed
	err := l.library.Validate(schema, child, []string{step})
	if err == nil {
		// Whatever failed inside the child was an alternative that it did not need.
		l.watch.failed = failedBefore
		return
	}
	l.library.AddErr(err)
	// Under "if" or "not" the library wants only a verdict, and gives errors of no kind.
	if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok && failure.ErrorKind == nil {
		l.done = true
		return
	}
	l.countFailure()
}

func (l *loop) countFailure() {
	l.failed++
	l.watch.failed++
	l.done = l.failed >= l.watch.limit || l.watch.failed/nestedFactor >= l.watch.limit
}

// itemsHook stands in for the keyword items.
type itemsHook struct {
	watch  *watch
	schema *jsonschema.Schema
	// first is the index after those that prefixItems covers.
	first int
}

func (h itemsHook) Validate(library *jsonschema.ValidatorContext, value any) {
	items, _ := value.([]any)
	loop := loop{watch: h.watch, library: library}
	for i := h.first; i < len(items) && !loop.done; i++ {
		loop.check(h.schema, strconv.Itoa(i), items[i])
	}
}

// membersHook stands in for the keywords properties, patternProperties and additionalProperties.
type membersHook struct {
	watch    *watch
	listed   map[string]*jsonschema.Schema
	patterns []patternSchema
	// others is the schema of the remaining members, or nil.
	others *jsonschema.Schema
	// closed is set if there may be no remaining members.
	closed bool
}

type patternSchema struct {
	pattern jsonschema.Regexp
	schema  *jsonschema.Schema
}

// takeMembers moves the three keywords from a schema into a hook. It returns nil if they ask for nothing.
func takeMembers(w *watch, s *jsonschema.Schema) *membersHook {
	h := &membersHook{watch: w, listed: s.Properties, closed: s.AdditionalProperties == false}
	h.others, _ = s.AdditionalProperties.(*jsonschema.Schema)
	for pattern, schema := range s.PatternProperties {
		h.patterns = append(h.patterns, patternSchema{pattern: pattern, schema: schema})
	}
	if len(h.listed) == 0 && h.patterns == nil && h.others == nil && !h.closed {
		return nil
	}
	slices.SortFunc(h.patterns, func(a, b patternSchema) int {
		return cmp.Compare(a.pattern.String(), b.pattern.String())
	})
	s.Properties, s.PatternProperties = nil, nil
	if s.AdditionalProperties != nil {
		// This still tells unevaluatedProperties that every member has been seen to.
		s.AdditionalProperties = true
	}
	return h
}

func (h *membersHook) Validate(library *jsonschema.ValidatorContext, value any) {
	members, _ := value.(map[string]any)
	loop := loop{watch: h.watch, library: library}
	var unknown []string
	for _, name := range sortedNames(members, make([]string, 0, usualMembers)) {
		// A member that is passed over must not be reported as one that no keyword covers.
		if loop.done || h.checkNamed(&loop, name, members[name]) {
			library.EvaluatedProp(name)
			continue
		}
		switch {
		case h.others != nil:
			loop.check(h.others, name, members[name])
		case h.closed:
			unknown = append(unknown, name)
			loop.countFailure()
		}
	}
	if unknown != nil {
		library.AddError(&kind.AdditionalProperties{Properties: unknown})
	}
}

// checkNamed checks a member against each schema that is given for its name, and reports whether there is one.
func (h *membersHook) checkNamed(loop *loop, name string, member any) bool {
	listed, found := h.listed[name]
	if found {
		loop.check(listed, name, member)
	}
	for _, p := range h.patterns {
		if p.pattern.MatchString(name) {
			loop.check(p.schema, name, member)
			found = true
		}
	}
	return found
}

// usualMembers is how many names are sorted without an allocation.
const usualMembers = 16

// sortedNames fills an empty slice with the names of the members, in the order of faults.
func sortedNames(members map[string]any, names []string) []string {
	names = slices.Grow(names, len(members))
	for name := range members {
		names = append(names, name)
	}
	slices.SortFunc(names, compareStep)
	return names
}

// namesHook stands in for the keyword propertyNames. The library's own error
// for it shares its path with the members that are checked later, which overwrite it.
type namesHook struct {
	watch  *watch
	schema *jsonschema.Schema
}

func (h namesHook) Validate(library *jsonschema.ValidatorContext, value any) {
	members, _ := value.(map[string]any)
	loop := loop{watch: h.watch, library: library}
	for _, name := range sortedNames(members, nil) {
		h.watch.poll()
		if h.schema.Validate(name) == nil {
			continue
		}
		library.AddErr(&jsonschema.ValidationError{
			SchemaURL:        h.schema.Location,
			InstanceLocation: slices.Clone(library.ValueLocation()),
			ErrorKind:        &kind.PropertyNames{Property: name},
		})
		loop.countFailure()
		if loop.done {
			return
		}
	}
}
