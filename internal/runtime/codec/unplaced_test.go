package codec_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/codec"
)

func TestKeysWithoutAPlaceAreListed(t *testing.T) {
	tests := []struct {
		name, json string
		model      any
		want       []string
	}{
		{name: "none", json: `{"name":"a","scores":{"b":1},"any":{"c":1}}`, model: owner{}},
		{name: "a struct with a rest", json: `{"x":"y"}`, model: open{}},
		{name: "a variant that was added later", json: `{"kind":"fish","fins":2}`, model: pet{}},
		{
			name: "at any depth", json: `{"friend":{"a/b":1}}`, model: owner{},
			want: []string{"/friend/a~1b has no field in owner"},
		},
		{
			name: "once for a list of records", json: `[{"x":1},{},{"x":2},{"x":3}]`, model: []cat{},
			want: []string{"/0/x has no field in cat, here and in 2 more"},
		},
		{
			name: "inside a union", json: `{"pets":[{"kind":"cat","x":1}]}`, model: owner{},
			want: []string{"/pets/0/x has no field in cat"},
		},
		{
			name: "inside a Nullable in a map", json: `{"a":{"x":1}}`, model: map[string]toolc.Nullable[cat]{},
			want: []string{"/a/x has no field in cat"},
		},
		{
			name: "after the values that do not fit", json: `{"x":1,"lives":"nine"}`, model: cat{},
			want: []string{"/lives must be an integer that fits in 64 bits, got a string", "/x has no field in cat"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := decodeLike(test.model, test.json, codec.UnmarshalWhole)
			if got := faultsOf(err); !slices.Equal(got, test.want) {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestTheListOfMismatchesIsBounded(t *testing.T) {
	var records []string
	for i := range 500 {
		records = append(records, fmt.Sprintf(`{"kind":1,"%d%s":1}`, i, strings.Repeat("x", 1000)))
	}
	faults := faultsOf(codec.UnmarshalWhole([]byte("["+strings.Join(records, ",")+"]"), new([]cat)))
	if len(faults) != 202 || len(faults[200]) > 300 || !strings.Contains(faults[201], "more keys") {
		t.Errorf("got %d faults, the last of which is %q", len(faults), faults[len(faults)-1])
	}
}
