package paging

import (
	"encoding/json"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
)

// withoutOverlap returns the records of a second page, less those that the first had.
// sent is the second page before select and middleware.
//
// A walk that does not know where an API starts to count assumes 0. If it starts at 1, then page 1
// is the whole first page again, and the next offset is that of the first page's last record.
func withoutOverlap(records, sent, first []json.RawMessage, style model.PagingStyle) []json.RawMessage {
	isSame := sameRecord(first)
	repeated := overlap(sent, first, style, isSame)
	var fresh []json.RawMessage
	for i, record := range records {
		_, isRepeated := slices.BinarySearch(repeated, i)
		if len(records) != len(sent) {
			// Middleware has removed records, so their places say nothing.
			isRepeated = slices.ContainsFunc(repeated, func(at int) bool { return isSame(record, sent[at]) })
		}
		if !isRepeated {
			fresh = append(fresh, record)
		}
	}
	return fresh
}

// overlap returns the places of the records on a second page that the first page had.
func overlap(second, first []json.RawMessage, style model.PagingStyle, isSame func(a, b json.RawMessage) bool) []int {
	isSamePage := slices.EqualFunc(second, first, isSame)
	// If the list has changed meanwhile, only a record with the same id and the same text is sure to be a repeat.
	identified := map[string]bool{}
	if hasOwnIDs(first) {
		for _, record := range first {
			identified[string(record)] = true
		}
	}
	var places []int
	for i, record := range second {
		isAtSeam := style == model.PageByOffset && i == 0 && len(first) > 0 && isSame(record, first[len(first)-1])
		if isSamePage || isAtSeam || identified[string(record)] {
			places = append(places, i)
		}
	}
	return places
}

// sameRecord returns the test for whether two records are one. A record that has changed
// between two requests is known by its id, unless a page shows that records share ids.
func sameRecord(page []json.RawMessage) func(a, b json.RawMessage) bool {
	if !hasOwnIDs(page) {
		return slices.Equal[json.RawMessage]
	}
	return func(a, b json.RawMessage) bool { return slices.Equal(memberOf(a, "id"), memberOf(b, "id")) }
}

// hasOwnIDs reports whether each record of a page has an id that no other has.
func hasOwnIDs(page []json.RawMessage) bool {
	seen := map[string]bool{}
	for _, record := range page {
		id := string(memberOf(record, "id"))
		if id == "" || id == "null" || seen[id] {
			return false
		}
		seen[id] = true
	}
	return true
}
