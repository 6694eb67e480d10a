// Package diff tells what changed between two catalogs, from the caller's side.
//
// [Catalogs] compares what a model sees and what its calls do. [GoChanges]
// compares the bindings, which can break where no call does: an argument that
// becomes optional becomes a pointer.
package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
)

// Catalogs compares the tools of the same name, and lists those that only one catalog has.
func Catalogs(before, after *model.Catalog) *Report {
	c := &comparer{before: before.Defs, after: after.Defs, altered: alteredDefs(before, after), changes: []Change{}}
	c.relaxed = after.Relaxed
	olds, nows := byName(before), byName(after)
	for _, old := range before.Tools {
		c.tool = old.Name
		if now := nows[old.Name]; now != nil {
			c.compareTools(old, now)
		} else {
			c.add(Breaking, "", "the tool was removed")
		}
	}
	for _, now := range after.Tools {
		if olds[now.Name] == nil {
			c.tool = now.Name
			c.announce(now)
		}
	}
	isBreaking := func(change Change) bool { return change.Kind == Breaking }
	return &Report{Breaks: slices.ContainsFunc(c.changes, isBreaking), Changes: c.changes}
}

func byName(c *model.Catalog) map[string]*model.Tool {
	tools := make(map[string]*model.Tool, len(c.Tools))
	for _, t := range c.Tools {
		tools[t.Name] = t
	}
	return tools
}

// alteredDefs returns the definitions that differ, or lead to one that does. The others need no comparing.
func alteredDefs(before, after *model.Catalog) map[string]bool {
	var roots []*tree.Node
	for _, t := range before.Tools {
		roots = append(roots, t.Schemas()...)
	}
	var queue []string
	users := map[string][]string{}
	for _, name := range before.Defs.Closure(roots...) {
		for _, used := range before.Defs.RefsOf(name) {
			users[used] = append(users[used], name)
		}
		if !tree.Equal(before.Defs.Get(name), after.Defs.Get(name)) {
			queue = append(queue, name)
		}
	}
	altered := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !altered[name] {
			altered[name] = true
			queue = append(queue, users[name]...)
		}
	}
	return altered
}

// comparer gathers the changes. Throughout this package, old and was are of
// the catalog before, and now and is are of the catalog after.
type comparer struct {
	before, after *schema.Defs
	altered       map[string]bool
	// relaxed is set if a oneOf in the arguments of the later catalog means at least one.
	relaxed bool
	// tool names the tool that is being compared.
	tool    string
	changes []Change
}

func (c *comparer) add(kind Kind, path, format string, args ...any) {
	c.changes = append(c.changes, Change{Tool: c.tool, Kind: kind, Path: path, Message: fmt.Sprintf(format, args...)})
}

// compareText adds a change if the texts differ. subject starts its message.
func (c *comparer) compareText(kind Kind, path, subject, old, now string) {
	if old == now {
		return
	}
	was, is := excerpts(old, now)
	c.add(kind, path, `%s changed from "%s" to "%s"`, subject, was, is)
}

// excerpts shortens two long texts to the part from a few words before they differ.
func excerpts(old, now string) (was, is string) {
	const (
		longest = 400
		context = 60
	)
	if max(len(old), len(now)) <= longest {
		return old, now
	}
	same := 0
	for same < min(len(old), len(now)) && old[same] == now[same] {
		same++
	}
	if start := strings.LastIndexByte(old[:max(0, same-context)], ' '); start > 0 {
		old = "…" + old[start:]
		now = "…" + now[start:]
	}
	return phrase.Clip(old, longest), phrase.Clip(now, longest)
}
