package emit_test

import (
	"fmt"
	"testing"

	"github.com/toolc/toolc/internal/compiler/emit"
)

// wideShapes has the ways in which one schema can grow with no nesting.
var wideShapes = map[string]func(n int) (schema, definitions string){
	"required properties": func(n int) (string, string) {
		return "{required: [" + repeat(n, "p{i}") + "], properties: {" + repeat(n, "p{i}: {type: string}") + "}}", ""
	},
	"properties of branches": func(n int) (string, string) {
		branch := "{properties: {" + repeat(n, "p{i}: {type: string}") + "}}"
		return "{properties: {own: {}}, anyOf: [" + branch + ", {properties: {other: {}}}]}", ""
	},
	"uses of a wide definition": func(n int) (string, string) {
		wide := "Wide: {required: [" + repeat(n, "p{i}") + "], properties: {" + repeat(n, "p{i}: {}") + "}}"
		return "{properties: {" + repeat(n, "use{i}: "+ref("Wide")) + "}}", wide
	},
	"variants with one label": func(n int) (string, string) {
		return "{anyOf: [" + repeat(n, "{properties: {p{i}: {}}}") + "]}", ""
	},
	"tagged variants": func(n int) (string, string) {
		return "{oneOf: [" + repeat(n, "{properties: {kind: {const: k{i}}}}") + "]}", ""
	},
	"enum": func(n int) (string, string) { return "{enum: [" + repeat(n, "v{i}") + "]}", "" },
}

func wideCatalog(t testing.TB, shape string, width int) *emit.Catalog {
	schema, definitions := wideShapes[shape](width)
	return argument(t, schema, definitions)
}

func TestWorkGrowsInProportionToWidth(t *testing.T) {
	const narrow, factor = 150, 4
	for shape := range wideShapes {
		t.Run(shape, func(t *testing.T) {
			allocations := func(width int) float64 {
				c := wideCatalog(t, shape, width)
				return testing.AllocsPerRun(1, func() { emitGo(t, c, nil) })
			}
			if growth := allocations(factor*narrow) / allocations(narrow); growth > 1.1*factor {
				t.Errorf("%d times the width takes %.1f times the allocations", factor, growth)
			}
		})
	}
}

func BenchmarkWideSchemas(b *testing.B) {
	for shape := range wideShapes {
		for _, width := range []int{2000, 16000} {
			b.Run(fmt.Sprint(shape, "/", width), func(b *testing.B) {
				c := wideCatalog(b, shape, width)
				for b.Loop() {
					emitGo(b, c, nil)
				}
			})
		}
	}
}
