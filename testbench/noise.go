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
	// A file with a fault in its base64, size or type would be no file any more.
	if err != nil || root.Has("base64") && root.Has("mime") {
		return value
	}
	var scalars []*tree.Node
	root.Walk(func(_ []string, n *tree.Node) {
		isAbsurd := n.Is(tree.Number) && !tree.Reasonable(n.Text)
		if n.IsScalar() && !isAbsurd {
			scalars = append(scalars, n)
		}
	})
	if scalars == nil {
		return value
	}
	chosen := scalars[random.IntN(len(scalars))]
	switch chosen.Kind {
	case tree.Bool:
		*chosen = *tree.NewBool(!chosen.IsTrue())
	case tree.Number:
		chosen.Text = nudge(chosen.Rat(), random)
	default:
		chosen.Text = stutter(chosen.Text, random)
	}
	return root.JSON()
}

// nudge moves a number by one in the last place that is written: 5 becomes 4 or 6, and 2.25 becomes 2.24 or 2.26.
func nudge(number *big.Rat, random *rand.Rand) string {
	places, _ := number.FloatPrec()
	sign := big.NewInt(int64(2*random.IntN(2) - 1))
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)
	step := new(big.Rat).SetFrac(sign, scale)
	return step.Add(step, number).FloatString(places)
}

// stutter doubles one character of a text.
func stutter(text string, random *rand.Rand) string {
	if text == "" {
		return " "
	}
	characters := []rune(text)
	at := random.IntN(len(characters))
	return string(slices.Insert(characters, at, characters[at]))
}
