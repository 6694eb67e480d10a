package compile

import (
	"cmp"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/lock"
)

// stamp is the last stage. It records the tools in the lock, with the time of
// each that has changed or gone, and dates the catalog by the latest of those times.
func (c *compiler) stamp(catalog *model.Catalog, tools []*candidate) {
	if c.section == nil {
		catalog.UpdatedAt = cmp.Or(catalog.UpdatedAt, c.env.Now.UTC().Format(model.TimeLayout))
		return
	}
	now := c.timeOfChange()
	earlier := make(map[string]*lock.Entry, len(c.section.Tools))
	for _, e := range c.section.Tools {
		earlier[e.Name] = e
	}

	digests := newToolDigester(catalog)
	var entries []*lock.Entry
	for _, o := range tools {
		e := o.entry
		digest := digests.tool(o.model())
		e.Changed = lastChange(earlier[e.Name], digest, now)
		e.Digest = digest
		e.Gone = false
		c.recordOrigin(o)
		entries = append(entries, e)
		delete(earlier, e.Name)
	}
	for _, e := range earlier {
		if !e.Gone {
			e.Gone = true
			e.Digest = ""
			e.Changed = now
		}
		entries = append(entries, e)
	}
	c.section.Tools = entries
	catalog.UpdatedAt = c.section.Latest().Format(model.TimeLayout)
}

// timeOfChange returns the time for what changes in this run. Clients cache by
// updated_at, so it must move on even if this machine's clock is behind the last one's.
func (c *compiler) timeOfChange() time.Time {
	now := c.env.Now.Truncate(time.Millisecond)
	latest := c.section.Latest()
	if c.env.Pinned || now.After(latest) {
		return now
	}
	return latest.Add(time.Millisecond)
}

// lastChange returns when a tool of this digest last changed. old is its entry from the last run, or nil.
func lastChange(old *lock.Entry, digest string, now time.Time) time.Time {
	if old != nil && !old.Gone && old.Digest == digest {
		return old.Changed
	}
	return now
}

// recordOrigin writes down what the next run needs in order to recognise the operation.
func (c *compiler) recordOrigin(o *candidate) {
	o.entry.Base = ""
	if o.base != o.entry.Name {
		o.entry.Base = o.base
	}
	if !c.namesAreOurs {
		return
	}
	// The entries of its earlier names follow it too, so that it can get one of them back.
	id := o.identity()
	for _, e := range append([]*lock.Entry{o.entry}, o.locked...) {
		e.Operation = id.operation
		e.Route = id.route
	}
}
