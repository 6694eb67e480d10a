package codec_test

import (
	"reflect"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/codec"
)

type weighed struct {
	Name   string                  `json:"name"`
	Weight toolc.Nullable[float64] `json:"weight,omitzero"`
}

func TestANullableIsReadAsItsOwnMethodReadsIt(t *testing.T) {
	texts := []string{`null`, `{}`, `7`, `{"name":1,"weight":2}`, `{"weight":null}`, `{"name":"a","weight":"x"}`}
	for _, text := range texts {
		t.Run(text, func(t *testing.T) {
			got, want := toolc.Some(weighed{Name: "old"}), toolc.Some(weighed{Name: "old"})
			gotErr, wantErr := codec.Unmarshal([]byte(text), &got), want.UnmarshalJSON([]byte(text))
			if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotErr, wantErr) {
				t.Errorf("got %+v and %v, want %+v and %v", got, gotErr, want, wantErr)
			}
		})
	}
}

// ownNullable has the fields of a Nullable, and another way to read them.
type ownNullable toolc.Nullable[string]

func (n *ownNullable) UnmarshalJSON(data []byte) error {
	*n = ownNullable(toolc.Some("read " + string(data)))
	return nil
}

func TestATypeMadeOfNullableKeepsItsOwnMethod(t *testing.T) {
	var own ownNullable
	err := codec.Unmarshal([]byte(`7`), &own)
	if got, _ := toolc.Nullable[string](own).Get(); got != "read 7" || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}
