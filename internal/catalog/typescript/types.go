package typescript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/prose"
)

// A reading is how the schemas at one place are written.
type reading struct {
	defs *schema.Defs
	// depth is how many more levels of objects are written out.
	depth int
	// forArguments adds the descriptions, which a model needs to write a value and seldom to read one.
	forArguments bool
	// whole tells the descriptions that are not cut to a sentence. It is nil below a tool's own arguments.
	whole func(description string) bool
}

// An expression is a type as text.
type expression struct {
	text string
	// isCompound is set for a union or an intersection, which needs parentheses inside another type.
	isCompound bool
}

func (e expression) enclosed() string {
	if e.isCompound {
		return "(" + e.text + ")"
	}
	return e.text
}

func (e expression) inArray() string { return e.enclosed() + "[]" }

var anything = expression{text: "any"}

func (f *file) typeOf(r reading, s *tree.Node) expression {
	switch {
	case s.IsFalse():
		return expression{text: "never"}
	case !s.Is(tree.Object):
		return anything
	}
	if values := schema.Values(s); values != nil {
		return literals(r, values)
	}
	var parts []expression
	if name := schema.RefName(s); name != "" {
		parts = append(parts, f.reference(r, name))
	}
	for _, part := range s.Get("allOf").List() {
		parts = append(parts, f.typeOf(r, part))
	}
	for _, keyword := range []string{"oneOf", "anyOf"} {
		var branches []expression
		for _, branch := range s.Get(keyword).List() {
			branches = append(branches, f.typeOf(r, branch))
		}
		parts = append(parts, union(branches))
	}
	parts = slices.DeleteFunc(parts, func(part expression) bool { return part == anything })
	// Beside other parts, a type alone says nothing new.
	if len(parts) == 0 || s.Has("properties", "items", "prefixItems") {
		parts = append(parts, f.ownType(r, s))
	}
	return intersection(parts)
}

// reference names a definition. One that is only a scalar is shorter in place.
func (f *file) reference(r reading, name string) expression {
	definition := r.defs.Get(name)
	types := r.defs.Types(definition)
	isSimple := !definition.Has("$ref", "allOf", "oneOf", "anyOf", "enum") && !types.Has(schema.Object|schema.Array)
	switch {
	case isSimple:
		return f.typeOf(r, definition)
	case r.depth == 0 && types.Has(schema.Object|schema.Array):
		return f.ownType(r, r.defs.Outline(definition))
	}
	return expression{text: f.nameOf(r, name)}
}

// ownType returns what a schema says by its type, its properties and its items.
func (f *file) ownType(r reading, s *tree.Node) expression {
	types := r.defs.Types(s.Without("$ref", "allOf", "oneOf", "anyOf"))
	if types == schema.Declared(nil) {
		return anything
	}
	var branches []expression
	for _, name := range types.Names() {
		switch name {
		case "object":
			branches = append(branches, f.object(r, s))
		case "array":
			branches = append(branches, f.array(r, s))
		case "integer":
			branches = append(branches, expression{text: "number"})
			if strings.HasSuffix(s.Get("format").Str(), "int64") {
				branches = append(branches, expression{text: "bigint"})
			}
		default:
			branches = append(branches, expression{text: name})
		}
	}
	return union(branches)
}

func (f *file) array(r reading, s *tree.Node) expression {
	tuple := s.Get("prefixItems").List()
	if len(tuple) == 0 {
		return expression{text: f.typeOf(r, s.Get("items")).inArray()}
	}
	var items []string
	for _, item := range tuple {
		items = append(items, f.typeOf(r, item).text)
	}
	if rest := s.Get("items"); !rest.IsFalse() {
		items = append(items, "..."+f.typeOf(r, rest).inArray())
	}
	return expression{text: "[" + strings.Join(items, ", ") + "]"}
}

func (f *file) object(r reading, s *tree.Node) expression {
	if r.depth == 0 {
		return expression{text: "object"}
	}
	inner := reading{defs: r.defs, depth: r.depth - 1, forArguments: r.forArguments}
	properties, further := s.Get("properties").Entries(), s.Get("additionalProperties")
	if len(properties) == 0 {
		if further.IsFalse() && !s.Has("patternProperties") {
			return expression{text: "{}"}
		}
		if !further.Is(tree.Object) {
			further = nil
		}
		return expression{text: "{[key: string]: " + f.typeOf(inner, further).text + "}"}
	}
	required := schema.Required(s)
	var members []string
	for _, property := range properties {
		member := key(property.Key)
		if !required.Has(property.Key) {
			member += "?"
		}
		member += ": " + f.typeOf(inner, property.Value).text
		if note := r.noteOn(property.Value); note != "" {
			member = comment(note) + " " + member
		}
		members = append(members, member)
	}
	if schema.IsOpen(s) {
		members = append(members, "[key: string]: any")
	}
	return expression{text: "{" + strings.Join(members, "; ") + "}"}
}

// noteOn returns what a caller should know of an argument that its type does not say.
func (r reading) noteOn(s *tree.Node) string {
	const longestSentence = 160
	if !r.forArguments {
		return ""
	}
	flat := r.defs.Flatten(s)
	note := cmp.Or(s.Get("description").Str(), flat.Get("description").Str())
	// The description of a file or of an XML body ends with how to write it.
	isWhole := r.whole != nil && r.whole(note) || flat.Has("contentMediaType")
	if !isWhole {
		note = prose.Sentence(note, longestSentence)
	}
	if flat.Get("deprecated").IsTrue() {
		note += " @deprecated"
	}
	for _, keyword := range strings.Fields("default minimum maximum pattern maxItems") {
		if value := flat.Get(keyword); value != nil && value.IsScalar() {
			note += " @" + keyword + " " + literal(value)
		}
	}
	if format := flat.Get("format").Str(); format != "" && r.defs.Types(flat).Has(schema.String) {
		note += " @format " + format
	}
	return strings.TrimSpace(note)
}

// literals returns the union of an enum's values. In an answer, a long list of strings is not worth its size.
func literals(r reading, values []*tree.Node) expression {
	const mostInAnswer = 30
	var branches []expression
	for _, value := range values {
		if !r.forArguments && len(values) > mostInAnswer && value.Is(tree.String) {
			branches = append(branches, expression{text: "string"})
		} else {
			branches = append(branches, expression{text: literal(value)})
		}
	}
	return union(branches)
}

// literal returns the type of one value. JSON is such a type as it stands, but for a script's large integers.
func literal(value *tree.Node) string {
	const mostExactInteger = 1<<53 - 1
	if value.Is(tree.String) {
		return quote(value.Text)
	}
	if n, isInteger := value.Int64(); isInteger && (n > mostExactInteger || n < -mostExactInteger) {
		return tree.NewInt64(n).String() + "n"
	}
	return value.String()
}

func union(branches []expression) expression {
	if len(branches) == 0 || slices.Contains(branches, anything) {
		return anything
	}
	return joined(branches, " | ", func(e expression) string { return e.text })
}

func intersection(parts []expression) expression { return joined(parts, " & ", expression.enclosed) }

func joined(parts []expression, sign string, spell func(expression) string) expression {
	var texts []string
	seen := map[expression]bool{}
	for _, part := range parts {
		if !seen[part] {
			seen[part] = true
			texts = append(texts, spell(part))
		}
	}
	if len(texts) == 1 {
		return parts[0]
	}
	return expression{text: strings.Join(texts, sign), isCompound: true}
}
