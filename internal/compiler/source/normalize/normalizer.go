// Package normalize brings schemas of any OpenAPI or JSON Schema dialect into
// the normal form of package schema. Only what a given schema reaches is read.
//
// A source schema is one as the document has it. Converting one gives each
// target of its $refs a name and queues it, and the queue is then converted
// into the definitions that all the schemas of the document share.
package normalize

import (
	"fmt"

	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// Dialect says how to read the keywords whose meaning has changed over time.
type Dialect uint8

// The dialects.
const (
	// Legacy is Swagger 2.0 and OpenAPI 3.0, where constraints beside a $ref do not count.
	Legacy Dialect = iota
	// Modern is OpenAPI 3.1 and later, and JSON Schema.
	Modern
	// Strict is Modern for our own format: what would be repaired is an error.
	Strict
)

// Normalizer reads the schemas of one document.
type Normalizer struct {
	// Defs holds the definitions that the schemas returned so far refer to.
	Defs *schema.Defs
	// Names lists them in the order they were met.
	Names []string
	// Relaxed asks for the hints with which [schema.Relax] takes all that a server
	// would. It is for a vendor's spec, and must be set before any schema is read.
	Relaxed bool

	doc     *document.Document
	dialect Dialect

	// components is an object of the document's named schemas.
	components *tree.Node
	// forwards maps a component that only points at another file to that file's schema.
	forwards map[*tree.Node]*tree.Node
	// scope is the innermost one around the schema that is being converted.
	scope *scope
	// inSharedMap is set while a map of schemas that a $ref led to is being converted.
	inSharedMap bool
	generics    generics

	// defs is what Defs loads from. A definition is nil while it is pending.
	defs    map[string]*tree.Node
	pending []pendingDefinition
	nameOf  map[variant]string
	names   namer

	hierarchy hierarchy
	// patternFaults holds the result of checking each pattern, since specs repeat theirs.
	patternFaults map[string]error

	// broken holds the error of each definition that leads to a $ref which cannot be followed.
	broken map[string]error
	// hasReadOnly is set for each definition that leads to a readOnly property.
	hasReadOnly map[string]bool
	// inputNames maps a definition to its twin without readOnly properties.
	inputNames map[string]string
}

// New returns a Normalizer for a document whose named schemas are the members of components.
func New(doc *document.Document, dialect Dialect, components *tree.Node) *Normalizer {
	n := &Normalizer{
		doc:           doc,
		dialect:       dialect,
		components:    tree.NewObject(),
		forwards:      map[*tree.Node]*tree.Node{},
		generics:      generics{known: map[string]*bindings{}, isGeneric: map[*tree.Node]bool{}},
		defs:          map[string]*tree.Node{},
		nameOf:        map[variant]string{},
		names:         newNamer(),
		patternFaults: map[string]error{},
		broken:        map[string]error{},
		hasReadOnly:   map[string]bool{},
		inputNames:    map[string]string{},
	}
	// A catalog outlives its document, so Defs must not lead back to the Normalizer.
	defs := n.defs
	n.Defs = schema.NewDefs(func(name string) *tree.Node { return defs[name] })
	n.components.Members = make([]tree.Member, 0, len(components.Entries()))
	for _, component := range components.Entries() {
		n.addComponent(component.Key, component.Value)
	}
	n.hierarchy = newHierarchy(n)
	return n
}

// addComponent gives a named schema of the document first claim to its name.
func (n *Normalizer) addComponent(name string, source *tree.Node) {
	// In a spec of several files, Pet: {$ref: pet.yaml} gives its name to the schema in that file.
	if onlyPointsAtAFile(source) {
		if target := n.target(source); target != nil {
			n.forwards[source] = target
			source = target
		}
	}
	n.components.Add(name, source)
	if safeName(name) != name {
		return
	}
	n.names.reserve(name)
	// A YAML alias can give one schema two names, and then the first stands.
	if v := (variant{source: source}); n.nameOf[v] == "" {
		n.nameOf[v] = name
	}
}

func onlyPointsAtAFile(source *tree.Node) bool {
	ref := source.Get("$ref").Str()
	return ref != "" && ref[0] != '#' && len(source.Members) == 1
}

// Schema returns the normal form of a source schema; nil allows anything. If it
// reaches a $ref that cannot be followed, that part allows anything, and the error says where.
func (n *Normalizer) Schema(source *tree.Node) (*tree.Node, error) {
	return n.finish(n.convert(source, usage{}))
}

// Shared is Schema for a schema that several operations use through one
// parameter, body or response. It becomes a definition if it needs a type of its own.
// If another definition has the name, the role is added to it, as in "Page-parameter".
func (n *Normalizer) Shared(name, role string, source *tree.Node) (*tree.Node, error) {
	if name == "" || !needsOwnType(source) {
		return n.Schema(source)
	}
	defined := n.define(variant{source: source}, name, role)
	return n.finish(schema.Ref(defined))
}

func needsOwnType(source *tree.Node) bool {
	return source.Has("enum", "properties", "oneOf", "anyOf", "allOf") || source.Get("items").Has("enum", "properties")
}

// finish converts the definitions that s has queued, and returns s with the first broken $ref that it leads to.
func (n *Normalizer) finish(s *tree.Node) (*tree.Node, error) {
	if fresh := n.convertPending(); len(fresh) > 0 {
		n.breakLoops(fresh)
		n.propagate(fresh)
	}
	for _, name := range schema.Refs(s) {
		if err := n.broken[name]; err != nil {
			return s, err
		}
	}
	return s, nil
}

// The outcomes of a repair that several faults share.
const (
	ignored    = "it is ignored"
	readAsThat = "it is read as that"
)

// repair reports a fault that reading goes on after. The outcome says what
// became of it. Strict leaves that out, since there the fault is an error.
func (n *Normalizer) repair(at *tree.Node, outcome, format string, args ...any) {
	fault := fmt.Sprintf(format, args...)
	if n.dialect == Strict {
		n.doc.Fail(at, "%s", fault)
		return
	}
	n.doc.Warn(at, "%s; %s", fault, outcome)
}
