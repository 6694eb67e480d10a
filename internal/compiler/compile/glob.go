package compile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/filter"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/suggest"
)

// glob is an entry under tools whose key is a pattern.
type glob struct {
	entry *config.Tool
	rules []*rule
	// matches lists its operations, whether they are selected or not.
	matches []*candidate
	// finished counts those that became tools.
	finished int
}

// matchGlob ties an entry to each operation that include and exclude would know by its key.
func (c *compiler) matchGlob(entry *config.Tool, all []*candidate) {
	g := &glob{entry: entry, rules: rulesOf(entry)}
	pattern := filter.Glob(entry.Key.Text)
	for _, o := range all {
		if slices.ContainsFunc(c.aliases(o), pattern.MatchString) {
			g.matches = append(g.matches, o)
			o.globs = append(o.globs, g)
		}
	}
	if len(g.matches) == 0 {
		c.fail(entry.Key.Place, "no tool matches %q; %s", entry.Key.Text, suggest.Hint(entry.Key.Text, baseNames(all)))
		return
	}
	c.globs = append(c.globs, g)
}

// checkGlobs reports the rules that can only be mistakes. A mistyped name would leave every tool open.
func (c *compiler) checkGlobs() {
	for _, g := range c.globs {
		for _, r := range g.rules {
			switch {
			case !r.tally.isKnown:
				c.checkAgainstTheRest(g, r)
			case r.tally.unfit > 0 && r.tally.unfit == r.tally.tried:
				c.fail(r.Place, "%s suits no tool that matches %q: %s", r, g.entry.Key.Text, r.tally.firstUnfit)
			}
		}
	}
}

// checkAgainstTheRest is for a rule that names nothing in the selected tools.
// That is no mistake if it names something in an operation that a filter took away.
func (c *compiler) checkAgainstTheRest(g *glob, r *rule) {
	var known []string
	var reason string
	for _, o := range g.matches {
		if o.readRest() != nil {
			continue
		}
		u := newCurator(o, &c.faults)
		_, missed := u.locate(r)
		if missed == nil {
			return
		}
		known = append(known, missed.known...)
		reason = cmp.Or(reason, missed.reason)
	}
	if r.action == paginate {
		c.fail(r.Place, "no tool that matches %q can take it, and %s", g.entry.Key.Text, reason)
		return
	}
	slices.Sort(known)
	hint := suggest.Hint(r.Text, slices.Compact(known))
	c.fail(r.Place, "no tool that matches %q has the %s %q; %s", g.entry.Key.Text, r.action.noun(), r.Text, hint)
}

// noun returns what the rules of an action name.
func (a action) noun() string {
	switch a {
	case allowSlash:
		return "path parameter"
	case selectPath:
		return "answer path"
	default:
		return "argument"
	}
}

// reach returns a line for each rule under a glob, such as `"*": bound owner applies to 252 of 463 tools`.
func (c *compiler) reach() []string {
	var lines []string
	for _, g := range c.globs {
		key, matched := g.entry.Key.Text, phrase.Count(g.finished, "tool")
		for _, r := range g.rules {
			lines = append(lines, fmt.Sprintf("%q: %s applies to %d of %s", key, r, r.tally.applied, matched))
		}
	}
	return lines
}
