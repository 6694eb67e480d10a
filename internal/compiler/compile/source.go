package compile

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/draft"
	"github.com/toolc/toolc/internal/compiler/source/catalogyaml"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/openapi"
)

// Frozen returns the manifest of a source that is a generated directory, and nil for any other source.
func Frozen(source string) ([]byte, error) {
	if info, err := os.Stat(source); err != nil || !info.IsDir() || source == config.Builtin {
		return nil, nil //nolint:nilerr // reading it as a file reports this
	}
	stored, err := os.ReadFile(filepath.Join(source, manifest.FileName))
	if err != nil {
		return nil, &document.UnreadableError{Err: fmt.Errorf("%s is a directory that toolc did not generate; name a spec or a generated directory (%w)", source, err)}
	}
	return stored, nil
}

// SourceName returns how output refers to a source: without its folder, and without a URL's secrets.
func SourceName(source string) string {
	if u, err := url.Parse(source); err == nil && document.IsURL(source) {
		return document.PublicURL(u)
	}
	if source == "-" {
		return "stdin"
	}
	return filepath.Base(source)
}

// Stem returns a source's name without the endings that only tell its kind.
func Stem(source string) string {
	name := path.Base(SourceName(source))
	for _, ending := range []string{".json", ".yaml", ".yml", ".openapi", ".swagger", ".catalog", ".schema"} {
		if len(name) > len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending) {
			name = name[:len(name)-len(ending)]
		}
	}
	return name
}

// read opens a source of any kind. The document is nil for one that is already a catalog.
func (c *compiler) read(ctx context.Context) (*draft.Catalog, error) {
	source := c.spec.Source
	if source == config.Builtin {
		return c.fromCatalog(c.env.Builtin())
	}
	if stored, err := Frozen(source); err != nil {
		return nil, err
	} else if stored != nil {
		return c.fromCatalog(manifest.Decode(stored))
	}
	doc, err := document.Load(ctx, source, c.env.Stdin, c.spec.Document)
	if err != nil {
		return nil, err
	}
	c.doc = doc
	name := cmp.Or(c.spec.Name, Stem(source))
	switch root := doc.Root; {
	case root.Has(manifest.FormatKey):
		return c.fromCatalog(manifest.Decode(root.JSON()))
	case catalogyaml.Detect(root):
		return catalogyaml.Read(doc, name)
	case openapi.Detect(root):
		c.namesAreOurs = true
		return openapi.Read(doc, name, openapi.Options{FullDescriptions: c.spec.FullDescriptions})
	case catalogyaml.DetectSchema(root):
		return catalogyaml.ReadSchema(doc, name, Stem(source))
	case root.Has("catalogs"):
		return nil, diag.Errorf(doc.Place(root), "this is a config, not a source; pass it to generate or check with -c")
	default:
		return nil, diag.Errorf(doc.Place(root), "this is not an OpenAPI spec, a catalog YAML or a JSON Schema: it has none of the keys openapi, swagger, catalog and properties")
	}
}

func (c *compiler) fromCatalog(catalog *model.Catalog, err error) (*draft.Catalog, error) {
	if err != nil {
		return nil, diag.Errorf(diag.Place{File: c.spec.Source}, "%v", err)
	}
	outlined := &draft.Catalog{Model: catalog}
	for _, t := range catalog.Tools {
		outlined.Tools = append(outlined.Tools, &draft.Tool{Tool: t, Key: t.Name, Doc: t.Description, Place: diag.Place{File: c.spec.Source}})
	}
	catalog.Tools = nil
	return outlined, nil
}
