package compile

import (
	"cmp"
	"context"
	"slices"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/draft"
	"github.com/toolc/toolc/internal/compiler/source/catalogyaml"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/openapi"
	"github.com/toolc/toolc/internal/compiler/source/overlay"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/suggest"
)

// read is the first stage. It returns every operation of the source, with its
// base name and with its entries in the lock and the config.
func (c *compiler) read(ctx context.Context) ([]*candidate, error) {
	var err error
	c.draft, err = c.outline(ctx)
	if err != nil {
		return nil, err
	}
	c.warnOfIdleHeaders()
	c.warnIfEmpty()
	catalog := c.draft.Model
	catalog.Name = cmp.Or(c.spec.Name, catalog.Name)
	catalog.PublicURL = cmp.Or(c.spec.PublicURL, catalog.PublicURL)
	catalog.MaxSchemaBytes = cmp.Or(c.spec.MaxSchemaBytes, catalog.MaxSchemaBytes)

	all := make([]*candidate, len(c.draft.Tools))
	for i, tool := range c.draft.Tools {
		all[i] = &candidate{Tool: tool, base: tool.Name}
	}
	if c.namesAreOurs {
		recognise(all, c.heldEntries())
		assignBaseNames(all, c.heldEntries())
	}
	c.matchChanges(all)
	return all, nil
}

// outline opens a source of any kind.
func (c *compiler) outline(ctx context.Context) (*draft.Catalog, error) {
	if c.spec.Source == config.Builtin {
		return c.thaw(c.env.Builtin())
	}
	stored, err := Frozen(c.spec.Source)
	if err != nil {
		return nil, err
	}
	if stored != nil {
		return c.thaw(manifest.Decode(stored))
	}
	source, err := document.Load(ctx, c.spec.Source, c.env.Stdin, c.spec.Document)
	if err != nil {
		return nil, err
	}
	c.overlaid, err = overlay.Apply(ctx, source, c.spec.Overlays)
	if err != nil {
		return nil, err
	}
	c.doc = c.overlaid.Doc
	return c.outlineDocument(c.doc)
}

// warnOfSource records a prominent warning about the source as a whole.
func (c *compiler) warnOfSource(message string) {
	place := diag.Place{File: c.spec.Source}
	if c.doc != nil {
		place = c.doc.Place(nil)
	}
	warning := diag.Diagnostic{Place: place, Severity: diag.Warning, Message: message, Prominent: true}
	c.faults = append(c.faults, warning)
}

func (c *compiler) warnOfIdleHeaders() {
	isFetched := c.doc != nil && c.doc.HasHome()
	if len(c.spec.Document.Access.Headers) > 0 && !isFetched {
		c.warnOfSource("the source is not fetched, so --spec-header (specHeaders in toolc.yaml) is sent nowhere")
	}
}

func (c *compiler) warnIfEmpty() {
	if len(c.draft.Tools) > 0 {
		return
	}
	remedy := "check that it is the right file"
	switch {
	case c.doc == nil:
	case len(c.overlaid.Overlays) > 0:
		remedy = "check that its overlays do not remove them all"
	case c.doc.Root.Has("webhooks", "x-webhooks"):
		remedy = "webhooks are not tools"
	}
	c.warnOfSource("the source has no operations, so there are no tools; " + remedy)
}

// outlineDocument tells the kind of a source from its content.
func (c *compiler) outlineDocument(doc *document.Document) (*draft.Catalog, error) {
	root := doc.Root
	stem := Stem(c.spec.Source)
	name := cmp.Or(c.spec.Name, stem)
	switch {
	case root.Has(manifest.FormatKey):
		return c.thaw(manifest.Decode(root.JSON()))
	case catalogyaml.Detect(root):
		return catalogyaml.Read(doc, name)
	case openapi.Detect(root):
		c.namesAreOurs = true
		return openapi.Read(doc, name, openapi.Options{FullDescriptions: c.spec.FullDescriptions})
	case catalogyaml.DetectSchema(root):
		return catalogyaml.ReadSchema(doc, name, stem)
	case root.Has("catalogs"):
		return nil, diag.Errorf(doc.Place(root), "this is a config, not a source; pass it to generate or check with -c")
	default:
		return nil, diag.Errorf(doc.Place(root), "this is not an OpenAPI spec, a catalog YAML or a JSON Schema: "+
			"it has none of the keys openapi, swagger, catalog and properties")
	}
}

// thaw makes a draft of a catalog that has been compiled before. It takes the results of reading that catalog.
func (c *compiler) thaw(catalog *model.Catalog, err error) (*draft.Catalog, error) {
	place := diag.Place{File: c.spec.Source}
	if err != nil {
		return nil, diag.Errorf(place, "%v", err)
	}
	hasOverlays := len(c.spec.Overlays) > 0 || c.doc != nil && len(c.overlaid.Overlays) > 0
	if hasOverlays {
		return nil, diag.Errorf(place, "an overlay cannot change a catalog that is compiled already; "+
			"give its spec as the source")
	}
	c.frozen = true
	thawed := &draft.Catalog{Model: catalog}
	var schemas []*tree.Node
	for _, t := range catalog.Tools {
		thawed.Tools = append(thawed.Tools, &draft.Tool{Tool: t, Key: t.Name, Doc: t.Description, Place: place})
		schemas = append(schemas, t.Schemas()...)
	}
	thawed.DefNames = catalog.Defs.Closure(schemas...)
	catalog.Tools = nil
	return thawed, nil
}

// matchChanges ties each entry under tools in the config to its operations.
func (c *compiler) matchChanges(all []*candidate) {
	if len(c.spec.Tools) == 0 {
		return
	}
	byKey := c.byConfigKey(all)
	for i := range c.spec.Tools {
		if entry := &c.spec.Tools[i]; !entry.IsGlob() {
			c.matchOwn(entry, byKey[entry.Key.Text], all)
		}
	}
	// A glob also matches the names that those entries give.
	for i := range c.spec.Tools {
		if entry := &c.spec.Tools[i]; entry.IsGlob() {
			c.matchGlob(entry, all)
		}
	}
	for _, o := range all {
		for _, g := range o.globs {
			o.reword(g.entry)
		}
		if o.changes != nil {
			o.reword(o.changes)
		}
	}
}

// matchOwn gives an entry to the operation that its key names, which is nil if there is none.
func (c *compiler) matchOwn(entry *config.Tool, o *candidate, all []*candidate) {
	key := entry.Key
	if o == nil {
		c.fail(key.Place, "there is no tool called %q; %s", key.Text, suggest.Hint(key.Text, baseNames(all)))
		return
	}
	if o.changes != nil {
		c.fail(key.Place, "%s is already changed at %s; join the two entries", o.base, o.changes.Key.Place)
	}
	o.changes = entry
}

// byConfigKey maps each base name, with and without the prefix, to its
// operation. A name as it stands wins over one that the prefix makes.
func (c *compiler) byConfigKey(all []*candidate) map[string]*candidate {
	byKey := make(map[string]*candidate, 2*len(all))
	for _, prefix := range []string{"", c.spec.Prefix} {
		for _, o := range all {
			if key := prefix + o.base; byKey[key] == nil {
				byKey[key] = o
			}
		}
	}
	return byKey
}

func baseNames(all []*candidate) []string {
	names := make([]string, len(all))
	for i, o := range all {
		names[i] = o.base
	}
	return names
}

// reword applies the changes to what is said about the tool as a whole. They
// cannot wait for the curate stage, because a read-only filter goes by the side effects.
func (o *candidate) reword(entry *config.Tool) {
	o.Title = cmp.Or(entry.Title, o.Title)
	if description := entry.Description; description != "" {
		o.Description = description
		o.Doc = description
		o.Listing.Summary = ""
	}
	for _, keyword := range entry.Keywords {
		if !slices.Contains(o.Listing.Keywords, keyword) {
			// Tools of catalog YAML may share their list.
			o.Listing.Keywords = append(slices.Clip(o.Listing.Keywords), keyword)
		}
	}
	if effects := entry.SideEffects; effects != nil {
		o.SideEffects = *effects
		// The source's other hints were about the side effects that it claimed.
		o.Hints = model.Hints{OpenWorld: o.Hints.OpenWorld}
	}
}
