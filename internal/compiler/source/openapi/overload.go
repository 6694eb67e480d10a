package openapi

import (
	"net/url"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// overloadsKey is where Azure's specs list operations that share a method and a path. A query tells their keys apart.
const overloadsKey = "x-ms-paths"

// withoutLabels moves the parts of a key's query that only make it distinct into
// its fragment, which is not sent: "/a?comp=list&_overload=b" gives "/a?comp=list#_overload=b".
func withoutLabels(key string) string {
	path, query := httpsyntax.SplitPath(key)
	if query == "" || strings.Contains(key, "#") {
		return key
	}
	var sent, labels []string
	for pair := range strings.SplitSeq(query, "&") {
		name, _, hasValue := strings.Cut(pair, "=")
		if !hasValue || strings.TrimPrefix(name, "_") == "overload" {
			labels = append(labels, pair)
		} else {
			sent = append(sent, pair)
		}
	}
	if sent != nil {
		path += "?" + strings.Join(sent, "&")
	}
	if labels != nil {
		path += "#" + strings.Join(labels, "&")
	}
	return path
}

// withDefaultsOfKey lets a caller leave out the required parameters whose values the key states.
func (r *reader) withDefaultsOfKey(key string, parameters []*parameter) []*parameter {
	_, query := httpsyntax.SplitPath(key)
	stated, _ := url.ParseQuery(query)
	parameters = slices.Clone(parameters)
	for i, p := range parameters {
		text := stated.Get(p.Name)
		isValue := text != "" && !strings.Contains(text, "{")
		if p.In != model.InQuery || !p.callerMustGive() || !isValue {
			continue
		}
		withDefault := *p
		withDefault.Default = schema.Coerce(tree.NewString(text), r.defs.Types(p.schema))
		parameters[i] = &withDefault
	}
	return parameters
}
