// Package truncate cuts a JSON value down to a size, so that it stays valid and says what is missing.
package truncate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
)

const (
	// smallest is the least room in which any value has a stand-in.
	smallest = 8
	// An object with more large members than this is a map of records, and some are kept whole.
	mostShared = 8
	mostNotes  = 5
)

// Value returns JSON of at most limit bytes, and what was left out of it, or "".
func Value(value []byte, limit int) (fitted []byte, cut string) {
	if len(value) <= limit {
		return value, ""
	}
	root, err := tree.ParseBytes(value)
	if err != nil {
		root = tree.NewString(string(value))
	}
	var c cutter
	fitted = c.fit(root, max(limit, smallest), nil).JSON()
	return fitted, phrase.List(c.notes, mostNotes)
}

type cutter struct {
	notes   []string
	scratch []byte
}

func (c *cutter) note(path []string, format string, args ...any) {
	place := phrase.Clip(cmp.Or(tree.Pointer(path...), "the value"), 100)
	c.notes = append(c.notes, place+" "+fmt.Sprintf(format, args...))
}

// size is exact up to limit, and above limit otherwise.
func (c *cutter) size(n *tree.Node, limit int) int {
	if rough := n.SizeUpTo(limit); rough > limit {
		return rough
	}
	c.scratch = n.Append(c.scratch[:0])
	return len(c.scratch)
}

func (c *cutter) fit(n *tree.Node, room int, path []string) *tree.Node {
	switch {
	case c.size(n, room) <= room:
		return n
	case n.Is(tree.Array):
		return c.array(n, room, path)
	case n.Is(tree.Object):
		return c.object(n, room, path)
	case n.Is(tree.String) && len(path) > 0 && path[len(path)-1] == "base64":
		c.note(path, "is empty in place of %d characters, since a part of a file is of no use", len(n.Text))
		return tree.NewString("")
	}
	return c.text(n.Text, room, path)
}

func (c *cutter) text(text string, room int, path []string) *tree.Node {
	room -= len(`"…"`)
	end, kept := 0, 0
	for end < len(text) {
		_, width := utf8.DecodeRuneInString(text[end:])
		c.scratch = tree.AppendString(c.scratch[:0], text[end:end+width])
		if room -= len(c.scratch) - 2; room < 0 {
			break
		}
		end, kept = end+width, kept+1
	}
	// A line is the record of a CSV file or a log.
	if line := strings.LastIndexByte(text[:end], '\n'); line > end/2 {
		end, kept = line+1, utf8.RuneCountInString(text[:line+1])
	}
	c.note(path, "has the first %d of %d characters", kept, utf8.RuneCountInString(text))
	return tree.NewString(text[:end] + "…")
}

func (c *cutter) array(n *tree.Node, room int, path []string) *tree.Node {
	kept, left := 0, room-1
	for ; kept < len(n.Items); kept++ {
		if left -= c.size(n.Items[kept], left) + 1; left < 0 {
			break
		}
	}
	partial := kept == 0 && room-2 >= smallest
	if partial {
		kept = 1
	}
	if kept < len(n.Items) {
		c.note(path, "has the first %d of %d items", kept, len(n.Items))
	}
	if partial {
		return tree.NewArray(c.fit(n.Items[0], room-2, append(path, "0")))
	}
	return tree.NewArray(n.Items[:kept]...)
}

// object keeps its small members whole, since they are the counts and cursors,
// and shares the rest of the room evenly among the large ones.
func (c *cutter) object(n *tree.Node, room int, path []string) *tree.Node {
	sizes, left := make([]int, len(n.Members)), room-1
	for i, m := range n.Members {
		sizes[i] = c.size(m.Value, room)
		left -= c.overhead(m.Key)
	}
	share, large := 0, 0
	for i, size := range slices.Sorted(slices.Values(sizes)) {
		if share = left / (len(sizes) - i); size > share {
			large = len(sizes) - i
			break
		}
		left -= size
	}
	out := tree.NewObject()
	if share >= smallest && large <= mostShared {
		for _, m := range n.Members {
			out.Add(m.Key, c.fit(m.Value, share, append(path, m.Key)))
		}
		return out
	}
	left = room - 1
	for i, m := range n.Members {
		if need := c.overhead(m.Key) + sizes[i]; need <= left {
			left -= need
			out.Add(m.Key, m.Value)
		}
	}
	if first := n.Members[0]; len(out.Members) == 0 && left-c.overhead(first.Key) >= smallest {
		out.Add(first.Key, c.fit(first.Value, left-c.overhead(first.Key), append(path, first.Key)))
	}
	c.note(path, "has %d of %d members", len(out.Members), len(n.Members))
	return out
}

// overhead is what a member costs beside its value.
func (c *cutter) overhead(key string) int {
	c.scratch = tree.AppendString(c.scratch[:0], key)
	return len(c.scratch) + len(":,")
}
