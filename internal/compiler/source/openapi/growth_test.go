package openapi_test

import (
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
)

var repeated = regexp.MustCompile(`<[^>]*>`)

// widen writes each <item> of a template width times, with # as its number and
// § as a letter of its own. So [<p#>] gives [p0,p1,p2].
func widen(width int, template string) string {
	return repeated.ReplaceAllStringFunc(template, func(marked string) string {
		items := make([]string, width)
		for i := range items {
			item := strings.ReplaceAll(strings.Trim(marked, "<>"), "#", strconv.Itoa(i))
			item = strings.ReplaceAll(item, "§", string('一'+rune(i)))
			items[i] = strings.ReplaceAll(item, "@", "#/components/schemas/")
		}
		return strings.Join(items, ",")
	})
}

// wide returns a function that gives a spec at any width.
func wide(template string) func(int) string {
	return func(width int) string { return widen(width, template) }
}

// wideShapes are the ways in which one operation can be large. Inside <…>, @ starts a $ref to a component.
var wideShapes = []struct {
	name string
	spec func(width int) string
}{
	{"required properties", wide(post(jsonBody(`{properties: {<p#: {}>}, required: [<p#>]}`)))},
	{"only required", wide(post(jsonBody(`{properties: {a: {}}, required: [<p#>]}`)))},
	{"an optional body", wide(post(jsonBody(`{properties: {<p#: {}>}, required: [<p#>]}`, "required: false")))},
	{"numbered arguments", wide(post(jsonBody(`{properties: {<§: {}>}}`)))},
	{"parts", wide(post(jsonBody(`{allOf: [<{properties: {p#: {}}, required: [p#]}>]}`)))},
	{"readOnly parts", wide(post(jsonBody(`{allOf: [<{properties: {p#: {readOnly: true}}}>]}`)))},
	{"enums", wide(post(jsonBody(`{allOf: [{enum: [<v#>]}, {enum: [x, <v#>]}]}`)))},
	{"parameters", wide(post(`parameters: [<{name: q#, in: query}>], ` + jsonBody(`{properties: {<p#: {}>}}`)))},
	{"files", wide(multipart(`{schema: {properties: {<p#: {}>}}, encoding: {<p#: {contentType: image/png}>}}`))},
	{
		"subtypes",
		wide(testkit.BodySpec(ref("P"), `<K#: {allOf: [{$ref: '@P'}]}>,
			P: {discriminator: {propertyName: k, mapping: {<K#: K#>}}, properties: {k: {enum: [<K#>]}}}`)),
	},
	{
		"listed subtypes",
		wide(testkit.BodySpec(ref("P"), `<K#: {allOf: [{$ref: '@P'}]}>, P: {oneOf: [<{$ref: '@K#'}>]}`)),
	},
	{
		"one broken $ref",
		wide(post(`responses: {200: {content: {application/json: {schema: {anyOf: [<{$ref: '@Lost'}>]}}}}}`) +
			`components: {schemas: {<S#: {}>}}`),
	},
	{
		"a chain of ancestors",
		func(length int) string {
			return testkit.BodySpec(ref("S0"), chain(length, `{allOf: [NEXT, {properties: {a: {}}}]}`))
		},
	},
}

func bytesAllocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// A scan of a list allocates nothing, so only the benchmark shows one.
func TestReadingGrowsInProportion(t *testing.T) {
	for _, shape := range wideShapes {
		t.Run(shape.name, func(t *testing.T) {
			narrowSpec, wideSpec := shape.spec(300), shape.spec(1200)
			small := bytesAllocatedBy(func() { read(t, narrowSpec) })
			large := bytesAllocatedBy(func() { read(t, wideSpec) })
			if large > 6*small {
				t.Errorf("four times the width took %d bytes in place of %d", large, small)
			}
		})
	}
}

func BenchmarkWideSpecs(b *testing.B) {
	for _, shape := range wideShapes {
		for _, width := range []int{3000, 12000} {
			b.Run(fmt.Sprint(shape.name, "/", width), func(b *testing.B) {
				spec := shape.spec(width)
				for b.Loop() {
					read(b, spec)
				}
			})
		}
	}
}
