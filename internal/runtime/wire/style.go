package wire

import (
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
)

// text returns a scalar as it is written in a URL, and anything else as JSON.
func text(value *tree.Node) string {
	switch {
	case value.Is(tree.Number):
		return tree.Plain(value.Text)
	case value.IsScalar():
		return value.Text
	}
	return value.String()
}

// flatten returns a value's parts, less the nulls. Only those of an object have keys.
func flatten(value *tree.Node) []tree.Member {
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

// join writes a value's parts with between after each, and assign after each key.
func join(value *tree.Node, between, assign string, esc func(string) string) string {
	var out []string
	for _, part := range flatten(value) {
		if value.Is(tree.Object) {
			out = append(out, esc(part.Key)+assign+esc(text(part.Value)))
		} else {
			out = append(out, esc(text(part.Value)))
		}
	}
	return strings.Join(out, between)
}

// delimiter returns what stands between the parts of a value that is not exploded.
func delimiter(style model.Style, esc func(string) string) string {
	switch style {
	case model.StyleSpace:
		return esc(" ")
	case model.StylePipe:
		return esc("|")
	case model.StyleTab:
		return esc("\t")
	default:
		return ","
	}
}

// joinInner makes text of the inner lists of a list of lists, where the spec says how.
func joinInner(slot model.Slot, value *tree.Node) *tree.Node {
	if slot.ItemStyle == "" {
		return value
	}
	return value.Map(func(_ string, item *tree.Node) *tree.Node {
		return tree.NewString(expand(model.Slot{Style: slot.ItemStyle}, item, strings.Clone))
	})
}

// expand writes a value as one piece of text, for a path or a header.
func expand(slot model.Slot, value *tree.Node, esc func(string) string) string {
	value = joinInner(slot, value)
	between := delimiter(slot.Style, esc)
	joined := func(exploded string) string {
		if slot.Explode {
			return join(value, exploded, "=", esc)
		}
		return join(value, between, between, esc)
	}
	switch slot.Style {
	case model.StyleJSON:
		return esc(value.String())
	case model.StyleLabel:
		return "." + joined(".")
	case model.StyleMatrix:
		if slot.Explode && value.Is(tree.Object) {
			return ";" + joined(";")
		}
		prefix := ";" + esc(slot.WireName()) + "="
		return prefix + joined(prefix)
	default:
		return joined(between)
	}
}

// pairs writes a value as name=value pairs, for a query, a cookie or a form.
func pairs(slot model.Slot, value *tree.Node, esc func(string) string) []string {
	value = joinInner(slot, value)
	w := pairWriter{name: esc, value: esc}
	if slot.AllowReserved {
		w.value = escapeReserved
	}
	name, parts := slot.WireName(), flatten(value)
	nested := false
	for _, part := range parts {
		nested = nested || !part.Value.IsScalar()
	}
	switch {
	case slot.Style == model.StyleJSON:
		w.add(name, value.String())
	case slot.Style == model.StyleDeep || value.IsScalar() || nested && value.Is(tree.Array):
		w.brackets(name, value)
	case len(parts) == 0:
	case !slot.Explode:
		between := delimiter(slot.Style, esc)
		w.pairs = append(w.pairs, esc(name)+"="+join(value, between, between, w.value))
	case value.Is(tree.Array):
		for _, part := range parts {
			w.add(name, text(part.Value))
		}
	default:
		for _, part := range parts {
			member := formSlot(part.Key, part.Value)
			member.AllowReserved = slot.AllowReserved
			w.pairs = append(w.pairs, pairs(member, part.Value, esc)...)
		}
	}
	return w.pairs
}

// formSlot is how a form's field is written if the spec does not say: a list
// repeats its key, and an object takes brackets.
func formSlot(name string, value *tree.Node) model.Slot {
	if value.Is(tree.Object) {
		return model.Slot{Arg: name, Style: model.StyleDeep}
	}
	return model.Slot{Arg: name, Explode: true}
}

// wholeQuery writes the one value that OpenAPI 3.2 lets stand for a whole query string.
func wholeQuery(slot model.Slot, value *tree.Node) []string {
	if slot.Style == model.StyleJSON {
		return []string{escapeQuery(value.String())}
	}
	if !value.Is(tree.Object) {
		return []string{escapeQuery(text(value))}
	}
	return pairs(model.Slot{Explode: true}, value, escapeQuery)
}

type pairWriter struct {
	name, value func(string) string
	pairs       []string
}

func (w *pairWriter) add(name, value string) {
	w.pairs = append(w.pairs, w.name(name)+"="+w.value(value))
}

// brackets writes items[0][price]=… for each scalar in the value.
func (w *pairWriter) brackets(name string, value *tree.Node) {
	if value.IsScalar() {
		w.add(name, text(value))
	}
	for i, item := range value.Items {
		w.brackets(strings.TrimSuffix(name, "[]")+"["+strconv.Itoa(i)+"]", item)
	}
	for _, m := range value.Members {
		w.brackets(name+"["+m.Key+"]", m.Value)
	}
}

// cookiePairs writes a cookie. AllowReserved stands for OpenAPI 3.2's cookie style, which leaves "%" alone.
func cookiePairs(slot model.Slot, value *tree.Node) []string {
	keep := cookieOctets
	if slot.AllowReserved {
		keep, slot.AllowReserved = keep+"%", false
	}
	return pairs(slot, value, func(text string) string { return escape(text, keep) })
}
