package normalize

import (
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// bound converts minimum or maximum. Before draft 6, the exclusive keyword was a flag on it.
func (c *conversion) bound(m tree.Member, exclusive string) {
	keyword := m.Key
	if c.source.Get(exclusive).IsTrue() {
		keyword = exclusive
	}
	c.out.Add(keyword, c.number(m))
}

// exclusiveBound converts exclusiveMinimum or exclusiveMaximum, unless it is the flag that bound reads.
func (c *conversion) exclusiveBound(m tree.Member) {
	if !m.Value.Is(tree.Bool) {
		c.out.Add(m.Key, c.number(m))
	}
}

func (c *conversion) multipleOf(m tree.Member) {
	number := c.number(m)
	if number != nil && number.Rat().Sign() <= 0 {
		c.repair(m.Value, ignored, "multipleOf must be above 0")
		return
	}
	c.out.Add(m.Key, number)
}

// count converts a keyword such as maxLength. One too large for an int is
// left out without a warning, since it is how some specs say "no limit".
func (c *conversion) count(m tree.Member) {
	number := c.number(m)
	if number == nil {
		return
	}
	count, fits := number.Int()
	switch {
	case fits && count >= 0:
		c.out.Add(m.Key, tree.NewInt(count))
	case !number.IsInteger() || strings.HasPrefix(number.Text, "-"):
		c.repair(m.Value, ignored, "%s must be a whole number, not %s", m.Key, m.Value)
	}
}

// number returns a keyword's value as a number, or reports why it is none and returns nil.
func (n *Normalizer) number(m tree.Member) *tree.Node {
	if m.Value.Is(tree.String) && tree.IsNumber(m.Value.Text) {
		n.repair(m.Value, "it is read as one", "%s must be a number, without quotes", m.Key)
		m.Value = tree.NewNumber(m.Value.Text)
	}
	if !n.expect(m, tree.Number) || !n.expectReasonable(m) {
		return nil
	}
	return m.Value
}

// expectReasonable reports whether a keyword's value is free of numbers such as
// 1e999999, which a validator's exact arithmetic would have to write out.
func (n *Normalizer) expectReasonable(m tree.Member) bool {
	if m.Value.Holds(isUnreasonable) {
		n.repair(m.Value, ignored, "%s holds a number that is out of all range", m.Key)
		return false
	}
	return true
}

func isUnreasonable(value *tree.Node) bool {
	return value.Is(tree.Number) && !tree.Reasonable(value.Text)
}
