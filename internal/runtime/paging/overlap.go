package paging

import (
	"encoding/json"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
)

// A firstPage is the page that a walk's second request may give again, in whole or in part.
//
// A walk that does not know where an API starts to count assumes 0. If it starts at 1, then page 1
// is the whole first page again, and the next offset is that of the first page's last record.
type firstPage struct {
	records []json.RawMessage
	style   model.PagingStyle
	// hasOwnIDs is set if each record has an id that no other has.
	hasOwnIDs bool
}

func newFirstPage(records []json.RawMessage, style model.PagingStyle) firstPage {
	ids := map[string]bool{}
	for _, record := range records {
		if id := string(memberOf(record, "id")); id != "" && id != "null" {
			ids[id] = true
		}
	}
	return firstPage{records: records, style: style, hasOwnIDs: len(ids) == len(records)}
}

// removeFrom returns the records of the second page, less those that the first had.
// sent is the second page as the API sent it, before select and middleware.
func (f firstPage) removeFrom(records, sent []json.RawMessage) []json.RawMessage {
	repeats := f.repeatsIn(sent)
	var fresh []json.RawMessage
	for i, record := range records {
		_, isRepeat := slices.BinarySearch(repeats, i)
		if len(records) != len(sent) {
			// Middleware has removed records, so their places say nothing.
			isRepeat = slices.ContainsFunc(repeats, func(at int) bool { return f.isSame(record, sent[at]) })
		}
		if !isRepeat {
			fresh = append(fresh, record)
		}
	}
	return fresh
}

// repeatsIn returns the places, in order, at which the second page has a record of the first.
func (f firstPage) repeatsIn(second []json.RawMessage) []int {
	texts := map[string]bool{}
	for _, record := range f.records {
		texts[string(record)] = true
	}
	isSamePage := slices.EqualFunc(second, f.records, f.isSame)
	var places []int
	for i, record := range second {
		// If the list has changed meanwhile, only a record with the same id and the same text is sure to be a repeat.
		hasMoved := f.hasOwnIDs && texts[string(record)]
		if isSamePage || hasMoved || i == 0 && f.endsWith(record) {
			places = append(places, i)
		}
	}
	return places
}

// endsWith reports whether a record is the one that an offset from 1 gives twice.
func (f firstPage) endsWith(record json.RawMessage) bool {
	return f.style == model.PageByOffset && len(f.records) > 0 && f.isSame(record, f.records[len(f.records)-1])
}

// isSame goes by ids where those tell records apart, since a record may change between two requests.
func (f firstPage) isSame(a, b json.RawMessage) bool {
	if f.hasOwnIDs {
		return slices.Equal(memberOf(a, "id"), memberOf(b, "id"))
	}
	return slices.Equal(a, b)
}
