package compile

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
)

// stamp records the tools in the lock, with the time of each that has changed or gone.
func (c *compiler) stamp(catalog *model.Catalog, selected []*candidate, section *lock.Section) {
	now := c.env.Now.Truncate(time.Millisecond)
	if latest := section.Latest(); !c.env.Pinned && !now.After(latest) {
		now = latest.Add(time.Millisecond) // updated_at must move even if this clock is behind the last one
	}
	earlier := map[string]*lock.Entry{}
	for _, e := range section.Tools {
		earlier[e.Name] = e
	}
	digests := digester{defs: catalog.Defs, sums: map[string][]byte{}, order: map[string]int{}}
	var entries []*lock.Entry
	for _, o := range selected {
		e, digest := o.entry, digests.tool(o.model())
		if old := earlier[e.Name]; old != nil && !old.Gone && old.Digest == digest {
			e.Changed = old.Changed
		} else {
			e.Changed = now
		}
		delete(earlier, e.Name)
		if e.Gone, e.Digest, e.Base = false, digest, o.base; o.base == e.Name {
			e.Base = ""
		}
		if c.namesAreOurs {
			for _, own := range append(slices.Clip(o.locked), e) {
				own.Operation, own.Route = o.Key, routeOf(o.model())
			}
		}
		entries = append(entries, e)
	}
	for _, e := range earlier {
		if !e.Gone {
			e.Gone, e.Digest, e.Changed = true, "", now
		}
		entries = append(entries, e)
	}
	section.Tools = entries
	catalog.UpdatedAt = section.Latest().Format(model.TimeLayout)
}

// digester sums a tool with every definition that it leads to, reading each definition once.
type digester struct {
	defs *schema.Defs
	sums map[string][]byte
	// order and stack are those of Tarjan's algorithm: definitions that lead to one another share a sum.
	order map[string]int
	stack []string
	text  []byte
}

// tool sums what the registry shows of a tool: its descriptor and its schemas.
func (d *digester) tool(t *model.Tool) string {
	sum := sha256.New()
	sum.Write([]byte(t.Name + "\n" + t.Description + "\n" + t.Catalog.Families[t.Family]))
	for _, part := range []*tree.Node{contract.Listed(t, t.Catalog.PublicURL), t.Input, t.ResultSchema()} {
		d.text = part.Append(d.text[:0])
		sum.Write(d.text)
		for _, name := range schema.Refs(part) {
			d.visit(name)
			sum.Write(d.sums[name])
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:6])
}

// visit returns the earliest unfinished definition that name leads to.
func (d *digester) visit(name string) (earliest int) {
	const finished = 1 << 30
	if d.sums[name] != nil {
		return finished
	}
	if index, started := d.order[name]; started {
		return index
	}
	index, base := len(d.order), len(d.stack)
	d.order[name], d.stack, earliest = index, append(d.stack, name), index
	for _, next := range d.defs.RefsOf(name) {
		earliest = min(earliest, d.visit(next))
	}
	if earliest < index {
		return earliest
	}
	group := slices.Sorted(slices.Values(d.stack[base:]))
	d.stack = d.stack[:base]
	sum := sha256.New()
	for _, member := range group {
		d.text = d.defs.Get(member).Append(d.text[:0])
		sum.Write(d.text)
		for _, next := range d.defs.RefsOf(member) {
			sum.Write(d.sums[next])
		}
	}
	shared := sum.Sum(nil)
	for _, member := range group {
		d.sums[member] = shared
	}
	return finished
}
