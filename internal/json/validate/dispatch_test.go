package validate_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

// randomUnion returns a union whose property k decides more or less among its branches.
func randomUnion(random *rand.Rand) string {
	var branches []string
	for _, name := range []string{"a", "b"} {
		tag := testkit.Pick(random, `{"const":"N"}`, `{"enum":["N","c"]}`, `{"anyOf":[{"const":"N"},{"type":"null"}]}`)
		types := testkit.Pick(random, `"object"`, `"object"`, `["object","null"]`)
		required := testkit.Pick(random, `["k"]`, `["k","N"]`, `["N"]`, `[]`)
		branch := fmt.Sprintf(`{"type":%s,"required":%s,"properties":{"k":%s}}`, types, required, tag)
		branches = append(branches, strings.ReplaceAll(branch, "N", name))
	}
	if random.IntN(2) == 0 {
		tag := testkit.Pick(random, `false`, `{"not":{"enum":["a","b","c"]}}`, `{"not":{"enum":["a"]}}`)
		required := testkit.Pick(random, `["k"]`, `["a"]`, `[]`)
		branches = append(branches, fmt.Sprintf(`{"type":"object","required":%s,"properties":{"k":%s}}`, required, tag))
	}
	beside := testkit.Pick(random, ``, ``, `"required":["k"],`)
	return fmt.Sprintf(`{%s%q:[%s]}`, beside, testkit.Pick(random, "anyOf", "oneOf"), strings.Join(branches, ","))
}

func TestDispatchingOnATagChangesNoVerdict(t *testing.T) {
	values := []string{`null`, `1`}
	for _, tag := range []string{``, `"k":"a",`, `"k":"b",`, `"k":"c",`, `"k":"z",`, `"k":null,`, `"k":1,`} {
		for _, rest := range []string{`"a":1`, `"b":1`, `"a":1,"b":1`, `"z":1`} {
			values = append(values, "{"+tag+rest+"}")
		}
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 400 {
		union := randomUnion(random)
		dispatched := compile(t, union)
		plain, err := validate.CompileForeign(tree.MustParse(union))
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range values {
			got, want := dispatched.Check(tree.MustParse(text)), plain.Check(tree.MustParse(text))
			if (got == nil) != (want == nil) {
				t.Fatalf("%s against %s: got %v, want %v", text, union, got, want)
			}
		}
	}
}

func TestUnionsWithOptionalTagsCompileInProportionToTheirDepth(t *testing.T) {
	testkit.AllocatesLinearly(t, 4, func(depth int) func() {
		const opening = `{"anyOf":[{"properties":{"k":{"const":"a"}}},{"properties":{"k":{"const":"b"},"of":`
		text := strings.Repeat(opening, depth) + `{}` + strings.Repeat(`}}]}`, depth)
		return func() { compile(t, text) }
	})
}
