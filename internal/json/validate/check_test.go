package validate_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

const limit = 100

func listOf(count int, item string) string {
	return "[" + strings.Repeat(item+",", count-1) + item + "]"
}

// objectOf returns an object whose members k0, k1 and so on all have one value.
func objectOf(count int, value string) string {
	members := make([]string, count)
	for i := range members {
		members[i] = fmt.Sprintf(`"k%d":%s`, i, value)
	}
	return "{" + strings.Join(members, ",") + "}"
}

func nested(opening, innermost string, depth int) *tree.Node {
	return tree.MustParse(strings.Repeat(opening, depth) + innermost + strings.Repeat("}", depth))
}

// endingAt is a context that ends when it has been asked a number of times, which stands for time passing.
type endingAt struct {
	context.Context
	asked, last int
}

func (c *endingAt) Err() error {
	c.asked++
	if c.asked >= c.last {
		return context.DeadlineExceeded
	}
	return nil
}

func TestACheckEndsWithItsContext(t *testing.T) {
	list, object := listOf(1000, `"a"`), objectOf(1000, `"a"`)
	tests := []struct{ name, schema, value string }{
		{name: "items", schema: `{"items":{"type":"string"}}`, value: list},
		{name: "contains", schema: `{"contains":{"type":"string"}}`, value: list},
		{name: "unevaluatedItems", schema: `{"unevaluatedItems":{"type":"string"}}`, value: list},
		{name: "properties", schema: `{"properties":` + objectOf(1000, `{}`) + `}`, value: object},
		{name: "additionalProperties", schema: `{"additionalProperties":{"type":"string"}}`, value: object},
		{name: "patternProperties", schema: `{"patternProperties":{"^x":{}}}`, value: object},
		{name: "propertyNames", schema: `{"propertyNames":{"maxLength":9}}`, value: object},
		{name: "unevaluatedProperties", schema: `{"unevaluatedProperties":{"type":"string"}}`, value: object},
		{name: "the rehearsal", schema: taggedUnion, value: nested(`{"op":"neg","of":`, `{"op":"not"}`, 100).String()},
		{name: "the search for near names", schema: `{"items":{"enum":["b"]}}`, value: listOf(20, `"a"`)},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			v, value := compile(t, test.schema), tree.MustParse(test.value)
			ctx := &endingAt{Context: t.Context(), last: 50}
			faults, err := v.CheckUpTo(ctx, value, limit)
			if !errors.Is(err, context.DeadlineExceeded) || faults != nil || ctx.asked > ctx.last+5 {
				t.Errorf("got %d faults and %v, after %d steps", len(faults), err, ctx.asked)
			}
			if _, err := v.CheckUpTo(t.Context(), value, limit); err != nil {
				t.Errorf("the next check failed too: %v", err)
			}
		})
	}
}

// floods are values with far more faults than anyone will read.
var floods = []struct{ name, schema, value string }{
	{name: "a list", schema: `{"items":{"required":["a","b"]}}`, value: listOf(2000, "{}")},
	{name: "a map", schema: `{"additionalProperties":{"type":"string"}}`, value: objectOf(1000, "1")},
	{name: "unknown names", schema: `{"additionalProperties":false}`, value: objectOf(1000, "1")},
	{name: "bad names", schema: `{"propertyNames":{"maxLength":1}}`, value: objectOf(1000, "1")},
	{name: "names by pattern", schema: `{"patternProperties":{"^k":{"type":"string"}}}`, value: objectOf(1000, "1")},
	{
		name:   "members that nothing else evaluates",
		schema: `{"patternProperties":{"^k":{"type":"string"}},"unevaluatedProperties":false}`,
		value:  objectOf(1000, "1"),
	},
	{
		name:   "lists of lists in several properties",
		schema: `{"properties":` + objectOf(3, `{"items":{"items":{"type":"string"}}}`) + `}`,
		value:  objectOf(3, listOf(105, listOf(105, "1"))),
	},
	{
		name: "a list after many alternatives that were not needed",
		schema: `{"prefixItems":[{"items":{"anyOf":[{"items":{"type":"string"}},{}]}}],` +
			`"items":{"type":"string"}}`,
		value: "[" + listOf(11000, "[1]") + "," + listOf(200, "1")[1:],
	},
}

func TestTheFirstFaultsAreTheSameEveryTime(t *testing.T) {
	for _, flood := range floods {
		t.Run(flood.name, func(t *testing.T) {
			v, value := compile(t, flood.schema), tree.MustParse(flood.value)
			want := v.Check(value)[:limit]
			for range 5 {
				got, err := v.CheckUpTo(t.Context(), value, limit)
				if err != nil || !slices.Equal(got, want) {
					t.Fatalf("got %d faults and %v: %v\nwant %v", len(got), err, got, want)
				}
			}
		})
	}
}

func TestFaultsThatAreNeverListedCostLittle(t *testing.T) {
	zones := make([]string, 600)
	for i := range zones {
		zones[i] = fmt.Sprintf("Zone/City%d", i)
	}
	enum := tree.NewObject().Add("enum", tree.NewStrings(zones)).String()
	tests := map[string]struct{ schema, item string }{
		"missing properties": {schema: `{"required":["sku","quantity"]}`, item: `{}`},
		"near enum members":  {schema: enum, item: `"zone/town599"`},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			v := compile(t, `{"items":`+test.schema+`}`)
			// The context counts the steps of the check.
			stepsFor := func(items int) int {
				ctx := &endingAt{Context: t.Context(), last: 1 << 30}
				faults, _ := v.CheckUpTo(ctx, tree.MustParse(listOf(items, test.item)), limit)
				if len(faults) != limit {
					t.Fatalf("got %d faults", len(faults))
				}
				return ctx.asked
			}
			if few, many := stepsFor(200), stepsFor(20000); many != few {
				t.Errorf("200 bad items took %d steps, and 20,000 took %d", few, many)
			}
		})
	}
}

func TestADeepValueInARecursiveUnion(t *testing.T) {
	t.Run("is cheap if a tag decides", func(t *testing.T) {
		if faults := compile(t, taggedUnion).Check(nested(`{"op":"neg","of":`, `{"op":"not"}`, 100)); faults != nil {
			t.Errorf("got %v", faults)
		}
	})
	t.Run("is refused if none does", func(t *testing.T) {
		v := compile(t, `{"$ref":"#/$defs/E","$defs":{"E":{"anyOf":[
			{"properties":{"of":{"$ref":"#/$defs/E"},"a":{}}},
			{"properties":{"of":{"$ref":"#/$defs/E"},"b":{}}}
		]}}}`)
		got := sentences(v.Check(nested(`{"of":`, "{}", 100)))
		want := []string{"nests the schema's alternatives too deeply to be checked; send a shallower value"}
		if !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	})
}

func TestASlowMatchEndsTheCheckWithItsPlace(t *testing.T) {
	s := tree.MustParse(`{"items":{"pattern":"^(?=a)(a+)+$"}}`)
	v, err := validate.Compile(schema.DefsOf(s), s, time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	faults := v.Check(tree.MustParse(listOf(1000, `"`+strings.Repeat("a", 80)+`!"`)))
	if len(faults) != 1 || faults[0].Path != "/0" || !strings.Contains(faults[0].Message, "time limit of 1ms") {
		t.Errorf("got %v", faults)
	}
}

func TestConcurrentChecksDoNotShareAContext(t *testing.T) {
	v := compile(t, `{"items":{"type":"string"}}`)
	value := tree.MustParse(listOf(2000, `"a"`))
	var checks sync.WaitGroup
	for i := range 32 {
		checks.Go(func() {
			ctx := t.Context()
			endsEarly := i%2 == 0
			if endsEarly {
				ctx = &endingAt{Context: ctx, last: 1000}
			}
			if faults, err := v.CheckUpTo(ctx, value, limit); faults != nil || (err != nil) != endsEarly {
				t.Errorf("check %d gave %v, %v", i, faults, err)
			}
		})
	}
	checks.Wait()
}

func TestAValidatorOutlivesASynctestBubble(t *testing.T) {
	var v *validate.Validator
	synctest.Test(t, func(t *testing.T) { v = compile(t, `{"type":"string"}`) })
	if faults := v.Check(tree.NewInt(1)); len(faults) != 1 {
		t.Errorf("got %v", faults)
	}
}

func TestOnceCompilesOnlyWhatTheValueReaches(t *testing.T) {
	// The unreached definitions lead on to a great many others.
	defs := tree.NewObject().Add("Used", tree.MustParse(`{"type":"string"}`)).Add("D1000", tree.NewObject())
	for i := range 1000 {
		defs.Add(fmt.Sprint("D", i), tree.MustParse(fmt.Sprintf(`{"items":{"$ref":"#/$defs/D%d"}}`, i+1)))
	}
	root := tree.MustParse(`{"properties":{"a":{"$ref":"#/$defs/Used"},"b":{"$ref":"#/$defs/D0"}}}`)
	all := schema.DefsOf(tree.NewObject().Add("$defs", defs))

	var faults []validate.Fault
	once := testkit.Allocated(func() { faults, _ = validate.Once(all, root, tree.MustParse(`{"a":1}`)) })
	whole := testkit.Allocated(func() { _, _ = validate.Compile(all, root, 0) })
	if !slices.Equal(sentences(faults), []string{"/a must be a string, got 1"}) || once > whole/4 {
		t.Errorf("got %v for %d bytes, where compiling all takes %d", faults, once, whole)
	}
}

func TestASchemaMayReadNoFile(t *testing.T) {
	_, err := validate.CompileForeign(tree.MustParse(`{"$ref":"file:///no/such/schema.json"}`))
	if err == nil || !strings.Contains(err.Error(), "no URLLoader") {
		t.Errorf("got %v", err)
	}
}

func TestOwnDocumentsHaveTheirFormatsChecked(t *testing.T) {
	v := validate.MustCompileDocuments("urn:test:a", map[string]*tree.Node{
		"urn:test:a": tree.MustParse(`{"properties":{"at":{"$ref":"urn:test:b"}}}`),
		"urn:test:b": tree.MustParse(`{"format":"date"}`),
	})
	got := sentences(v.Check(tree.MustParse(`{"at":"soon"}`)))
	if !slices.Equal(got, []string{`/at must be a valid date, got "soon"`}) {
		t.Errorf("got %q", got)
	}
}
