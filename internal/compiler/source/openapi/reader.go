// Package openapi reads Swagger 2.0 and OpenAPI 3 into the model.
//
// [Read] only outlines each operation, which is enough to select and name it.
// Its parameters, body and answer are read when the compiler completes it.
//
// kin-openapi cannot load a whole real spec quickly or without loss, so the
// document stays a tree, and kin's types decode one parameter, encoding,
// server or security scheme at a time and supply OpenAPI's defaults for it.
package openapi

import (
	"cmp"
	"errors"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/draft"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/normalize"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/prose"
)

// Options adjusts how a spec is read.
type Options struct {
	// FullDescriptions keeps an operation's whole text in place of two sentences.
	FullDescriptions bool
}

type reader struct {
	doc     *document.Document
	root    *tree.Node
	options Options
	version version
	catalog *model.Catalog
	schemas *normalize.Normalizer
	// defs holds the definitions that schemas has read so far.
	defs *schema.Defs
	// schemes holds every usable security scheme; the catalog keeps those that its tools use.
	schemes map[string]model.Scheme
	// secured is set if any operation has a security requirement.
	secured bool
	// parameters holds those that have been read, by their source, since most are shared.
	parameters map[*tree.Node]*parameter
	// answered lists the operations whose other responses are still to be read.
	answered []answered
}

// version is as much of a spec's version as changes how it is read.
type version uint8

const (
	swagger2 version = iota
	openAPI30
	// openAPI31 stands for the later ones too.
	openAPI31
)

// Detect reports whether a document means to be an OpenAPI or Swagger spec.
func Detect(root *tree.Node) bool {
	return root.Has("openapi", "swagger", "swaggerVersion") || root.Get("paths").Is(tree.Object)
}

// Read outlines the spec's operations. Warnings go to the document's diagnostics.
func Read(doc *document.Document, name string, options Options) (*draft.Catalog, error) {
	version, err := readVersion(doc)
	if err != nil {
		return nil, err
	}
	for _, repeat := range doc.Duplicates {
		doc.Diagnostics.Add(diag.Warning, repeat.Place, "the key %q is repeated; its last value is used", repeat.Key)
	}
	r := &reader{doc: doc, root: doc.Root, options: options, version: version, parameters: map[*tree.Node]*parameter{}}
	r.schemas = r.newNormalizer()
	r.schemas.Relaxed = true
	r.defs = r.schemas.Defs
	r.schemes = r.readSchemes()
	r.catalog = &model.Catalog{
		Name:     name,
		Kind:     model.Upstream,
		Title:    r.title(),
		Server:   r.server(r.root),
		Defs:     r.defs,
		Relaxed:  true,
		Families: map[string]string{},
	}
	outlined := &draft.Catalog{Model: r.catalog}
	for _, key := range []string{"paths", overloadsKey} {
		tools, err := r.outlinePaths(key)
		if err != nil {
			return nil, err
		}
		outlined.Tools = append(outlined.Tools, tools...)
	}
	outlined.Finish = func() {
		r.readOtherResponses()
		outlined.DefNames = r.schemas.Names
		r.catalog.Schemes = r.usedSchemes()
	}
	return outlined, nil
}

func readVersion(doc *document.Document) (version, error) {
	root := doc.Root
	stated := cmp.Or(root.Get("openapi"), root.Get("swagger"), root.Get("swaggerVersion"))
	if stated == nil {
		doc.Warn(root, "the spec does not state its version; add the openapi or swagger key")
		if root.Has("definitions", "host", "basePath") {
			return swagger2, nil
		}
		return openAPI30, nil
	}
	number := strings.TrimPrefix(strings.TrimSpace(stated.Str()), "v")
	major, minor, _ := strings.Cut(number, ".")
	switch {
	case major == "2":
		return swagger2, nil
	case major == "3" && (minor == "" || minor[0] == '0'):
		return openAPI30, nil
	case major == "3":
		return openAPI31, nil
	}
	const longestQuote = 40
	return 0, diag.Errorf(doc.Place(stated),
		"version %s is not supported; convert the spec to Swagger 2.0 or OpenAPI 3.0, 3.1 or 3.2",
		phrase.Clip(stated.String(), longestQuote))
}

func (r *reader) newNormalizer() *normalize.Normalizer {
	switch r.version {
	case swagger2:
		return normalize.New(r.doc, normalize.Legacy, r.lookup("definitions"))
	case openAPI30:
		return normalize.New(r.doc, normalize.Legacy, r.lookup("components", "schemas"))
	default:
		return normalize.New(r.doc, normalize.Modern, r.lookup("components", "schemas"))
	}
}

func (r *reader) title() string {
	if !r.root.Has("info") {
		r.doc.Warn(r.root, "the spec has no info; the catalog has no title")
	}
	return prose.Line(r.root.At("info", "title").Str())
}

// lookup follows keys from the root, and any $ref on the way. It gives nil where the way ends.
func (r *reader) lookup(keys ...string) *tree.Node {
	n := r.root
	for _, key := range keys {
		n, _ = r.doc.Deref(n.Get(key))
	}
	return n
}

// diagnostic returns an error with its place, which is the whole file if it names none.
func (r *reader) diagnostic(err error) diag.Diagnostic {
	if d, ok := errors.AsType[diag.Diagnostic](err); ok {
		return d
	}
	return diag.Errorf(r.doc.Place(nil), "%v", err)
}

// warn records an error that reading goes on after, with what became of it.
func (r *reader) warn(err error, outcome string) {
	d := r.diagnostic(err)
	r.doc.Diagnostics.Add(diag.Warning, d.Place, "%s (%s)", d.Message, outcome)
}

// typesBesidesNull returns the types of a schema's values. Null has no bearing on how a value is sent.
func (r *reader) typesBesidesNull(s *tree.Node) schema.TypeSet {
	return r.defs.Types(s) &^ schema.Null
}
