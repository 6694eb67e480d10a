package tree_test

import (
	"bytes"
	"encoding/json"
	"math/big"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

func TestEveryEncodingReadsBackTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		value := testkit.Value(random, 4)
		for _, text := range [][]byte{value.JSON(), value.Pretty()} {
			if back, err := tree.ParseBytes(text); err != nil || back.String() != value.String() {
				t.Fatalf("%s came back as %s (%v)", text, back, err)
			}
		}
		members, err := tree.Split(value.Pretty())
		if (err == nil) != value.Is(tree.Object) || len(members) != len(value.Members) {
			t.Fatalf("Split(%s) gave %d members, %v", value, len(members), err)
		}
		for _, m := range members {
			testkit.SameJSON(t, m.Value, value.Get(m.Key).String())
		}
	}
}

func TestSyntaxErrorsHaveTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		`{"é": tru}`:        `expected a value, found 't' at line 1, column 7`,
		"[1,\n 2 3]":        `expected ',' or ']', found '3' at line 2, column 4`,
		`{"a": "b`:          `expected the closing '"', but the text ends at line 1, column 9`,
		`"\q"`:              `a string holds an unknown escape; write a backslash as \\ at line 1, column 2`,
		`[[[[]]]]`:          `values nest more than 3 levels deep at line 1, column 4`,
		`{"a": 1} trailing`: `expected the end of the text, found 't' at line 1, column 10`,
	} {
		if _, err := tree.Parse(text, tree.ParseOptions{MaxDepth: 3}); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestNumbersKeepTheirValue(t *testing.T) {
	for digits, want := range map[string][2]string{
		"1.50e2": {"150", "150"}, "1.250": {"1.250", "1.25"}, "-12E-4": {"-0.0012", "-0.0012"}, "-0.0": {"-0.0", "0"},
		"9007199254740993": {"9007199254740993", "9007199254740993"}, "1e21": {"1000000000000000000000", "1000000000000000000000"},
		"1e9999999": {"1e9999999", "1e9999999"},
	} {
		if got := [2]string{tree.Plain(digits), tree.Canonical(digits)}; got != want {
			t.Errorf("%s: got %v, want %v", digits, got, want)
		}
	}
}

func FuzzParseAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-0.5e3,"\ud83d\ude00\/",null],"a":true}`, `"\ud800x"`, "\"\xff\"", `01`, `{"a":1,}`, `12.5e-3`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = tree.Split(data)
		value, err := tree.ParseBytes(data)
		if (err == nil) != json.Valid(data) {
			t.Fatalf("got %v, but encoding/json disagrees", err)
		}
		if err != nil {
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(value.Any(), want) {
			t.Fatalf("got %s, want %v (%v)", value, want, err)
		}
		if exact := value.Rat(); exact != nil {
			plain := tree.Canonical(value.Text)
			if same, _ := new(big.Rat).SetString(plain); !tree.IsNumber(plain) || strings.ContainsAny(plain, "eE") || same.Cmp(exact) != 0 {
				t.Fatalf("%s became %s", value, plain)
			}
		}
	})
}
