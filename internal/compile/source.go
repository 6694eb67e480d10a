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

	"github.com/toolc/toolc/internal/catalogyaml"
	"github.com/toolc/toolc/internal/config"
	"github.com/toolc/toolc/internal/diag"
	"github.com/toolc/toolc/internal/document"
	"github.com/toolc/toolc/internal/model"
	"github.com/toolc/toolc/internal/openapi"
)

// ManifestFile is the file that makes a directory a generated one.
const ManifestFile = "manifest.json"

// Frozen returns the manifest of a source that is a generated directory, and nil for any other source.
func Frozen(source string) ([]byte, error) {
	if info, err := os.Stat(source); err != nil || !info.IsDir() || source == config.Builtin {
		return nil, nil //nolint:nilerr // reading it as a file reports this
	}
	manifest, err := os.ReadFile(filepath.Join(source, ManifestFile))
	if err != nil {
		return nil, &document.UnreadableError{Err: fmt.Errorf("%s is a directory that toolc did not generate; name a spec or a generated directory (%w)", source, err)}
	}
	return manifest, nil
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
func (c *compiler) read(ctx context.Context) (*model.Draft, error) {
	source := c.spec.Source
	if source == config.Builtin {
		return c.fromCatalog(c.env.Builtin())
	}
	if manifest, err := Frozen(source); err != nil {
		return nil, err
	} else if manifest != nil {
		return c.fromCatalog(model.Decode(manifest))
	}
	doc, err := document.Load(ctx, source, c.env.Stdin, c.spec.Document)
	if err != nil {
		return nil, err
	}
	c.doc = doc
	name := cmp.Or(c.spec.Name, Stem(source))
	switch root := doc.Root; {
	case root.Has(model.ManifestKey):
		return c.fromCatalog(model.Decode(root.JSON()))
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

func (c *compiler) fromCatalog(catalog *model.Catalog, err error) (*model.Draft, error) {
	if err != nil {
		return nil, diag.Errorf(diag.Place{File: c.spec.Source}, "%v", err)
	}
	draft := &model.Draft{Catalog: catalog}
	for _, t := range catalog.Tools {
		t.Doc, t.Place = t.Description, diag.Place{File: c.spec.Source}
		draft.Outlines = append(draft.Outlines, &model.Outline{Tool: t, Key: t.Name})
	}
	catalog.Tools, catalog.Files = nil, nil
	return draft, nil
}
