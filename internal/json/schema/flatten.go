package schema

import (
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
)

// Flatten returns one level of a schema as a reader thinks of it: its $ref
// followed, its allOf merged, and "this or null" reduced to "this". Ask Types
// whether null is allowed. Subschemas are shared, not flattened.
//
// Constraints that cannot be merged, such as two patterns, remain under allOf.
func (d *Defs) Flatten(s *tree.Node) *tree.Node {
	if !s.Has("$ref", "allOf") && Sole(s) == nil {
		return s
	}
	parts := d.parts(nil, s, map[string]bool{})
	if len(parts) == 1 {
		return parts[0]
	}
	flat := tree.NewObject()
	for _, part := range parts {
		if part.IsFalse() {
			return part
		}
		for _, m := range part.Members {
			mergeKeyword(flat, m.Key, m.Value)
		}
	}
	return flat
}

// parts appends the schemas that all apply to a value, inherited ones first.
func (d *Defs) parts(parts []*tree.Node, s *tree.Node, seen map[string]bool) []*tree.Node {
	if name := RefName(s); name != "" && !seen[name] {
		seen[name] = true
		parts = d.parts(parts, d.Get(name), seen)
	}
	for _, part := range s.Get("allOf").List() {
		parts = d.parts(parts, part, seen)
	}
	own := s.Without("$ref", "allOf")
	if sole := Sole(s); sole != nil {
		parts, own = d.parts(parts, sole, seen), own.Without("anyOf", "oneOf")
	}
	if len(own.Entries()) > 0 || own.IsFalse() {
		parts = append(parts, own)
	}
	return parts
}

// Branches returns the alternatives of a oneOf or anyOf, less the one for null.
func Branches(s *tree.Node) []*tree.Node {
	list := s.Get("oneOf")
	if list == nil {
		list = s.Get("anyOf")
	}
	isNull := func(branch *tree.Node) bool { return branch.Get("type").Str() == "null" }
	if !slices.ContainsFunc(list.List(), isNull) {
		return list.List()
	}
	return slices.DeleteFunc(slices.Clone(list.Items), isNull)
}

// Sole returns the branch of a union that has only one besides null, or nil.
func Sole(s *tree.Node) *tree.Node {
	if branches := Branches(s); len(branches) == 1 && (!s.Has("oneOf") || !s.Has("anyOf")) {
		return branches[0]
	}
	return nil
}

// Both returns a schema for the values that fit a and b.
func Both(a, b *tree.Node) *tree.Node {
	switch {
	case a.IsFalse() || OnlyAnnotates(b) && !b.Has("readOnly") || tree.Equal(a, b):
		return a
	case b.IsFalse() || OnlyAnnotates(a) && !a.Has("readOnly"):
		return b
	}
	return tree.NewObject().Add("allOf", tree.NewArray(a, b))
}

func mergeKeyword(flat *tree.Node, keyword string, next *tree.Node) {
	old := flat.Get(keyword)
	if old == nil || IsAnnotation(keyword) || keyword == "format" {
		flat.Set(keyword, next)
		return
	}
	switch keyword {
	case "type":
		if both := Declared(old) & Declared(next); both != 0 {
			flat.Set(keyword, both.Keyword())
		}
	case "enum":
		shared := slices.DeleteFunc(slices.Clone(old.Items), func(v *tree.Node) bool { return !tree.Contains(next.Items, v) })
		if len(shared) > 0 {
			flat.Set(keyword, tree.NewArray(shared...))
		}
	case "required":
		added := slices.DeleteFunc(slices.Clone(next.Items), func(v *tree.Node) bool { return tree.Contains(old.Items, v) })
		flat.Set(keyword, tree.NewArray(slices.Concat(old.Items, added)...))
	case "properties", "patternProperties":
		merged := old.Copy()
		for _, m := range next.Members {
			if earlier := old.Get(m.Key); earlier != nil {
				merged.Set(m.Key, Both(earlier, m.Value))
			} else {
				merged.Add(m.Key, m.Value)
			}
		}
		flat.Set(keyword, merged)
	case "items", "additionalProperties", "propertyNames":
		flat.Set(keyword, Both(old, next))
	case "minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties":
		if next.Rat().Cmp(old.Rat()) > 0 {
			flat.Set(keyword, next)
		}
	case "maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties":
		if next.Rat().Cmp(old.Rat()) < 0 {
			flat.Set(keyword, next)
		}
	default:
		if !tree.Equal(old, next) {
			flat.Set("allOf", tree.NewArray(append(flat.Get("allOf").List(), tree.NewObject().Add(keyword, next))...))
		}
	}
}

// IsClosed reports whether a flat schema refuses properties that it does not list.
func IsClosed(flat *tree.Node) bool {
	return flat.Get("additionalProperties").IsFalse() || flat.Get("unevaluatedProperties").IsFalse()
}

// IsOpen reports whether a flat schema says in so many words that it takes further properties.
func IsOpen(flat *tree.Node) bool {
	return flat.Has("patternProperties") || flat.Has("additionalProperties", "unevaluatedProperties") && !IsClosed(flat)
}

// mostAlternatives bounds the work on unions of unions.
const mostAlternatives = 512

// Alternatives returns a flat schema for each way to fit s: one, unless s is a
// union. What a union says beside its branches is merged into each.
func (d *Defs) Alternatives(s *tree.Node) []*tree.Node {
	var out []*tree.Node
	var expand func(s *tree.Node)
	expand = func(s *tree.Node) {
		flat := d.Flatten(s)
		branches := Branches(flat)
		if len(branches) == 0 {
			out = append(out, flat)
		}
		shared := flat.Without("oneOf")
		if shared == flat {
			shared = flat.Without("anyOf")
		}
		for i := 0; i < len(branches) && len(out) < mostAlternatives; i++ {
			expand(Both(shared.Without("allOf"), branches[i]))
		}
	}
	expand(s)
	return out
}

// Part returns the schema of the member called key in a value of s, or of its
// items if the value is an array. It is nil if s says nothing about that part.
func (d *Defs) Part(s *tree.Node, container tree.Kind, key string) *tree.Node {
	var options []*tree.Node
	for _, flat := range d.Alternatives(s) {
		part := flat.At("properties", key)
		if container == tree.Array {
			if part = flat.At("prefixItems", key); part == nil {
				part = flat.Get("items")
			}
		} else if part == nil && !flat.Has("patternProperties") {
			part = flat.Get("additionalProperties")
		}
		if part.Is(tree.Object) && !slices.Contains(options, part) {
			options = append(options, part)
		}
	}
	switch len(options) {
	case 0:
		return nil
	case 1:
		return options[0]
	}
	return tree.NewObject().Add("anyOf", tree.NewArray(options...))
}

// Discriminator finds a property whose string value tells object branches
// apart, and returns the values that choose each. The key is "" if there is none.
func (d *Defs) Discriminator(branches []*tree.Node) (key string, values [][]string) {
	if len(branches) < 2 {
		return "", nil
	}
	flats := make([]*tree.Node, len(branches))
	for i, branch := range branches {
		if flats[i] = d.Flatten(branch); !flats[i].Has("properties") {
			return "", nil
		}
	}
	for _, candidate := range flats[0].Get("properties").Members {
		if values := d.choosers(flats, candidate.Key); values != nil {
			return candidate.Key, values
		}
	}
	return "", nil
}

func (d *Defs) choosers(flats []*tree.Node, key string) [][]string {
	var values [][]string
	taken := map[string]bool{}
	for _, flat := range flats {
		var own []string
		for _, value := range Values(d.Flatten(flat.At("properties", key))) {
			if !value.Is(tree.String) || taken[value.Text] {
				return nil
			}
			taken[value.Text], own = true, append(own, value.Text)
		}
		if own == nil {
			return nil
		}
		values = append(values, own)
	}
	return values
}
