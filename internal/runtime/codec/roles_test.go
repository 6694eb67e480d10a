package codec_test

import (
	"testing"

	"github.com/toolc/toolc/internal/runtime/codec"
)

func TestZeroValuesOfABodyThatIsNotSentAreLeftOut(t *testing.T) {
	type deletion struct {
		ID   int64   `json:"id"`
		Hard bool    `json:"hard" toolc:"body"`
		Note *string `json:"note,omitzero" toolc:"body"`
	}
	type upload struct {
		URL  string `json:"url" toolc:"usual"`
		File []byte `json:"file,omitzero" toolc:"instead"`
	}
	tests := []struct {
		name  string
		value any
		want  string
	}{
		{"no body", deletion{}, `{"id":0}`},
		{"some of the body", deletion{Note: new("")}, `{"id":0,"hard":false,"note":""}`},
		{"the usual form", upload{}, `{"url":""}`},
		{"another form", upload{File: []byte("a")}, `{"file":"YQ=="}`},
		{"both", upload{URL: "u", File: []byte("a")}, `{"url":"u","file":"YQ=="}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := codec.Marshal(test.value)
			if err != nil || string(got) != test.want {
				t.Errorf("got %s and %v, want %s", got, err, test.want)
			}
		})
	}
}
