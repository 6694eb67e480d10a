package codec_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/codec"
)

// These types are laid out as the emitter lays out generated ones.

type owner struct {
	Name   string           `json:"name"`
	Age    *int64           `json:"age,omitzero"`
	Weight float64          `json:"weight,omitzero"`
	Active bool             `json:"active,omitzero"`
	Photo  []byte           `json:"photo,omitzero"`
	Tags   []string         `json:"tags,omitzero"`
	Pets   []pet            `json:"pets,omitzero"`
	Friend *owner           `json:"friend,omitzero"`
	Scores map[string]int64 `json:"scores,omitzero"`
	Any    any              `json:"any,omitzero"`
}

type open struct {
	Comma  string            `json:"-" toolc:"required:a,b"`
	Quote  *string           `json:"-" toolc:"optional:\""`
	Others map[string]string `json:"-" toolc:"rest"`
}

type cat struct {
	Kind  string `json:"kind"`
	Lives int64  `json:"lives"`
}

type pet struct {
	Cat     *cat            `json:"-" toolc:"case:kind=cat&kind=big+cat"`
	Name    *string         `json:"-" toolc:"type:string"`
	Number  *float64        `json:"-" toolc:"type:integer,number"`
	Unknown json.RawMessage `json:"-" toolc:"unknown"`
}

func (p pet) MarshalJSON() ([]byte, error)     { return codec.MarshalStruct(p) }
func (p *pet) UnmarshalJSON(data []byte) error { return codec.UnmarshalStruct(data, p) }

// handWritten has tags that generated code never has.
type handWritten struct {
	Untagged int
	Skipped  string `json:"skipped,omitempty"`
}

// decodeLike reads JSON into a new value of the same type as model.
func decodeLike(model any, text string, unmarshal func([]byte, any) error) (any, error) {
	target := reflect.New(reflect.TypeOf(model))
	err := unmarshal([]byte(text), target.Interface())
	return target.Elem().Interface(), err
}

func faultsOf(err error) []string {
	mismatches, _ := errors.AsType[codec.Mismatches](err)
	var faults []string
	for _, fault := range mismatches {
		faults = append(faults, fault.Path+" "+fault.Message)
	}
	return faults
}

func TestValuesSurviveTheRoundTrip(t *testing.T) {
	bigCat := &cat{Kind: "big cat", Lives: 9}
	tests := []struct {
		name, json string
		value      any
	}{
		{name: "required and zero", json: `{"name":""}`, value: owner{}},
		{
			name:  "scalars",
			json:  `{"name":"<é>","age":9007199254740993,"weight":0.5,"active":true,"photo":"/w=="}`,
			value: owner{Name: "<é>", Age: new(int64(1<<53 + 1)), Weight: 0.5, Active: true, Photo: []byte{0xff}},
		},
		{
			name:  "empty but present",
			json:  `{"name":"","age":0,"tags":[],"scores":{}}`,
			value: owner{Age: new(int64(0)), Tags: []string{}, Scores: map[string]int64{}},
		},
		{name: "keys in order", json: `{"a":1,"b":2,"c":3}`, value: map[string]int64{"c": 3, "a": 1, "b": 2}},
		{name: "digits in an interface", json: `[1.50,null]`, value: []any{json.Number("1.50"), nil}},
		{name: "a json.Number", json: `1e400`, value: json.Number("1e400")},
		{name: "exponents", json: `[1e+21,1e-7,0]`, value: []float64{1e21, 1e-7, 0}},
		{name: "nil pointer", json: `[null]`, value: []*owner{nil}},
		{
			name:  "odd names and the rest",
			json:  `{"a,b":"x","\"":"y","z":"z"}`,
			value: open{Comma: "x", Quote: new("y"), Others: map[string]string{"z": "z"}},
		},
		{name: "variant by value", json: `{"kind":"big cat","lives":9}`, value: pet{Cat: bigCat}},
		{name: "variants by type", json: `["Tom",7]`, value: []pet{{Name: new("Tom")}, {Number: new(7.0)}}},
		{name: "unknown variant", json: `{"kind":"dog"}`, value: pet{Unknown: json.RawMessage(`{"kind":"dog"}`)}},
		{name: "no variant", json: `null`, value: pet{}},
		{name: "a struct that is not generated", json: `{"Untagged":1}`, value: handWritten{Untagged: 1}},
		{name: "kinds that are not generated", json: `[[1,2]]`, value: [][2]uint16{{1, 2}}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			written, err := codec.Marshal(test.value)
			if err != nil || string(written) != test.json {
				t.Errorf("wrote %s, %v; want %s", written, err, test.json)
			}
			read, err := decodeLike(test.value, test.json, codec.Unmarshal)
			if err != nil || !reflect.DeepEqual(read, test.value) {
				t.Errorf("read %+v, %v; want %+v", read, err, test.value)
			}
		})
	}
}

func TestMarshalCompletesAValue(t *testing.T) {
	tests := []struct {
		name, want string
		value      any
	}{
		{name: "nil slice", value: []string(nil), want: `[]`},
		{name: "nil bytes", value: []byte(nil), want: `""`},
		{name: "nil map", value: map[string]any(nil), want: `{}`},
		{name: "discriminator", value: []pet{{Cat: &cat{Lives: 1}}}, want: `[{"kind":"cat","lives":1}]`},
		{name: "a field wins over the rest", value: open{Others: map[string]string{"a,b": "x"}}, want: `{"a,b":""}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := codec.Marshal(test.value)
			if err != nil || string(got) != test.want {
				t.Errorf("got %s, %v; want %s", got, err, test.want)
			}
		})
	}
}

func TestMarshalRefuses(t *testing.T) {
	cycle := &owner{}
	cycle.Friend = cycle
	tests := []struct {
		name, want string
		value      any
	}{
		{name: "cycle", value: cycle, want: "holds itself"},
		{name: "NaN", value: owner{Weight: math.NaN(), Any: 1}, want: "unsupported value: NaN"},
		{name: "function", value: owner{Any: t.Name}, want: "unsupported type"},
		{name: "two variants", value: pet{Cat: &cat{}, Name: new("")}, want: "more than one variant of pet is set"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := codec.Marshal(test.value)
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}

func TestUnmarshalReadsWhatFits(t *testing.T) {
	tests := []struct {
		name, json string
		want       owner
		faults     []string
	}{
		{name: "keys in their exact case", json: `{"Name":"a"}`},
		{name: "integer with a point", json: `{"age":3.0e1}`, want: owner{Age: new(int64(30))}},
		{name: "wrong at the root", json: `[]`, faults: []string{" must be an object, got an array"}},
		{
			name: "wrong scalars",
			json: `{"name":1,"age":9223372036854775808,"weight":"1 kg","active":"true","photo":"?","any":true}`,
			want: owner{Any: true},
			faults: []string{
				"/name must be a string, got a number",
				"/age must be an integer that fits in 64 bits, got a number",
				"/weight must be a number that fits in a double, got a string",
				"/active must be a boolean, got a string",
				"/photo must be a string of base64, got a string",
			},
		},
		{
			name: "wrong containers",
			json: `{"tags":"a","friend":1,"scores":[]}`,
			faults: []string{
				"/tags must be an array, got a string",
				"/friend must be an object, got a number",
				"/scores must be an object, got an array",
			},
		},
		{
			name:   "a wrong child leaves its parent",
			json:   `{"friend":{"tags":[null,"b"]}}`,
			want:   owner{Friend: &owner{Tags: []string{"", "b"}}},
			faults: []string{"/friend/tags/0 must be a string, got null"},
		},
		{
			name:   "inside a type's own method",
			json:   `{"pets":[{"kind":"cat","lives":0.5}]}`,
			want:   owner{Pets: []pet{{Cat: &cat{Kind: "cat"}}}},
			faults: []string{"/pets/0/lives must be an integer that fits in 64 bits, got a number"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got owner
			err := codec.Unmarshal([]byte(test.json), &got)
			if !reflect.DeepEqual(got, test.want) {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
			if faults := faultsOf(err); !slices.Equal(faults, test.faults) {
				t.Errorf("got the faults %q, want %q", faults, test.faults)
			}
		})
	}
}

func TestErrors(t *testing.T) {
	err := codec.Unmarshal([]byte(`{`), new(owner))
	if _, ok := errors.AsType[*tree.SyntaxError](err); !ok {
		t.Errorf("got %v, want a syntax error", err)
	}
	mismatches := codec.DecodeStruct(tree.MustParse(`{"name":1,"tags":1}`), new(owner))
	if got := codec.UnfitArguments(mismatches).Error(); got != "/name must be a string, got a number" {
		t.Errorf("got %q", got)
	}
}

func TestAnyValueSurvivesInAnInterface(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		text := testkit.Value(random, 4).String()
		var value any
		if err := codec.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(text, err)
		}
		written, err := codec.Marshal(value)
		if err != nil {
			t.Fatal(text, err)
		}
		testkit.SameJSON(t, written, text)
	}
}

func FuzzWhatWasReadIsStable(f *testing.F) {
	f.Add([]byte(`{"name":1,"age":1e2,"pets":["a",{"kind":"cat"},[],null],"friend":{"any":{"b":1,"a":[]}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second owner
		_ = codec.Unmarshal(data, &first) // What does not fit stays zero.
		written, err := codec.Marshal(first)
		if err != nil {
			t.Skip("the value nests too deeply")
		}
		if err := codec.Unmarshal(written, &second); err != nil {
			t.Fatalf("%s cannot be read back: %v", written, err)
		}
		again, err := codec.Marshal(second)
		if err != nil || string(again) != string(written) {
			t.Fatalf("%s became %s (%v)", written, again, err)
		}
	})
}
