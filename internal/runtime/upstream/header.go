package upstream

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
)

// longestShownHeader leaves room for a signed URL.
const longestShownHeader = 4000

// describesBody lists the headers that tell nothing more once the body itself is shown.
var describesBody = []string{"Content-Encoding", "Content-Length", "Content-Type"}

// ShownHeaders returns the headers of an answer that belong to its result:
// Location, and those that the spec declares. It returns nil if there are none.
func (r *Response) ShownHeaders() http.Header {
	var shown http.Header
	show := func(name string) {
		values := r.Header.Values(name)
		if len(values) == 0 || len(r.Body) > 0 && slices.Contains(describesBody, name) {
			return
		}
		if shown == nil {
			shown = http.Header{}
		}
		// A link often repeats the request's query, with the key that was in it.
		shown.Set(name, phrase.Clip(r.secrets.mask(strings.Join(values, ", ")), longestShownHeader))
	}
	show("Location")
	for _, name := range r.declaredHeaders {
		show(name)
	}
	return shown
}

// HeaderObject returns headers as a JSON object of strings, or nil if there are none.
func HeaderObject(header http.Header) *tree.Node {
	if len(header) == 0 {
		return nil
	}
	object := tree.NewObject()
	for _, name := range slices.Sorted(maps.Keys(header)) {
		object.Add(name, tree.NewString(strings.Join(header[name], ", ")))
	}
	return object
}
