package model

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// PagingStyle is how an API says where its next page is.
type PagingStyle string

// The styles of paging.
const (
	// PageByLink follows the Link header's rel="next".
	PageByLink PagingStyle = "link"
	// PageByURL follows a URL in the answer.
	PageByURL PagingStyle = "url"
	// PageByCursor passes on a value from the answer or from one of its headers.
	PageByCursor PagingStyle = "cursor"
	// PageByLastID passes on a value from the page's last record.
	PageByLastID PagingStyle = "last"
	// PageByOffset counts records, and PageByNumber counts pages.
	PageByOffset PagingStyle = "offset"
	PageByNumber PagingStyle = "page"
	// PagingOff says that the tool does not page, whatever its answers seem to say.
	PagingOff PagingStyle = "off"
)

// Path leads through the members of objects. The empty path is the value itself.
type Path []string

// String returns the path as the config writes it: "meta.next", or a JSON pointer if a name has a dot in it.
func (p Path) String() string {
	if slices.ContainsFunc(p, func(name string) bool { return strings.ContainsAny(name, "./") }) {
		return tree.Pointer(p...)
	}
	return strings.Join(p, ".")
}

// FollowsURLs reports whether the style is one in which the API spells out the next request.
func (s PagingStyle) FollowsURLs() bool { return s == PageByLink || s == PageByURL }

// Paging is the plan by which a tool's pages follow one another.
type Paging struct {
	Style PagingStyle `json:"style"`
	// Records leads to the answer's array of records.
	Records Path `json:"records,omitempty"`

	// Argument is the one that takes the cursor, the id, the offset or the page
	// number. A plan that follows links or URLs needs none.
	Argument Path `json:"argument,omitempty"`
	// Before is the argument that goes backward from an id, as Argument goes forward.
	Before Path `json:"before,omitempty"`
	// Size is the argument that bounds the records of one page.
	Size Path `json:"size,omitempty"`
	// First is the number of the first page or record. It is nil if that may be 0 or 1.
	First *int `json:"first,omitempty"`
	// FirstOnly lists the arguments that the API refuses beside a cursor.
	FirstOnly []string `json:"firstOnly,omitempty"`
	// URLArgument is the argument that toolc has added, for a next URL that the tool's own cannot spell.
	URLArgument string `json:"urlArgument,omitempty"`

	// Next leads to the cursor or the URL in the answer, or to the id in a record.
	Next Path `json:"next,omitempty"`
	// NextHeader stands in place of Next for a cursor or a URL in a header.
	NextHeader string `json:"nextHeader,omitempty"`
	// More leads to a value that is false, null, zero or empty on the last page.
	More Path `json:"more,omitempty"`
	// Total leads to the number of records, Pages to the number of pages, and Current to this page's number.
	Total   Path `json:"total,omitempty"`
	Pages   Path `json:"pages,omitempty"`
	Current Path `json:"current,omitempty"`
}

// Paging returns the plan for the tool's pages, or nil if it has none or the config has turned it off.
func (t *Tool) Paging() *Paging {
	plan := t.Plan().Paging
	if plan == nil || plan.Style == PagingOff {
		return nil
	}
	return plan
}

// ArgumentSchema returns the schema of what a caller may give at a path, or nil if Input does not list it.
func (t *Tool) ArgumentSchema(path Path) *tree.Node {
	if len(path) == 0 {
		return nil
	}
	s := t.Input
	for _, name := range path {
		s = t.Catalog.Defs.Flatten(s).At("properties", name)
	}
	return s
}

// Describe words the plan: "by the offset skip; records in data; size set by limit". quote marks each name.
func (p *Paging) Describe(quote func(string) string) string {
	name := func(path Path) string { return quote(path.String()) }
	source := name(p.Next)
	if p.NextHeader != "" {
		source = "the header " + quote(p.NextHeader)
	}
	var parts []string
	switch p.Style {
	case PageByLink:
		parts = append(parts, "by the Link header")
	case PageByURL:
		parts = append(parts, "by the URL in "+source)
	case PageByCursor:
		parts = append(parts, "by the cursor in "+source+", passed as "+name(p.Argument))
	case PageByLastID:
		parts = append(parts, "by the last record's "+source+", passed as "+name(p.Argument))
	case PageByOffset:
		parts = append(parts, "by the offset "+name(p.Argument))
	default:
		parts = append(parts, "by the page number "+name(p.Argument))
	}
	if len(p.Records) > 0 {
		parts = append(parts, "records in "+name(p.Records))
	}
	if len(p.Size) > 0 {
		parts = append(parts, "size set by "+name(p.Size))
	}
	return strings.Join(parts, "; ")
}
