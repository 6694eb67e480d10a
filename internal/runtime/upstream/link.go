package upstream

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/text/httpsyntax"
)

var (
	// link matches one link of a Link header, as its target and its parameters: <…>; rel="next".
	link          = regexp.MustCompile(`<([^>]*)>((?:[^<"]|"[^"]*")*)`)
	linkParameter = regexp.MustCompile(`;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^\s;,]+))`)
)

// NextLink returns the target that the answer's Link header calls next, or "".
// isPaged is also set if the header leads only to other pages, as that of a last page does.
func (r *Response) NextLink() (target string, isPaged bool) {
	links := r.Header.Values("Link")
	if links == nil {
		return "", false
	}
	for _, match := range link.FindAllStringSubmatch(strings.Join(links, ","), -1) {
		relations := relationsIn(match[2])
		if slices.Contains(relations, "next") {
			return match[1], true
		}
		isPaged = isPaged || slices.ContainsFunc(relations, isOtherPage)
	}
	return "", isPaged
}

func isOtherPage(relation string) bool {
	return relation == "prev" || relation == "previous" || relation == "first" || relation == "last"
}

func relationsIn(parameters string) []string {
	var relations []string
	for _, match := range linkParameter.FindAllStringSubmatch(strings.ToLower(parameters), -1) {
		if name, value := match[1], match[2]+match[3]; name == "rel" {
			relations = append(relations, strings.Fields(value)...)
		}
	}
	return relations
}

// Reference is a URL in an answer, beside that of the request. Both may hold credentials.
type Reference struct {
	URL                  *url.URL
	Query, SentQuery     url.Values
	SameOrigin, SamePath bool
}

// Resolve reads a URL that the answer gives, which may be relative.
func (r *Response) Resolve(reference string) (Reference, error) {
	target, err := r.requested.Parse(strings.ReplaceAll(strings.TrimSpace(reference), " ", "%20"))
	if err != nil {
		return Reference{}, err
	}
	target.User = nil
	return Reference{
		URL:        target,
		Query:      queryOf(target),
		SentQuery:  queryOf(r.requested),
		SameOrigin: httpsyntax.SameOrigin(target, r.requested),
		SamePath:   strings.EqualFold(strings.TrimSuffix(target.Path, "/"), strings.TrimSuffix(r.requested.Path, "/")),
	}, nil
}

func queryOf(u *url.URL) url.Values {
	// net/url drops a pair that holds a bare semicolon.
	query, _ := url.ParseQuery(strings.ReplaceAll(u.RawQuery, ";", "%3B"))
	return query
}

// Reveals reports whether a text holds one of the request's secrets.
func (r *Response) Reveals(text string) bool { return r.secrets.occurIn(text) }

// aimAt sends a request to a URL that an earlier answer gave. The base URL's own query stays, since it may hold a key.
func aimAt(request, target *url.URL, serverQuery string) error {
	if !httpsyntax.SameOrigin(request, target) {
		return SetupError("the next page is on another origin than the API")
	}
	own, _ := url.ParseQuery(serverQuery)
	theirs := withoutPairs(target.RawQuery, func(name, _ string) bool { return own.Has(name) })
	request.Path, request.RawPath = target.Path, target.RawPath
	request.RawQuery = joinQuery(serverQuery, theirs)
	return nil
}
