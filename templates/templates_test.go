package templates_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/templates"
)

func TestEditorSchemasTellGoodFromBad(t *testing.T) {
	for name, c := range map[string]struct{ good, bad string }{
		"toolc.schema.json": {
			good: `{"version":1,"catalogs":[{"source":"a.yaml","out":"a"}]}`,
			bad:  `{"version":1,"catalogs":[{"source":"a.yaml","out":"a","unknown":{}}]}`,
		},
		"catalog.schema.json": {
			good: `{"catalog":1,"tools":[{"name":"a","description":"A."}]}`,
			bad:  `{"catalog":1,"tools":[{"name":"a","description":"A.","unknown":{}}]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			validator, err := validate.CompileForeign(tree.MustParse(templates.Text(name)))
			if err != nil {
				t.Fatal(err)
			}
			if faults := validator.Check(tree.MustParse(c.good)); faults != nil {
				t.Errorf("%s has the faults %v", c.good, faults)
			}
			if faults := validator.Check(tree.MustParse(c.bad)); len(faults) != 1 {
				t.Errorf("%s has the faults %v, want one", c.bad, faults)
			}
		})
	}
}

func TestStarterFilesNameTheirSchemas(t *testing.T) {
	for starter, schema := range map[string]string{
		"toolc.yaml.tmpl":   "toolc.schema.json",
		"catalog.yaml.tmpl": "catalog.schema.json",
	} {
		t.Run(starter, func(t *testing.T) {
			firstLine, _, _ := strings.Cut(templates.Text(starter), "\n")
			if !strings.HasSuffix(firstLine, "/templates/"+schema) {
				t.Errorf("got %q, want it to name %s", firstLine, schema)
			}
		})
	}
}

func TestTheStarterCatalogCompilesWithoutAWarning(t *testing.T) {
	result := testkit.Compiled(t, templates.Text("catalog.yaml.tmpl"))
	if len(result.Catalog.Tools) != 1 || len(result.Diagnostics) > 0 {
		t.Errorf("got %d tools and %v", len(result.Catalog.Tools), result.Diagnostics)
	}
}

func TestTheWebPageLoadsNothingFromOutside(t *testing.T) {
	outside := regexp.MustCompile(`https?://|["'(]//`)
	err := fs.WalkDir(os.DirFS("."), "web", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if !templates.Has(name) {
			t.Errorf("%s is not embedded", name)
		} else if found := outside.FindString(templates.Text(name)); found != "" {
			t.Errorf("%s has %q", name, found)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
