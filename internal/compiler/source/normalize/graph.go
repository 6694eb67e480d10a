package normalize

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// breakLoops removes each $ref by which a definition would apply to the very
// value that it is already checking, as in A: {allOf: [{$ref: A}]}. No
// validator ends on such a loop, and it constrains nothing.
func (n *Normalizer) breakLoops(fresh []string) {
	breaker := loopBreaker{n: n, states: make(map[string]visitState, len(fresh))}
	for _, name := range fresh {
		breaker.states[name] = waiting
	}
	for _, name := range fresh {
		breaker.visit(name)
	}
}

type visitState uint8

const (
	// settled is the zero state, so older definitions have it too.
	settled visitState = iota
	waiting
	beingVisited
)

// loopBreaker searches depth first along the $refs that apply in place.
type loopBreaker struct {
	n      *Normalizer
	states map[string]visitState
}

func (b loopBreaker) visit(name string) {
	if b.states[name] != waiting {
		return
	}
	b.states[name] = beingVisited
	original := b.n.defs[name]
	if mended := b.withoutLoops(original); mended != original {
		b.n.repair(original, "that $ref is ignored", "the schema %q is defined as itself", name)
		b.n.defs[name] = mended
	}
	b.states[name] = settled
}

func (b loopBreaker) withoutLoops(s *tree.Node) *tree.Node {
	if name := schema.RefName(s); b.states[name] == beingVisited {
		s = s.Without("$ref")
	} else {
		b.visit(name)
	}
	return schema.Map(s, func(keyword string, sub *tree.Node) *tree.Node {
		if schema.InPlace(keyword) || keyword == schema.OtherwiseHint {
			return b.withoutLoops(sub)
		}
		return sub
	})
}

// propagate carries broken and hasReadOnly to each fresh definition from those that it refers to.
func (n *Normalizer) propagate(fresh []string) {
	users := map[string][]string{}
	queue := slices.Clone(fresh)
	for _, name := range fresh {
		n.hasReadOnly[name] = n.declaresReadOnly(n.defs[name])
		for _, used := range n.Defs.RefsOf(name) {
			if users[used] == nil {
				queue = append(queue, used)
			}
			users[used] = append(users[used], name)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		used := queue[0]
		for _, user := range users[used] {
			if n.passOn(used, user) {
				queue = append(queue, user)
			}
		}
	}
}

// passOn gives a definition the marks of one that it uses, and reports whether any was new.
func (n *Normalizer) passOn(used, user string) (changed bool) {
	if n.hasReadOnly[used] && !n.hasReadOnly[user] {
		n.hasReadOnly[user] = true
		changed = true
	}
	if n.broken[used] != nil && n.broken[user] == nil {
		n.broken[user] = n.broken[used]
		changed = true
	}
	return changed
}
