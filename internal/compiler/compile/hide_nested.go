package compile

import (
	"errors"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/nested"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
)

// takesNothing reports whether a target leaves no argument to take: it is of
// another kind, or what it names lies inside something that is taken as a whole.
func (u *curator) takesNothing(t *target) bool {
	if !t.action.takes() {
		return true
	}
	for _, earlier := range u.tool.Nested {
		if clashes(earlier, t) {
			u.refuse(t.rule, "the source of %s already takes away %q, so %q cannot be; curate the spec instead",
				u.key, spell(earlier.Names()), t.Text)
			return true
		}
	}
	for length := 1; length < len(t.path); length++ {
		outer := u.bySubject[takingOf(t.path[:length])]
		if outer == nil {
			continue
		}
		if t.action.supplies() {
			u.refuse(t.rule, "%s cannot send %q, since %q is hidden, fixed or bound as a whole at %s; keep one of them",
				u.key, t.Text, outer.Text, outer.Place)
		}
		return true
	}
	return false
}

// clashes reports whether a rule would undo what a generated directory, as the source, has at a nested place.
func clashes(earlier model.Nested, t *target) bool {
	path := earlier.Names()
	if earlier.Supplied == "" {
		return t.action.supplies() && startsWith(t.path, path)
	}
	// A step's When is a copy of the schema, which another change in that argument would outdate.
	outdates := earlier.HasBranches() && path[0] == t.path[0]
	return outdates || startsWith(t.path, path) || startsWith(path, t.path)
}

func startsWith(path, start []string) bool {
	return len(path) >= len(start) && slices.Equal(path[:len(start)], start)
}

func (u *curator) takeNested(t *target) {
	if t.unfit != "" {
		return
	}
	record := u.input.Refusal(t.path)
	if t.action.supplies() {
		record.Supplied = t.suppliedAs()
		fits := func(s *tree.Node) bool { return t.action == bind || u.faultsOf(t.Value, s) == nil }
		u.checkEdit(t, u.input.Supply(t.path, fits))
	} else {
		u.hideNested(t)
	}
	u.tool.Nested = append(u.tool.Nested, record)
}

func (u *curator) hideNested(t *target) {
	dropped, err := u.input.Hide(t.path)
	u.checkEdit(t, err)
	if err == nil && dropped > 0 {
		u.faults.Add(diag.Warning, t.Place, "without %q, %s loses %s of a union", t.Text, u.key,
			phrase.Count(dropped, "alternative"))
	}
}

// checkEdit reports why a change inside an argument could not be made, if it could not.
func (u *curator) checkEdit(t *target, err error) {
	switch {
	case errors.Is(err, nested.ErrRequired):
		u.refuseAsRequired(t)
	case errors.Is(err, nested.ErrMisfit):
		u.refuseAsUnfit(t, "the fixed value of %s does not fit every place that %s has for it", t.Text, u.key)
	case err != nil:
		u.refuse(t.rule, "%s cannot have %q changed, since %v; change its schema instead", u.key, t.Text, err)
	}
}
