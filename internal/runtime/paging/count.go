package paging

import (
	"cmp"
	"strconv"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
)

// A page that is shorter than was asked for does not end a list, since servers
// cap sizes and filter pages. Unless the answer says that it is the last, only an empty one does.

// countRecords goes on at the offset after this page's records.
func (p *Page) countRecords(x Exchange) {
	if p.count() == 0 {
		return
	}
	offset, isGiven := integer(p.given(p.plan.Argument))
	// before is the least number of records that stand before this page.
	before := max(0, offset-p.firstOr(1))
	if p.ends(x, before) {
		return
	}
	p.mayRepeat = p.plan.First == nil && (!isGiven || offset == 0)
	p.moveTo(p.plan.Argument, tree.NewInt64(p.offset()+int64(p.count())))
}

// offset returns the least offset that this page's first record can have.
func (p *Page) offset() int64 {
	offset, _ := integer(p.given(p.plan.Argument))
	return max(offset, p.firstOr(0))
}

// countPages goes on at the next page number.
func (p *Page) countPages(x Exchange) {
	// read is the least number of pages up to this one, and with it.
	read, next := int64(1), int64(1)
	if p.number != nil {
		read = max(1, *p.number-p.firstOr(1)+1)
		next = *p.number + 1
	}
	pages, _ := integer(scalarAt(x.Value, p.plan.Pages))
	saysMore := read < pages || saysYes(scalarAt(x.Value, p.plan.More))
	if !saysMore && (p.count() == 0 || read == pages || p.ends(x, (read-1)*p.leastSize())) {
		return
	}
	if stated, isStated := integer(scalarAt(x.Value, p.plan.More)); isStated && p.number == nil {
		next = stated
	}
	// Many servers that count from 1 also take 0 for the first page.
	p.mayRepeat = next == 1
	p.moveTo(p.plan.Argument, tree.NewInt64(next))
}

// ownNumber returns the number of this page, or nil if nothing tells.
func (p *Page) ownNumber(value []byte) *int64 {
	if number, isGiven := integer(p.given(p.plan.Argument)); isGiven {
		return &number
	}
	if p.plan.First != nil {
		return new(int64(*p.plan.First))
	}
	if number, isStated := integer(scalarAt(value, p.plan.Current)); isStated && (number == 0 || number == 1) {
		return &number
	}
	return nil
}

// ends reports whether the answer's total shows that this page is the last,
// given the least number of records before it. Otherwise it notes whether more are certain.
func (p *Page) ends(x Exchange, before int64) bool {
	if saysYes(scalarAt(x.Value, p.plan.More)) {
		return false
	}
	header := tree.NewString(x.Response.Header.Get("X-Total-Count"))
	total, _ := integer(cmp.Or(scalarAt(x.Value, p.plan.Total), header))
	p.isGuess = true
	// Some APIs call the length of the page its total.
	mayBeLength := before == 0 && p.mayBeFullAt(total)
	return total == before+int64(p.count()) && !mayBeLength
}

// mayBeFullAt reports whether a page of this length may be as long as pages get.
// Where the spec does not say what the server allows, its own size is taken to be a round number.
func (p *Page) mayBeFullAt(length int64) bool {
	size, isHonoured := p.askedSize()
	isRound := length >= 10 && length%5 == 0
	return length == size || isRound && !isHonoured
}

func (p *Page) firstOr(otherwise int64) int64 {
	if p.plan.First == nil {
		return otherwise
	}
	return int64(*p.plan.First)
}

// askedSize returns the size that the call asked for, or else the usual one, or
// zero. isHonoured is set if the spec says that the server gives that many.
func (p *Page) askedSize() (size int64, isHonoured bool) {
	rules := p.rules(p.plan.Size)
	usual, _ := integer(rules.Get("default"))
	largest, _ := integer(rules.Get("maximum"))
	size, isGiven := integer(p.given(p.plan.Size))
	if !isGiven {
		size = usual
	}
	return size, size > 0 && size <= max(usual, largest)
}

// leastSize returns how many records each page before this one has at least.
func (p *Page) leastSize() int64 {
	// A short page with another after it shows that the spec is wrong about the size.
	if size, isHonoured := p.askedSize(); isHonoured && (p.next == nil || p.isGuess) {
		return max(size, int64(p.count()))
	}
	return int64(p.count())
}

func (p *Page) rules(argument model.Path) *tree.Node {
	return p.tool.Catalog.Defs.Flatten(p.tool.ArgumentSchema(argument))
}

// integer reads a count, which APIs also write in quotes. One too large to calculate with is none.
func integer(value *tree.Node) (int64, bool) {
	const bits = 40
	if value == nil {
		return 0, false
	}
	n, err := strconv.ParseInt(value.Str(), 10, bits)
	if err != nil {
		return 0, false
	}
	return n, true
}
