package compile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/suggest"
)

// target is a rule with the place in one tool that it applies to.
type target struct {
	*rule
	// path leads to the argument, or into the answer. It is empty for a change to the tool as a whole.
	path []string
	// unfit says why the tool cannot take the change, if it cannot.
	unfit string
}

func (t *target) isNested() bool { return len(t.path) > 1 }

func (t *target) isInsideAnArgument() bool { return t.isNested() && t.action != selectPath }

// subject is what only one rule can decide for a tool.
type subject struct {
	// action is hide for all three that take an argument away.
	action  action
	pointer string
}

func takingOf(path []string) subject { return subject{action: hide, pointer: tree.Pointer(path...)} }

func (t *target) subject() subject {
	if t.action.takes() {
		return takingOf(t.path)
	}
	return subject{action: t.action, pointer: tree.Pointer(t.path...)}
}

// miss is why a rule names nothing in a tool.
type miss struct {
	// reason starts a message. If name is not empty, a hint about it ends the message.
	reason string
	name   string
	// known lists what could stand in the place of name.
	known []string
}

func (m *miss) String() string {
	if m.name == "" {
		return m.reason
	}
	return m.reason + "; " + suggest.Hint(m.name, m.known)
}

// findTargets decides which rules apply to the tool. Of two about one subject, the later wins.
func (u *curator) findTargets() {
	for _, r := range u.rules {
		path, missed := u.locate(r)
		if missed == nil {
			r.tally.isKnown = true
			u.addTarget(&target{rule: r, path: path})
		} else if !r.isGlob() {
			u.refuse(r, "%s", missed)
		}
	}
}

func (u *curator) addTarget(t *target) {
	earlier := u.bySubject[t.subject()]
	switch {
	case earlier == nil:
		u.bySubject[t.subject()] = t
		u.targets = append(u.targets, t)
	case earlier.entry == t.entry && t.action.takes():
		const format = "%q is already hidden, fixed or bound at %s; keep one of them"
		u.faults.Add(diag.Error, t.Place, format, t.Text, earlier.Place)
	default:
		*earlier = *t
	}
}

func (u *curator) targetsOf(a action) []*target {
	return slices.DeleteFunc(slices.Clone(u.targets), func(t *target) bool { return t.action != a })
}

// locate returns the path to what a rule names in the tool.
func (u *curator) locate(r *rule) ([]string, *miss) {
	switch r.action {
	case setEffects, restrict, shorten:
		return nil, nil
	case paginate:
		return nil, u.locatePlan(r)
	case allowSlash:
		return u.locatePathParameter(r.Text)
	case selectPath:
		return u.locateInAnswer(r)
	default:
		return u.locateArgument(r)
	}
}

// stepsOf reads the name of an argument. One that the tool has as it stands is not split at its dots.
func (u *curator) stepsOf(name string) []string {
	if u.arguments.Has(name) {
		return []string{name}
	}
	return schema.SelectSteps(name)
}

func (u *curator) locateArgument(r *rule) ([]string, *miss) {
	path := u.stepsOf(r.Text)
	if !u.arguments.Has(path[0]) {
		// Whether a body's properties are arguments or sit under one can differ between two tools that share it.
		if len(path) == 1 || !u.bodyLists(path[:1]) {
			return nil, u.noSuchArgument(r.Text, path)
		}
		path = within(u.bodyArgument(), path)
	}
	if len(path) == 1 {
		return path, nil
	}
	place := u.input.Find(path)
	switch {
	case r.action == describe && place.Schema != nil && place.Listed < len(path):
		return nil, &miss{reason: fmt.Sprintf("%s lists no %q, so there is nothing to describe", u.key, r.Text)}
	case place.Schema != nil || u.closesOpenBody(r, path):
		return path, nil
	}
	reason := fmt.Sprintf("%s has no argument %q", u.key, r.Text)
	return nil, &miss{reason: reason, name: r.Text, known: respelt(r.Text, place.Missing, place.Known)}
}

func (u *curator) noSuchArgument(name string, path []string) *miss {
	missed := &miss{reason: fmt.Sprintf("%s has no argument %q", u.key, name)}
	if u.bodyLists(path) {
		missed.reason += fmt.Sprintf("; did you mean %q?", spell(within(u.bodyArgument(), path)))
		return missed
	}
	missed.name = name
	missed.known = u.input.Root.Get("properties").Keys()
	return missed
}

// respelt returns a path as it would read with each of the names in the place of one step.
func respelt(path, step string, names []string) []string {
	steps := schema.SelectSteps(path)
	i := slices.Index(steps, step)
	if i < 0 {
		return names
	}
	paths := make([]string, len(names))
	for j, name := range names {
		steps[i] = name
		paths[j] = spell(steps)
	}
	return paths
}

// spell returns a path as the config would write it.
func spell(path []string) string {
	dotted := strings.Join(path, ".")
	if len(path) > 1 && !slices.Equal(schema.SelectSteps(dotted), path) {
		return tree.Pointer(path...)
	}
	return dotted
}

func within(argument string, path []string) []string { return slices.Concat([]string{argument}, path) }

// bodyArgument returns the argument that holds the whole body, or "".
func (u *curator) bodyArgument() string {
	if body := u.tool.Plan().Body; body != nil {
		return body.Arg
	}
	return ""
}

// bodyLists reports whether a body that is one argument lists a path.
func (u *curator) bodyLists(path []string) bool {
	body := u.bodyArgument()
	return body != "" && u.input.Lists(within(body, path))
}

// pathParameter returns the index of a path parameter in the tool's plan, or -1.
func (u *curator) pathParameter(name string) int {
	isIt := func(p model.Param) bool { return p.In == model.InPath && p.Arg == name }
	return slices.IndexFunc(u.tool.Plan().Params, isIt)
}

func (u *curator) locatePathParameter(name string) ([]string, *miss) {
	if u.pathParameter(name) >= 0 {
		return []string{name}, nil
	}
	reason := fmt.Sprintf("%s has no path parameter %q", u.key, name)
	return nil, &miss{reason: reason, name: name, known: pathArguments(u.tool.Plan().Params)}
}

func pathArguments(params []model.Param) []string {
	var names []string
	for _, p := range params {
		if p.In == model.InPath {
			names = append(names, p.Arg)
		}
	}
	return names
}

// locateInAnswer finds a path in the answer, as far as its schema says what there is.
func (u *curator) locateInAnswer(r *rule) ([]string, *miss) {
	if u.tool.Answer != model.AnswerJSON {
		return nil, &miss{reason: u.key + " does not answer with JSON, so there is nothing to select"}
	}
	path := schema.SelectSteps(r.Text)
	s := u.tool.Output
	for i, step := range path {
		s = u.input.Defs.ThroughArrays(s)
		names, mayHaveOthers := u.members(s)
		// An answer of which nothing is known may have any path, but a glob would then empty it.
		mustBeListed := !mayHaveOthers || i == 0 && r.isGlob()
		if mustBeListed && !slices.Contains(names, step) {
			reason := fmt.Sprintf("the answer of %s has no %q in %q", u.key, step, r.Text)
			return nil, &miss{reason: reason, name: step, known: names}
		}
		s = u.input.Defs.Part(s, tree.Object, step)
	}
	return path, nil
}

// members returns the properties that a schema lists, and whether a path may name one that it does not list.
func (u *curator) members(s *tree.Node) (names []string, mayHaveOthers bool) {
	isOpen := false
	for _, flat := range u.input.Defs.Alternatives(s) {
		names = append(names, flat.Get("properties").Keys()...)
		isOpen = isOpen || schema.IsOpen(flat)
	}
	isContainer := u.input.Defs.Types(s).Has(schema.Object | schema.Array)
	return names, isContainer && (isOpen || len(names) == 0)
}
