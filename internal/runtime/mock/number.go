package mock

import (
	"cmp"
	"math/big"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// number returns the nth allowed number, counting from 1 or from the nearest bound.
func number(flat *tree.Node, types schema.TypeSet, nth int) *tree.Node {
	allowed := rangeOf(flat)
	one := big.NewRat(1, 1)
	step := cmp.Or(flat.Get("multipleOf").Rat(), one)
	// The nth number may lie out of range, and the anchor itself may be excluded, so their neighbours are tried too.
	offsets := []int{nth, nth + 1, 0, 1, -1 - nth, -1}
	for _, anchor := range []*big.Rat{one, allowed.low, allowed.high} {
		if anchor == nil {
			continue
		}
		for _, offset := range offsets {
			candidate := multipleNear(anchor, step, offset)
			hasAllowedType := candidate.IsInt() || types.Has(schema.Fraction)
			if hasAllowedType && allowed.contains(candidate) {
				return decimal(candidate)
			}
		}
	}
	if allowed.low == nil || allowed.high == nil {
		return tree.NewInt(0)
	}
	// The range is narrower than a step.
	sum := new(big.Rat).Add(allowed.low, allowed.high)
	return decimal(sum.Quo(sum, big.NewRat(2, 1)))
}

// multipleNear rounds anchor down to a multiple of step, and then moves it by a number of steps.
func multipleNear(anchor, step *big.Rat, offset int) *big.Rat {
	quotient := new(big.Rat).Quo(anchor, step)
	steps := new(big.Int).Div(quotient.Num(), quotient.Denom())
	steps.Add(steps, big.NewInt(int64(offset)))
	multiple := new(big.Rat).SetInt(steps)
	return multiple.Mul(multiple, step)
}

// numberRange holds a schema's bounds. One that it does not have is nil.
type numberRange struct {
	low, high                 *big.Rat
	excludesLow, excludesHigh bool
}

func rangeOf(flat *tree.Node) numberRange {
	return numberRange{
		low:          cmp.Or(flat.Get("exclusiveMinimum"), flat.Get("minimum")).Rat(),
		high:         cmp.Or(flat.Get("exclusiveMaximum"), flat.Get("maximum")).Rat(),
		excludesLow:  flat.Has("exclusiveMinimum"),
		excludesHigh: flat.Has("exclusiveMaximum"),
	}
}

func (r numberRange) contains(v *big.Rat) bool {
	return inOrder(r.low, v, r.excludesLow) && inOrder(v, r.high, r.excludesHigh)
}

func inOrder(lesser, greater *big.Rat, strictly bool) bool {
	switch {
	case lesser == nil || greater == nil:
		return true
	case strictly:
		return lesser.Cmp(greater) < 0
	default:
		return lesser.Cmp(greater) <= 0
	}
}

func decimal(v *big.Rat) *tree.Node {
	digits, _ := v.FloatPrec()
	return tree.NewNumber(v.FloatString(digits))
}
