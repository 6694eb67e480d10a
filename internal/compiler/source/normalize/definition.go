package normalize

import (
	"cmp"
	"strings"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// variant is a source schema as it is used: on its own, or as the base of
// another. Each becomes a definition; see [usage] for how the two differ.
type variant struct {
	source *tree.Node
	base   bool
	// bindings is nil but for a schema whose dynamic references mean something else here than on its own.
	bindings *bindings
}

// pendingDefinition has a name, and is yet to be converted.
type pendingDefinition struct {
	variant
	name string
	// scope is that of the $ref which first led to it.
	scope *scope
}

// scope is a schema whose own $defs a "#/$defs/…" inside it may mean. Strictly,
// such a $ref starts from the document's root, but specs paste whole JSON Schemas in.
type scope struct {
	root  *tree.Node
	outer *scope
}

// define returns the definition's name for a variant, and queues it the first time.
func (n *Normalizer) define(v variant, wanted, qualifier string) string {
	name, named := n.nameOf[v]
	if !named {
		if v.base {
			wanted += ".base"
		}
		name = n.names.claim(wanted, qualifier)
		n.nameOf[v] = name
	}
	if _, queued := n.defs[name]; !queued {
		n.defs[name] = nil
		n.Names = append(n.Names, name)
		n.pending = append(n.pending, pendingDefinition{variant: v, name: name, scope: n.scope})
	}
	return name
}

// convertPending converts the queued definitions and those that they queue, and returns their names.
func (n *Normalizer) convertPending() []string {
	first := len(n.Names) - len(n.pending)
	for len(n.pending) > 0 {
		next := n.pending[0]
		n.pending = n.pending[1:]
		n.scope = next.scope
		n.generics.bound = next.bindings
		n.defs[next.name] = n.convert(next.source, usage{whole: true, base: next.base})
	}
	n.scope = nil
	n.generics.bound = nil
	return n.Names[first:]
}

// reference returns the normal form of the value of a $ref that is used as said.
func (n *Normalizer) reference(ref *tree.Node, as refUsage) *tree.Node {
	target, err := n.resolveSchema(ref)
	if err != nil {
		return n.brokenReference(ref, err)
	}
	return n.referenceTo(target, ref, as)
}

// referenceTo is reference for a $ref that has been resolved.
func (n *Normalizer) referenceTo(target document.Target, ref *tree.Node, as refUsage) *tree.Node {
	bindings, suffix := n.instance(target.Node)
	v := variant{source: target.Node, base: n.needsBase(target.Node, as), bindings: bindings}
	if err := n.countInstance(v, ref); err != nil {
		return n.brokenReference(ref, err)
	}
	name := targetName(target)
	if bindings != nil {
		name = cmp.Or(n.nameOf[variant{source: target.Node}], name) + suffix
	}
	return refTo(n.define(v, name, target.Stem))
}

// brokenReference refers to a definition that allows anything, and carries the error to whatever uses it.
func (n *Normalizer) brokenReference(ref *tree.Node, err error) *tree.Node {
	name := n.define(variant{source: tree.NewObject()}, "unresolved", ref.Text)
	n.broken[name] = err
	return refTo(name)
}

// refTo returns the value of a $ref to a definition.
func refTo(name string) *tree.Node { return tree.NewString(schema.RefPrefix + name) }

// refUsage says which of its target's traits a $ref must not bring along.
type refUsage struct {
	// dropsSubtypes is set where the target is wanted for its own properties, not as the union of its subtypes.
	dropsSubtypes bool
	// dropsClosure is set where other parts add properties, which the target must not refuse.
	dropsClosure bool
}

// needsBase reports whether a $ref must lead to the base variant of its target.
func (n *Normalizer) needsBase(target *tree.Node, as refUsage) bool {
	if as.dropsSubtypes && n.hierarchy.isParent(target) {
		return true
	}
	return as.dropsClosure && n.hierarchy.isClosed(target)
}

// resolveSchema is resolve for a $ref that must name a schema.
func (n *Normalizer) resolveSchema(ref *tree.Node) (document.Target, error) {
	target, err := n.resolve(ref)
	if err != nil {
		return target, err
	}
	kind := target.Node.Kind
	switch kind {
	case tree.Object, tree.Bool, tree.Null:
		return target, nil
	default:
		return target, diag.Errorf(n.doc.Place(ref),
			"$ref %q names %s, not a schema; correct the $ref", ref.Text, kind.Phrase())
	}
}

// resolve follows a $ref, trying the $defs of the schemas around it as well as the document.
func (n *Normalizer) resolve(ref *tree.Node) (document.Target, error) {
	if target, found := n.resolveInScope(ref); found {
		return target, nil
	}
	target, err := n.doc.Resolve(ref)
	target.Node = cmp.Or(n.forwards[target.Node], target.Node)
	return target, err
}

func (n *Normalizer) resolveInScope(ref *tree.Node) (document.Target, bool) {
	isPointer := ref.Text == "#" || strings.HasPrefix(ref.Text, "#/")
	if n.scope == nil || !isPointer {
		return document.Target{}, false
	}
	if _, identified := n.doc.ResolveByID(ref); identified {
		return document.Target{}, false
	}
	steps := tree.Steps(ref.Text[1:])
	for s := n.scope; s != nil; s = s.outer {
		if !n.doc.SameFile(s.root, ref) || s.root == n.doc.Root {
			continue
		}
		if found := n.doc.At(s.root, steps...); found != nil {
			return document.Target{Node: found, Steps: steps, Stem: "root"}, true
		}
	}
	return document.Target{}, false
}

// target returns the source schema that a schema's $ref names, or nil.
func (n *Normalizer) target(source *tree.Node) *tree.Node {
	target, _ := n.follow(source)
	return target.Node
}

// follow resolves a source schema's $ref, and reports whether it has one that can be followed.
func (n *Normalizer) follow(source *tree.Node) (document.Target, bool) {
	ref := source.Get("$ref")
	if !ref.Is(tree.String) {
		return document.Target{}, false
	}
	target, err := n.resolve(ref)
	if err != nil {
		return document.Target{}, false
	}
	return target, true
}
