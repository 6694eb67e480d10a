package paging

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/text/phrase"
)

// mostEmptyPages is how many pages in a row may have a new cursor and no record.
const mostEmptyPages = 1000

type digest = [sha256.Size]byte

// A Walk goes through the pages of one list. It keeps no page but the last.
type Walk struct {
	tool *model.Tool
	// Arguments are those of the next call, and URL is where it goes if they cannot say.
	Arguments []byte
	URL       *url.URL
	// Done is set once there is no next call.
	Done bool

	// asked holds each call so far, to find a cursor that goes round in a circle.
	asked map[digest]bool
	// last is the page before the next call, and lastRecords its records as the API sent them.
	last        *Page
	lastRecords []json.RawMessage
	// longest is the most records that a page has had, and empty counts the latest pages that had none.
	longest, empty int
}

// NewWalk starts at the page that the arguments ask for.
func NewWalk(tool *model.Tool, arguments []byte) (*Walk, error) {
	stated := tool.Plan().Paging
	// A read whose spec says nothing of pages may yet answer with links.
	mayLink := stated == nil && tool.IsUpstream() && tool.ReadOnly()
	if tool.Paging() == nil && !mayLink {
		return nil, noPlan(tool)
	}
	return &Walk{tool: tool, Arguments: arguments, asked: map[digest]bool{}}, nil
}

func noPlan(tool *model.Tool) error {
	const format = "nothing says how %s pages; call it once, or give it a plan with pagination in toolc.yaml"
	return problem.Errorf(problem.InvalidInput, format, tool.Name)
}

// Step takes the result of a call, and returns its records. They come before
// the error, if there is one. page is nil if a mock or middleware made the result.
func (w *Walk) Step(value, next []byte, page *Page) ([]json.RawMessage, error) {
	records, err := w.recordsOf(value, next, page)
	if err != nil {
		return nil, err
	}
	// Pages are compared as the API sent them, since select can make different records look alike.
	sent := records
	if page != nil {
		sent = page.listed().records
	}
	fresh := records
	isRepeat := len(sent) > 0 && slices.EqualFunc(sent, w.lastRecords, slices.Equal)
	switch {
	case w.last != nil && w.last.mayRepeat:
		fresh = newFirstPage(w.lastRecords, w.last.plan.Style).removeFrom(records, sent)
	case isRepeat && w.isPastTheEnd():
		// Some servers answer any page after the last with the last.
		w.Done = true
		return nil, nil
	case isRepeat && (w.last.counts() || page != nil && page.fault == stuck):
		return nil, w.failure(stuck)
	}

	// An API that has linked to this page would link to the next, so there is no need to make sure.
	if w.last != nil && w.last.hasLinks && page != nil && page.isGuess {
		w.Done = true
		return fresh, nil
	}
	w.last, w.lastRecords = page, sent
	w.longest = max(w.longest, len(records))
	w.empty++
	if len(records) > 0 {
		w.empty = 0
	}
	return fresh, w.advance(next, page)
}

func (w *Walk) recordsOf(value, next []byte, page *Page) ([]json.RawMessage, error) {
	plan := w.tool.Paging()
	switch {
	case page != nil && page.isEmpty:
		return nil, nil
	case plan == nil && page == nil && next == nil && len(w.asked) == 0:
		return nil, noPlan(w.tool)
	case plan == nil:
		plan = impliedPlan(w.tool, value)
	}
	records, isList := recordsIn(value, plan.Records)
	isSelectedAway := len(w.tool.Select) > 0 && page != nil && page.count() > 0 && len(records) == 0
	// After a short page, some APIs say in this way that no other follows.
	mayHaveFailed := len(records) == 0 && !hasArray(value, plan.Records) && !w.isPastTheEnd()
	switch {
	case mayHaveFailed && saysFailure(value):
		const reason = "the API answered with an error in place of records; to see it, call the tool with "
		return nil, w.failure(reason + phrase.Clip(cmp.Or(string(w.Arguments), "{}"), 200))
	case isSelectedAway && !hasArray(value, plan.Records):
		return nil, w.failure("select in toolc.yaml leaves out its records, which are in " + plan.Records.String())
	case !isList && bytes.HasPrefix(value, []byte(`"`)):
		return nil, w.failure("the answer is text, which has no array of records; call the tool for each page")
	case !isList && len(plan.Records) == 0:
		return nil, w.failure("the answer is not an array; say where its records are with pagination in toolc.yaml")
	case !isList:
		return nil, w.failure("the answer has no array at " + plan.Records.String() + "; set pagination in toolc.yaml")
	}
	return records, nil
}

func hasArray(value []byte, path model.Path) bool {
	reached, found := descend(value, path)
	return found && reached[0] == '['
}

// saysFailure reports whether an answer tells of a failure, as some APIs' do with the status 200.
func saysFailure(value []byte) bool {
	member := func(name string) *tree.Node { return valueAt(value, model.Path{name}) }
	switch strings.ToLower(member("status").Str()) {
	case "error", "fail", "failed", "failure":
		return true
	}
	deniesSuccess := member("ok").IsFalse() || member("success").IsFalse()
	return deniesSuccess || !isBlank(member("error")) || !isBlank(member("errors"))
}

// advance sets the next call.
func (w *Walk) advance(next []byte, page *Page) error {
	w.URL = nil
	if page != nil {
		w.URL = page.url
	}
	switch {
	case page != nil && page.fault != "":
		return w.failure(page.fault)
	case next == nil && w.URL == nil:
		w.Done = true
		return nil
	case w.empty >= mostEmptyPages:
		return w.failure("the API has sent " + phrase.Count(w.empty, "empty page") + " in a row")
	case next != nil:
		w.Arguments = next
	}

	call := sha256.Sum256(w.Arguments)
	if w.URL != nil {
		call = sha256.Sum256([]byte(w.URL.String()))
	}
	if w.asked[call] {
		return w.failure("the API's cursor leads back to a page that was already read")
	}
	w.asked[call] = true
	return nil
}

// EndsWith reports whether a call that failed with this status only asked for a page after the last.
func (w *Walk) EndsWith(status int) bool {
	return w.isPastTheEnd() && (status == http.StatusNotFound || status == http.StatusRequestedRangeNotSatisfiable)
}

// isPastTheEnd reports whether the page before was a short one, after which the walk only made sure.
func (w *Walk) isPastTheEnd() bool {
	if w.last == nil || !w.last.isGuess {
		return false
	}
	// Later pages that are all as long show a cap on the size, which the first alone cannot.
	size, _ := w.last.askedSize()
	isShortFirst := len(w.asked) <= 2 && int64(w.last.count()) < size
	return w.last.count() < w.longest || isShortFirst
}

// counts reports whether toolc worked out the next position, so that nothing shows whether the server reads it.
func (p *Page) counts() bool {
	return p != nil && !p.hasLinks && (p.plan.Style == model.PageByOffset || p.plan.Style == model.PageByNumber)
}

func (w *Walk) failure(reason string) error {
	return problem.Errorf(problem.UpstreamFailed, "not every page of %s could be read: %s", w.tool.Name, reason)
}
