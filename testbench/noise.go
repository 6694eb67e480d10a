package testbench

import (
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
)

// addNoise makes one string, number or boolean of a value slightly wrong. Its type stays.
func addNoise(value []byte, random *rand.Rand) []byte {
	root, err := tree.ParseBytes(value)
	if err != nil {
		return value
	}
	var scalars []*tree.Node
	root.Walk(func(_ []string, n *tree.Node) {
		if n.IsScalar() && (!n.Is(tree.Number) || n.Rat() != nil) {
			scalars = append(scalars, n)
		}
	})
	if scalars == nil {
		return value
	}
	switch chosen := scalars[random.IntN(len(scalars))]; {
	case chosen.Is(tree.Bool):
		*chosen = *tree.NewBool(!chosen.IsTrue())
	case chosen.Is(tree.Number):
		// A step in the last place that is written: 5 becomes 4 or 6, and 2.25 becomes 2.24 or 2.26.
		digits, _ := chosen.Rat().FloatPrec()
		step := new(big.Rat).SetFrac(big.NewInt(int64(2*random.IntN(2)-1)), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil))
		chosen.Text = step.Add(step, chosen.Rat()).FloatString(digits)
	case chosen.Text == "":
		chosen.Text = " "
	default:
		runes := []rune(chosen.Text)
		at := random.IntN(len(runes))
		chosen.Text = string(slices.Insert(runes, at, runes[at]))
	}
	return root.JSON()
}
