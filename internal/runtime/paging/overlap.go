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
	if len(sent) == 0 || len(first) == 0 {
		return records
	}
	isSame := sameRecord(first)
	if slices.EqualFunc(sent, first, isSame) {
		return nil
	}
	// If middleware has removed records, nothing tells whether the repeated one is still there.
	isWhole := len(records) == len(sent)
	if style == model.PageByOffset && isWhole && isSame(sent[0], first[len(first)-1]) {
		return records[1:]
	}
	return records
}

// sameRecord returns the test for whether two records are one. A record that has changed
// between two requests is known by its id, unless a page shows that records share ids.
func sameRecord(page []json.RawMessage) func(a, b json.RawMessage) bool {
	seen := map[string]bool{}
	for _, record := range page {
		id := string(memberOf(record, "id"))
		if id == "" || id == "null" || seen[id] {
			return slices.Equal[json.RawMessage]
		}
		seen[id] = true
	}
	return func(a, b json.RawMessage) bool { return slices.Equal(memberOf(a, "id"), memberOf(b, "id")) }
}
