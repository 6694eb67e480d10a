package validate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

// compile prepares a schema, which may have $defs.
func compile(t testing.TB, text string) *validate.Validator {
	t.Helper()
	document := tree.MustParse(text)
	v, err := validate.Compile(schema.DefsOf(document), document.Without("$defs"), 0)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func sentences(faults []validate.Fault) []string {
	var lines []string
	for _, fault := range faults {
		lines = append(lines, strings.TrimSpace(fault.Path+" "+fault.Message))
	}
	return lines
}

// taggedUnion holds itself, and its property op says which branch a value means.
const taggedUnion = `{"$ref":"#/$defs/T","$defs":{"T":{"oneOf":[
	{"type":"object","required":["op"],"properties":{"op":{"const":"not"},"of":{"$ref":"#/$defs/T"}}},
	{"type":"object","required":["op"],
		"properties":{"op":{"const":"neg"},"of":{"$ref":"#/$defs/T"},"by":{"type":"integer"}}}
]}}}`

func TestTheWordsOfOneFault(t *testing.T) {
	tests := []struct{ name, schema, value, want string }{
		{"type", `{"type":"object"}`, `[]`, "must be an object, got an array"},
		{"const", `{"const":1}`, `"a"`, `must be 1, got "a"`},
		{"enum", `{"enum":["red","blue"]}`, `"blu"`, `must be one of "red", "blue", got "blu"; did you mean "blue"?`},
		{"minimum", `{"minimum":1.50}`, `1`, "must be at least 1.50, got 1"},
		{"maximum", `{"maximum":10}`, `11`, "must be at most 10, got 11"},
		{"exclusiveMinimum", `{"exclusiveMinimum":0}`, `0`, "must be greater than 0, got 0"},
		{"exclusiveMaximum", `{"exclusiveMaximum":0}`, `0`, "must be less than 0, got 0"},
		{"multipleOf", `{"multipleOf":0.1}`, `0.25`, "must be a multiple of 0.1, got 0.25"},
		{"pattern", `{"pattern":"^a+$"}`, `"b"`, `must match the pattern ^a+$, got "b"`},
		{"minLength", `{"minLength":3}`, `"é茶"`, "must have at least 3 characters, got 2"},
		{"maxLength", `{"maxLength":1}`, `"ab"`, "must have at most 1 character, got 2"},
		{"minItems", `{"minItems":1}`, `[]`, "must have at least 1 item, got 0"},
		{"maxItems", `{"maxItems":0}`, `[1]`, "must have at most 0 items, got 1"},
		{"minProperties", `{"minProperties":1}`, `{}`, "must have at least 1 member, got 0"},
		{"maxProperties", `{"maxProperties":0}`, `{"a":1}`, "must have at most 0 members, got 1"},
		{"uniqueItems", `{"uniqueItems":true}`, `[1,2,1.0]`, "must not repeat an item, but items 0 and 2 are equal"},
		{"contains", `{"contains":{"const":1}}`, `[2]`, `has too few items that fit {"const":1}`},
		{"not", `{"not":{"required":["a"]}}`, `{"a":1}`, `must not fit {"required":["a"]}`},
		{"false", `{"properties":{"a":false}}`, `{"a":1}`, "/a is not allowed here; leave it out"},
		{"after prefixItems", `{"prefixItems":[{}],"items":{"const":1}}`, `[0,2]`, "/1 must be 1, got 2"},
		{"additionalProperties", `{"additionalProperties":{"const":1}}`, `{"a/b":2}`, "/a~1b must be 1, got 2"},
		{"patternProperties", `{"patternProperties":{"^x":{"const":1}}}`, `{"a":2,"xa":2}`, "/xa must be 1, got 2"},
		{
			"dependentRequired", `{"dependentRequired":{"a":["c"],"b":["c"]}}`, `{"a":1,"b":1}`,
			`/c is required once "a" is given`,
		},
		{
			"propertyNames in an object before another", `{"additionalProperties":{"propertyNames":{"maxLength":1}}}`,
			`{"a":{"xy":1},"b":{}}`, `/a/xy is not an allowed name; names must fit {"maxLength":1}`,
		},
		{
			"the branch of the value's type", `{"anyOf":[{"type":"string","minLength":3},{"type":"integer"}]}`, `"ab"`,
			"must have at least 3 characters, got 2",
		},
		{
			"no branch of the value's type", `{"anyOf":[{"type":"string"},{"type":"integer"}]}`, `[]`,
			"must be a string or an integer, got an array",
		},
		{
			"branches that are as near", `{"anyOf":[{"required":["a"]},{"required":["b"]}]}`, `{}`,
			"fits none of the alternatives; fix one of these: (/a is required), (/b is required)",
		},
		{
			"several branches", `{"oneOf":[{"minimum":0},{"maximum":9}]}`, `1`,
			"fits alternatives 1 and 2, but must fit exactly one; give only what one of them takes",
		},
		{"the branch that a tag names", taggedUnion, `{"op":"neg","by":true}`, "/by must be an integer, got true"},
		{"an unknown tag", taggedUnion, `{"op":"nope"}`, `/op must be one of "not", "neg", got "nope"`},
		{
			"an absurd number", `{}`, `{"size":1e9999999}`,
			"/size is out of range: a number may have 1000 digits and an exponent from -400 to 400",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := sentences(compile(t, test.schema).Check(tree.MustParse(test.value)))
			if !slices.Equal(got, []string{test.want}) {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

func TestEveryFaultIsListedInTheOrderOfItsPath(t *testing.T) {
	v := compile(t, `{"required":["size"],"additionalProperties":false,"properties":{
		"size":{"type":"integer"},
		"list":{"items":{"required":["id"],"properties":{"id":{"type":"number"}}}}
	}}`)
	got := sentences(v.Check(tree.MustParse(`{"szie":1,"list":[0,0,{},0,0,0,0,0,0,0,{"id":"2"}]}`)))
	want := []string{
		`/list/2/id is required and must be a number`,
		`/list/10/id must be a number, got "2"`,
		`/size is required and must be an integer`,
		`/szie is not a known name; did you mean "size"?`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestSortGivesOneOrderFromAny(t *testing.T) {
	want := []validate.Fault{{Path: ""}, {Path: "/2"}, {Path: "/2/a"}, {Path: "/10"}, {Path: "/1a"}, {Path: "/a"}}
	for turn := range want {
		turned := slices.Concat(want[turn:], want[:turn], want[:1])
		slices.Reverse(turned)
		if got := validate.Sort(turned); !slices.Equal(got, want) {
			t.Errorf("got %v", got)
		}
	}
}
