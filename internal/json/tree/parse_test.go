package tree_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/json/tree"
)

func TestSyntaxErrorsHaveTheirPlace(t *testing.T) {
	tests := []struct {
		text, want string
		tooDeep    bool
	}{
		{text: ``, want: `expected a value, but the text ends at line 1, column 1`},
		{text: `{"é": tru}`, want: `expected a value, found 't' at line 1, column 7`},
		{text: `[1.]`, want: `expected a value, found '1' at line 1, column 2`},
		{text: "[1,\n 2 3]", want: `expected ',' or ']', found '3' at line 2, column 4`},
		{text: `{"a": 1 "b"}`, want: `expected ',' or '}', found '"' at line 1, column 9`},
		{text: `{"a": 1,}`, want: `expected a key in double quotes, found '}' at line 1, column 9`},
		{text: `{"a" 1}`, want: `expected ':', found '1' at line 1, column 6`},
		{text: `{"a": "b`, want: `expected the closing '"', but the text ends at line 1, column 9`},
		{text: `"\q"`, want: `a string holds an unknown escape; write a backslash as \\ at line 1, column 2`},
		{
			text: "\"a\nb\"",
			want: `a string holds a line break or control character that must be escaped at line 1, column 3`,
		},
		{text: `[[[[]]]]`, want: `values nest more than 3 levels deep at line 1, column 4`, tooDeep: true},
		{text: `[[[{}]]]`, want: `values nest more than 3 levels deep at line 1, column 4`, tooDeep: true},
		{text: `{"a": 1} trailing`, want: `expected the end of the text, found 't' at line 1, column 10`},
	}
	for _, test := range tests {
		t.Run(test.text, func(t *testing.T) {
			_, err := tree.Parse(test.text, tree.ParseOptions{MaxDepth: 3})
			fault, ok := errors.AsType[*tree.SyntaxError](err)
			if !ok || fault.Error() != test.want || fault.TooDeep != test.tooDeep {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}

func TestDepthIsBoundedWithoutAnOption(t *testing.T) {
	_, err := tree.ParseBytes(bytes.Repeat([]byte("["), 1<<20))
	if err == nil || !strings.Contains(err.Error(), "more than 10000 levels") {
		t.Errorf("got %v", err)
	}
}

func TestNodesKnowTheirPlace(t *testing.T) {
	root, err := tree.Parse("{\"茶\": 1,\r\n  \"b\": [null]}", tree.ParseOptions{File: 7})
	if err != nil {
		t.Fatal(err)
	}
	got := []tree.Pos{root.Pos, root.Get("茶").Pos, root.Members[1].Pos, root.At("b", "0").Pos}
	want := []tree.Pos{{Line: 1, Column: 1}, {Line: 1, Column: 7}, {Line: 2, Column: 3}, {Line: 2, Column: 9}}
	if !slices.Equal(got, want) {
		t.Errorf("got the places %v, want %v", got, want)
	}
	if file := root.At("b", "0").File; file != 7 {
		t.Errorf("got file %d, want 7", file)
	}
}

func TestRepeatedKeyKeepsItsFirstPlaceAndLastValue(t *testing.T) {
	for _, between := range []int{1, 100} {
		t.Run(fmt.Sprint(between, " members between"), func(t *testing.T) {
			text := wideObject(between+1).Add("k0", tree.NewString("last")).String()
			var repeated []string
			options := tree.ParseOptions{OnDuplicate: func(key string, _ tree.Pos) { repeated = append(repeated, key) }}
			got, err := tree.Parse(text, options)
			want := wideObject(between+1).Set("k0", tree.NewString("last"))
			if err != nil || got.String() != want.String() || !slices.Equal(repeated, []string{"k0"}) {
				t.Errorf("got %s, %v, with %q repeated", got, err, repeated)
			}
		})
	}
}

func TestSplit(t *testing.T) {
	tests := []struct {
		name, text string
		// want holds keys and values in turn.
		want []string
	}{
		{name: "empty", text: " { } \n"},
		{name: "space", text: "{ \"a\" : 1 ,\n\"b\" : [ 2 ] }", want: []string{"a", "1", "b", "[ 2 ]"}},
		{name: "brackets in strings", text: `{"a":["}\",\\"],"b":0}`, want: []string{"a", `["}\",\\"]`, "b", "0"}},
		{name: "escaped key", text: `{"\u0061\"":1}`, want: []string{`a"`, "1"}},
		{name: "values are not read", text: `{"a":nonsense}`, want: []string{"a", "nonsense"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			members, err := tree.Split([]byte(test.text))
			var got []string
			for _, m := range members {
				got = append(got, m.Key, string(m.Value))
			}
			if err != nil || !slices.Equal(got, test.want) {
				t.Errorf("got %q, %v; want %q", got, err, test.want)
			}
		})
	}
}

func TestSplitRefusesWhatIsNotAWholeObject(t *testing.T) {
	for _, text := range []string{``, `[]`, `{`, `{"`, `{"a"}`, `{a:1}`, `{"a":[1}`, `{"\q":1}`, `{"a":1} x`} {
		t.Run(text, func(t *testing.T) {
			if members, err := tree.Split([]byte(text)); err == nil {
				t.Errorf("got %q", members)
			}
		})
	}
}

func FuzzParseAgreesWithEncodingJSON(f *testing.F) {
	f.Add([]byte(`{"a":[1,-0.5e3,"\ud83d\ude00\/",null],"a":true}`))
	for _, seed := range []string{`"\ud800x"`, "\"\xff\"", `"\b\f\n\r\t"`, `01`, `{"a":1,}`, `12.5e-3`, `1e`, `false`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, splitErr := tree.Split(data)
		value, err := tree.ParseBytes(data)
		if (err == nil) != json.Valid(data) {
			t.Fatalf("got %v, but encoding/json disagrees", err)
		}
		if err != nil {
			return
		}
		if (splitErr == nil) != value.Is(tree.Object) {
			t.Fatalf("splitting %s gave %v", value, splitErr)
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(value.Any(), want) {
			t.Fatalf("got %s, want %v (%v)", value, want, err)
		}
		checkCanonicalKeepsTheValue(t, value)
	})
}
