package normalize

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/regex"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/suggest"
)

// longestExample is the size up to which a vendor's example is kept with its schema.
const longestExample = 2048

// keyword adds the normal form of one source keyword to out. Extensions and
// keywords that only matter to other tools are left behind.
func (n *Normalizer) keyword(out, source *tree.Node, m tree.Member, at position) {
	value := m.Value
	switch m.Key {
	case "$ref", "$dynamicRef", "$recursiveRef":
		if n.expect(m, tree.String) {
			out.Set("$ref", tree.NewString(schema.RefPrefix+n.reference(value, func(target *tree.Node) bool {
				return at.base && (n.isParent(target) || n.isClosed(target))
			})))
		}
	case "type":
		n.types(out, value)
	case "description", "title", "format", "contentEncoding", "contentMediaType":
		if n.dialect == Strict && !n.expect(m, tree.String) {
			return
		}
		if text := strings.TrimSpace(value.Text); value.IsScalar() && text != "" {
			if text != value.Text || !value.Is(tree.String) {
				value = tree.NewString(text)
			}
			out.Set(m.Key, value)
		}
	case "deprecated", "readOnly", "writeOnly", "uniqueItems":
		if n.expect(m, tree.Bool) && value.IsTrue() {
			out.Add(m.Key, value)
		}
	case "const", "default":
		if n.plainData(m) {
			out.Add(m.Key, value)
		}
	case "example", "examples":
		n.examples(out, m)
	case "enum":
		n.enum(out, m)
	case "required":
		n.required(out, m)
	case "pattern":
		if value.IsScalar() {
			out.AddText(m.Key, n.pattern(value.Text, value))
		} else {
			n.expect(m, tree.String)
		}
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		n.bound(out, source, m)
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "minContains", "maxContains":
		number := n.number(m)
		if count, ok := number.Int(); ok && count >= 0 {
			out.Add(m.Key, tree.NewInt(count))
		} else if number != nil && (!number.IsInteger() || number.Text[0] == '-') {
			n.repaired(value, "%s must be a whole number, not %s; it is ignored", m.Key, value)
		}
	case "dependencies", "dependentRequired":
		n.dependencies(out, m)
	default:
		if schema.ShapeOf(m.Key) != schema.NoSchema {
			n.subschemas(out, source, m, at)
		} else if n.dialect == Strict {
			n.unknown(source, m.Key)
		}
	}
}

func (n *Normalizer) unknown(source *tree.Node, key string) {
	known := strings.Fields(`$ref $schema $id $anchor $comment $defs definitions type description title format contentEncoding
		contentMediaType deprecated readOnly writeOnly uniqueItems const default example examples enum required pattern minimum maximum
		exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems minProperties maxProperties minContains
		maxContains dependentRequired dependentSchemas items additionalItems prefixItems contains properties patternProperties
		additionalProperties propertyNames unevaluatedItems unevaluatedProperties allOf anyOf oneOf not if then else nullable discriminator`)
	if slices.Contains(known, key) || strings.HasPrefix(key, "x-") {
		return
	}
	remedy := "if it is a property, put it under properties"
	if near := suggest.Near(key, known, 1); near != nil {
		remedy = suggest.Hint(key, near)
	}
	n.doc.Diagnostics.Add(diag.Error, n.doc.KeyPlace(source, key), "%q is not a JSON Schema keyword; %s", key, remedy)
}

func (n *Normalizer) expect(m tree.Member, kind tree.Kind) bool {
	if !m.Value.Is(kind) {
		n.repaired(m.Value, "%s must be %s, not %s; it is ignored", m.Key, kind.Phrase(), m.Value.Kind.Phrase())
	}
	return m.Value.Is(kind)
}

func (n *Normalizer) plainData(m tree.Member) bool {
	absurd := m.Value.Holds(func(v *tree.Node) bool { return v.Is(tree.Number) && !tree.Reasonable(v.Text) })
	if absurd {
		n.repaired(m.Value, "%s holds a number that is out of all range; it is ignored", m.Key)
	}
	return !absurd
}

func (n *Normalizer) types(out, value *tree.Node) {
	var types schema.TypeSet
	names := value.Items
	if !value.Is(tree.Array) {
		names = []*tree.Node{value}
	}
	for _, name := range names {
		switch t := schema.TypeNamed(name.Text); {
		case t != 0:
			types |= t
		case name.Is(tree.Null): // YAML reads an unquoted null as no word at all
			types |= schema.Null
		case name.Text == "file" && n.dialect != Strict:
			types |= schema.String
			out.Set("format", tree.NewString("binary"))
		default:
			meant := map[string]string{
				"int": "integer", "long": "integer", "int32": "integer", "int64": "integer", "float": "number", "double": "number",
				"decimal": "number", "bool": "boolean", "str": "string", "text": "string", "date": "string", "list": "array", "dict": "object",
			}[strings.ToLower(name.Text)]
			if t = schema.TypeNamed(meant) | schema.TypeNamed(strings.ToLower(name.Text)); t == 0 {
				n.repaired(name, "%s is not a type: use string, number, integer, boolean, array, object or null; any type is allowed here", name)
				return
			}
			n.repaired(name, "%s is not a type: write %q; it is read as that", name, t.Names()[0])
			types |= t
		}
	}
	if value.Is(tree.String) && schema.TypeNamed(value.Text) != 0 {
		out.Add("type", value)
	} else if !value.Is(tree.Null) {
		out.Add("type", types.Keyword())
	}
}

func (n *Normalizer) examples(out *tree.Node, m tree.Member) {
	examples := []*tree.Node{m.Value}
	if m.Key == "examples" {
		examples = m.Value.Items
	}
	if n.dialect != Strict && len(examples) > 0 {
		if examples = examples[:1]; examples[0].Is(tree.Null) || examples[0].SizeUpTo(longestExample) > longestExample {
			return
		}
	}
	if len(examples) > 0 {
		out.Set("examples", tree.NewArray(examples...))
	}
}

func (n *Normalizer) enum(out *tree.Node, m tree.Member) {
	if !n.expect(m, tree.Array) || !n.plainData(m) {
		return
	}
	if len(m.Value.Items) == 0 {
		n.repaired(m.Value, "enum must list at least one value; it is ignored")
		return
	}
	out.Add("enum", m.Value)
}

func (n *Normalizer) required(out *tree.Node, m tree.Member) {
	if m.Value.Is(tree.Bool) {
		n.repaired(m.Value, "required must list names, in the object that has this property; it is ignored")
		return
	}
	if !n.expect(m, tree.Array) {
		return
	}
	if names := uniqueNames(m.Value); len(names.Items) > 0 || n.dialect == Strict {
		out.Add("required", names)
	}
}

func uniqueNames(list *tree.Node) *tree.Node {
	names := tree.NewArray()
	seen := make(map[string]bool, len(list.Items))
	for _, name := range list.Items {
		if name.IsScalar() && !seen[name.Text] {
			if seen[name.Text] = true; !name.Is(tree.String) {
				name = tree.NewString(name.Text)
			}
			names.Items = append(names.Items, name)
		}
	}
	return names
}

// pattern returns the pattern in ECMAScript, or "" if it cannot be used.
func (n *Normalizer) pattern(source string, at *tree.Node) string {
	translated := regex.Translate(source)
	err, known := n.patterns[translated]
	if !known {
		err = regex.Check(translated)
		n.patterns[translated] = err
	}
	if err != nil {
		n.repaired(at, "the pattern %q is not valid ECMAScript: %v; it is not enforced", phrase.Clip(source, 80), err)
		return ""
	}
	return translated
}

func (n *Normalizer) number(m tree.Member) *tree.Node {
	if m.Value.Is(tree.String) && tree.IsNumber(m.Value.Text) {
		n.repaired(m.Value, "%s must be a number, without quotes; it is read as one", m.Key)
		m.Value = tree.NewNumber(m.Value.Text)
	}
	if !n.expect(m, tree.Number) || !n.plainData(m) {
		return nil
	}
	return m.Value
}

// bound reads a numeric limit. Before draft 6, exclusiveMinimum was a flag on minimum.
func (n *Normalizer) bound(out, source *tree.Node, m tree.Member) {
	key := m.Key
	if strings.HasPrefix(key, "exclusive") && m.Value.Is(tree.Bool) {
		return
	}
	if exclusive := "exclusiveM" + key[1:]; source.Get(exclusive).IsTrue() {
		key = exclusive
	}
	number := n.number(m)
	if key == "multipleOf" && number != nil && number.Rat().Sign() <= 0 {
		n.repaired(m.Value, "multipleOf must be above 0; it is ignored")
		return
	}
	out.Add(key, number)
}

func (n *Normalizer) dependencies(out *tree.Node, m tree.Member) {
	if !n.expect(m, tree.Object) {
		return
	}
	for _, dependency := range m.Value.Members {
		keyword, value := "dependentRequired", uniqueNames(dependency.Value)
		if !dependency.Value.Is(tree.Array) {
			keyword, value = "dependentSchemas", n.convert(dependency.Value, position{})
		}
		if !out.Has(keyword) {
			out.Add(keyword, tree.NewObject())
		}
		out.Get(keyword).Set(dependency.Key, value)
	}
}

// reconcile mends an enum or default that the schema's own type would refuse.
func (n *Normalizer) reconcile(out *tree.Node) {
	types := schema.Declared(out.Get("type"))
	if values := out.Get("enum"); values != nil {
		if items := out.Get("items"); types == schema.Array && values.Items[0].IsScalar() && !items.IsFalse() {
			n.repaired(values, "the enum of an array belongs under items; it is read there")
			if out.Set("enum", nil); items == nil {
				items = tree.NewObject()
			}
			if !items.Has("enum") {
				out.Set("items", items.With("enum", n.retyped(values, schema.Declared(items.Get("type")))))
			}
		} else {
			out.Set("enum", n.retyped(values, types))
		}
	}
	if value := out.Get("default"); value != nil && !types.Has(schema.TypeOf(value)) {
		mended := schema.Coerce(value, types)
		if mended == nil && !value.Is(tree.Null) || n.dialect == Strict {
			n.repaired(value, "the default %s is not of the schema's type; it is ignored", phrase.Clip(value.String(), 60))
		}
		out.Set("default", mended)
	}
}

// retyped returns an enum without repeats and with its members in the schema's type, or nil if none fits.
func (n *Normalizer) retyped(values *tree.Node, types schema.TypeSet) *tree.Node {
	seen := make(map[string]bool, len(values.Items))
	mended := values.Map(func(_ string, value *tree.Node) *tree.Node {
		if !types.Has(schema.TypeOf(value)) && !value.Is(tree.Null) {
			coerced := schema.Coerce(value, types)
			if coerced == nil {
				n.repaired(value, "the enum member %s is not of the schema's type; it is dropped", phrase.Clip(value.String(), 60))
				return nil
			}
			n.repaired(value, "the enum member %s is not of the schema's type; it is read as %s", value, coerced)
			value = coerced
		}
		key := value.String()
		if value.Is(tree.Number) {
			key = tree.Canonical(key)
		}
		if seen[key] {
			n.repaired(value, "the enum repeats %s; it is listed once", phrase.Clip(key, 60))
			return nil
		}
		seen[key] = true
		return value
	})
	if len(mended.Items) == 0 {
		return nil
	}
	return mended
}
