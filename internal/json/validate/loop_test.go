package validate_test

import (
	"math/rand/v2"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

// Schemas and values share a few names and scalars, so that a good part of the values fit.
var (
	names   = []string{"a", "b", "xa", "2"}
	scalars = []string{`1`, `2.5`, `"a"`, `"xyz"`, `null`, `true`, `1e0`, `1e-1`}
	leaves  = []string{
		`true`, `false`, `{}`, `{"type":"string"}`, `{"type":["integer","object","array"]}`, `{"enum":[1,"a"]}`,
		`{"maxLength":1}`, `{"pattern":"^x"}`, `{"required":["a"]}`, `{"maxItems":2}`,
		`{"type":["number","boolean"]}`, `{"type":"integer","minimum":2}`,
	}
	keywords = []string{
		"properties", "properties", "patternProperties", "additionalProperties", "propertyNames", "dependentSchemas",
		"unevaluatedProperties", "items", "prefixItems", "contains", "unevaluatedItems",
		"allOf", "anyOf", "oneOf", "not", "if", "then", "else",
	}
)

func randomSchema(random *rand.Rand, depth int) *tree.Node {
	if depth == 0 {
		return tree.MustParse(testkit.Pick(random, leaves...))
	}
	inner := func() *tree.Node { return randomSchema(random, random.IntN(depth)) }
	s := tree.NewObject()
	for range 1 + random.IntN(4) {
		keyword := testkit.Pick(random, keywords...)
		switch keyword {
		case "properties", "dependentSchemas":
			s.Set(keyword, tree.NewObject().Add("a", inner()).Add(testkit.Pick(random, names[1:]...), inner()))
		case "patternProperties":
			s.Set(keyword, tree.NewObject().Add("^x", inner()).Add("a$", inner()))
		case "allOf", "anyOf", "oneOf", "prefixItems":
			s.Set(keyword, tree.NewArray(inner(), inner()))
		default:
			s.Set(keyword, inner())
		}
	}
	return s
}

func randomValue(random *rand.Rand, depth int) *tree.Node {
	if depth == 0 || random.IntN(5) == 0 {
		return tree.MustParse(testkit.Pick(random, scalars...))
	}
	array, object := tree.NewArray(), tree.NewObject()
	for range random.IntN(4) {
		child := randomValue(random, depth-1)
		array.Items = append(array.Items, child)
		object.Set(testkit.Pick(random, names...), child)
	}
	return testkit.Pick(random, array, object)
}

// plainLibrary returns a schema as the library compiles it, with no hooks.
func plainLibrary(t testing.TB, s *tree.Node) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:test:plain", s.Any()); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("urn:test:plain")
}

// checkVerdicts checks values against one random schema, and returns how many of them fit.
func checkVerdicts(t *testing.T, random *rand.Rand, values int) (fitting int) {
	t.Helper()
	s := randomSchema(random, 3)
	ours, plain := compile(t, s.String()), plainLibrary(t, s)
	for range values {
		value := randomValue(random, 3)
		fits := plain.Validate(value.Any()) == nil
		if fits {
			fitting++
		}
		// A limit of 1 makes every loop stop as early as it can.
		for _, most := range []int{1, limit} {
			faults, err := ours.CheckUpTo(t.Context(), value, most)
			if err != nil || (faults == nil) != fits || len(faults) > most || !fits && len(faults) == 0 {
				t.Fatalf("%s against %s: got %v, %v, where the library says %t", value, s, faults, err, fits)
			}
		}
	}
	return fitting
}

func TestTheHooksChangeNoVerdict(t *testing.T) {
	const schemas, values = 400, 25
	random := rand.New(rand.NewPCG(1, 2))
	fitting := 0
	for range schemas {
		fitting += checkVerdicts(t, random, values)
	}
	if all := schemas * values; fitting < all/4 || fitting > all*3/4 {
		t.Errorf("%d of %d values fit, so one verdict is hardly tested", fitting, all)
	}
}

func FuzzVerdicts(f *testing.F) {
	f.Add(uint64(1), uint64(2))
	f.Fuzz(func(t *testing.T, a, b uint64) { checkVerdicts(t, rand.New(rand.NewPCG(a, b)), 25) })
}

func TestATaggedUnionKeepsItsVerdicts(t *testing.T) {
	ours, plain := compile(t, taggedUnion), plainLibrary(t, tree.MustParse(taggedUnion))
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var value *tree.Node
		for range 1 + random.IntN(3) {
			value = tree.NewObject().
				Add("op", tree.MustParse(testkit.Pick(random, `"not"`, `"neg"`, `"neg"`, `1`))).
				Add("by", tree.MustParse(testkit.Pick(random, `1`, `"a"`))).
				Add("of", value)
		}
		if faults := ours.Check(value); (faults == nil) != (plain.Validate(value.Any()) == nil) {
			t.Fatalf("%s: got %v", value, faults)
		}
	}
}
