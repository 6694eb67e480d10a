// Package openapi reads Swagger 2.0 and OpenAPI 3 into the model.
//
// kin-openapi cannot load a whole real spec quickly or without loss, so the
// document stays a tree, and kin's types decode one parameter, encoding,
// server or security scheme at a time and supply OpenAPI's defaults for it.
package openapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/draft"
	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/normalize"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/prose"
	"github.com/toolc/toolc/internal/text/suggest"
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
	swagger bool
	catalog *model.Catalog
	schemas *normalize.Normalizer
	// schemes holds every usable security scheme; the catalog keeps those that its tools use.
	schemes map[string]model.Scheme
	// secured is set if any operation has a security requirement.
	secured bool
	// parameters caches by source, since most are shared.
	parameters map[*tree.Node]*parameter
}

// operation is one method of one path.
type operation struct {
	method, path string
	node, item   *tree.Node
	tool         *draft.Tool
}

// Detect reports whether a document means to be an OpenAPI or Swagger spec.
func Detect(root *tree.Node) bool {
	return root.Has("openapi", "swagger", "swaggerVersion") || root.Get("paths").Is(tree.Object)
}

// Read outlines the spec's operations. Warnings go to the document's diagnostics.
func Read(doc *document.Document, name string, options Options) (*draft.Catalog, error) {
	r := &reader{doc: doc, root: doc.Root, options: options, parameters: map[*tree.Node]*parameter{}}
	dialect, err := r.version()
	if err != nil {
		return nil, err
	}
	for _, d := range doc.Duplicates {
		doc.Diagnostics.Add(diag.Warning, d.Place, "the key %q is repeated; its last value is used", d.Key)
	}
	components := r.lookup("components", "schemas")
	if r.swagger {
		components = r.lookup("definitions")
	}
	r.schemas = normalize.New(doc, dialect, components)
	r.catalog = &model.Catalog{
		Name: name, Kind: model.Upstream, Title: prose.Line(r.root.At("info", "title").Str()),
		Defs: r.schemas.Defs, Families: map[string]string{},
	}
	if !r.root.Has("info") {
		doc.Warn(r.root, "the spec has no info; the catalog has no title")
	}
	r.catalog.Server = r.server(r.root)
	r.readSchemes()

	paths, err := doc.Deref(r.root.Get("paths"))
	if err != nil {
		return nil, err
	}
	if paths != nil && !paths.Is(tree.Object) && !paths.Is(tree.Null) {
		return nil, diag.Errorf(doc.Place(paths), "paths must be an object that maps each path to its operations, not %s", paths.Kind.Phrase())
	}
	outlined := &draft.Catalog{Model: r.catalog}
	outlined.Finish = func() { r.finish(outlined) }
	for _, m := range paths.Entries() {
		if !strings.HasPrefix(m.Key, "x-") {
			outlined.Tools = append(outlined.Tools, r.pathItem(m.Key, m.Value)...)
		}
	}
	return outlined, nil
}

// lookup follows keys from the root, and any $ref on the way.
func (r *reader) lookup(keys ...string) *tree.Node {
	n := r.root
	for _, key := range keys {
		n, _ = r.doc.Deref(n.Get(key))
	}
	return n
}

func (r *reader) version() (normalize.Dialect, error) {
	stated := cmp.Or(r.root.Get("openapi"), r.root.Get("swagger"), r.root.Get("swaggerVersion"))
	major, rest, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(stated.Str()), "v"), ".")
	switch {
	case stated == nil:
		r.swagger = r.root.Has("definitions", "host", "basePath")
		r.doc.Warn(r.root, "the spec does not state its version; add the openapi or swagger key")
	case major == "2":
		r.swagger = true
	case major != "3":
		return 0, diag.Errorf(r.doc.Place(stated), "version %s is not supported; convert the spec to Swagger 2.0 or OpenAPI 3.0, 3.1 or 3.2", phrase.Clip(stated.String(), 40))
	case rest != "" && rest[0] != '0':
		return normalize.Modern, nil
	}
	return normalize.Legacy, nil
}

func (r *reader) pathItem(path string, source *tree.Node) []*draft.Tool {
	item, err := r.doc.Deref(source)
	if err == nil && !item.Is(tree.Object) && !item.Is(tree.Null) {
		err = diag.Errorf(r.doc.Place(item), "a path must hold an object with its methods, not %s", item.Kind.Phrase())
	}
	if err != nil {
		d := r.diagnostic(err)
		r.doc.Diagnostics.Add(diag.LeftOut, d.Place, "every operation of %s: %s", path, d.Message)
		return nil
	}
	methods := []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}
	others := []string{"parameters", "summary", "description", "servers", "additionalOperations"}
	var outlines []*draft.Tool
	for _, m := range item.Entries() {
		switch {
		case slices.Contains(methods, strings.ToLower(m.Key)):
			outlines = append(outlines, r.outline(&operation{method: strings.ToUpper(m.Key), path: path, node: m.Value, item: item}, r.doc.KeyPlace(item, m.Key)))
		case m.Key == "additionalOperations":
			for _, extra := range m.Value.Members {
				outlines = append(outlines, r.outline(&operation{method: extra.Key, path: path, node: extra.Value, item: item}, r.doc.KeyPlace(m.Value, extra.Key)))
			}
		case !slices.Contains(others, m.Key) && !strings.HasPrefix(m.Key, "x-"):
			r.doc.Diagnostics.Add(diag.Warning, r.doc.KeyPlace(item, m.Key), "%q is not a method and is ignored; %s", m.Key, suggest.Hint(m.Key, methods))
		}
	}
	return outlines
}

func (r *reader) diagnostic(err error) diag.Diagnostic {
	if d, ok := errors.AsType[diag.Diagnostic](err); ok {
		return d
	}
	return diag.Errorf(r.doc.Place(nil), "%v", err)
}

func (r *reader) outline(op *operation, place diag.Place) *draft.Tool {
	node, unreadable := r.doc.Deref(op.node)
	switch {
	case unreadable != nil:
	case !node.Is(tree.Object) && !node.Is(tree.Null):
		unreadable = diag.Errorf(place, "an operation must be an object, not %s", node.Kind.Phrase())
	case !httpsyntax.ValidHeaderName(op.method) || op.method == http.MethodConnect:
		unreadable = diag.Errorf(place, "%q is not a method that can be sent", op.method)
	}
	op.node, r.secured = node, r.secured || len(node.Get("security").List()) > 0
	id := strings.TrimSpace(node.Get("operationId").Str())
	op.tool = &draft.Tool{Key: id, Place: place, Tool: &model.Tool{
		Name: naming.Operation(id, op.method, op.path), Catalog: r.catalog,
		HTTP: &model.HTTP{Method: op.method, Path: op.path}, Deprecated: node.Get("deprecated").IsTrue(),
		Tags: stringList(node.Get("tags")),
	}}
	r.describe(op)
	op.tool.Complete = func() error {
		if unreadable != nil {
			return unreadable
		}
		return r.complete(op)
	}
	r.applyExtensions(op)
	return op.tool
}

// stringList reads a list of names, or one name where a list belongs.
func stringList(n *tree.Node) []string {
	if n.IsScalar() {
		return []string{n.Text}
	}
	return n.Strings()
}

func (r *reader) complete(op *operation) error {
	plan := op.tool.HTTP
	if server := cmp.Or(r.server(op.node), r.server(op.item)); server != r.catalog.Server {
		plan.Server = server
	}
	plan.Security = r.security(op)
	parameters, err := r.operationParameters(op)
	if err != nil {
		return err
	}
	body, err := r.requestBody(op, parameters)
	if err != nil {
		return err
	}
	r.arguments(op, parameters, body)
	r.response(op)

	family := r.catalog.Name
	if segments := naming.Segments(op.path); len(segments) > 0 && !strings.Contains(segments[0], "{") {
		family = segments[0]
	}
	if len(op.tool.Tags) > 0 {
		family = cmp.Or(prose.Line(op.tool.Tags[0]), family)
	}
	op.tool.Family = naming.Family(family)
	if old := r.catalog.Families[op.tool.Family]; old == "" || family < old {
		r.catalog.Families[op.tool.Family] = phrase.Clip(cmp.Or(prose.Line(family), op.tool.Family), 80)
	}
	return nil
}

func (r *reader) finish(outlined *draft.Catalog) {
	outlined.DefNames = r.schemas.Names
	for _, tool := range r.catalog.Tools {
		for _, alternative := range tool.HTTP.Security {
			for name := range alternative {
				if r.catalog.Schemes == nil {
					r.catalog.Schemes = map[string]model.Scheme{}
				}
				r.catalog.Schemes[name] = r.schemes[name]
			}
		}
	}
}

// decode fills one of kin's types from the named keys of an object. A value of
// the wrong type would fail the whole decoding, so each is mended or dropped first.
func (r *reader) decode(source *tree.Node, into json.Unmarshaler, texts, flags []string) error {
	clean := tree.NewObject()
	for _, m := range source.Entries() {
		switch text := strings.ToLower(m.Value.Text); {
		case slices.Contains(texts, m.Key) && m.Value.IsScalar():
			clean.Add(m.Key, tree.NewString(m.Value.Text))
		case !slices.Contains(flags, m.Key):
		case text == "true" || text == "yes" || text == "false" || text == "no":
			clean.Add(m.Key, tree.NewBool(text == "true" || text == "yes"))
		default:
			r.doc.Warn(m.Value, "%s must be true or false; it is ignored", m.Key)
		}
	}
	if err := into.UnmarshalJSON(clean.JSON()); err != nil {
		return diag.Errorf(r.doc.Place(source), "%v", err)
	}
	return nil
}

// sharedName returns the name of the component that an object refers to, or "".
func sharedName(source *tree.Node) string {
	ref := source.Get("$ref").Str()
	_, pointer, _ := strings.Cut(ref, "#")
	if steps := tree.Steps(pointer); len(steps) > 0 && steps[0] != "paths" {
		return steps[len(steps)-1]
	}
	return ""
}
