package workbench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
)

const (
	// labelDepth is how many levels of lists and maps a label spells out.
	labelDepth = 2
	// longestLabel keeps a variant's label within its menu.
	longestLabel = 40
)

// labelOf names the type of a schema.
func (o *outliner) labelOf(s *tree.Node, depth int) string {
	if !s.Is(tree.Object) || o.defs.Types(s) == schema.AnyType && schema.OnlyAnnotates(o.defs.Flatten(s)) {
		return "any"
	}
	var names []string
	for _, w := range o.waysOf(s) {
		if name := o.typeOf(w, depth); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if o.defs.Types(s).Has(schema.Null) {
		names = append(names, "null")
	}
	return strings.Join(names, " or ")
}

func (o *outliner) typeOf(w way, depth int) string {
	container := func(name string, each *tree.Node) string {
		if depth == 0 {
			return name
		}
		inner := o.labelOf(each, depth-1)
		if inner == "any" || inner == "" || strings.Contains(inner, " or ") {
			return name
		}
		return name + " of " + inner
	}
	kind := w.kind()
	switch {
	case kind == File:
		return "file"
	case kind == List:
		return container("list", w.flat.Get("items"))
	case kind == JSON:
		return "list"
	case kind == Object && !w.flat.Has("properties") && w.flat.Get("additionalProperties").Is(tree.Object):
		return container("map", w.flat.Get("additionalProperties"))
	case kind == Choice && slices.Equal(w.choices(), []string{`""`}):
		return "empty"
	}
	return w.types.Label()
}

// variantLabels returns a different label for each way to fit a union.
func (o *outliner) variantLabels(ways []way) []string {
	labels := make([]string, len(ways))
	uses := map[string]int{}
	for i, w := range ways {
		labels[i] = cmp.Or(o.tagOf(w), o.typeOf(w, labelDepth))
		uses[labels[i]]++
	}
	taken := map[string]int{}
	for i, w := range ways {
		if uses[labels[i]] > 1 {
			labels[i] = cmp.Or(traitOf(w, ways), labels[i])
		}
		labels[i] = phrase.Clip(labels[i], longestLabel)
		taken[labels[i]]++
		if count := taken[labels[i]]; count > 1 {
			labels[i] += fmt.Sprintf(" (%d)", count)
		}
	}
	return labels
}

// tagOf returns the one text that a way allows, or that a member of it does, as "card" in {"method": "card"}.
func (o *outliner) tagOf(w way) string {
	if values := schema.Values(w.flat); len(values) == 1 && values[0].Str() != "" {
		return values[0].String()
	}
	for _, property := range w.flat.Get("properties").Entries() {
		if values := schema.Values(o.defs.Flatten(property.Value)); len(values) == 1 {
			return values[0].Str()
		}
	}
	return ""
}

// traitOf returns what sets a way apart from others of its type, or "".
func traitOf(w way, all []way) string {
	isUnique := func(has func(way) bool) bool {
		return !slices.ContainsFunc(all, func(other way) bool { return other.flat != w.flat && has(other) })
	}
	for _, keyword := range []string{"title", "format"} {
		trait := w.flat.Get(keyword).Str()
		if trait != "" && isUnique(func(other way) bool { return other.flat.Get(keyword).Str() == trait }) {
			return trait
		}
	}
	if w.kind() == Choice {
		return strings.Join(w.choices(), ", ")
	}
	for _, name := range slices.Concat(w.flat.Get("required").Strings(), w.flat.Get("properties").Keys()) {
		if isUnique(func(other way) bool { return other.flat.At("properties", name) != nil }) {
			return "with " + name
		}
	}
	return ""
}

// rules holds how each constraint is worded, for the types that it applies to.
var rules = []struct {
	keyword, format string
	types           schema.TypeSet
}{
	{"format", "%s", schema.String | schema.Number},
	{"minimum", "at least %s", schema.Number},
	{"exclusiveMinimum", "above %s", schema.Number},
	{"maximum", "at most %s", schema.Number},
	{"exclusiveMaximum", "below %s", schema.Number},
	{"multipleOf", "a multiple of %s", schema.Number},
	{"minLength", "length at least %s", schema.String},
	{"maxLength", "length at most %s", schema.String},
	{"pattern", "matches %s", schema.String},
	{"contentEncoding", "%s", schema.String},
	{"contentMediaType", "%s", schema.String},
	{"minItems", "%s or more items", schema.Array},
	{"maxItems", "%s or fewer items", schema.Array},
}

func rulesOf(w way) []string {
	switch w.kind() {
	case Choice:
		return nil
	case File:
		return []string{w.flat.Get("contentMediaType").Str()}
	}
	var worded []string
	for _, rule := range rules {
		if value := w.flat.Get(rule.keyword); value != nil && w.types.Has(rule.types) {
			worded = append(worded, fmt.Sprintf(rule.format, value.Text))
		}
	}
	return worded
}

// leastSizes holds the keyword that gives each kind its least size.
var leastSizes = map[Kind]string{Text: "minLength", File: "minLength", List: "minItems", Object: "minProperties"}

func refusesEmpty(w way) bool {
	least, _ := w.flat.Get(leastSizes[w.kind()]).Int()
	return least > 0 || w.kind() == Object && len(w.flat.Get("required").List()) > 0
}
