// Package paging follows a list from one page to the next, by its tool's plan.
//
// [Read] says what one answer means for the next call, [Page.AfterCut] what
// that call must be if a model saw only part of the page, and a [Walk] goes through them all.
// Wherever the answer leaves a doubt, a record may be repeated, but none is skipped.
package paging

import (
	"encoding/json"
	"net/url"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/upstream"
)

// The reasons for which a list cannot be followed.
const (
	stuck   = "the API's cursor does not move, so the next page would be this one again"
	foreign = "the API's next page is on another origin, which toolc does not call"
)

// Page is what one answer says about its place in a list. It does not change once it has been read.
type Page struct {
	tool *model.Tool
	plan *model.Paging
	// args are those of the call, less the fixed and bound ones.
	args *tree.Node
	// list has the records. Use it through [Page.listed].
	list list
	// isEmpty is set for an answer without content.
	isEmpty bool
	// hasLinks is set if the answer has a Link header that is about pages.
	hasLinks bool
	// number is this page's, if the call or the answer tells.
	number *int64

	// next holds the arguments for the next page, or is nil.
	next *tree.Node
	// url is set if the next page's URL says more than arguments can.
	url *url.URL
	// isGuess is set if nothing says that the next page has records.
	isGuess bool
	// mayRepeat is set if the next page may overlap this one, because the API may count from 0 or from 1.
	mayRepeat bool
	// fault says why the list goes on but cannot be followed.
	fault string
}

// Exchange is a call that has succeeded.
type Exchange struct {
	Tool *model.Tool
	// Args are the final arguments.
	Args     *tree.Node
	Response *upstream.Response
	// Value is the answer as JSON.
	Value []byte
	// Followed is set if the request went to the URL that the page before it gave.
	Followed bool
}

// Read returns what an answer says about its list. That is nil if the tool has no plan and the answer no link.
func Read(x Exchange) *Page {
	link, hasLinks := x.Response.NextLink()
	plan := x.Tool.Plan().Paging
	if plan == nil && hasLinks {
		plan = impliedPlan(x.Tool, x.Value)
	}
	if plan == nil || plan.Style == model.PagingOff {
		return nil
	}

	p := &Page{tool: x.Tool, plan: plan, args: visible(x.Tool, x.Args), hasLinks: hasLinks}
	p.isEmpty = x.Response.IsEmpty()
	p.list.answer = x.Value
	p.number = p.ownNumber(x.Value)

	switch {
	case link != "":
		// What the API says now goes before what its spec suggested.
		p.followURL(x, link)
	case plan.Style == model.PageByLink || p.isEmpty || saysNo(scalarAt(x.Value, plan.More)):
		// This is the last page.
	case plan.Style == model.PageByURL || plan.Style == model.PageByCursor:
		p.followPointer(x)
	case !p.listed().isList || hasLinks:
		// There is nothing to count, or the links lead only back.
	case plan.Style == model.PageByLastID:
		p.followLastID(x.Value)
	case plan.Style == model.PageByOffset:
		p.countRecords(x)
	default:
		p.countPages(x)
	}
	if p.next == nil && p.url == nil && p.fault == "" && saysYes(scalarAt(x.Value, plan.More)) {
		p.fault = "the API says that more records follow, but not where"
	}
	return p
}

// Next returns the arguments for the next page, or nil. A nil Page has none.
func (p *Page) Next() json.RawMessage {
	if p == nil {
		return nil
	}
	return p.spell(p.next)
}

func (p *Page) spell(args *tree.Node) json.RawMessage {
	if args == nil {
		return nil
	}
	return p.tool.WithoutNested(args).JSON()
}

// Warnings returns what a caller who follows Next must know besides.
func (p *Page) Warnings() []string {
	switch {
	case p == nil:
		return nil
	case p.fault != "":
		return []string{"The list may go on, but " + p.fault + "."}
	case p.next == nil && p.url != nil:
		return []string{"The list goes on, but no argument of this tool can ask for the next page."}
	case p.mayRepeat && p.plan.Style == model.PageByNumber && p.number == nil:
		return []string{"If this API counts pages from 1, and not from 0, this was page 1, and page 2 is next."}
	}
	return nil
}

// followPointer reads the cursor or the URL that the plan points to. Specs seldom say which of the two a "next" is.
func (p *Page) followPointer(x Exchange) {
	pointer := valueAt(x.Value, p.plan.Next)
	if p.plan.NextHeader != "" {
		pointer = tree.NewString(x.Response.Header.Get(p.plan.NextHeader))
	}
	switch {
	case isBlank(pointer):
	case pointer.Is(tree.String) && p.isURL(pointer.Text):
		p.followURL(x, pointer.Text)
	case len(p.plan.Argument) == 0:
		p.fault = "the API's pointer to the next page is not a URL"
	default:
		p.moveTo(p.plan.Argument, pointer)
	}
}

func (p *Page) isURL(text string) bool {
	isAbsolute := strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
	if p.plan.Style == model.PageByURL {
		return isAbsolute || strings.HasPrefix(text, "/") || strings.Contains(text, "?")
	}
	// A cursor may itself be a URL, so it is followed only if it has the cursor in its query.
	target, err := url.Parse(text)
	return err == nil && len(p.plan.Argument) > 0 && target.Query().Has(wireName(p.tool, p.plan.Argument))
}

// followLastID goes on after the last record, or before the first if the caller is going backward.
func (p *Page) followLastID(value []byte) {
	if p.count() == 0 {
		return
	}
	argument, record := p.plan.Argument, p.listed().records[p.count()-1]
	if p.goesBackward() {
		argument, record = p.plan.Before, p.listed().records[0]
	}
	id := scalarAt(record, p.plan.Next)
	if isBlank(id) {
		p.fault = "the record at the page's end has no " + p.plan.Next.String()
		return
	}
	p.isGuess = !saysYes(scalarAt(value, p.plan.More))
	p.moveTo(argument, id)
}

func (p *Page) goesBackward() bool {
	return p.given(p.plan.Before) != nil && p.given(p.plan.Argument) == nil
}

// moveTo makes the next call this one with another position.
func (p *Page) moveTo(argument model.Path, position *tree.Node) {
	next := p.with(p.args.Without(p.plan.FirstOnly...), argument, position)
	if tree.Equal(next.At(argument...), p.given(argument)) {
		p.fault = stuck
		return
	}
	p.next = next
}

// isBlank reports whether a cursor stands for none.
func isBlank(cursor *tree.Node) bool {
	isHollow := cursor.Str() == "" && len(cursor.Entries()) == 0 && len(cursor.List()) == 0
	return isHollow || cursor.Is(tree.Null) || cursor.IsFalse() || cursor.Is(tree.Number) && cursor.Text == "0"
}

// saysYes and saysNo read a plan's More. Neither holds if the answer lacks it.
func saysYes(more *tree.Node) bool { return more != nil && !saysNo(more) }

func saysNo(more *tree.Node) bool {
	return more != nil && (isBlank(more) || more.Text == "false" || more.Text == "-1")
}
