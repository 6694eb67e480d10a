package wire

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
)

// pairs writes a value as name=value pairs, for a query, a cookie or a form.
func pairs(slot model.Slot, value *tree.Node, escape escaper) []string {
	w := pairWriter{escapeName: escape, escapeValue: escape}
	if slot.AllowReserved {
		w.escapeValue = escapeReserved
	}
	w.write(slot, joinInner(slot, value))
	return w.pairs
}

// cookiePairs writes a cookie. AllowReserved stands for OpenAPI 3.2's cookie style, which leaves "%" alone.
func cookiePairs(slot model.Slot, value *tree.Node) []string {
	keep := cookieOctets
	if slot.AllowReserved {
		keep += "%"
		slot.AllowReserved = false
	}
	return pairs(slot, value, func(text string) string { return escape(text, keep) })
}

// withFormStyle says how a form's field is written if the spec does not: a list
// repeats its key, and an object takes brackets.
func withFormStyle(slot model.Slot, value *tree.Node) model.Slot {
	slot.Explode = true
	if value.Is(tree.Object) {
		slot.Style = model.StyleDeep
	}
	return slot
}

type pairWriter struct {
	escapeName, escapeValue escaper
	pairs                   []string
}

func (w *pairWriter) add(name, value string) {
	w.pairs = append(w.pairs, w.escapeName(name)+"="+w.escapeValue(value))
}

func (w *pairWriter) write(slot model.Slot, value *tree.Node) {
	name := slot.WireName()
	switch {
	case slot.Style == model.StyleJSON:
		w.add(name, value.String())
	case value.IsScalar():
		w.add(name, textOf(value))
	case slot.Style == model.StyleDeep || isListOfContainers(value):
		w.brackets(name, value)
	case !slot.Explode:
		w.delimited(slot, value)
	case value.Is(tree.Array):
		for _, item := range partsOf(value) {
			w.add(name, textOf(item.Value))
		}
	default:
		// An exploded object leaves out its own name, and each member stands for itself.
		for _, m := range partsOf(value) {
			w.write(withFormStyle(model.Slot{Arg: m.Key}, m.Value), m.Value)
		}
	}
}

// isListOfContainers finds the values for which OpenAPI defines no style, and most servers read brackets.
func isListOfContainers(value *tree.Node) bool {
	return slices.ContainsFunc(value.Items, func(item *tree.Node) bool {
		return item.Is(tree.Array) || item.Is(tree.Object)
	})
}

// delimited writes one pair such as ids=1,2,3, or none for a value without parts.
func (w *pairWriter) delimited(slot model.Slot, value *tree.Node) {
	if len(partsOf(value)) == 0 {
		return
	}
	between := delimiter(slot.Style, w.escapeName)
	joined := join(value, between, between, w.escapeValue)
	w.pairs = append(w.pairs, w.escapeName(slot.WireName())+"="+joined)
}

// brackets writes items[0][price]=… for each scalar in the value.
func (w *pairWriter) brackets(name string, value *tree.Node) {
	if value.IsScalar() {
		w.add(name, textOf(value))
	}
	for i, item := range value.Items {
		// A name such as ids[] already has the brackets that the index goes into.
		w.brackets(strings.TrimSuffix(name, "[]")+"["+strconv.Itoa(i)+"]", item)
	}
	for _, m := range value.Members {
		w.brackets(name+"["+m.Key+"]", m.Value)
	}
}
