package rawjson_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/rawjson"
	"github.com/toolc/toolc/internal/json/tree"
)

func TestExtract(t *testing.T) {
	tests := []struct{ name, text, envelope, payload string }{
		{name: "an object", text: `{"a":1, "in": { "b":2 } }`, envelope: `{"a":1, "in": {} }`, payload: `{ "b":2 }`},
		{name: "an escaped key", text: `{"\u0069n":{"b":2}}`, envelope: `{"\u0069n":{}}`, payload: `{"b":2}`},
		{
			name: "a repeated key stays repeated", text: `{"in":{"a":1},"in":{"b":2}}`,
			envelope: `{"in":{},"in":{}}`, payload: `{"b":2}`,
		},
		{name: "a payload that is not valid", text: `{"in":{oops}}`, envelope: `{"in":{}}`, payload: `{oops}`},
		{name: "a member of another type", text: `{"in":[{}]}`, envelope: `{"in":[{}]}`},
		{name: "a member further down", text: `{"a":{"in":{"b":2}}}`, envelope: `{"a":{"in":{"b":2}}}`},
		{name: "no object", text: `["in",{}]`, envelope: `["in",{}]`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			envelope, payload := rawjson.Extract([]byte(test.text), "in")
			if string(envelope) != test.envelope || string(payload) != test.payload {
				t.Errorf("got %s around %s", envelope, payload)
			}
		})
	}
}

func TestAnEnvelopeAndItsPayloadMakeTheWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		whole := tree.NewObject()
		for _, key := range []string{"before", "in", "after"} {
			whole.Add(key, testkit.Value(random, 3))
		}
		envelope, payload := rawjson.Extract(whole.Pretty(), "in")
		joined := tree.MustParse(string(envelope))
		if payload != nil {
			joined.Set("in", tree.MustParse(string(payload)))
		}
		if !tree.Equal(joined, whole) || (payload != nil) != whole.Get("in").Is(tree.Object) {
			t.Fatalf("%s became %s around %s", whole, envelope, payload)
		}
	}
}

func FuzzExtract(f *testing.F) {
	f.Add([]byte(`{"a":"in", "in": {"b":["}"]}}`))
	f.Add([]byte(`{"in":{"`))
	f.Fuzz(func(t *testing.T, text []byte) {
		envelope, payload := rawjson.Extract(text, "in")
		if !bytes.Contains(text, payload) {
			t.Fatalf("%s is no part of %s", payload, text)
		}
		if json.Valid(text) && (!json.Valid(envelope) || payload != nil && !json.Valid(payload)) {
			t.Fatalf("%s became %s around %s", text, envelope, payload)
		}
	})
}
