package toolc_test

import (
	"encoding/json"
	"testing"

	"github.com/toolc/toolc"
)

func TestNullableKeepsItsThreeStatesThroughJSON(t *testing.T) {
	tests := []struct {
		name, text       string
		isNull, hasValue bool
		value            int
	}{
		{name: "absent", text: `{}`},
		{name: "null", text: `{"n":null}`, isNull: true},
		{name: "zero", text: `{"n":0}`, hasValue: true},
		{name: "a value", text: `{"n":7}`, hasValue: true, value: 7},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var holder struct {
				N toolc.Nullable[int] `json:"n,omitzero"`
			}
			if err := json.Unmarshal([]byte(test.text), &holder); err != nil {
				t.Fatal(err)
			}
			value, hasValue := holder.N.Get()
			if holder.N.IsNull() != test.isNull || hasValue != test.hasValue || value != test.value {
				t.Errorf("got null %t, and the value %d, %t", holder.N.IsNull(), value, hasValue)
			}
			if again, err := json.Marshal(holder); err != nil || string(again) != test.text {
				t.Errorf("it is written as %s, %v", again, err)
			}
		})
	}
}
