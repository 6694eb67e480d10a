package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/dev/typecheck"
)

func TestARunCountsWhatWorksAndNamesWhatDoesNot(t *testing.T) {
	files := map[string]string{
		"good.yaml": testkit.Spec(`paths:
  /fits: {get: {responses: {200: {content: {application/json: {schema: {type: integer}}}}}}}
  /misfits: {get: {responses: {200: {content: {application/json: {schema: {type: string, not: {type: string}}}}}}}}
  /lost: {get: {parameters: [{$ref: "#/nowhere"}]}}
`),
		"broken.json": "{",
		"_index.json": "{}",
		"README.md":   "",
	}
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	specs, err := findSpecs([]string{folder})
	if err != nil {
		t.Fatal(err)
	}
	checker, err := typecheck.New(t.Context())
	if err != nil {
		t.Fatal(err)
	}

	var out strings.Builder
	e := examiner{checker: checker, checksMocks: true, report: &report{out: &out}}
	inParallel(specs, func(spec string) { e.examine(t.Context(), spec) })
	e.report.summarise()
	wanted := []string{
		"broken.json: ",
		"good.yaml list_misfits: the mock answer's",
		"specs converted:      1 of 2 (50.000%)\n",
		"operations as tools:  2 of 3 (66.667%)\n",
		"schemas that compile: 2 of 2 (100.000%)\n",
		"packages type-check:  1 of 1 (100.000%)\n",
		"mocks that fit:       1 of 2 (50.000%)\n",
	}
	for _, want := range wanted {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the report lacks %q:\n%s", want, &out)
		}
	}
}

func TestAMissingFolderIsAnError(t *testing.T) {
	if specs, err := findSpecs([]string{filepath.Join(t.TempDir(), "missing")}); err == nil {
		t.Errorf("got %q", specs)
	}
}

func TestSample(t *testing.T) {
	if got := sample([]string{"a", "b", "c", "d", "e"}, 1, 3); !slices.Equal(got, []string{"b", "e"}) {
		t.Errorf("got %q", got)
	}
}

func TestPasses(t *testing.T) {
	oneBad := tally{good: 999, all: 1000}
	tests := []struct {
		name   string
		report *report
		want   bool
	}{
		{name: "one operation in a thousand", report: &report{operations: oneBad}, want: true},
		{name: "more operations", report: &report{operations: tally{good: 998, all: 999}}},
		{name: "a spec", report: &report{specs: oneBad}},
		{name: "a schema", report: &report{schemas: oneBad}},
		{name: "a package", report: &report{packages: oneBad}},
		{name: "a mock", report: &report{mocks: oneBad}, want: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := test.report.passes(); got != test.want {
				t.Errorf("got %v", got)
			}
		})
	}
}
