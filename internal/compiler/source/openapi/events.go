package openapi

import (
	"cmp"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// describeEvents gives a plan the schema of its events' payloads. A fault only leaves them untyped.
//
// An itemSchema describes one event. A schema may too, or a list of them, or the whole body as a string.
func (r *reader) describeEvents(plan *model.Stream, content *tree.Node) {
	isItem := content.Has("itemSchema")
	source := cmp.Or(content.Get("itemSchema"), content.Get("schema"))
	if list, _ := r.doc.Deref(source); !isItem && list.Has("items") {
		source = list.Get("items")
	}
	if source == nil {
		return
	}
	if plan.Framing == model.ServerSent {
		e := envelope{reader: r, seen: map[*tree.Node]bool{}}
		e.read(source)
		if len(e.data) > 0 && (isItem || !e.hasOtherFields) {
			r.describeData(plan, e.data, isItem)
			return
		}
	}
	event := r.eventSchema(source)
	if isItem || r.typesBesidesNull(event) != schema.String {
		plan.Event = event
	}
}

// eventSchema returns a schema in normal form, or nil if it says nothing.
func (r *reader) eventSchema(source *tree.Node) *tree.Node {
	event, err := r.schemas.Schema(source)
	if err != nil {
		r.warn(err, "that part of the events is left untyped")
	}
	if !event.Is(tree.Object) || schema.OnlyAnnotates(event) {
		return nil
	}
	return event
}

// An envelope is a schema of a server-sent event's own fields, whose data then holds the payload.
// It is read as the spec wrote it, since the normal form has no contentSchema.
type envelope struct {
	reader *reader
	seen   map[*tree.Node]bool
	// data has the schema of that field in each part and branch.
	data           []*tree.Node
	hasOtherFields bool
}

func (e *envelope) read(source *tree.Node) {
	s, _ := e.reader.doc.Deref(source)
	if s == nil || e.seen[s] {
		return
	}
	e.seen[s] = true
	for _, property := range s.Get("properties").Entries() {
		if property.Key == "data" {
			e.data = append(e.data, property.Value)
		} else if !slices.Contains([]string{"event", "id", "retry"}, property.Key) {
			e.hasOtherFields = true
		}
	}
	for _, part := range slices.Concat(s.Get("allOf").List(), s.Get("oneOf").List(), s.Get("anyOf").List()) {
		e.read(part)
	}
}

// describeData gives a plan the payloads that the data fields describe.
// isExact is set where the spec's version says that a string there is text.
func (r *reader) describeData(plan *model.Stream, data []*tree.Node, isExact bool) {
	var payloads []*tree.Node
	isText := isExact
	for _, source := range data {
		field, _ := r.doc.Deref(source)
		if field.Has("contentSchema") {
			source = field.Get("contentSchema")
		}
		payload := r.eventSchema(source)
		isString := payload != nil && !field.Has("contentSchema") && r.typesBesidesNull(payload) == schema.String
		switch {
		case isString:
			// Beside typed payloads, this is the sentinel, or what all the branches have in common.
			isText = isText && !isJSON(field.Get("contentMediaType").Str())
		case payload == nil:
			isText = false
		default:
			payloads = append(payloads, payload)
		}
	}
	payloads = schema.Distinct(payloads)
	switch {
	case len(payloads) > 1:
		plan.Event = schema.AnyOf(payloads...)
	case len(payloads) == 1:
		plan.Event = payloads[0]
	case isText:
		plan.IsText = true
		plan.Event = schema.OfType("string")
	}
}
