package tree_test

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/json/tree"
)

func checkCanonicalKeepsTheValue(t *testing.T, number *tree.Node) {
	t.Helper()
	exact := number.Rat()
	if exact == nil {
		return
	}
	canonical := tree.Canonical(number.Text)
	isPlain := tree.IsNumber(canonical) && !strings.ContainsAny(canonical, "eE")
	value, _ := new(big.Rat).SetString(canonical)
	if !isPlain || value.Cmp(exact) != 0 {
		t.Fatalf("%s became %s", number, canonical)
	}
}

func TestNumbersKeepTheirValue(t *testing.T) {
	tests := []struct{ digits, plain, canonical string }{
		{digits: "1.50e2", plain: "150", canonical: "150"},
		{digits: "1.250", plain: "1.250", canonical: "1.25"},
		{digits: "70e-1", plain: "7.0", canonical: "7"},
		{digits: "0.05e+1", plain: "0.5", canonical: "0.5"},
		{digits: "-12E-4", plain: "-0.0012", canonical: "-0.0012"},
		{digits: "-0.0", plain: "-0.0", canonical: "0"},
		{digits: "9007199254740993", plain: "9007199254740993", canonical: "9007199254740993"},
		{digits: "1e21", plain: "1000000000000000000000", canonical: "1000000000000000000000"},
		{digits: "1e9999999", plain: "1e9999999", canonical: "1e9999999"},
	}
	for _, test := range tests {
		t.Run(test.digits, func(t *testing.T) {
			if got := tree.Plain(test.digits); got != test.plain {
				t.Errorf("Plain gave %s, want %s", got, test.plain)
			}
			if got := tree.Canonical(test.digits); got != test.canonical {
				t.Errorf("Canonical gave %s, want %s", got, test.canonical)
			}
			checkCanonicalKeepsTheValue(t, tree.NewNumber(test.digits))
		})
	}
}

func TestReasonable(t *testing.T) {
	tests := []struct {
		name, digits string
		want         bool
	}{
		{name: "largest exponent", digits: "1e400", want: true},
		{name: "exponent too large", digits: "1e401"},
		{name: "exponent too small", digits: "1e-401"},
		{name: "exponent beyond any int", digits: "1e99999999999999999999"},
		{name: "most digits", digits: strings.Repeat("9", 1000), want: true},
		{name: "too many digits", digits: strings.Repeat("9", 1001)},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			hasValue := tree.NewNumber(test.digits).Rat() != nil
			if got := tree.Reasonable(test.digits); got != test.want || hasValue != test.want {
				t.Errorf("got %v, and Rat agrees: %v", got, got == hasValue)
			}
		})
	}
}

func TestIntegersAreTheSameOnEveryTarget(t *testing.T) {
	tests := []struct {
		json            string
		isInteger, fits bool
		want            int64
	}{
		{json: "2.0", isInteger: true, fits: true, want: 2},
		{json: "-3e2", isInteger: true, fits: true, want: -300},
		{json: "4294967296", isInteger: true, fits: true, want: 1 << 32},
		{json: "-9223372036854775808", isInteger: true, fits: true, want: math.MinInt64},
		{json: "9223372036854775808", isInteger: true},
		{json: "2.5"},
		{json: `"2"`},
	}
	for _, test := range tests {
		t.Run(test.json, func(t *testing.T) {
			n := tree.MustParse(test.json)
			exact, fits := n.Int64()
			nearest, accepted := n.Int()
			if n.IsInteger() != test.isInteger || fits != test.fits || accepted != test.fits {
				t.Fatalf("IsInteger: %v, Int64: %v, Int: %v", n.IsInteger(), fits, accepted)
			}
			if !fits {
				return
			}
			if exact != test.want || !tree.Equal(tree.NewInt64(exact), n) {
				t.Errorf("Int64 gave %d", exact)
			}
			if want := min(max(test.want, math.MinInt), math.MaxInt); int64(nearest) != want {
				t.Errorf("Int gave %d, want %d", nearest, want)
			}
		})
	}
}

func TestIsNumber(t *testing.T) {
	texts := map[string]bool{
		"0": true, "-0.5E+3": true,
		"": false, "-": false, "+1": false, "01": false, ".5": false, "1.": false, "1e": false, "1x": false,
	}
	for text, want := range texts {
		t.Run(text, func(t *testing.T) {
			if got := tree.IsNumber(text); got != want {
				t.Errorf("got %v", got)
			}
		})
	}
}
