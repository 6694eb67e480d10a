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

const (
	// longestExample is the size up to which a vendor's example is kept with its schema.
	longestExample = 2048
	// longestQuotedPattern and longestQuotedValue bound what a message repeats of the source.
	longestQuotedPattern = 80
	longestQuotedValue   = 60
)

// keyword adds the normal form of one source keyword. Extensions and keywords
// that only matter to other tools are left behind.
func (c *conversion) keyword(m tree.Member) {
	switch m.Key {
	case "$ref":
		c.ref(m)
	case "type":
		c.types(m.Value)
	case "description", "title", "format", "contentEncoding", "contentMediaType":
		c.text(m)
	case "deprecated", "readOnly", "writeOnly", "uniqueItems":
		c.flag(m)
	case "const", "default":
		c.data(m)
	case "example":
		c.examples([]*tree.Node{m.Value})
	case "examples":
		c.examples(m.Value.Items)
	case "enum":
		c.enum(m)
	case "required":
		c.required(m)
	case "pattern":
		c.stringPattern(m)
	case "minimum":
		c.bound(m, "exclusiveMinimum")
	case "maximum":
		c.bound(m, "exclusiveMaximum")
	case "exclusiveMinimum", "exclusiveMaximum":
		c.exclusiveBound(m)
	case "multipleOf":
		c.multipleOf(m)
	case "minLength", "maxLength", "minItems", "maxItems",
		"minProperties", "maxProperties", "minContains", "maxContains":
		c.count(m)
	case "dependencies", "dependentRequired":
		c.dependencies(m)
	case "$defs", "allOf", "$dynamicRef", "$recursiveRef":
		// A definition is read when a $ref leads to it, and the rest after all the other keywords.
	default:
		c.otherKeyword(m)
	}
}

func (c *conversion) otherKeyword(m tree.Member) {
	shape := schema.ShapeOf(m.Key)
	if schema.IsHint(m.Key) {
		shape = schema.NoSchema
	}
	switch shape {
	case schema.OneSchema:
		c.oneSchema(m)
	case schema.SchemaList:
		c.schemaList(m)
	case schema.SchemaMap:
		c.schemaMap(m)
	case schema.NoSchema:
		if c.dialect == Strict {
			c.refuseUnknown(m.Key)
		}
	}
}

// strictKeywords are those that catalog YAML may use.
var strictKeywords = strings.Fields(`
	$ref $schema $id $anchor $comment $defs definitions
	type const enum default example examples description title deprecated readOnly writeOnly
	format pattern minLength maxLength contentEncoding contentMediaType
	minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
	items additionalItems prefixItems unevaluatedItems minItems maxItems uniqueItems contains minContains maxContains
	properties patternProperties additionalProperties unevaluatedProperties propertyNames
	required minProperties maxProperties dependentRequired dependentSchemas
	allOf anyOf oneOf not if then else nullable discriminator`)

func (c *conversion) refuseUnknown(key string) {
	if slices.Contains(strictKeywords, key) || strings.HasPrefix(key, "x-") {
		return
	}
	remedy := "if it is a property, put it under properties"
	if near := suggest.Near(key, strictKeywords, 1); near != nil {
		remedy = suggest.Hint(key, near)
	}
	place := c.doc.KeyPlace(c.source, key)
	c.doc.Diagnostics.Add(diag.Error, place, "%q is not a JSON Schema keyword; %s", key, remedy)
}

// expect reports whether a keyword's value is of the kind that it must be, and reports the fault if not.
func (n *Normalizer) expect(m tree.Member, kind tree.Kind) bool {
	if m.Value.Is(kind) {
		return true
	}
	n.repair(m.Value, ignored, "%s must be %s, not %s", m.Key, kind.Phrase(), m.Value.Kind.Phrase())
	return false
}

func (c *conversion) ref(m tree.Member) {
	if c.expect(m, tree.String) {
		as := refUsage{dropsSubtypes: c.use.base, dropsClosure: c.use.base}
		c.out.Set("$ref", c.reference(m.Value, as))
	}
}

// dynamicRefs converts $dynamicRef and $recursiveRef. Beside a $ref, both apply.
func (c *conversion) dynamicRefs() {
	for _, m := range c.source.Members {
		if m.Key != "$dynamicRef" && m.Key != "$recursiveRef" || !c.expect(m, tree.String) {
			continue
		}
		if earlier := c.out.Get("$ref"); earlier != nil {
			c.addParts(tree.NewObject().Add("$ref", earlier))
		}
		target, err := c.resolveDynamic(m.Value)
		if err != nil {
			c.out.Set("$ref", c.brokenReference(m.Value, err))
			continue
		}
		as := refUsage{dropsSubtypes: c.use.base, dropsClosure: c.use.base}
		c.out.Set("$ref", c.referenceTo(target, m.Value, as))
	}
}

// text converts a keyword that holds words. A vendor's `title: 404` is taken as the string that was meant.
func (c *conversion) text(m tree.Member) {
	if c.dialect == Strict && !c.expect(m, tree.String) {
		return
	}
	value := m.Value
	text := strings.TrimSpace(value.Text)
	if !value.IsScalar() || text == "" {
		return
	}
	if text != value.Text || !value.Is(tree.String) {
		value = tree.NewString(text)
	}
	c.out.Set(m.Key, value)
}

// flag converts a keyword that is false unless stated, and so is kept only if it is true.
func (c *conversion) flag(m tree.Member) {
	if c.expect(m, tree.Bool) && m.Value.IsTrue() {
		c.out.Add(m.Key, m.Value)
	}
}

// data converts a keyword that holds any JSON value.
func (c *conversion) data(m tree.Member) {
	if c.expectReasonable(m) {
		c.out.Add(m.Key, m.Value)
	}
}

// examples keeps all the examples of our own format. Of a vendor's it keeps
// only the first, if that is small, since they cost tokens in every prompt.
func (c *conversion) examples(examples []*tree.Node) {
	if len(examples) == 0 {
		return
	}
	if c.dialect != Strict {
		first := examples[0]
		if first.Is(tree.Null) || first.SizeUpTo(longestExample) > longestExample {
			return
		}
		examples = examples[:1]
	}
	c.out.Set("examples", tree.NewArray(examples...))
}

func (c *conversion) enum(m tree.Member) {
	if !c.expect(m, tree.Array) || !c.expectReasonable(m) {
		return
	}
	if len(m.Value.Items) == 0 {
		c.repair(m.Value, ignored, "enum must list at least one value")
		return
	}
	c.out.Add("enum", m.Value)
}

func (c *conversion) required(m tree.Member) {
	if m.Value.Is(tree.Bool) {
		c.repair(m.Value, ignored, "required must list names, in the object that has this property")
		return
	}
	if !c.expect(m, tree.Array) {
		return
	}
	// Our own format is published as it was written, so there an empty list stays.
	names := uniqueNames(m.Value)
	if len(names.Items) > 0 || c.dialect == Strict {
		c.out.Add("required", names)
	}
}

// uniqueNames returns the scalars of a list as strings, without repeats.
func uniqueNames(list *tree.Node) *tree.Node {
	names := tree.NewArray()
	seen := make(map[string]bool, len(list.Items))
	for _, name := range list.Items {
		if !name.IsScalar() || seen[name.Text] {
			continue
		}
		seen[name.Text] = true
		if !name.Is(tree.String) {
			name = tree.NewString(name.Text)
		}
		names.Items = append(names.Items, name)
	}
	return names
}

func (c *conversion) stringPattern(m tree.Member) {
	// YAML reads a pattern of only digits as a number.
	if m.Value.IsScalar() || c.expect(m, tree.String) {
		c.out.AddText(m.Key, c.pattern(m.Value.Text, m.Value))
	}
}

// pattern returns the pattern in ECMAScript, or "" if it cannot be used.
func (n *Normalizer) pattern(source string, at *tree.Node) string {
	translated := regex.Translate(source)
	err, checked := n.patternFaults[translated]
	if !checked {
		err = regex.Check(translated)
		n.patternFaults[translated] = err
	}
	if err != nil {
		quoted := phrase.Clip(source, longestQuotedPattern)
		n.repair(at, "it is not enforced", "the pattern %q is not valid ECMAScript: %v", quoted, err)
		return ""
	}
	return translated
}
