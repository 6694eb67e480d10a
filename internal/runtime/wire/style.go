package wire

import (
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
)

// textOf returns a scalar as it is written in a URL, and anything else as JSON.
func textOf(value *tree.Node) string {
	switch {
	case value.Is(tree.Number):
		return tree.Plain(value.Text)
	case value.IsScalar():
		return value.Text
	}
	return value.String()
}

// partsOf returns a value's items or members, less the nulls. A scalar is its
// own only part, and only the parts of an object have keys.
func partsOf(value *tree.Node) []tree.Member {
	if value.IsScalar() {
		return []tree.Member{{Value: value}}
	}
	var parts []tree.Member
	for _, item := range value.Items {
		if !item.Is(tree.Null) {
			parts = append(parts, tree.Member{Value: item})
		}
	}
	for _, m := range value.Members {
		if !m.Value.Is(tree.Null) {
			parts = append(parts, m)
		}
	}
	return parts
}

// join writes a value's parts with between among them, and assign after each key.
func join(value *tree.Node, between, assign string, escape escaper) string {
	if value.IsScalar() {
		return escape(textOf(value))
	}
	var written []string
	for _, part := range partsOf(value) {
		text := escape(textOf(part.Value))
		if value.Is(tree.Object) {
			text = escape(part.Key) + assign + text
		}
		written = append(written, text)
	}
	return strings.Join(written, between)
}

// delimiter returns what stands between the parts of a value that is not exploded.
func delimiter(style model.Style, escape escaper) string {
	switch style {
	case model.StyleSpace:
		return escape(" ")
	case model.StylePipe:
		return escape("|")
	case model.StyleTab:
		return escape("\t")
	default:
		return ","
	}
}

// joinInner makes text of the inner lists of a list of lists, where the spec says how.
func joinInner(slot model.Slot, value *tree.Node) *tree.Node {
	if slot.ItemStyle == "" {
		return value
	}
	inner := model.Slot{Style: slot.ItemStyle}
	return value.Map(func(_ string, item *tree.Node) *tree.Node {
		return tree.NewString(expand(inner, item, unescaped))
	})
}

// expand writes a value as one piece of text, for a path or a header. For
// {"r": 1, "g": 2} in a parameter p, the styles give:
//
//	         not exploded   exploded
//	simple   r,1,g,2        r=1,g=2
//	label    .r,1,g,2       .r=1.g=2
//	matrix   ;p=r,1,g,2     ;r=1;g=2
func expand(slot model.Slot, value *tree.Node, escape escaper) string {
	value = joinInner(slot, value)
	between := delimiter(slot.Style, escape)
	joined := func(betweenExploded string) string {
		if slot.Explode {
			return join(value, betweenExploded, "=", escape)
		}
		return join(value, between, between, escape)
	}
	switch slot.Style {
	case model.StyleJSON:
		return escape(value.String())
	case model.StyleLabel:
		return "." + joined(".")
	case model.StyleMatrix:
		if slot.Explode && value.Is(tree.Object) {
			return ";" + joined(";")
		}
		prefix := ";" + escape(slot.WireName()) + "="
		return prefix + joined(prefix)
	default:
		return joined(between)
	}
}
