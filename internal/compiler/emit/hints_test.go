package emit_test

import (
	"strings"
	"testing"
)

func TestWhatArgumentsTakeBesidesKeepsTypes(t *testing.T) {
	union := "{oneOf: [" + ref("Cat") + ", " + ref("Dog") + "], discriminator: {propertyName: k}}"
	parent := "Shift: {required: [k], properties: {k: {enum: [daily, weekly]}}, discriminator: {propertyName: k}}, "
	subtype := func(own string) string { return parent + "Weekly: {allOf: [" + ref("Shift") + ", " + own + "]}" }
	demanding := subtype("{required: [day], properties: {day: {type: integer}}}")
	base := "Base: {properties: {id: {type: string, readOnly: true}, name: {type: string}}}"
	heir := func(own string) string { return "Site: {allOf: [" + ref("Base") + ", " + own + "]}, " + base }
	tests := []struct {
		name, schema, definitions string
		locked                    map[string]string
		want                      string
	}{
		{
			name: "a tag that is optional and guessed", schema: union,
			definitions: "Cat: {properties: {k: {type: string}}}, Dog: {properties: {k: {type: string}}}",
			want:        "struct { Cat *Cat `toolc:\"case:k=Cat\"` Dog *Dog `toolc:\"case:k=Dog\"` //",
		},
		{name: "a subtype that cannot hold its parent", schema: ref("Shift"), definitions: demanding, want: "V Shift "},
		{
			name: "the same in a lock that has the union", schema: ref("Shift"), definitions: demanding,
			locked: map[string]string{"#Shift": "Shift", "#Weekly": "Weekly"}, want: "V Shift ",
		},
		{
			name: "the same in an earlier lock", schema: ref("Shift"), definitions: demanding,
			locked: map[string]string{"#Weekly": "Weekly"}, want: "V Weekly ",
		},
		{
			name:   "a subtype that can",
			schema: ref("Shift"), definitions: subtype("{properties: {day: {}}}"), want: "V Weekly ",
		},
		{
			name: "an heir that has its base's type", schema: ref("Site"),
			definitions: heir("{required: [id]}"),
			want:        "type BaseInput struct { Name *string `json:\"name,omitzero\"` ID *string",
		},
		{
			name: "an heir with a type of its own", schema: ref("Site"),
			definitions: heir("{required: [id], properties: {more: {type: boolean}}}"),
			want:        "More *bool `json:\"more,omitzero\"` ID *string",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			c := argument(t, test.schema, test.definitions)
			code := emitChecked(t, c, test.locked)
			if got := source(code); !strings.Contains(got, test.want) {
				t.Errorf("want %q in %s", test.want, got)
			}
			if got := declarations(t, emitGo(t, frozen(t, c), test.locked)); got != declarations(t, code) {
				t.Errorf("its manifest gives %s", got)
			}
		})
	}
}
