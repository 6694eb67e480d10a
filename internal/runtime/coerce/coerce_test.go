package coerce_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/coerce"
)

var (
	input = tree.MustParse(`{"type":"object","required":["size"],"properties":{
		"size":{"type":"integer"},
		"ratio":{"type":"number"},
		"flag":{"type":"boolean"},
		"word":{"type":"string"},
		"note":{"type":["string","null"]},
		"either":{"anyOf":[{"type":"string"},{"type":"integer"}]},
		"list":{"type":"array","items":{"$ref":"#/$defs/Item"}},
		"pair":{"type":"array","prefixItems":[{"type":"integer"},{"type":"string"}]},
		"free":{}
	},"$defs":{"Item":{"type":"object","properties":{"id":{"type":"integer"}}}}}`)
	defs    = schema.DefsOf(input)
	lenient = coerce.Lenient{Defs: defs, MaxDepth: 4, Ignored: []string{"trace", "word"}}
)

func TestLenient(t *testing.T) {
	// A test without a want must leave the arguments as they are.
	tests := []struct{ name, args, want string }{
		{name: "scalars in quotes", args: `{"size":"7","flag":"true"}`, want: `{"size":7,"flag":true}`},
		{name: "a number for a string", args: `{"word":7}`, want: `{"word":"7"}`},
		{name: "a list in a string", args: `{"list":"[{\"id\":\"1\"}]"}`, want: `{"list":[{"id":1}]}`},
		{name: "everything in a string", args: `"{\"size\":7}"`, want: `{"size":7}`},
		{name: "each place of a tuple", args: `{"pair":["1","2"]}`, want: `{"pair":[1,"2"]}`},
		{name: "null for an optional argument", args: `{"flag":null}`, want: `{}`},
		{name: "an ignored name that the tool lacks", args: `{"trace":1,"word":"a"}`, want: `{"word":"a"}`},
		{name: "null where it is allowed", args: `{"note":null,"free":null}`},
		{name: "null for a required argument", args: `{"size":null}`},
		{name: "a type that the schema allows", args: `{"either":"123","free":"[1]"}`},
		{name: "a fraction for an integer", args: `{"size":"7.5"}`},
		{name: "a boolean for a string", args: `{"word":true}`},
		{name: "an unknown name", args: `{"other":"1"}`},
		{name: "a repeated key in a string", args: `{"list":"[{\"id\":1,\"id\":2}]"}`},
		{name: "too much depth in a string", args: `{"list":"[[[[]]]]"}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			want := test.want
			if want == "" {
				want = test.args
			}
			args := tree.MustParse(test.args)
			if got := lenient.Arguments(t.Context(), input, args).String(); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			if args.String() != test.args {
				t.Errorf("the caller's arguments became %s", args)
			}
		})
	}
}

func TestIntegers(t *testing.T) {
	tests := []struct{ name, args, want string }{
		{name: "a zero fraction", args: `{"size":7.0}`, want: `{"size":7}`},
		{name: "an exponent, inside a list", args: `{"list":[{"id":1e3}]}`, want: `{"list":[{"id":1000}]}`},
		{name: "beyond a float64", args: `{"size":9007199254740993.0}`, want: `{"size":9007199254740993}`},
		{name: "where any number will do", args: `{"ratio":7.0,"free":7.0}`, want: `{"ratio":7.0,"free":7.0}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := coerce.Integers(t.Context(), defs, input, tree.MustParse(test.args)).String(); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestNothingIsConvertedOnceTheContextHasEnded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	args := tree.MustParse(`{"size":7.0,"flag":"true"}`)
	if got := coerce.Integers(ctx, defs, input, lenient.Arguments(ctx, input, args)); got.String() != args.String() {
		t.Errorf("got %s", got)
	}
}

func TestRepairingTwiceChangesNoMore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		value := testkit.Value(random, 2)
		given := testkit.Pick(random, value, tree.NewString(value.String()))
		args := tree.NewObject().Add(testkit.Pick(random, input.Get("properties").Keys()...), given)
		once := lenient.Arguments(t.Context(), input, args)
		if twice := lenient.Arguments(t.Context(), input, once); twice.String() != once.String() {
			t.Fatalf("%s became %s, and then %s", args, once, twice)
		}
		if whole := coerce.Integers(t.Context(), defs, input, once); !tree.Equal(whole, once) {
			t.Fatalf("%s became another value, %s", once, whole)
		}
	}
}
