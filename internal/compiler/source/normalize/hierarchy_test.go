package normalize_test

import (
	"testing"

	"github.com/toolc/toolc/internal/compiler/source/normalize"
)

func TestClosedParts(t *testing.T) {
	const named = `Closed: {properties: {a: {}}, additionalProperties: false}, Child: {allOf: [@Closed]},
		Ring: {allOf: [@Link, @Closed]}, Link: {allOf: [@Ring]}`
	tests := []struct{ name, source, want string }{
		{"only wrapped", `{allOf: [@Closed]}`, `@Closed`},
		{
			"extended", `{properties: {b: {}}, allOf: [@Closed]}`,
			`{properties: {b: {}}, $ref: '#/$defs/Closed.base', unevaluatedProperties: false}`,
		},
		{
			"through another", `{allOf: [@Child, {properties: {}}]}`,
			`{allOf: [@Child.base, {properties: {}}], unevaluatedProperties: false}`,
		},
		{"in a loop", `{allOf: [@Ring, @Link]}`, `{allOf: [@Ring.base, @Link.base], unevaluatedProperties: false}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			expectSchema(t, newFixture(t, normalize.Modern, test.source, named).normal(t), test.want)
		})
	}
}

// pinned returns a branch that requires the property k to have one of the values.
func pinned(name, values string) string {
	return `{$ref: '#/$defs/` + name + `', properties: {k: {enum: [` + values + `]}}, required: [k]}`
}

func TestAParentIsTheUnionOfItsSubtypes(t *testing.T) {
	const cat = `Cat: {allOf: [@Pet]}`
	tests := []struct{ name, named, want string }{
		{
			name:  "sorted, with grandchildren and itself",
			named: `Pet: {discriminator: k}, Lion: {allOf: [@Cat]}, ` + cat,
			want: `{oneOf: [` + pinned("Cat", "Cat") + `,` + pinned("Lion", "Lion") + `,` +
				pinned("Pet.base", "Pet") + `]}`,
		},
		{
			name:  "a mapping by name and by $ref",
			named: `Pet: {discriminator: {propertyName: k, mapping: {a: Cat, b: '#/schemas/Cat', c: Lost}}}, ` + cat,
			want:  `{oneOf: [` + pinned("Cat", "a, b") + `]}`,
		},
		{
			name:  "the parent's enum gives the case",
			named: `Pet: {discriminator: k, properties: {k: {enum: [cat, dog, CAT]}}}, ` + cat,
			want:  `{oneOf: [` + pinned("Cat", "cat, CAT") + `]}`,
		},
		{
			name: "a subtype that requires its own value",
			named: `Pet: {discriminator: k, required: [k], properties: {k: {enum: [a, b]}}},
				Cat: {allOf: [@Pet, {properties: {k: {const: b}}}]}`,
			want: `{oneOf: [@Cat]}`,
		},
		{
			name: "an extension gives the value",
			named: `Pet: {discriminator: k, properties: {k: {enum: [a, b]}}},
				Cat: {allOf: [@Pet], x-ms-discriminator-value: b}`,
			want: `{oneOf: [` + pinned("Cat", "b") + `]}`,
		},
		{
			name:  "a property that is no string",
			named: `Pet: {title: T, discriminator: k, properties: {k: {type: integer}}}, ` + cat,
			want:  `{title: T, anyOf: [@Cat]}`,
		},
		{name: "no subtypes", named: `Pet: {discriminator: k, type: object}`, want: `{type: object}`},
		{
			name:  "a union of its own",
			named: `Pet: {discriminator: k, oneOf: [@Cat, {const: 1}]}, ` + cat,
			want:  `{oneOf: [` + pinned("Cat", "Cat") + `, {const: 1}]}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, normalize.Modern, `@Pet`, test.named)
			f.normal(t)
			expectSchema(t, f.Defs.Get("Pet"), test.want)
			if f.messages() != "" {
				t.Errorf("warned: %s", f.messages())
			}
		})
	}
}

func TestASubtypeExtendsOnlyItsParentsProperties(t *testing.T) {
	f := newFixture(t, normalize.Modern, `@Cat`, `Pet: {required: [a], oneOf: [@Cat, @Dog]},
		Cat: {allOf: [@Pet]}, Dog: {allOf: [@Pet]}`)
	expectSchema(t, f.Defs.Attach(f.normal(t)).Get("$defs"), `{Cat: @Pet.base, Pet.base: {required: [a]}}`)
}
