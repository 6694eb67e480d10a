package shape

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/toolc/toolc/internal/json/rawjson"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
)

// DefaultLimit is how many bytes of a result a model is shown.
const DefaultLimit = 64 << 10

const (
	// smallestRoom is the least in which any value has a stand-in.
	smallestRoom = 8
	// An object with more large members than this is a map of records, of which some are kept whole.
	mostShared = 8
	mostNotes  = 5

	// Each level that is cut reads its text again. After this much reading, what
	// is left is cut as text, so that a huge value nested thousands deep stays cheap.
	readingPerByte = 16
	readingFloor   = 16 << 20
)

// Truncate returns valid JSON of at most limit bytes, and a note of what was
// left out of it, or "". It keeps whole records where it can.
func Truncate(value []byte, limit int) (fitted []byte, cut string) {
	if len(value) <= limit {
		return value, ""
	}
	c := cutter{readingLeft: readingFloor + readingPerByte*int64(len(value))}
	room := max(limit, smallestRoom)
	if json.Valid(value) {
		c.fit(rawjson.NewCursor(value).Take(), room)
	} else {
		c.text(value, room)
	}
	return c.out, phrase.List(c.notes, mostNotes)
}

// Failure returns a *toolc.Error as the problem object that a model is shown.
func Failure(err error) []byte {
	object, _ := tree.Marshal(err)
	object, _ = Truncate(object, DefaultLimit)
	return object
}

type cutter struct {
	out   []byte
	notes []string
	// path leads to the value that is being cut.
	path        []string
	readingLeft int64
}

func (c *cutter) note(format string, args ...any) {
	place := cmp.Or(tree.Pointer(c.path...), "the value")
	c.notes = append(c.notes, phrase.Clip(place, 100)+" "+fmt.Sprintf(format, args...))
}

// fit appends the value, or as much of it as fits in room bytes.
func (c *cutter) fit(value rawjson.Value, room int) {
	if value.Size <= room {
		c.out = value.Append(c.out)
		return
	}
	c.readingLeft -= int64(len(value.Text))
	first := value.Text[0]
	switch {
	case first == '"':
		c.string(value.Text, 0, room)
	case first == '[' && c.readingLeft > 0:
		c.array(value.Text, room)
	case first == '{' && c.readingLeft > 0:
		c.object(value.Text, room)
	default:
		c.text(value.Text, room)
	}
}

func (c *cutter) fitChild(step string, value rawjson.Value, room int) {
	c.path = append(c.path, step)
	c.fit(value, room)
	c.path = c.path[:len(c.path)-1]
}

// array keeps the first items whole. If even the first is too large, it keeps a part of that.
func (c *cutter) array(text []byte, room int) {
	in := rawjson.NewCursor(text)
	var first rawjson.Value
	kept, total := 0, 0
	left := room - len("[")
	c.out = append(c.out, '[')
	for i := range in.Items() {
		item := in.Take()
		if i == 0 {
			first = item
		}
		total++
		if left >= 0 {
			left -= item.Size + len(",")
		}
		if left >= 0 {
			c.out = item.Append(separate(c.out))
			kept++
		}
	}

	keepsPart := kept == 0 && room-len("[]") >= smallestRoom
	if keepsPart {
		kept = 1
	}
	if kept < total {
		c.note("has the first %d of %d items", kept, total)
	}
	if keepsPart {
		c.fitChild("0", first, room-len("[]"))
	}
	c.out = append(c.out, ']')
}

// object keeps the small members whole, since they are the counts and cursors,
// and shares the rest of the room evenly among the large ones.
func (c *cutter) object(text []byte, room int) {
	c.out = append(c.out, '{')
	if share, ok := evenShare(text, room); ok {
		in := rawjson.NewCursor(text)
		for key := range in.Keys() {
			c.member(key, in.Take(), share)
		}
	} else {
		c.someMembers(text, room)
	}
	c.out = append(c.out, '}')
}

func (c *cutter) member(key rawjson.Key, value rawjson.Value, room int) {
	c.out = appendKey(c.out, key)
	c.fitChild(string(key.Name()), value, room)
}

// overhead is what a member costs beside its value.
func overhead(key rawjson.Key) int { return len(key) + len(":,") }

// evenShare returns the room that each large member of an object can have, if every member is to be kept.
func evenShare(object []byte, room int) (share int, ok bool) {
	in := rawjson.NewCursor(object)
	left := room - len("{")
	var sizes []int
	for key := range in.Keys() {
		left -= overhead(key)
		if left < 0 {
			return 0, false
		}
		sizes = append(sizes, in.Take().Size)
	}
	slices.Sort(sizes)
	for i, size := range sizes {
		large := len(sizes) - i
		share = left / large
		if size > share {
			return share, share >= smallestRoom && large <= mostShared
		}
		left -= size
	}
	return share, true
}

// someMembers keeps each member that still fits whole. If none does, it keeps a part of the first.
func (c *cutter) someMembers(object []byte, room int) {
	in := rawjson.NewCursor(object)
	var firstKey rawjson.Key
	var firstValue rawjson.Value
	kept, total := 0, 0
	left := room - len("{")
	for key := range in.Keys() {
		value := in.Take()
		if total == 0 {
			firstKey, firstValue = key, value
		}
		total++
		if need := overhead(key) + value.Size; need <= left {
			c.out = value.Append(appendKey(c.out, key))
			left -= need
			kept++
		}
	}
	if kept == 0 && left-overhead(firstKey) >= smallestRoom {
		c.member(firstKey, firstValue, left-overhead(firstKey))
		kept = 1
	}
	c.note("has %d of %d members", kept, total)
}
