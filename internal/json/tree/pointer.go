package tree

import (
	"strconv"
	"strings"
)

// Pointer returns the JSON pointer (RFC 6901) made of the steps.
func Pointer(steps ...string) string {
	var b strings.Builder
	for _, step := range steps {
		step = strings.ReplaceAll(step, "~", "~0")
		step = strings.ReplaceAll(step, "/", "~1")
		b.WriteByte('/')
		b.WriteString(step)
	}
	return b.String()
}

// Steps splits a JSON pointer into the keys and indices that it names.
func Steps(pointer string) []string {
	if pointer == "" {
		return nil
	}
	steps := strings.Split(strings.TrimPrefix(pointer, "/"), "/")
	for i, step := range steps {
		step = strings.ReplaceAll(step, "~1", "/")
		steps[i] = strings.ReplaceAll(step, "~0", "~")
	}
	return steps
}

// At follows keys and indices from the node, and returns nil where the way ends.
func (n *Node) At(steps ...string) *Node {
	for _, step := range steps {
		if !n.Is(Array) {
			n = n.Get(step)
			continue
		}
		i, err := strconv.Atoi(step)
		if err != nil || i < 0 || i >= len(n.Items) {
			return nil
		}
		n = n.Items[i]
	}
	return n
}

// Walk calls visit for the node and everything in it, parents first. The
// steps are only good until visit returns.
func (n *Node) Walk(visit func(steps []string, n *Node)) {
	const usualDepth = 8
	n.walk(make([]string, 0, usualDepth), visit)
}

func (n *Node) walk(steps []string, visit func([]string, *Node)) {
	visit(steps, n)
	for i, item := range n.List() {
		item.walk(append(steps, strconv.Itoa(i)), visit)
	}
	for _, m := range n.Entries() {
		m.Value.walk(append(steps, m.Key), visit)
	}
}

// Holds reports whether the node, or anything in it, satisfies test.
func (n *Node) Holds(test func(*Node) bool) bool {
	if test(n) {
		return true
	}
	for _, item := range n.List() {
		if item.Holds(test) {
			return true
		}
	}
	for _, m := range n.Entries() {
		if m.Value.Holds(test) {
			return true
		}
	}
	return false
}

// PointerAfter returns the pointer to the first value that starts after a position.
func (n *Node) PointerAfter(at Pos) string {
	var pointer string
	var nearest Pos
	n.Walk(func(steps []string, value *Node) {
		isNearer := nearest == Pos{} || value.Pos.before(nearest)
		if at.before(value.Pos) && isNearer {
			pointer = Pointer(steps...)
			nearest = value.Pos
		}
	})
	return pointer
}
