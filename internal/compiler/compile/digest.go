package compile

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"math"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
)

// digestBytes is how much of a SHA-256 sum the lock keeps.
const digestBytes = 6

// digester sums a schema with every definition that it leads to, reading each definition once.
//
// A definition's sum covers the sums of those that it refers to. That has no
// end in a cycle, so definitions that lead to one another share one sum.
// Tarjan's algorithm finds those groups.
//
// Locks hold the digests. To sum anything else would date every user's tools anew.
type digester struct {
	defs *schema.Defs
	sums map[string][]byte
	// order numbers the definitions as they are first visited.
	order map[string]int
	// pending lists the visited definitions whose group is not yet complete.
	pending []string
	// buffer is reused for the JSON of each node.
	buffer []byte
}

func newDigester(defs *schema.Defs) *digester {
	return &digester{defs: defs, sums: map[string][]byte{}, order: map[string]int{}}
}

// toolDigester sums the tools of one catalog. Arguments may read its definitions in another way than results do.
type toolDigester struct{ arguments, results *digester }

func newToolDigester(c *model.Catalog) toolDigester {
	argumentDefs, _ := c.ForArguments(nil)
	return toolDigester{arguments: newDigester(argumentDefs), results: newDigester(c.Defs)}
}

// tool sums what the registry shows of a tool: its descriptor and its schemas.
func (d toolDigester) tool(t *model.Tool) string {
	sum := sha256.New()
	sum.Write([]byte(t.Name + "\n" + t.Description + "\n" + t.Catalog.Families[t.Family]))
	_, input := t.Catalog.ForArguments(t.Input)
	d.results.writeWithDefs(sum, contract.Listed(t, t.Catalog.PublicURL))
	d.arguments.writeWithDefs(sum, input)
	d.results.writeWithDefs(sum, t.ResultSchema())
	if t.Brief.On {
		sum.Write([]byte("brief"))
	}
	return hex.EncodeToString(sum.Sum(nil)[:digestBytes])
}

func (d *digester) writeWithDefs(sum hash.Hash, n *tree.Node) {
	d.write(sum, n)
	for _, name := range schema.Refs(n) {
		d.visit(name)
		sum.Write(d.sums[name])
	}
}

func (d *digester) write(sum hash.Hash, n *tree.Node) {
	d.buffer = n.Append(d.buffer[:0])
	sum.Write(d.buffer)
}

// visit sums a definition, unless it leads back to one that was visited before
// it and is still pending. It then returns the number of the earliest such one.
func (d *digester) visit(name string) (earliest int) {
	const none = math.MaxInt
	if d.sums[name] != nil {
		return none
	}
	if number, isPending := d.order[name]; isPending {
		return number
	}
	number := len(d.order)
	groupStart := len(d.pending)
	d.order[name] = number
	d.pending = append(d.pending, name)

	earliest = number
	for _, next := range d.defs.RefsOf(name) {
		earliest = min(earliest, d.visit(next))
	}
	if earliest < number {
		return earliest
	}
	d.sumGroup(d.pending[groupStart:])
	d.pending = d.pending[:groupStart]
	return none
}

// sumGroup gives one sum to definitions that lead to one another. It goes by
// name, so that the sum does not depend on which of them a tool reached first.
func (d *digester) sumGroup(group []string) {
	slices.Sort(group)
	sum := sha256.New()
	for _, name := range group {
		d.write(sum, d.defs.Get(name))
		for _, next := range d.defs.RefsOf(name) {
			sum.Write(d.sums[next]) // This is still empty for a member of the group.
		}
	}
	shared := sum.Sum(nil)
	for _, name := range group {
		d.sums[name] = shared
	}
}
