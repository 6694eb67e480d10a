package validate

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

func TestWhatSurelyFitsAlsoPassesTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	property := func() string {
		return oneOf(`{}`, `true`, `false`, `{"type":"string"}`, `{"type":"integer"}`, `{"type":["number","null"]}`,
			`{"type":"boolean"}`, `{"enum":["1",true]}`, `{"type":"string","enum":["x",1]}`, `{"enum":[]}`,
			`{"type":"string","format":"date"}`, `{"type":"integer","minimum":2}`)
	}
	scalar := func() string { return oneOf(`"x"`, `"1"`, `"true"`, `1`, `1.0`, `1.5`, `true`, `null`, `[]`) }

	spared := 0
	for range 300 {
		more := oneOf(`"type":"object"`, `"type":"array"`, `"required":["b"]`, `"required":["c"]`,
			`"additionalProperties":false`, `"maxProperties":1`)
		s := tree.MustParse(fmt.Sprintf(`{"properties":{"a":%s,"b":%s},%s}`, property(), property(), more))
		v, err := Compile(schema.DefsOf(s), s, 0)
		if err != nil {
			t.Fatal(err)
		}
		flat := v.flat
		v.flat = nil
		for range 30 {
			value := tree.MustParse(fmt.Sprintf(`{"a":%s,%q:%s}`, scalar(), oneOf("a", "b", "b", "c"), scalar()))
			if !flat.surelyFits(value) {
				continue
			}
			spared++
			if faults := v.Check(value); faults != nil {
				t.Fatalf("%s passed %s, but has the faults %v", value, s, faults)
			}
		}
	}
	if spared < 100 {
		t.Errorf("only %d values were spared the library", spared)
	}
}
