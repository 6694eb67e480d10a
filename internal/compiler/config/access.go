package config

import (
	"regexp"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/remote"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// checkHeadersAreMaps comes before the schema's check, whose message would repeat a secret.
func checkHeadersAreMaps(doc *document.Document) error {
	for _, entry := range doc.Root.Get("catalogs").List() {
		if headers := entry.Get("specHeaders"); headers != nil && !headers.Is(tree.Object) {
			return diag.Errorf(doc.Place(headers), "specHeaders must map each header to the environment variable "+
				"that holds its whole value, as in {Authorization: SHOP_AUTH}")
		}
	}
	return nil
}

// access reads the keys that say what the server of a spec wants.
func (r reader) access(entry *tree.Node) remote.Access {
	if entry.Has("key") && !entry.Has("cert") {
		r.doc.Fail(entry.Get("key"), "key needs cert, the certificate that it belongs to")
	}
	return remote.Access{
		Headers: r.specHeaders(entry.Get("specHeaders")),
		TLS: remote.TLS{
			CACert: r.optionalPath(entry.Get("cacert")),
			Cert:   r.optionalPath(entry.Get("cert")),
			Key:    r.optionalPath(entry.Get("key")),
		},
	}
}

// specHeaders checks what the schema leaves open, because the schema's messages would repeat a secret.
func (r reader) specHeaders(object *tree.Node) []remote.Header {
	var headers []remote.Header
	for _, m := range object.Entries() {
		switch {
		case !httpsyntax.ValidHeaderName(m.Key):
			r.doc.Diagnostics.Add(diag.Error, r.doc.KeyPlace(object, m.Key),
				"this is not the name of a header; write as in Authorization: SHOP_AUTH")
		case !variableName.MatchString(m.Value.Text):
			r.doc.Fail(m.Value, "%s must name the environment variable that holds its whole value, "+
				"as in %[1]s: SHOP_AUTH; keep the value itself out of this file", m.Key)
		}
		headers = append(headers, remote.Header{Name: m.Key, Variable: m.Value.Text})
	}
	return headers
}

func (r reader) optionalPath(n *tree.Node) string {
	if n == nil {
		return ""
	}
	return r.path(n.Text)
}
