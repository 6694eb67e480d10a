package wire

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolc/toolc/internal/catalog/model"
)

const badSegments = `is part of the URL's path, so no segment of it may be empty, "." or ".."`

// place is what stands around a variable in a path.
type place struct {
	followsSlash, precedesSlash, isLast bool
}

func placeOf(p *model.Param, template string) place {
	before, after, _ := strings.Cut(template, "{"+p.WireName()+"}")
	return place{
		followsSlash:  before == "" || strings.HasSuffix(before, "/"),
		precedesSlash: strings.HasPrefix(after, "/"),
		isLast:        after == "",
	}
}

// segments checks an escaped value whose slashes are kept. It returns the value
// less a slash at either end that the path has there already.
func (b *builder) segments(p *model.Param, text string, at place) string {
	var leading, trailing string
	mayLead := p.Rooted || !at.followsSlash
	mayTrail := at.isLast || at.precedesSlash
	if mayLead && strings.HasPrefix(text, "/") {
		text = text[1:]
		if !at.followsSlash {
			leading = "/"
		}
		if text == "" && at.isLast {
			return leading
		}
	}
	if mayTrail && strings.HasSuffix(text, "/") {
		text = text[:len(text)-1]
		if at.isLast {
			trailing = "/"
		}
	}
	segments := strings.Split(text, "/")
	switch {
	case slices.Contains(segments, "") || disguisedDots().MatchString(text):
		b.refuse(badSegments, p.Arg)
	case p.Segments != "" && !hasForm(segments, p.Segments):
		// Any other value would lead to another operation.
		b.refuse("must have the form "+p.Segments, p.Arg)
	}
	return leading + text + trailing
}

// disguisedDots finds a dot segment in an escaped path as any server may read
// it: decoded any number of times, with a backslash for a slash, or cut at ";".
var disguisedDots = sync.OnceValue(func() *regexp.Regexp {
	const (
		percent = `%(25)*`
		start   = `(^|/|` + percent + `(2F|5C))`
		dots    = `(\.|` + percent + `2E){1,2}`
		end     = `($|[/;]|` + percent + `(2F|5C|3B|3F|23|00))`
	)
	return regexp.MustCompile(`(?i)` + start + dots + end)
})

// hasForm reports whether segments fit a form in which * stands for one of them, and ** for any number.
func hasForm(segments []string, form string) bool {
	for wanted := range strings.SplitSeq(form, "/") {
		if wanted == "**" {
			return true
		}
		if len(segments) == 0 || wanted != "*" && escapeQuery(wanted) != segments[0] {
			return false
		}
		segments = segments[1:]
	}
	return len(segments) == 0
}
