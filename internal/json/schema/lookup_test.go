package schema

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/toolc/toolc/internal/json/tree"
)

// lengths lie on both sides of the one at which a scan gives way to a map.
var lengths = []int{0, 1, longestScan, longestScan + 1, 100}

// wideObject returns a schema that lists and requires the properties p0, p1 and so on.
func wideObject(count int) *tree.Node {
	properties := tree.NewObject()
	for i := range count {
		properties.Add("p"+strconv.Itoa(i), OfType("string"))
	}
	return OfType("object").Add("properties", properties).Add("required", tree.NewStrings(properties.Keys()))
}

func TestRequiredAndPropertiesFindWhatAScanFinds(t *testing.T) {
	for _, count := range lengths {
		t.Run(fmt.Sprint(count, " properties"), func(t *testing.T) {
			s := wideObject(count)
			required, properties := Required(s), Properties(s)
			for i := range count + 2 {
				name, listed := "p"+strconv.Itoa(i), i < count
				if required.Has(name) != listed || Requires(s, name) != listed {
					t.Errorf("%s: required should be %v", name, listed)
				}
				if properties.Get(name) != s.At("properties", name) || properties.Has(name) != listed {
					t.Errorf("%s: the index gives %s", name, properties.Get(name))
				}
			}
		})
	}
}

func TestLookupsOfNothingAreEmpty(t *testing.T) {
	if Required(nil).Has("") || Properties(nil).Has("") || SetOf(nil).Has(tree.NewNull()) {
		t.Error("an absent schema has a member")
	}
}

func TestShortLookupsAllocateNothing(t *testing.T) {
	s := wideObject(longestScan)
	names := s.Get("required").Items
	allocations := testing.AllocsPerRun(10, func() {
		if !Required(s).Has("p3") || !Properties(s).Has("p3") || !SetOf(names).Has(names[3]) {
			t.Error("p3 is not found")
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestValueSetUsesJSONEquality(t *testing.T) {
	held := tree.MustParse(`[1.0, "a", null, true, [1, 2], {"x": 1, "y": [2.0]}]`).Items
	wanted := map[string]bool{
		`1`: true, `10e-1`: true, `"a"`: true, `null`: true, `true`: true, `[1.0,2]`: true, `{"y":[2],"x":1}`: true,
		`"1"`: false, `"null"`: false, `"true"`: false, `false`: false, `[2,1]`: false, `{"x":1}`: false,
	}
	for _, padding := range lengths {
		t.Run(fmt.Sprint(padding, " other values"), func(t *testing.T) {
			values := slices.Concat(wideObject(padding).Get("required").Items, held)
			whole := SetOf(values)
			var grown ValueSet
			for _, value := range values {
				if !grown.Add(value) {
					t.Errorf("%s is not new", value)
				}
			}
			for text, want := range wanted {
				value := tree.MustParse(text)
				if whole.Has(value) != want || grown.Add(value) == want {
					t.Errorf("holding %s should be %v", text, want)
				}
			}
		})
	}
}
