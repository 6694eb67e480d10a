package tree

import (
	"slices"
	"sync"
)

// longestBorrowed keeps the memory of a rare, huge text from being held for the next.
const longestBorrowed = 4 << 20

// Borrow is ParseBytes for a tree that is needed only while use runs. Its
// memory then serves the next call, so use must keep no node. It may keep strings.
func Borrow(data []byte, use func(*Node)) error {
	var p *parser
	if len(data) > longestBorrowed {
		p = new(parser)
	} else {
		p = lenders.Get().(*parser)
		defer p.giveBack()
	}
	root, err := p.parse(string(data), ParseOptions{})
	if err != nil {
		return err
	}
	use(root)
	return nil
}

var lenders = sync.Pool{New: func() any { return &parser{lent: new(lentMemory)} }}

// lentMemory is what a borrowed tree is made of.
type lentMemory struct {
	nodes   arena[Node]
	items   arena[*Node]
	members arena[Member]
}

// giveBack forgets the last text, and keeps only the room that it took.
func (p *parser) giveBack() {
	p.lent.nodes.reset()
	p.lent.items.reset()
	p.lent.members.reset()
	// The stacks are empty. What is left beyond their ends is overwritten, or goes when the pool drops the parser.
	*p = parser{lent: p.lent, items: p.items, members: p.members}
	lenders.Put(p)
}

// keepItems copies an array's items off the parser's stack.
// Nodes are shared, so an append to the copy must never find spare room.
func (p *parser) keepItems(items []*Node) []*Node {
	if p.lent == nil {
		return slices.Clip(slices.Clone(items))
	}
	return p.lent.items.clone(items)
}

// keepMembers is keepItems for an object.
func (p *parser) keepMembers(members []Member) []Member {
	if p.lent == nil {
		return slices.Clip(slices.Clone(members))
	}
	return p.lent.members.clone(members)
}

// An arena hands out pieces of blocks that it keeps for the next use.
type arena[T any] struct {
	// blocks[:full] have no room left. The length of each block is how much of it is taken.
	blocks [][]T
	full   int
}

// take returns n zero values.
func (a *arena[T]) take(n int) []T {
	const blockLength = 512
	if n > blockLength {
		return make([]T, n)
	}
	if a.full < len(a.blocks) && len(a.blocks[a.full])+n > blockLength {
		a.full++
	}
	if a.full == len(a.blocks) {
		a.blocks = append(a.blocks, make([]T, 0, blockLength))
	}
	start := len(a.blocks[a.full])
	a.blocks[a.full] = a.blocks[a.full][:start+n]
	return slices.Clip(a.blocks[a.full][start:])
}

func (a *arena[T]) clone(values []T) []T {
	piece := a.take(len(values))
	copy(piece, values)
	return piece
}

func (a *arena[T]) reset() {
	for i, block := range a.blocks {
		if len(block) == 0 {
			break
		}
		clear(block)
		a.blocks[i] = block[:0]
	}
	a.full = 0
}
