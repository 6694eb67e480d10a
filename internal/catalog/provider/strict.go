package provider

import (
	"regexp"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/words"
)

// strictMode describes how a provider holds a model to a schema.
type strictMode struct {
	// keepsRefs is false if every definition has to be written out, which rules out recursion.
	keepsRefs bool
	// requiresEveryProperty is set if an optional property has to become one that may be null.
	requiresEveryProperty bool
	// splitsEnums is set if an enum may not stand beside a list of types.
	splitsEnums bool
	// allowsKeyword accepts the keywords that the mode has beyond those of every mode.
	allowsKeyword func(keyword string, value *tree.Node) bool
	// requestLimit is nil if the strict tools of one request are not limited together.
	requestLimit *usage
}

// obstacle is why a tool cannot be strict, in the words of a warning.
type obstacle string

const (
	noObstacle    obstacle = ""
	tooLarge      obstacle = "the schema passes the provider's limits on size or depth"
	untyped       obstacle = "a value may be of any type"
	tuple         obstacle = "an array is a tuple"
	enumOfObjects obstacle = "an enum lists objects or arrays"
	freeForm      obstacle = "an object is free-form"
	ambiguousNull obstacle = `null would mean both "not given" and "erase this" for an optional, nullable field`
)

// These are OpenAI's limits on one strict schema, and they serve for every mode.
const (
	mostProperties = 5000
	mostLevels     = 10
	mostEnumValues = 1000
	mostCharacters = 120_000
	// An enum of more than longEnum values may have mostInLongEnum characters.
	longEnum       = 250
	mostInLongEnum = 15_000
)

// mostSteps ends the conversion of a schema that grows without end as it is written out.
const mostSteps = 4 * mostProperties

// convert rewrites a tool's plain schema for strict mode, or says why it cannot be.
func (m *strictMode) convert(t *model.Tool, plain *tree.Node) (strict *tree.Node, used usage, refused obstacle) {
	c := strictConverter{
		mode:        m,
		tool:        t,
		defs:        schema.DefsOf(plain),
		definitions: tree.NewObject(),
		defined:     map[string]bool{},
		used:        usage{tools: 1},
	}
	strict = c.convert(plain.Without("$defs"), 1)
	if len(c.definitions.Members) > 0 {
		strict.Add("$defs", c.definitions)
	}
	if c.properties > mostProperties || c.enumValues > mostEnumValues || c.characters > mostCharacters {
		c.refuse(tooLarge)
	}
	return strict, c.used, c.refused
}

// strictConverter converts the schema of one tool. Once it has refused, its output means nothing.
type strictConverter struct {
	mode *strictMode
	tool *model.Tool
	defs *schema.Defs
	// definitions holds the converted ones, and defined their names.
	definitions *tree.Node
	defined     map[string]bool
	// params holds the arguments that travel outside the body, once they are needed.
	params map[string]bool

	used                                      usage
	steps, properties, enumValues, characters int
	refused                                   obstacle
}

// refuse keeps the first obstacle, and returns a schema to go on with.
func (c *strictConverter) refuse(reason obstacle) *tree.Node {
	if c.refused == noObstacle {
		c.refused = reason
	}
	return tree.NewObject()
}

// convert is given the level of nesting, which is 1 at the root.
func (c *strictConverter) convert(s *tree.Node, level int) *tree.Node {
	c.steps++
	if c.refused != noObstacle || level > mostLevels || c.steps > mostSteps {
		return c.refuse(tooLarge)
	}
	types := c.defs.Types(s)
	if types == schema.AnyType || types == 0 {
		return c.refuse(untyped)
	}
	if c.mode.keepsRefs && s.Has("$ref") && schema.OnlyAnnotates(s, "$ref") {
		return c.ref(s, level)
	}
	var out *tree.Node
	if alternatives := c.defs.Alternatives(s); len(alternatives) > 1 {
		out = c.union(c.defs.Flatten(s), alternatives, level)
	} else {
		out = c.single(alternatives[0], types&^schema.Null, level)
	}
	if types.Has(schema.Null) {
		out = schema.OrNull(out)
	}
	if c.mode.splitsEnums && out.Has("enum") && out.Get("type").Is(tree.Array) {
		out = enumForEachType(out)
	}
	if out.Has("anyOf") || out.Get("type").Is(tree.Array) {
		c.used.unions++
	}
	return out
}

// enumForEachType writes an enum of several types, such as one that may be null, as an anyOf with a branch for each.
func enumForEachType(s *tree.Node) *tree.Node {
	branches := tree.NewArray()
	for _, name := range s.Get("type").Strings() {
		values := tree.NewArray()
		for _, value := range s.Get("enum").List() {
			if schema.TypeNamed(name).Has(schema.TypeOf(value)) {
				values.Items = append(values.Items, value)
			}
		}
		switch {
		case len(values.Items) == 0:
		case name == "null":
			branches.Items = append(branches.Items, schema.OfType(name))
		default:
			branches.Items = append(branches.Items, schema.OfType(name).Add("enum", values))
		}
	}
	return tree.NewObject().
		Add("description", s.Get("description")).
		Add("default", s.Get("default")).
		Add("anyOf", branches)
}

func (c *strictConverter) ref(s *tree.Node, level int) *tree.Node {
	name := schema.RefName(s)
	if !c.defined[name] {
		c.define(name, level)
	}
	if !s.Has("description") {
		return schema.Ref(name)
	}
	// Nothing may stand beside a $ref, so a description needs a union of one.
	return anyOf(s.Get("description"), []*tree.Node{schema.Ref(name)})
}

// define takes the definition's place before it converts it, since it may refer to itself.
func (c *strictConverter) define(name string, level int) {
	c.defined[name] = true
	c.characters += len(name)
	place := len(c.definitions.Members)
	c.definitions.Add(name, tree.NewObject())
	converted := c.convert(c.defs.Get(name), level)
	c.definitions.Members[place].Value = converted
}

func anyOf(description *tree.Node, branches []*tree.Node) *tree.Node {
	return tree.NewObject().Add("description", description).Add("anyOf", tree.NewArray(branches...))
}

func (c *strictConverter) union(flat *tree.Node, alternatives []*tree.Node, level int) *tree.Node {
	// Branches that stand alone stay as they are, so that a recursive one remains a $ref.
	if schema.OnlyAnnotates(flat, "anyOf", "oneOf") {
		alternatives = schema.Branches(flat)
	}
	description := flat.Get("description")
	var branches []*tree.Node
	var seen schema.ValueSet
	for _, alternative := range alternatives {
		if alternative.Get("description") == description {
			alternative = alternative.Without("description")
		}
		if branch := c.convert(alternative, level); seen.Add(branch) {
			branches = append(branches, branch)
		}
	}
	return anyOf(description, branches)
}

// single converts a schema that is no union. types does not include null.
func (c *strictConverter) single(flat *tree.Node, types schema.TypeSet, level int) *tree.Node {
	if flat.Has("prefixItems") {
		return c.refuse(tuple)
	}
	if types == 0 {
		return schema.OfType("null")
	}
	constraints := constAsEnum(flat).Without("required", "dependentRequired")
	out := keepOnly(constraints, c.mode.allows).Set("type", types.Keyword())
	c.countEnum(out.Get("enum").List())
	if types.Has(schema.Array) {
		out.Add("items", c.convert(flat.Get("items"), level+1))
	}
	if types.Has(schema.Object) {
		c.addProperties(out, flat, level)
	}
	return out
}

func (c *strictConverter) countEnum(values []*tree.Node) {
	characters := 0
	for _, value := range values {
		if value.Is(tree.Array) || value.Is(tree.Object) {
			c.refuse(enumOfObjects)
		}
		characters += len(value.Text)
	}
	if len(values) > longEnum && characters > mostInLongEnum {
		c.refuse(tooLarge)
	}
	c.enumValues += len(values)
	c.characters += characters
}

// addProperties completes out as an object that has flat's properties and no others.
func (c *strictConverter) addProperties(out, flat *tree.Node, level int) {
	if isFreeForm(flat) {
		c.refuse(freeForm)
		return
	}
	required := schema.Required(flat)
	properties := tree.NewObject()
	var nowRequired []string
	for _, m := range flat.Get("properties").Entries() {
		if m.Value.IsFalse() {
			continue
		}
		c.properties++
		c.characters += len(m.Key)
		property := c.convert(m.Value, level+1)
		switch {
		case required.Has(m.Key):
			nowRequired = append(nowRequired, m.Key)
		case c.mode.requiresEveryProperty:
			c.checkNullIsFree(m, level)
			property = schema.OrNull(property)
			nowRequired = append(nowRequired, m.Key)
		default:
			c.used.optional++
		}
		properties.Add(m.Key, property)
	}
	out.Add("properties", properties)
	out.Add("required", tree.NewStrings(nowRequired))
	out.Add("additionalProperties", tree.NewBool(false))
}

// isFreeForm reports whether an object is meant to have properties that it does not list.
func isFreeForm(flat *tree.Node) bool {
	listsNone := len(flat.Get("properties").Entries()) == 0
	if schema.IsOpen(flat) || listsNone && !schema.IsClosed(flat) {
		return true
	}
	listed := schema.Properties(flat)
	return slices.ContainsFunc(flat.Get("required").Strings(), func(name string) bool { return !listed.Has(name) })
}

// checkNullIsFree refuses an optional property for which null already means something.
func (c *strictConverter) checkNullIsFree(property tree.Member, level int) {
	if !c.defs.Types(property.Value).Has(schema.Null) {
		return
	}
	// For a parameter, null sends nothing, so it can stand for "not given".
	if level > 1 || !c.isParam(property.Key) {
		c.refuse(ambiguousNull)
	}
}

func (c *strictConverter) isParam(argument string) bool {
	if c.params == nil {
		c.params = map[string]bool{}
		for _, p := range c.tool.Plan().Params {
			c.params[p.Arg] = true
		}
	}
	return c.params[argument]
}

var strictFormats = words.Set("date-time time date duration email hostname ipv4 ipv6 uuid")

// intricate finds what constrained decoding does not support in a pattern:
// lookaround, backreferences, word boundaries, Unicode properties and counts of 100 or more.
var intricate = regexp.MustCompile(`\(\?<?[=!]|\\[1-9bBkpP]|\{\d*,?\d{3,}`)

func (m *strictMode) allows(keyword string, value *tree.Node) bool {
	switch keyword {
	case "type", "description", "enum":
		return true
	case "pattern":
		return !intricate.MatchString(value.Text)
	case "format":
		return strictFormats[value.Text] || m.allowsKeyword(keyword, value)
	}
	return m.allowsKeyword(keyword, value)
}
