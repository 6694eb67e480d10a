package output_test

import (
	"os"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/output"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// build runs without a lock, as every run does when those before it were killed.
func build(t *testing.T, folder, summary string, exports ...string) *output.Directory {
	spec, section := config.Catalog{Out: folder, Package: "test", Exports: exports}, &lock.Section{}
	result, err := testkit.Compile(testkit.Spec("paths: {/a: {get: {summary: "+summary+"}}}"), spec, section)
	if err != nil {
		t.Fatal(err)
	}
	directory, err := output.Build(result, &spec, section)
	if err != nil {
		t.Fatal(err)
	}
	return directory
}

// apply carries out at most limit of a directory's changes, and returns how many it had.
func apply(t *testing.T, directory *output.Directory, limit int) int {
	changes, err := directory.Changes()
	if err == nil {
		err = output.Apply(changes[:min(limit, len(changes))])
	}
	if err != nil {
		t.Fatal(err)
	}
	return len(changes)
}

func TestARunRecoversFromOnesKilledAtAnyStep(t *testing.T) {
	const steps = 9
	for first := range steps {
		for second := range steps {
			folder := t.TempDir()
			apply(t, build(t, folder, "One", "catalog", "mcp"), first)
			apply(t, build(t, folder, "Two", "openai"), second)
			last := build(t, folder, "Three", "catalog")
			apply(t, last, steps)
			if files, _ := os.ReadDir(folder); apply(t, last, 0) != 0 || len(files) != len(last.Files) {
				t.Fatalf("killed after %d and %d steps: %v", first, second, files)
			}
		}
	}
}

func TestTextStaysTextInMarkdown(t *testing.T) {
	page := string(build(t, t.TempDir(), `"<script>x</script> [a][b] *c* | snake_case"`).Files["TOOLS.md"])
	if want := `&lt;script>x&lt;/script> \[a\]\[b\] \*c\* \| snake_case.`; !strings.Contains(page, want) {
		t.Errorf("want %s in\n%s", want, page)
	}
}
