package provider

import (
	"regexp"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/words"
)

// OpenAI's limits on one strict schema.
const (
	mostProperties   = 5000
	mostLevels       = 10
	mostEnumValues   = 1000
	mostCharacters   = 120_000
	longEnum         = 250
	mostInLongEnum   = 15_000
	tooLargeToStrict = "the schema passes the provider's limits on size or depth"
)

// usage counts what providers limit in strict schemas.
type usage struct {
	tools, optional, unions, properties, enumValues, characters int
}

func (u usage) plus(other usage) usage {
	return usage{tools: u.tools + 1, optional: u.optional + other.optional, unions: u.unions + other.unions}
}

func (u usage) fitsAnthropic() bool { return u.tools <= 20 && u.optional <= 24 && u.unions <= 16 }

// strictener rewrites a schema for strict mode, or finds the reason why it cannot be.
type strictener struct {
	dialect   Format
	tool      *model.Tool
	defs      *schema.Defs
	converted *tree.Node
	usage
	steps  int
	reason string
}

func (s *strictener) refuse(reason string) *tree.Node {
	if s.reason == "" {
		s.reason = reason
	}
	return tree.NewObject()
}

func (s *strictener) root(plain *tree.Node) *tree.Node {
	out := s.convert(plain.Without("$defs"), 1)
	if len(s.converted.Members) > 0 {
		out.Add("$defs", s.converted)
	}
	if s.properties > mostProperties || s.enumValues > mostEnumValues || s.characters > mostCharacters {
		s.refuse(tooLargeToStrict)
	}
	return out
}

func (s *strictener) convert(source *tree.Node, level int) *tree.Node {
	if s.steps++; s.reason != "" || level > mostLevels || s.steps > 4*mostProperties {
		return s.refuse(tooLargeToStrict)
	}
	types, flat := s.defs.Types(source), s.defs.Flatten(source)
	if types == schema.AnyType || types == 0 {
		return s.refuse("a value may be of any type")
	}
	var out *tree.Node
	if name := schema.RefName(source); name != "" && schema.OnlyAnnotates(source, "$ref") && s.dialect.api != anthropic {
		if !s.converted.Has(name) {
			s.characters += len(name)
			s.converted.Add(name, tree.NewObject())
			definition := s.convert(s.defs.Get(name), level)
			s.converted.Set(name, definition)
		}
		if out = schema.Ref(name); source.Has("description") {
			out = tree.NewObject().Add("description", source.Get("description")).Add("anyOf", tree.NewArray(out))
		}
		return out
	}
	if alternatives := s.defs.Alternatives(source); len(alternatives) > 1 {
		out = s.union(flat, alternatives, level)
	} else {
		out = s.single(alternatives[0], types, level)
	}
	if types.Has(schema.Null) {
		out = schema.OrNull(out)
	}
	if out.Has("anyOf") || out.Get("type").Is(tree.Array) {
		s.unions++
	}
	return out
}

func (s *strictener) union(flat *tree.Node, alternatives []*tree.Node, level int) *tree.Node {
	// Branches that stand alone stay as they are, so that a recursive one remains a $ref.
	if schema.OnlyAnnotates(flat, "anyOf", "oneOf") {
		alternatives = schema.Branches(flat)
	}
	branches := tree.NewArray()
	for _, alternative := range alternatives {
		if alternative.Get("description") == flat.Get("description") {
			alternative = alternative.Without("description")
		}
		if branch := s.convert(alternative, level); !tree.Contains(branches.Items, branch) {
			branches.Items = append(branches.Items, branch)
		}
	}
	return tree.NewObject().Add("description", flat.Get("description")).Add("anyOf", branches)
}

func (s *strictener) single(flat *tree.Node, types schema.TypeSet, level int) *tree.Node {
	if flat.Has("prefixItems") {
		return s.refuse("an array is a tuple")
	}
	if types &^= schema.Null; types == 0 {
		return schema.OfType("null")
	}
	out := keepOnly(constAsEnum(flat).Without("required", "dependentRequired"), s.allows).Set("type", types.Keyword())
	size := 0
	for _, value := range out.Get("enum").List() {
		if size += len(value.Text); !value.IsScalar() && !value.Is(tree.Null) {
			return s.refuse("an enum lists objects or arrays")
		}
	}
	listed := len(out.Get("enum").List())
	if s.enumValues, s.characters = s.enumValues+listed, s.characters+size; listed > longEnum && size > mostInLongEnum {
		return s.refuse(tooLargeToStrict)
	}
	if types.Has(schema.Array) {
		out.Add("items", s.convert(flat.Get("items"), level+1))
	}
	if types.Has(schema.Object) {
		s.object(out, flat, level)
	}
	return out
}

func (s *strictener) object(out, flat *tree.Node, level int) {
	declared := flat.Get("properties")
	if schema.IsOpen(flat) || len(declared.Entries()) == 0 && !schema.IsClosed(flat) ||
		slices.ContainsFunc(flat.Get("required").Strings(), func(name string) bool { return !declared.Has(name) }) {
		s.refuse("an object is free-form")
		return
	}
	properties, required := tree.NewObject(), tree.NewArray()
	for _, m := range declared.Entries() {
		if m.Value.IsFalse() {
			continue
		}
		s.properties, s.characters = s.properties+1, s.characters+len(m.Key)
		property, optional := s.convert(m.Value, level+1), !schema.Requires(flat, m.Key)
		if optional && s.dialect.api == anthropic {
			s.optional++
			properties.Add(m.Key, property)
			continue
		}
		// For a parameter, null sends nothing, so it can stand for "not given".
		if optional && s.defs.Types(m.Value).Has(schema.Null) && (level > 1 || !s.tool.HTTP.HasParam(m.Key)) {
			s.refuse(`null would mean both "not given" and "erase this" for an optional, nullable field`)
		}
		if optional {
			property = schema.OrNull(property)
		}
		properties.Add(m.Key, property)
		required.Items = append(required.Items, tree.NewString(m.Key))
	}
	out.Add("properties", properties).Add("required", required).Add("additionalProperties", tree.NewBool(false))
}

var strictFormats = words.Set("date-time time date duration email hostname ipv4 ipv6 uuid")

// intricate finds what constrained decoding does not support in a pattern.
var intricate = regexp.MustCompile(`\(\?<?[=!]|\\[1-9bBkpP]|\{\d*,?\d{3,}`)

func (s *strictener) allows(keyword string, value *tree.Node) bool {
	forAnthropic := s.dialect.api == anthropic
	switch keyword {
	case "type", "description", "enum":
		return true
	case "format":
		return strictFormats[value.Text] || forAnthropic && value.Text == "uri"
	case "pattern":
		return !intricate.MatchString(value.Text)
	case "default":
		return forAnthropic
	case "minItems":
		return !forAnthropic || value.Text == "0" || value.Text == "1"
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "maxItems":
		return !forAnthropic
	}
	return false
}
