package paging

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/pagename"
	"github.com/toolc/toolc/internal/json/tree"
)

// Offer is the call that a model is to make after a result was cut.
type Offer struct {
	// Next holds its arguments, or is nil.
	Next json.RawMessage
	// Note says what the call gives, or what it misses. It is empty if no record was left out.
	Note string
}

// Unplanned is the note for a cut result of whose records nothing is known.
const Unplanned = "The next page starts after the whole of this one, so it misses what was cut."

// AfterCut returns the call that goes on without a gap, given the result
// before and after the cut, and the arguments for the page after the whole of it.
func (p *Page) AfterCut(whole, shown, next []byte) Offer {
	records, isList := recordsIn(whole, p.plan.Records)
	keptRecords, _ := recordsIn(shown, p.plan.Records)
	kept := len(keptRecords)
	switch {
	case !isList && next != nil:
		return Offer{Next: next, Note: Unplanned}
	case kept >= len(records):
		return Offer{Next: next}
	}

	size := p.smallerSize(max(kept, 1))
	if rest := p.resume(kept, size); rest != nil {
		return Offer{Next: p.spell(rest), Note: "The call below skips no record."}
	}
	if size > 0 {
		again := p.with(p.args, p.plan.Size, tree.NewInt64(size))
		const note = "The call below gives these records again, in smaller pages, and skips none."
		return Offer{Next: p.spell(again), Note: note}
	}
	const format = "No argument is known to make this page smaller, so paging misses its last %d of %d records; " +
		"narrow the call to see them."
	return Offer{Next: next, Note: fmt.Sprintf(format, len(records)-kept, len(records))}
}

// smallerSize returns the largest size that the tool takes, up to the number of
// records that fit. It is zero if no size would make this page shorter.
func (p *Page) smallerSize(fitting int) int64 {
	asked, isGiven := integer(p.given(p.plan.Size))
	isIgnored := isGiven && asked > 0 && asked < int64(p.count())
	if len(p.plan.Size) == 0 || isIgnored {
		return 0
	}
	rules := p.rules(p.plan.Size)
	least, _ := integer(rules.Get("minimum"))
	size := max(int64(fitting), least)
	if rules.Has("enum") {
		size = largestUpTo(rules.Get("enum").List(), size)
	}
	if size >= int64(p.count()) {
		return 0
	}
	return size
}

func largestUpTo(choices []*tree.Node, limit int64) (largest int64) {
	for _, choice := range choices {
		if n, _ := integer(choice); n <= limit {
			largest = max(largest, n)
		}
	}
	return largest
}

// resume returns the arguments that go on after the records which were kept, or
// nil if the style has no such position. size is zero if it cannot be changed.
func (p *Page) resume(kept int, size int64) *tree.Node {
	var position *tree.Node
	switch {
	case kept == 0 || kept >= p.count():
	case p.plan.Style == model.PageByLastID && !p.goesBackward():
		position = scalarAt(p.listed().records[kept-1], p.plan.Next)
	case p.countsBy(model.PageByOffset, pagename.Offset) && p.movesByArgumentAlone():
		position = tree.NewInt64(p.offset() + int64(kept))
	case size > 0 && p.countsBy(model.PageByNumber, pagename.Number) && p.movesByArgumentAlone():
		position = p.numberOfPageWith(kept, size)
	}
	if isBlank(position) {
		return nil
	}
	args := p.with(p.args, p.plan.Argument, position)
	if size > 0 {
		args = p.with(args, p.plan.Size, tree.NewInt64(size))
	}
	return args
}

// countsBy reports whether the plan has a style, or follows URLs that are seen to use an argument of that role.
func (p *Page) countsBy(style model.PagingStyle, role pagename.Role) bool {
	argument := p.plan.Argument
	if !p.plan.Style.FollowsURLs() || len(argument) == 0 {
		return p.plan.Style == style
	}
	isUsed := p.next.At(argument...) != nil || p.given(argument) != nil
	return isUsed && pagename.RoleOf(wireName(p.tool, argument)) == role
}

// movesByArgumentAlone reports whether no cursor stands beside the offset or the page number.
func (p *Page) movesByArgumentAlone() bool {
	for _, given := range slices.Concat(p.args.Entries(), p.next.Entries()) {
		role := pagename.RoleOf(given.Key)
		isCursor := role == pagename.Cursor || role == pagename.LastID || given.Key == p.plan.URLArgument
		if isCursor && given.Key != p.plan.Argument[0] {
			return false
		}
	}
	return true
}

// numberOfPageWith returns the page, at another size, that has this page's
// record of an index, or an earlier one. It is nil if this page's own number is unknown.
func (p *Page) numberOfPageWith(index int, size int64) *tree.Node {
	number := p.number
	if linked, isLinked := integer(p.next.At(p.plan.Argument...)); isLinked && number == nil && !p.mayRepeat {
		number = new(linked - 1)
	}
	if number == nil {
		return nil
	}
	first := min(p.firstOr(1), *number)
	before := (*number-first)*p.leastSize() + int64(index)
	return tree.NewInt64(first + before/size)
}
