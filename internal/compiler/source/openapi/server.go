package openapi

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

var serverKeys = decodedKeys{texts: []string{"url"}}

// server returns the URL that the root, a path or an operation gives, or "".
// The first that can be called wins. Failing that, the first is kept to tell the user of.
func (r *reader) server(holder *tree.Node) string {
	var first string
	for _, declared := range r.declaredServers(holder) {
		server, callable := r.resolveServer(declared)
		if callable {
			return server
		}
		first = cmp.Or(first, server)
	}
	return first
}

func (r *reader) declaredServers(holder *tree.Node) []string {
	var urls []string
	isRoot := holder == r.root
	if r.version == swagger2 && (isRoot || holder.Has("schemes")) {
		urls = append(urls, r.swaggerServer(stringList(holder.Get("schemes"))))
	}
	for _, source := range holder.Get("servers").List() {
		var server openapi3.Server
		if err := r.decode(source, &server, serverKeys); err != nil {
			continue
		}
		// Some specs list the URLs themselves in place of objects.
		template := strings.TrimSpace(cmp.Or(server.URL, source.Str()))
		urls = append(urls, fillServerVariables(template, source.Get("variables")))
	}
	// By default an API is served where its spec is.
	if len(urls) == 0 && isRoot && r.doc.URL() != nil {
		return []string{"/"}
	}
	return urls
}

// fillServerVariables gives each variable its default or its first choice. One that has neither stays as it is.
func fillServerVariables(template string, variables *tree.Node) string {
	return httpsyntax.Fill(template, strings.Clone, func(name string) string {
		variable := variables.At(name)
		value := cmp.Or(variable.Get("default"), variable.At("enum", "0"))
		if !value.IsScalar() {
			return "{" + name + "}"
		}
		return value.Text
	})
}

// resolveServer returns a server's URL without credentials and, for a spec that
// was fetched, seen from there. It also reports whether the URL can be called.
func (r *reader) resolveServer(declared string) (server string, callable bool) {
	u, err := url.Parse(declared)
	if err != nil || strings.Contains(declared, "{") {
		return declared, false
	}
	if from := r.doc.URL(); from != nil {
		base := url.URL{Scheme: from.Scheme, Host: from.Host, Path: from.Path}
		u = base.ResolveReference(u)
	}
	u.User = nil
	if u.Host == "" {
		return u.String(), false
	}
	u.Scheme = cmp.Or(u.Scheme, "https")
	return u.String(), strings.HasPrefix(u.Scheme, "http")
}

// swaggerServer joins the parts that Swagger 2.0 gives a server's URL in.
func (r *reader) swaggerServer(schemes []string) string {
	path := r.root.Get("basePath").Str()
	if path != "" && path[0] != '/' {
		path = "/" + path
	}
	host := strings.TrimRight(r.root.Get("host").Str(), "/")
	switch {
	case host == "" || strings.Contains(host, "://"):
		return host + cmp.Or(path, "/")
	case slices.Contains(schemes, "https"):
		return "https://" + host + path
	case slices.Contains(schemes, "http"):
		return "http://" + host + path
	}
	return "//" + host + path
}
