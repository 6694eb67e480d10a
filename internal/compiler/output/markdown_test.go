package output_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestMarkdown(t *testing.T) {
	handled := func(keys string) string { return "{catalog: 1, tools: [{name: t, description: Does., " + keys + "}]}" }
	tests := []struct{ name, source, want string }{
		{
			name:   "text stays text",
			source: oneTool(`"<script>x</script> [a][b] *c* | snake_case"`),
			want:   `&lt;script>x&lt;/script> \[a\]\[b\] \*c\* \| snake_case.`,
		},
		{
			name: "arguments",
			source: testkit.BodySpec(`{required: [a], properties: {a: {type: [string, "null"], description: One. Two.},
  b: {enum: [a, b, c, d, e, f, g, h, i, j]}}}`, ""),
			want: "| `a` | string or null; required | One. |\n" +
				"| `b` | " + `"a", "b", "c", "d", "e", "f", "g", "h" and 2 more |  |` + "\n",
		},
		{
			name: "a family is in one piece",
			source: testkit.Spec(`paths:
  /a: {get: {tags: [x]}, put: {tags: [y]}, post: {tags: [x], operationId: c}}`),
			want: "- Side effects: none\n\n### `c`\n",
		},
		{
			name:   "a plain result is shown by its type",
			source: handled("output: {schema: {type: number}}"),
			want:   "- Returns: `number`\n",
		},
		{
			name:   "any other by its schema",
			source: handled("output: {schema: {type: number, minimum: 0, description: The sum.}}"),
			want:   "- Returns: The sum. `" + `{"type":"number","minimum":0}` + "`\n",
		},
		{
			name:   "a result without a schema",
			source: handled("returns: Something."),
			want:   "- Returns: Something.\n",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			page := string(build(t, test.source, config.Catalog{}, nil).Files["TOOLS.md"])
			if !strings.Contains(page, test.want) {
				t.Errorf("want %s in\n%s", test.want, page)
			}
		})
	}
}

func TestASharedEnumIsReadOnce(t *testing.T) {
	allocatedBytes := func(width int) uint64 {
		const use = ": {$ref: '#/components/schemas/E'}"
		names := numbered(width)
		source := testkit.BodySpec("{properties: {"+strings.Join(names, use+", ")+use+"}}",
			"E: {enum: ["+strings.Join(names, ", ")+"]}")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		build(t, source, config.Catalog{}, nil)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if narrow, wide := allocatedBytes(400), allocatedBytes(1600); wide > 6*narrow {
		t.Errorf("four times the width takes %d bytes in place of %d", wide, narrow)
	}
}

func numbered(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint("p", i)
	}
	return names
}

func BenchmarkRequiredArguments(b *testing.B) {
	for _, width := range []int{2000, 16000} {
		b.Run(fmt.Sprint(width), func(b *testing.B) {
			names := numbered(width)
			body := "{required: [" + strings.Join(names, ", ") + "], " +
				"properties: {" + strings.Join(names, ": {}, ") + ": {}}}"
			for b.Loop() {
				build(b, testkit.BodySpec(body, ""), config.Catalog{}, nil)
			}
		})
	}
}
