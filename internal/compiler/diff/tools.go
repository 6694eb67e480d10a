package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/text/phrase"
)

// Catalogs compares the tools of the same name, and lists those that only one catalog has.
func Catalogs(before, after *model.Catalog) *Report {
	c := &comparer{before: before.Defs, after: after.Defs, changes: []Change{}, altered: alteredDefs(before, after)}
	newer := map[string]*model.Tool{}
	for _, t := range after.Tools {
		newer[t.Name] = t
	}
	for _, old := range before.Tools {
		if c.tool = old.Name; newer[old.Name] == nil {
			c.add(Breaking, "", "the tool was removed")
			continue
		}
		c.compareTools(old, newer[old.Name])
		delete(newer, old.Name)
	}
	for _, t := range after.Tools {
		if c.tool = t.Name; newer[t.Name] != nil && t.ReadOnly() {
			c.add(Safe, "", "new read-only tool: %s", contract.Summary(t))
		} else if newer[t.Name] != nil {
			c.add(Safe, "", "new write tool: %s Side effects: %s", contract.Summary(t), t.SideEffects)
		}
	}
	return &Report{slices.ContainsFunc(c.changes, func(change Change) bool { return change.Kind == Breaking }), c.changes}
}

// alteredDefs returns the definitions that differ, or lead to one that does. The others need no comparing.
func alteredDefs(before, after *model.Catalog) map[string]bool {
	var roots []*tree.Node
	for _, t := range before.Tools {
		roots = append(roots, t.Schemas()...)
	}
	altered, users := map[string]bool{}, map[string][]string{}
	var queue []string
	for _, name := range before.Defs.Closure(roots...) {
		for _, used := range before.Defs.RefsOf(name) {
			users[used] = append(users[used], name)
		}
		if !tree.Equal(before.Defs.Get(name), after.Defs.Get(name)) {
			queue = append(queue, name)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !altered[name] {
			altered[name], queue = true, append(queue, users[name]...)
		}
	}
	return altered
}

type comparer struct {
	before, after *schema.Defs
	altered       map[string]bool
	tool          string
	changes       []Change
}

func (c *comparer) add(kind Kind, path, format string, args ...any) {
	c.changes = append(c.changes, Change{c.tool, kind, path, fmt.Sprintf(format, args...)})
}

// changed adds a change if the texts differ. Of long texts it shows the part from where they do.
func (c *comparer) changed(kind Kind, path, what, old, now string) {
	if old == now {
		return
	}
	const context, longest = 60, 400
	same := 0
	for same < min(len(old), len(now)) && old[same] == now[same] {
		same++
	}
	show := func(text string) string {
		if start := strings.LastIndexByte(text[:max(0, same-context)], ' '); start > 0 && max(len(old), len(now)) > longest {
			text = "…" + text[start:]
		}
		return `"` + phrase.Clip(text, longest) + `"`
	}
	c.add(kind, path, "%s changed from %s to %s", what, show(old), show(now))
}

func (c *comparer) compareTools(old, now *model.Tool) {
	first := len(c.changes)
	switch {
	case old.ReadOnly() && !now.ReadOnly():
		c.add(Breaking, "", "a read turned into a write: %s", now.SideEffects)
	case !old.ReadOnly() && now.ReadOnly():
		c.add(Safe, "", "it no longer has side effects")
	case routeOf(old) == routeOf(now):
		c.changed(Reworded, "", "what it says of its side effects", old.SideEffects, now.SideEffects)
	}
	c.changed(Breaking, "", "its id in the registry", old.ID, now.ID)
	c.changed(Breaking, "", "the server", strings.TrimRight(old.Server(), "/"), strings.TrimRight(now.Server(), "/"))
	c.changed(Safe, "", "the request", routeOf(old), routeOf(now))
	c.changed(Reworded, "", "the description", old.Description, now.Description)
	c.compareAccess(old, now)
	c.changed(Safe, "", "the fixed arguments", objectText(old.Fixed), objectText(now.Fixed))
	for _, name := range now.Bound.Get("properties").Keys() {
		if old.Bound.At("properties", name) == nil {
			c.add(Breaking, tree.Pointer("input", name), "the program must now supply this bound argument")
		} else {
			c.compareSchemas(true, tree.Pointer("input", name), old.Bound.At("properties", name), now.Bound.At("properties", name))
		}
	}
	c.compareSchemas(true, "/input", old.Input, now.Input)
	c.compareSchemas(true, "/input", bodyRules(old), bodyRules(now))
	c.compareSchemas(false, "/output", old.ResultSchema(), now.ResultSchema())
	c.compareParams(old.HTTP, now.HTTP)
	if len(c.changes) > first {
		return
	}
	// Whatever else differs is small, but the tool must still be named.
	c.changed(Reworded, "", "what it says it returns", old.Returns, now.Returns)
	c.changed(Reworded, "", "the title", old.Title, now.Title)
	c.changed(Reworded, "/input", "the wording", wording(old), wording(now))
	if !tree.Equal(tree.MustFrom(old.HTTP), tree.MustFrom(now.HTTP)) {
		c.add(Safe, "", "its arguments are sent in another way")
	}
	if !tree.Equal(tree.MustFrom([]any{old.Listing, old.Hints, old.Examples, old.Tags}), tree.MustFrom([]any{now.Listing, now.Hints, now.Examples, now.Tags})) {
		c.add(Safe, "", "its tags, hints, examples or entry in the registry changed")
	}
}

func (c *comparer) compareParams(old, now *model.HTTP) {
	for _, was := range cmp.Or(old, &model.HTTP{}).Params {
		for _, is := range cmp.Or(now, &model.HTTP{}).Params {
			if was.Arg == is.Arg {
				c.changed(Safe, tree.Pointer("input", was.Arg), "where it is sent", string(was.In)+" "+was.WireName(), string(is.In)+" "+is.WireName())
			}
		}
	}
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

func securityOf(t *model.Tool) []map[string][]string { return cmp.Or(t.HTTP, &model.HTTP{}).Security }

func routeOf(t *model.Tool) string {
	method, path := t.Route()
	return method + " " + path
}

func objectText(object *tree.Node) string {
	if object == nil {
		return "{}"
	}
	return object.Sorted().String()
}

func bodyRules(t *model.Tool) *tree.Node {
	if t.HTTP == nil || t.HTTP.Body == nil {
		return nil
	}
	return t.HTTP.Body.Rules
}

func callable(t *model.Tool) bool { return t.Runnable() && contract.TermsOf(t).Status != "unavailable" }

func (c *comparer) compareAccess(old, now *model.Tool) {
	if callable(old) && !callable(now) {
		c.add(Breaking, "", "it can no longer be run")
	}
	if contract.TermsOf(old).Anonymous && !contract.TermsOf(now).Anonymous || contract.TermsOf(old).Capability != contract.TermsOf(now).Capability {
		c.add(Breaking, "", "the registry now wants a token with %s", contract.TermsOf(now).Capability)
	}
	if was, is := old.Listing.Limits.MaxInputBytes, now.Listing.Limits.MaxInputBytes; is > 0 && (was == 0 || is < was) {
		c.add(Breaking, "/input", "may now be only %d bytes", is)
	}
	had, has := schemesOf(old), schemesOf(now)
	for _, name := range slices.Sorted(maps.Keys(had)) {
		if scheme, kept := has[name]; kept {
			c.changed(Breaking, "", "the token URL of "+name, had[name].TokenURL+had[name].UserTokenURL, scheme.TokenURL+scheme.UserTokenURL)
			if was := had[name]; scheme.Kind != was.Kind || scheme.In != was.In || scheme.Name != was.Name {
				c.add(Safe, "", "the credential for %s is sent in another way", name)
			}
		}
	}
	for _, held := range securityOf(old) {
		suffices := func(needed map[string][]string) bool {
			return !slices.ContainsFunc(slices.Collect(maps.Keys(needed)), func(name string) bool { _, ok := held[name]; return !ok })
		}
		if len(has) > 0 && !slices.ContainsFunc(securityOf(now), suffices) {
			c.add(Breaking, "", "a credential for %s is no longer enough", strings.Join(slices.Sorted(maps.Keys(held)), " and "))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(has)) {
		if _, known := had[name]; !known {
			c.add(Safe, "", "it now takes a credential for %s", name)
		}
	}
}

func schemesOf(t *model.Tool) map[string]model.Scheme {
	schemes := map[string]model.Scheme{}
	for _, alternative := range securityOf(t) {
		for name := range alternative {
			schemes[name] = t.Catalog.Schemes[name]
		}
	}
	return schemes
}
