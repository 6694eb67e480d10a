package normalize

import (
	"slices"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// No standard allows a $ref in the place of a whole map of schemas, but bundlers follow one, and so vendors write it:
//
//	properties: {$ref: attributes.yaml}

// isMapRef tells that from a property which is called "$ref", whose value is a schema.
func isMapRef(schemas *tree.Node) bool {
	ref := schemas.Get("$ref")
	return ref.Is(tree.String) && schema.TypeNamed(ref.Text) == 0
}

// schemasOf returns the map of schemas under a keyword of a source schema, with its $ref followed if it is one.
func (n *Normalizer) schemasOf(source *tree.Node, keyword string) (*tree.Node, error) {
	schemas := source.Get(keyword)
	if !isMapRef(schemas) {
		return schemas, nil
	}
	target, err := n.doc.Deref(schemas)
	if err != nil {
		return schemas.Without("$ref"), err
	}
	if !target.Is(tree.Object) {
		ref := schemas.Get("$ref")
		return schemas.Without("$ref"), diag.Errorf(n.doc.Place(ref),
			"$ref %q names %s, not a map of schemas; correct the $ref", ref.Text, target.Kind.Phrase())
	}
	// The author may have named a whole schema, and meant its properties.
	isNoSchema := func(m tree.Member) bool { return !m.Value.Is(tree.Object) && !m.Value.Is(tree.Bool) }
	if inner := target.Get(keyword); inner.Is(tree.Object) && slices.ContainsFunc(target.Members, isNoSchema) {
		return inner, nil
	}
	return target, nil
}

// sharedMap returns the source schemas of a keyword whose value is a $ref.
func (c *conversion) sharedMap(keyword string) *tree.Node {
	schemas, err := c.schemasOf(c.source, keyword)
	if err != nil {
		broken := c.brokenReference(c.source.At(keyword, "$ref"), err)
		c.addParts(tree.NewObject().Add("$ref", broken))
	}
	return schemas
}

// asOwnDefinition returns a $ref to a source schema that has such a map and is
// inside another, or nil. Written in place, a map that leads back to itself would never end.
func (n *Normalizer) asOwnDefinition(source *tree.Node, use usage) *tree.Node {
	if !n.inSharedMap || use.whole {
		return nil
	}
	for _, m := range source.Members {
		if schema.ShapeOf(m.Key) != schema.SchemaMap || !isMapRef(m.Value) {
			continue
		}
		if target, found := n.follow(m.Value); found {
			v := variant{source: source, base: use.base}
			return schema.Ref(n.define(v, targetName(target), "object"))
		}
	}
	return nil
}
