package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/nested"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
)

// announce reports a new tool.
func (c *comparer) announce(t *model.Tool) {
	if t.ReadOnly() {
		c.add(Safe, "", "new read-only tool: %s", contract.Summary(t))
	} else {
		c.add(Safe, "", "new write tool: %s Side effects: %s", contract.Summary(t), t.SideEffects)
	}
}

func (c *comparer) compareTools(old, now *model.Tool) {
	earlier := len(c.changes)
	c.compareEffects(old, now)
	c.compareText(Breaking, "", "its id in the registry", old.ID, now.ID)
	c.compareText(Breaking, "", "the server", serverOf(old), serverOf(now))
	c.compareText(Safe, "", "the request", routeOf(old), routeOf(now))
	c.compareText(Reworded, "", "the description", old.Description, now.Description)
	c.compareAccess(old, now)
	c.compareText(Safe, "", "the fixed arguments", fixedText(old), fixedText(now))
	c.compareBound(old, now)
	c.compareSupplied(old, now)
	c.compareNested(old, now)
	c.compareSchemas(input, "/input", old.Input, now.Input)
	c.compareSchemas(input, "/input", old.BodyRules(), now.BodyRules())
	c.compareSchemas(output, "/output", old.ResultSchema(), now.ResultSchema())
	c.compareOtherAnswers(old, now)
	c.compareParams(old, now)
	c.comparePaging(old, now)
	if len(c.changes) == earlier {
		c.compareDetails(old, now)
	}
}

func serverOf(t *model.Tool) string { return strings.TrimRight(t.Server(), "/") }

func routeOf(t *model.Tool) string {
	method, path := t.Route()
	return method + " " + path
}

func fixedText(t *model.Tool) string {
	if t.Fixed == nil {
		return "{}"
	}
	return t.Fixed.Sorted().String()
}

func (c *comparer) compareBound(old, now *model.Tool) {
	wasBound := schema.Properties(old.Bound)
	for _, is := range now.Bound.Get("properties").Entries() {
		path := pointerToSupplied(now, is.Key)
		if was := wasBound.Get(is.Key); was != nil {
			c.compareSchemas(input, path, was, is.Value)
		} else {
			c.add(Breaking, path, "the program must now supply this bound argument")
		}
	}
}

// compareSupplied finds the fixed and bound arguments that are gone, and so no longer limit what a call reaches.
func (c *comparer) compareSupplied(old, now *model.Tool) {
	input := &nested.Input{Defs: now.Catalog.Defs, Root: now.Input}
	for _, name := range old.SuppliedNames() {
		path := pathToSupplied(old, name)
		isListed := input.Lists(path) || input.TakesUnlisted(path) && len(path) > 1
		isSamePlace := func(other string) bool { return slices.Equal(pathToSupplied(now, other), path) }
		if !slices.ContainsFunc(now.SuppliedNames(), isSamePlace) && !isListed {
			c.add(Breaking, pointerToSupplied(old, name), "this fixed or bound argument is no longer sent")
		}
	}
}

// compareOtherAnswers compares the events of a stream, and the successes that differ from the usual one.
func (c *comparer) compareOtherAnswers(old, now *model.Tool) {
	switch {
	case old.Plan().Stream == nil:
	case now.Plan().Stream == nil:
		c.add(Breaking, "", "it no longer streams")
	default:
		c.compareSchemas(output, "/event", old.EventSchema(), now.EventSchema())
	}
	for _, was := range old.Responses {
		for _, is := range now.Responses {
			if was.IsSuccess() && slices.Contains(is.Statuses, was.Statuses[0]) {
				c.compareSchemas(output, "/output/"+was.Statuses[0], was.Schema, is.Schema)
			}
		}
	}
}

func (c *comparer) compareParams(old, now *model.Tool) {
	placeOf := func(p model.Param) string { return string(p.In) + " " + p.WireName() }
	places := map[string]string{}
	for _, p := range now.Plan().Params {
		places[p.Arg] = placeOf(p)
	}
	for _, p := range old.Plan().Params {
		if place, isParam := places[p.Arg]; isParam {
			c.compareText(Safe, tree.Pointer("input", p.Arg), "where it is sent", placeOf(p), place)
		}
	}
}

// compareDetails is for a tool in which nothing larger differs, so that the report names every tool that changed.
func (c *comparer) compareDetails(old, now *model.Tool) {
	c.compareText(Reworded, "", "what it says it returns", old.Returns, now.Returns)
	c.compareText(Reworded, "", "the title", old.Title, now.Title)
	c.compareText(Reworded, "/input", "the wording", wording(old), wording(now))
	was, is := old.Plan(), now.Plan()
	was.Paging, is.Paging = nil, nil
	if !sameJSON(was, is) || !sameJSON(old.Nested, now.Nested) {
		c.add(Safe, "", "its arguments are sent in another way")
	}
	if !sameJSON(notesOn(old), notesOn(now)) {
		c.add(Safe, "", "its tags, hints, examples or entry in the registry changed")
	}
}

func sameJSON[T any](a, b T) bool { return tree.Equal(tree.MustFrom(a), tree.MustFrom(b)) }

// notes is what a source says about a tool that shapes no call.
type notes struct {
	Listing  model.Listing
	Hints    model.Hints
	Examples []model.Example
	Tags     []string
}

func notesOn(t *model.Tool) notes {
	return notes{Listing: t.Listing, Hints: t.Hints, Examples: t.Examples, Tags: t.Tags}
}

// wording returns all that a model reads in a tool's arguments besides their constraints.
func wording(t *model.Tool) string {
	var texts []string
	schema.Walk(t.InputSchema(), func(s *tree.Node) {
		for _, keyword := range []string{"description", "title", "examples"} {
			if text := s.Get(keyword); text != nil {
				texts = append(texts, cmp.Or(text.Text, text.String()))
			}
		}
	})
	slices.Sort(texts)
	return strings.Join(slices.Compact(texts), " | ")
}
