package codec_test

import (
	"encoding"
	"encoding/json"
	"errors"
	"math/big"
	"net"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/runtime/codec"
)

// shout is a string that is written in upper case and read into lower case.
type shout string

func (s shout) MarshalText() ([]byte, error) { return []byte(strings.ToUpper(string(s))), nil }

func (s *shout) UnmarshalText(text []byte) error {
	*s = shout(strings.ToLower(string(text)))
	if *s == "bad" {
		return errors.New("bad")
	}
	return nil
}

// letter is a byte that is written as text.
type letter byte

func (l letter) MarshalText() ([]byte, error) { return []byte{byte(l)}, nil }

func (l *letter) UnmarshalText(text []byte) error {
	*l = letter(text[0])
	return nil
}

// textByPointer has tags, so that the codec would write it as an object if it missed the method.
type textByPointer struct {
	N int64 `json:"n"`
}

func (*textByPointer) MarshalText() ([]byte, error) { return []byte("text"), nil }

type jsonByPointer int

func (*jsonByPointer) MarshalJSON() ([]byte, error) { return []byte(`[ "json" ]`), nil }

type jsonAndText int

func (jsonAndText) MarshalJSON() ([]byte, error) { return []byte(`"json"`), nil }
func (jsonAndText) MarshalText() ([]byte, error) { return []byte("text"), nil }

type unwritable int

func (unwritable) MarshalText() ([]byte, error) { return nil, errors.New("no text") }

type plainBytes []byte

type holder[T any] struct {
	Value T `json:"value"`
}

type untaggedHolder[T any] struct{ Value T }

var loopback = netip.MustParseAddr("127.0.0.1")

func TestMarshalUsesMethodsAsEncodingJSONDoes(t *testing.T) {
	values := map[string]any{
		"string":                        shout("a"),
		"pointer to a value receiver":   new(shout("a")),
		"nil pointer":                   (*shout)(nil),
		"struct":                        loopback,
		"field":                         holder[shout]{Value: "a"},
		"inside an interface":           holder[any]{Value: []any{shout("a"), map[string]any{"b": letter('b')}}},
		"interface with the method":     holder[encoding.TextMarshaler]{Value: shout("a")},
		"nil interface with the method": holder[encoding.TextMarshaler]{},
		"JSON before text":              jsonAndText(1),
		"pointer receiver":              &textByPointer{},
		"pointer receiver in a slice":   []textByPointer{{}},
		"pointer receiver in a field":   &holder[textByPointer]{},
		"pointer receiver in an array":  &[1]textByPointer{},
		"pointer receiver, no tags":     &untaggedHolder[textByPointer]{},
		"pointer receiver for JSON":     &holder[jsonByPointer]{},
		"pointer receiver, no address":  map[string]textByPointer{"a": {}},
		"big integers":                  []big.Int{*big.NewInt(7)},
		"named bytes with the method":   net.IPv4(127, 0, 0, 1),
		"named bytes without it":        plainBytes("a"),
		"bytes that each have it":       []letter("ab"),
		"string keys are left as is":    map[shout]shout{"a": "b"},
		"other keys":                    map[letter]int{'b': 1, 'a': 2},
		"struct keys":                   map[netip.Addr]bool{loopback: true},
		"integer keys":                  map[int]string{10: "a", 9: "b"},
		"method of an embedded field":   embedding{Addr: loopback},
	}
	for name, value := range values {
		t.Run(name, func(t *testing.T) {
			want, err := json.Marshal(value)
			if err != nil {
				t.Fatal(err)
			}
			got, err := codec.Marshal(value)
			if err != nil || string(got) != string(want) {
				t.Errorf("got %s, %v; want %s", got, err, want)
			}
		})
	}
}

// embedding has methods though it has no name.
type embedding = struct {
	netip.Addr `json:"addr"`
}

func TestMarshalReportsAMethodsError(t *testing.T) {
	_, err := codec.Marshal(holder[any]{Value: unwritable(1)})
	if err == nil || !strings.Contains(err.Error(), "no text") {
		t.Errorf("got %v", err)
	}
}

func TestUnmarshalUsesMethodsAsEncodingJSONDoes(t *testing.T) {
	tests := []struct {
		name, json string
		model      any
	}{
		{name: "string", json: `"A"`, model: shout("")},
		{name: "null", json: `{"value":null}`, model: holder[shout]{}},
		{name: "pointers", json: `["A",null]`, model: []*shout{}},
		{name: "struct", json: `{"value":"127.0.0.1"}`, model: holder[netip.Addr]{}},
		{name: "method of an embedded field", json: `"127.0.0.1"`, model: embedding{}},
		{name: "JSON before text", json: `"2030-01-02T03:04:05Z"`, model: time.Time{}},
		{name: "named bytes with the method", json: `"127.0.0.1"`, model: net.IP{}},
		{name: "named bytes without it", json: `"YQ=="`, model: plainBytes{}},
		{name: "bytes that each have it", json: `["a","b"]`, model: []letter{}},
		{name: "the same bytes as base64", json: `"YWI="`, model: []letter{}},
		{name: "string keys", json: `{"A":"B"}`, model: map[shout]shout{}},
		{name: "struct keys", json: `{"127.0.0.1":true}`, model: map[netip.Addr]bool{}},
		{name: "integer keys", json: `{"-1":{"2":true}}`, model: map[int8]map[uint]bool{}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			want, err := decodeLike(test.model, test.json, json.Unmarshal)
			if err != nil {
				t.Fatal(err)
			}
			got, err := decodeLike(test.model, test.json, codec.Unmarshal)
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %#v, %v; want %#v", got, err, want)
			}
		})
	}
}

func TestUnmarshalFillsThePointerThatAnInterfaceHolds(t *testing.T) {
	var target shout
	err := codec.Unmarshal([]byte(`{"value":"A"}`), &holder[any]{Value: &target})
	if err != nil || target != "a" {
		t.Errorf("got %q, %v", target, err)
	}
}

func TestUnmarshalReplacesAnInterfaceThatPointsToItself(t *testing.T) {
	var value any
	value = &value
	if err := codec.Unmarshal([]byte(`true`), &value); err != nil || value != true {
		t.Errorf("got %v, %v", value, err)
	}
}

func TestWhatAMethodRefusesIsAMismatch(t *testing.T) {
	tests := []struct {
		name, json, fault string
		want              any
	}{
		{
			name:  "bad text leaves zero",
			json:  `["BAD","A"]`,
			want:  []shout{"", "a"},
			fault: "/0 must be a valid codec_test.shout, got a string",
		},
		{
			name:  "not text",
			json:  `[97]`,
			want:  []*letter{nil},
			fault: "/0 must be a valid codec_test.letter, got a number",
		},
		{
			name:  "bad key",
			json:  `{"a/b":1,"127.0.0.1":2}`,
			want:  map[netip.Addr]int{loopback: 2},
			fault: "/a~1b must have a name that is a valid netip.Addr",
		},
		{
			name:  "key out of range",
			json:  `{"128":1}`,
			want:  map[int8]int{},
			fault: "/128 must have a name that is a valid int8",
		},
		{
			name:  "interface with nothing to call",
			json:  `{"value":"a"}`,
			want:  holder[encoding.TextUnmarshaler]{},
			fault: "/value must be a valid encoding.TextUnmarshaler, got a string",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := decodeLike(test.want, test.json, codec.Unmarshal)
			if !reflect.DeepEqual(got, test.want) || !slices.Equal(faultsOf(err), []string{test.fault}) {
				t.Errorf("got %v, %q; want %v, %q", got, faultsOf(err), test.want, test.fault)
			}
		})
	}
}
