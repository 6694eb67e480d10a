// Package pagename knows what APIs call the parameters of paging. The compiler
// asks it about a spec's arguments, and the runtime about the query of a link.
package pagename

import (
	"strings"
	"unicode"

	"github.com/toolc/toolc/internal/text/lazyregexp"
)

// Role is what a parameter does for paging, going by its name alone.
type Role int

// The roles.
const (
	None Role = iota
	// Cursor takes a token that an answer gave.
	Cursor
	// LastID takes the id of the record before the page, and FirstID that of the record after it.
	LastID
	FirstID
	// Number counts pages, and Offset counts records.
	Number
	Offset
	// Vague is for names such as "from", which may take a position, or else a date or a place.
	Vague
	// Size bounds the records of one page.
	Size
)

// roles has a pattern for the plain names of each role. The first that matches wins.
var roles = []struct {
	role  Role
	names *lazyregexp.Regexp
}{
	{Cursor, whole(`(next)?(page|paging|pagination)?(cursor|marker)|(start|after)cursor|cursormark|` +
		`(next|page|nextpage|paging|pagination|skip|scroll|starting)token|(xms|x)?continuation(token)?|continue|` +
		`next(page)?(key|link)?|(page|pagination)key|exclusivestart\w+|xcursor|scrollid`)},
	{LastID, whole(`(page|start|starting)?after(id)?|lastid`)},
	{FirstID, whole(`(page|end|ending)?before(id)?`)},
	{Number, whole(`(current)?page(number|num|no|nr|index)?`)},
	{Offset, whole(`(page|paging|result)?offset|skip(count)?|start(index|row|record|position)|firstresult`)},
	{Vague, whole(`start|startat|from|since|sinceid|maxid|position|token|pageid|p`)},
	{Size, whole(`(items|results|hits|records|rows)?perpage|(max|maximum)?page(size|limit|len|length)|` +
		`size|limit|count|max(results?|items|records|rows|count|entries)?|top|take|rows|first`)},
}

func whole(pattern string) *lazyregexp.Regexp { return lazyregexp.New(`^(?:` + pattern + `)$`) }

// Plain returns a name in lower case and without its signs, so that page_size, pageSize and page[size] are one.
func Plain(name string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// RoleOf returns the role that a name suggests.
func RoleOf(name string) Role {
	plain := Plain(name)
	for _, r := range roles {
		if r.names.MatchString(plain) {
			return r.role
		}
	}
	return None
}

// IsPosition reports whether the role may say where in a list a page starts.
func (r Role) IsPosition() bool { return r != None && r != Size }
