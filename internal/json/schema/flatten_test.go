package schema

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"

	"github.com/toolc/toolc/internal/json/tree"
)

func TestFlatten(t *testing.T) {
	defs := define(`{
		"Word": {"type": "string", "description": "inherited"},
		"Base": {"pattern": "a"},
		"Left": {"allOf": ["@Base", {"pattern": "b"}]},
		"Right": {"allOf": ["@Base"], "pattern": "c"},
		"Never": false,
		"Loop": {"$ref": "#/$defs/Loop", "minimum": 1}}`)
	tests := []struct{ name, schema, want string }{
		{name: "no schema"},
		{name: "a $ref", schema: `"@Word"`, want: `{"type": "string", "description": "inherited"}`},
		{
			name:   "its own words win",
			schema: `{"description": "own", "$ref": "#/$defs/Word"}`,
			want:   `{"type": "string", "description": "own"}`,
		},
		{name: "this or null", schema: `{"anyOf": ["@Base", {"type": "null"}]}`, want: `{"pattern": "a"}`},
		{name: "a real union", schema: `{"oneOf": ["@Word", "@Base"]}`, want: `{"oneOf": ["@Word", "@Base"]}`},
		{name: "a part that is false", schema: `{"allOf": ["@Word", "@Never"]}`, want: `false`},
		{name: "an alias of false", schema: `{"$ref": "#/$defs/Never", "title": "T"}`, want: `false`},
		{name: "a loop, which is not normal", schema: `"@Loop"`, want: `{"minimum": 1}`},
		{
			name:   "a shared ancestor counts once",
			schema: `{"allOf": [{"pattern": "z"}, "@Left", "@Right"]}`,
			want:   `{"pattern": "z", "allOf": [{"pattern": "a"}, {"pattern": "b"}, {"pattern": "c"}]}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { expectJSON(t, defs.Flatten(parse(test.schema)), test.want) })
	}
}

func TestMergingAKeyword(t *testing.T) {
	tests := []struct{ name, keyword, first, second, want string }{
		{"shared types", "type", `["number", "null"]`, `"integer"`, `"integer"`},
		{"no shared type", "type", `"string"`, `"integer"`, `"string"`},
		{"shared values", "enum", `[3, 2, 1]`, `[1.0, 3]`, `[3, 1]`},
		{"no shared value", "enum", `[1]`, `[2]`, `[1]`},
		{"the higher minimum", "minimum", `1`, `1.5`, `1.5`},
		{"the lower maximum", "maxLength", `2`, `3`, `2`},
		{"the later format", "format", `"uri"`, `"email"`, `"email"`},
		{"the same pattern", "pattern", `"a"`, `"a"`, `"a"`},
		{"all required names", "required", `["b", "a"]`, `["c", "a"]`, `["b", "a", "c"]`},
		{"both items", "items", `"@A"`, `"@B"`, `{"allOf": ["@A", "@B"]}`},
		{"items with only words", "items", `{"title": "T"}`, `"@B"`, `"@B"`},
		{"no items", "items", `"@A"`, `false`, `false`},
		{"readOnly", "items", `"@A"`, `{"readOnly": true}`, `{"allOf": ["@A", {"readOnly": true}]}`},
		{
			"all properties", "properties", `{"a": "@A", "b": "@B"}`, `{"c": "@C", "a": "@C", "b": "@B"}`,
			`{"a": {"allOf": ["@A", "@C"]}, "b": "@B", "c": "@C"}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			text := fmt.Sprintf(`{"allOf": [{%q: %s}, {%[1]q: %[3]s}]}`, test.keyword, test.first, test.second)
			s := parse(text)
			expectJSON(t, define(`{}`).Flatten(s), fmt.Sprintf(`{%q: %s}`, test.keyword, test.want))
			expectJSON(t, s, text)
		})
	}
}

// randomDefinitions returns S0, S1 and so on, of which each may extend the later ones.
func randomDefinitions(random *rand.Rand, count int) *tree.Node {
	links := []string{
		`"allOf": ["@S%[1]d"]`, `"allOf": ["@S%d", "@S%d"]`, `"$ref": "#/$defs/S%[1]d"`,
		`"anyOf": ["@S%[1]d", {"type": "null"}]`, `"oneOf": ["@S%d", "@S%d"]`,
	}
	keywords := []string{
		`"title": "%d"`, `"minimum": %d`, `"enum": [0, %d]`, `"pattern": "%d"`, `"required": ["%d"]`,
		`"properties": {"p": {"const": %d}}`,
	}
	definitions := tree.NewObject()
	for i := range count {
		link := fmt.Sprintf(links[random.IntN(len(links))], i+1+random.IntN(2), i+1+random.IntN(2))
		keyword := fmt.Sprintf(keywords[random.IntN(len(keywords))], 1+random.IntN(3))
		definitions.Add("S"+strconv.Itoa(i), parse("{"+link+","+keyword+"}"))
	}
	return definitions
}

func TestRememberingChangesNoResult(t *testing.T) {
	const count = 8
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		definitions := randomDefinitions(random, count)
		defs := NewDefs(definitions.Get)
		for _, i := range random.Perm(count) {
			s := Ref("S" + strconv.Itoa(i))
			want, _ := merge(defs.appendParts(nil, s, map[string]bool{}))
			if got := defs.Flatten(s); got.String() != want.String() {
				t.Fatalf("%s in %s\ngot  %s\nwant %s", s, definitions, got, want)
			}
		}
	}
}

func TestEachFlatteningMakesItsOwnSubschemas(t *testing.T) {
	defs := define(`{"Both": {"allOf": [{"items": "@A"}, {"items": "@B"}]}, "Alias": "@Both"}`)
	got := defs.Part(parse(`{"oneOf": ["@Both", "@Alias"]}`), tree.Array, "")
	expectJSON(t, got, `{"anyOf": [{"allOf": ["@A", "@B"]}, {"allOf": ["@A", "@B"]}]}`)
}

// chain returns the definitions S0 to S<length>. In link, %[1]d is a definition's number and %[2]d the next one's.
func chain(length int, link string) *Defs {
	definitions := tree.NewObject()
	for i := range length {
		definitions.Add("S"+strconv.Itoa(i), parse(fmt.Sprintf(link, i, i+1)))
	}
	definitions.Add("S"+strconv.Itoa(length), OfType("object"))
	return NewDefs(IndexOf(definitions).Get)
}

func bytesAllocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestFlatteningAChainGrowsInProportion(t *testing.T) {
	tests := []struct {
		name, link string
		everyLink  bool
	}{
		{name: "each alias", link: `{"title": "%d", "$ref": "#/$defs/S%d"}`, everyLink: true},
		{name: "each wrapped alias", link: `{"minimum": %d, "allOf": ["@S%d"]}`, everyLink: true},
		{name: "each nullable alias", link: `{"title": "%d", "anyOf": ["@S%d", {"type": "null"}]}`, everyLink: true},
		{name: "inherited properties", link: `{"properties": {"p%d": {}}, "allOf": ["@S%d"]}`},
		{name: "inherited requirements", link: `{"required": ["p%d"], "allOf": ["@S%d"]}`},
		{name: "inherited patterns", link: `{"pattern": "%d", "allOf": ["@S%d"]}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			cost := func(length int) uint64 {
				defs := chain(length, test.link)
				return bytesAllocatedBy(func() {
					defs.Flatten(Ref("S0"))
					for i := 1; test.everyLink && i < length; i++ {
						defs.Flatten(Ref("S" + strconv.Itoa(i)))
					}
				})
			}
			if short, long := cost(200), cost(800); long > 6*short {
				t.Errorf("four times the length took %d bytes in place of %d", long, short)
			}
		})
	}
}

func BenchmarkFlattenWideParts(b *testing.B) {
	for _, width := range []int{10, 1000, 10000} {
		b.Run(strconv.Itoa(width), func(b *testing.B) {
			defs := define(`{}`)
			s := tree.NewObject().Add("allOf", tree.NewArray(wideObject(width), wideObject(width)))
			for b.Loop() {
				defs.Flatten(s)
			}
		})
	}
}
