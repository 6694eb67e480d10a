package testkit

import (
	"math/rand/v2"
	"strconv"

	"github.com/toolc/toolc/internal/json/tree"
)

// Texts returns strings that tend to break quoting and escaping.
func Texts() []string {
	return []string{
		"plain", "two words", "a/b?c#d", "50%", "a&b=c", "x+y", `q"uo\te`, "<b>", "é茶😀", "*/", "{id}",
		"null", "1e3", "no",
	}
}

// Value returns a random JSON value that nests at most depth levels.
func Value(random *rand.Rand, depth int) *tree.Node {
	const mostChildren = 5
	// The first four choices are scalars.
	choices := 4
	if depth > 0 {
		choices = 8
	}
	switch random.IntN(choices) {
	case 0:
		return tree.MustParse(Pick(random, "null", "true", "false"))
	case 1:
		return tree.NewNumber(Pick(random, "0", "-1.50", "9007199254740993", "1e-7", "2E+30"))
	case 2, 3:
		return tree.NewString(text(random))
	case 4, 5:
		array := tree.NewArray()
		for range random.IntN(mostChildren + 1) {
			array.Items = append(array.Items, Value(random, depth-1))
		}
		return array
	}
	object := tree.NewObject()
	for i := range random.IntN(mostChildren + 1) {
		object.Add(text(random)+strconv.Itoa(i), Value(random, depth-1))
	}
	return object
}

func text(random *rand.Rand) string {
	return Pick(random, append(Texts(), "", "line\nbreak\t\x01")...)
}

// Pick returns one of the choices at random.
func Pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }
