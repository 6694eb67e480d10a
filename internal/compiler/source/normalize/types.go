package normalize

import (
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
)

// types converts the type keyword, which is one name or a list of them.
func (c *conversion) types(value *tree.Node) {
	if value.Is(tree.Null) {
		return
	}
	if value.Is(tree.String) && schema.TypeNamed(value.Text) != 0 {
		c.out.Add("type", value)
		return
	}
	names := value.Items
	if !value.Is(tree.Array) {
		names = []*tree.Node{value}
	}
	var types schema.TypeSet
	for _, name := range names {
		named := c.typeNamed(name)
		if named == 0 {
			return
		}
		types |= named
	}
	c.out.Add("type", types.Keyword())
}

// typeNamed returns the type that a name means, or reports that it is none and returns 0.
func (c *conversion) typeNamed(name *tree.Node) schema.TypeSet {
	if named := schema.TypeNamed(name.Text); named != 0 {
		return named
	}
	// YAML reads the null of [string, null] as a value, not as a word.
	if name.Is(tree.Null) {
		return schema.Null
	}
	if name.Text == "file" && c.dialect != Strict {
		c.out.Set("format", tree.NewString("binary"))
		return schema.String
	}
	meant := typeMeantBy(strings.ToLower(name.Text))
	if meant == 0 {
		c.repair(name, "any type is allowed here",
			"%s is not a type: use string, number, integer, boolean, array, object or null", name)
		return 0
	}
	c.repair(name, readAsThat, "%s is not a type: write %q", name, meant.Names()[0])
	return meant
}

// typeMeantBy knows the names that types have in programming languages.
func typeMeantBy(name string) schema.TypeSet {
	switch name {
	case "int", "long", "int32", "int64":
		return schema.Integer
	case "float", "double", "decimal":
		return schema.Number
	case "bool":
		return schema.Boolean
	case "str", "text", "date":
		return schema.String
	case "list":
		return schema.Array
	case "dict":
		return schema.Object
	}
	return schema.TypeNamed(name)
}

// fitEnumToType mends an enum that the schema's own type would refuse.
func (c *conversion) fitEnumToType() {
	values := c.out.Get("enum")
	if values == nil {
		return
	}
	types := schema.Declared(c.out.Get("type"))
	items := c.out.Get("items")
	isMeantForItems := types == schema.Array && values.Items[0].IsScalar() && !items.IsFalse()
	if !isMeantForItems {
		c.out.Set("enum", c.retyped(values, types))
		return
	}
	c.repair(values, "it is read there", "the enum of an array belongs under items")
	c.out.Set("enum", nil)
	if items == nil {
		items = tree.NewObject()
	}
	if !items.Has("enum") {
		itemTypes := schema.Declared(items.Get("type"))
		c.out.Set("items", items.With("enum", c.retyped(values, itemTypes)))
	}
}

// fitDefaultToType mends a default that the schema's own type would refuse, such as "10" for an integer.
func (c *conversion) fitDefaultToType() {
	value := c.out.Get("default")
	if value == nil {
		return
	}
	types := schema.Declared(c.out.Get("type"))
	if types.Has(schema.TypeOf(value)) {
		return
	}
	mended := schema.Coerce(value, types)
	// Vendors write a default of null to say that there is none, so nothing is lost with it.
	isLost := mended == nil && !value.Is(tree.Null)
	if isLost || c.dialect == Strict {
		c.repair(value, ignored, "the default %s is not of the schema's type", quote(value))
	}
	c.out.Set("default", mended)
}

// retyped returns an enum without repeats and with its members in the schema's type, or nil if none fits.
func (n *Normalizer) retyped(values *tree.Node, types schema.TypeSet) *tree.Node {
	seen := make(map[string]bool, len(values.Items))
	mended := values.Map(func(_ string, value *tree.Node) *tree.Node {
		value = n.retypedMember(value, types)
		if value == nil {
			return nil
		}
		text := value.String()
		if value.Is(tree.Number) {
			text = tree.Canonical(text)
		}
		if seen[text] {
			n.repair(value, "it is listed once", "the enum repeats %s", phrase.Clip(text, longestQuotedValue))
			return nil
		}
		seen[text] = true
		return value
	})
	if len(mended.Items) == 0 {
		return nil
	}
	return mended
}

// retypedMember returns a member of an enum in one of the types, or nil. Null stays, for admitsNull to honour.
func (n *Normalizer) retypedMember(value *tree.Node, types schema.TypeSet) *tree.Node {
	if types.Has(schema.TypeOf(value)) || value.Is(tree.Null) {
		return value
	}
	coerced := schema.Coerce(value, types)
	if coerced == nil {
		n.repair(value, "it is dropped", "the enum member %s is not of the schema's type", quote(value))
		return nil
	}
	n.repair(value, "it is read as "+coerced.String(), "the enum member %s is not of the schema's type", value)
	return coerced
}

func quote(value *tree.Node) string { return phrase.Clip(value.String(), longestQuotedValue) }
