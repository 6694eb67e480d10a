package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/draft"
	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/prose"
	"github.com/toolc/toolc/internal/text/suggest"
)

// The keys of a path item.
var (
	methodKeys    = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}
	otherPathKeys = []string{"parameters", "summary", "description", "servers"}
)

// operation is one method of one path.
type operation struct {
	method, path string
	// node is the operation's own object, and item is its path's.
	node, item *tree.Node
	tool       *draft.Tool
	// isOverload is set for an operation under x-ms-paths.
	isOverload bool
}

// route returns the operation as messages name it: "GET /pets".
func (op *operation) route() string { return prose.Line(op.method + " " + op.path) }

func isExtension(key string) bool { return strings.HasPrefix(key, "x-") }

// outlinePaths outlines the operations under a key of the root, which is paths or x-ms-paths.
func (r *reader) outlinePaths(key string) ([]*draft.Tool, error) {
	paths, err := r.doc.Deref(r.root.Get(key))
	if err != nil {
		return nil, err
	}
	if paths != nil && !isObjectOrBlank(paths) {
		return nil, diag.Errorf(r.doc.Place(paths),
			"%s must be an object that maps each path to its operations, not %s", key, paths.Kind.Phrase())
	}
	var tools []*draft.Tool
	for _, m := range paths.Entries() {
		if isExtension(m.Key) {
			continue
		}
		item, err := r.pathItem(m.Value)
		if err != nil {
			d := r.diagnostic(err)
			r.doc.Diagnostics.Add(diag.LeftOut, d.Place, "every operation of %s: %s", m.Key, d.Message)
			continue
		}
		shared := operation{path: m.Key, item: item, isOverload: key == overloadsKey}
		if shared.isOverload {
			shared.path = withoutLabels(m.Key)
		}
		tools = append(tools, r.outlinePath(shared)...)
	}
	return tools, nil
}

func (r *reader) pathItem(source *tree.Node) (*tree.Node, error) {
	item, err := r.doc.Deref(source)
	if err != nil {
		return nil, err
	}
	if !isObjectOrBlank(item) {
		return nil, diag.Errorf(r.doc.Place(item),
			"a path must hold an object with its methods, not %s", item.Kind.Phrase())
	}
	return item, nil
}

// outlinePath is given what the operations of one path share.
func (r *reader) outlinePath(shared operation) []*draft.Tool {
	item := shared.item
	var tools []*draft.Tool
	add := func(method string, holder *tree.Node, m tree.Member) {
		op := shared
		op.method = method
		tools = append(tools, r.outline(&op, m.Value, r.doc.KeyPlace(holder, m.Key)))
	}
	for _, m := range item.Entries() {
		switch {
		case slices.Contains(methodKeys, strings.ToLower(m.Key)):
			add(strings.ToUpper(m.Key), item, m)
		case m.Key == "additionalOperations":
			// OpenAPI 3.2 lists other methods here, in the case that they are sent in.
			for _, additional := range m.Value.Members {
				add(additional.Key, m.Value, additional)
			}
		case !slices.Contains(otherPathKeys, m.Key) && !isExtension(m.Key):
			r.doc.Diagnostics.Add(diag.Warning, r.doc.KeyPlace(item, m.Key),
				"%q is not a method and is ignored; %s", m.Key, suggest.Hint(m.Key, methodKeys))
		}
	}
	return tools
}

// outline reads as much of an operation as selecting and naming it need. One
// that cannot be read is outlined too, so that its fault shows only if it is selected.
func (r *reader) outline(op *operation, source *tree.Node, place diag.Place) *draft.Tool {
	var unreadable error
	op.node, unreadable = r.doc.Deref(source)
	if unreadable == nil {
		unreadable = op.check(place)
	}
	if len(op.node.Get("security").List()) > 0 {
		r.secured = true
	}
	id := strings.TrimSpace(op.node.Get("operationId").Str())
	op.tool = &draft.Tool{
		Tool: &model.Tool{
			Catalog:    r.catalog,
			Name:       naming.Operation(id, op.method, op.path),
			Tags:       stringList(op.node.Get("tags")),
			Deprecated: op.node.Get("deprecated").IsTrue(),
			HTTP:       &model.HTTP{Method: op.method, Path: op.path},
		},
		Key:   id,
		Place: place,
		Complete: func() error {
			if unreadable != nil {
				return unreadable
			}
			return r.complete(op)
		},
	}
	r.describe(op)
	r.applyExtensions(op)
	r.markConnection(op)
	return op.tool
}

func (op *operation) check(place diag.Place) error {
	if !isObjectOrBlank(op.node) {
		return diag.Errorf(place, "an operation must be an object, not %s", op.node.Kind.Phrase())
	}
	// A method is made of the same characters as a header's name.
	if !httpsyntax.ValidHeaderName(op.method) || op.method == http.MethodConnect {
		return diag.Errorf(place, "%q is not a method that can be sent", op.method)
	}
	return nil
}

// complete reads the rest of an operation into its tool.
func (r *reader) complete(op *operation) error {
	plan := op.tool.HTTP
	server := cmp.Or(r.server(op.node), r.server(op.item))
	if server != r.catalog.Server {
		plan.Server = server
	}
	plan.Security = r.security(op)
	declared, err := r.declaredParameters(op)
	if err != nil {
		return err
	}
	parameters := r.fitToPath(op, r.callersParameters(op, declared))
	if op.isOverload {
		parameters = r.withDefaultsOfKey(op.path, parameters)
	}
	body, err := r.requestBody(op, parameters)
	if err != nil {
		return err
	}
	r.arguments(op, parameters, body)
	r.response(op)
	plan.Accept = r.accept(declared, plan.Accept)
	plan.Stream = r.stream(op)
	r.paging(op)
	r.joinFamily(op)
	return nil
}

// joinFamily puts the tool in a family, and names the family.
func (r *reader) joinFamily(op *operation) {
	name := r.familyName(op)
	id := naming.Family(name)
	op.tool.Family = id
	// "Pets" and "pets" are one family. The lowest spelling names it, whatever the order of the operations.
	known := r.catalog.Families[id]
	if known == "" || name < known {
		r.catalog.Families[id] = phrase.Clip(cmp.Or(prose.Line(name), id), longestTitle)
	}
}

// familyName returns the operation's first tag, or else its path's first word, or else the catalog's name.
func (r *reader) familyName(op *operation) string {
	if len(op.tool.Tags) > 0 {
		if tag := prose.Line(op.tool.Tags[0]); tag != "" {
			return tag
		}
	}
	segments := naming.Segments(op.path)
	if len(segments) > 0 && !strings.Contains(segments[0], "{") {
		return segments[0]
	}
	return r.catalog.Name
}
