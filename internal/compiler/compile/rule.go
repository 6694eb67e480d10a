package compile

import (
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/nested"
)

// action is what a rule does. Its value is the key of the config that asks for it.
type action string

const (
	describe   action = "arguments"
	allowSlash action = "allowSlash"
	hide       action = "hide"
	fix        action = "fixed"
	bind       action = "bound"
	selectPath action = "select"
	setEffects action = "sideEffects"
	restrict   action = "capability"
	shorten    action = "shortArguments"
	paginate   action = "pagination"
)

// takes reports whether the action takes an argument from a model.
func (a action) takes() bool { return a == hide || a.supplies() }

// supplies reports whether the argument is still sent.
func (a action) supplies() bool { return a == fix || a == bind }

// rule is one change that an entry under tools asks for, such as "bound: [owner]".
type rule struct {
	action action
	// Setting names the argument or the path. Its text is empty for a change to the tool as a whole.
	config.Setting
	entry *config.Tool

	// The rest is for a rule under a glob.
	tally tally
	// search is made when it is first needed.
	search *nested.Search
}

// tally is what has become of a glob's rule in the tools so far.
type tally struct {
	// isKnown is set once some tool has what the rule names, even a tool that is not kept.
	isKnown bool
	// applied counts the finished tools that the rule has changed.
	applied int
	// tried counts the selected tools that have what it names, and unfit those of them that cannot take the change.
	tried, unfit int
	// firstUnfit says why the first of those cannot.
	firstUnfit string
}

// rulesOf returns an entry's rules in the order in which they are applied.
func rulesOf(entry *config.Tool) []*rule {
	var rules []*rule
	add := func(a action, settings ...config.Setting) {
		for _, setting := range settings {
			rules = append(rules, &rule{action: a, Setting: setting, entry: entry})
		}
	}
	addWords := func(a action, words ...config.Word) {
		for _, word := range words {
			add(a, config.Setting{Word: word})
		}
	}
	add(describe, entry.Arguments...)
	addWords(allowSlash, entry.AllowSlash...)
	addWords(hide, entry.Hide...)
	add(fix, entry.Fixed...)
	addWords(bind, entry.Bound...)
	addWords(selectPath, entry.Select...)
	wholeTool := config.Word{Place: entry.Key.Place}
	if entry.SideEffects != nil {
		addWords(setEffects, wholeTool)
	}
	if entry.Capability != nil {
		addWords(restrict, wholeTool)
	}
	if entry.ShortArguments != nil {
		addWords(shorten, wholeTool)
	}
	if entry.Pagination != nil {
		addWords(paginate, config.Word{Place: entry.Pagination.Place})
	}
	return rules
}

func (r *rule) isGlob() bool { return r.entry.IsGlob() }

// String returns the rule as messages name it: "bound owner".
func (r *rule) String() string {
	if r.Text == "" {
		return string(r.action)
	}
	return string(r.action) + " " + r.Text
}
