package openapi

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/prose"
)

// server returns the URL that the root, a path or an operation gives, or "".
// The first absolute one wins; a relative one is kept to tell the user of.
func (r *reader) server(holder *tree.Node) string {
	var urls []string
	if r.swagger && (holder == r.root || holder.Has("schemes")) {
		urls = append(urls, r.swaggerServer(holder))
	}
	for _, source := range holder.Get("servers").List() {
		var server openapi3.Server
		if r.decode(source, &server, []string{"url"}, nil) == nil {
			urls = append(urls, httpsyntax.Fill(strings.TrimSpace(cmp.Or(server.URL, source.Str())), strings.Clone, func(name string) string {
				variable := source.At("variables", name)
				if value := cmp.Or(variable.Get("default"), variable.At("enum", "0")); value.IsScalar() {
					return value.Text
				}
				return "{" + name + "}"
			}))
		}
	}
	if len(urls) == 0 && holder == r.root && r.doc.URL() != nil {
		urls = []string{"/"}
	}
	for i, server := range urls {
		u, err := url.Parse(server)
		if err != nil || strings.Contains(server, "{") {
			continue
		}
		if from := r.doc.URL(); from != nil {
			u = (&url.URL{Scheme: from.Scheme, Host: from.Host, Path: from.Path}).ResolveReference(u)
		}
		if u.User = nil; u.Host != "" {
			u.Scheme = cmp.Or(u.Scheme, "https")
		}
		if urls[i] = u.String(); u.Host != "" && strings.HasPrefix(u.Scheme, "http") {
			return urls[i]
		}
	}
	return cmp.Or(urls...)
}

func (r *reader) swaggerServer(holder *tree.Node) string {
	server := r.root.Get("basePath").Str()
	if server != "" && server[0] != '/' {
		server = "/" + server
	}
	host := strings.TrimRight(r.root.Get("host").Str(), "/")
	if host == "" || strings.Contains(host, "://") {
		return host + cmp.Or(server, "/")
	}
	if schemes := stringList(holder.Get("schemes")); slices.Contains(schemes, "https") {
		return "https://" + host + server
	} else if slices.Contains(schemes, "http") {
		return "http://" + host + server
	}
	return "//" + host + server
}

func (r *reader) declaredSchemes() *tree.Node {
	return cmp.Or(r.lookup("components", "securitySchemes"), r.lookup("securityDefinitions"))
}

func (r *reader) readSchemes() {
	r.schemes = map[string]model.Scheme{}
	for _, m := range r.declaredSchemes().Entries() {
		source, err := r.doc.Deref(m.Value)
		var declared openapi3.SecurityScheme
		if err == nil {
			err = r.decode(source, &declared, []string{"type", "name", "in", "scheme"}, nil)
		}
		scheme, usable := schemeOf(&declared, source)
		if err != nil || !usable {
			r.doc.Warn(m.Value, "toolc cannot present the security scheme %q; supply its credential with a header or your own http.Client", m.Key)
			continue
		}
		if scheme.TokenURL == "" {
			scheme.UserTokenURL = cmp.Or(source.At("flows", "authorizationCode", "tokenUrl"), source.At("flows", "password", "tokenUrl"), source.Get("tokenUrl")).Str()
		}
		r.schemes[m.Key] = scheme
	}
}

func schemeOf(declared *openapi3.SecurityScheme, source *tree.Node) (scheme model.Scheme, usable bool) {
	word := strings.ToLower(declared.Scheme)
	switch kind := strings.ToLower(declared.Type); {
	case kind == "apikey":
		in := model.Location(strings.ToLower(declared.In))
		return model.Scheme{Kind: model.SchemeAPIKey, In: in, Name: declared.Name},
			in == model.InQuery && declared.Name != "" || (in == model.InHeader || in == model.InCookie) && httpsyntax.ValidHeaderName(declared.Name)
	case kind == "basic" || kind == "http" && word == "basic":
		return model.Scheme{Kind: model.SchemeBasic}, true
	case kind == "http" && word != "bearer" && word != "":
		return model.Scheme{Kind: model.SchemeToken, Name: prose.Capital(declared.Scheme)}, word != "digest" && httpsyntax.ValidHeaderName(word)
	case kind == "oauth2" && source.Get("flow").Str() == "application":
		return model.Scheme{Kind: model.SchemeToken, TokenURL: source.Get("tokenUrl").Str()}, true
	default:
		return model.Scheme{Kind: model.SchemeToken, TokenURL: source.At("flows", "clientCredentials", "tokenUrl").Str()},
			kind == "http" || kind == "oauth2" || kind == "openidconnect"
	}
}

// security returns the operation's alternatives. If the spec defines schemes
// but never says where they apply, as many do, each applies everywhere.
func (r *reader) security(op *operation) []map[string][]string {
	requirements := cmp.Or(op.node.Get("security"), r.root.Get("security"))
	var alternatives []map[string][]string
	if requirements == nil && !r.secured {
		for _, name := range r.declaredSchemes().Keys() {
			if _, usable := r.schemes[name]; usable {
				alternatives = append(alternatives, map[string][]string{name: {}})
			}
		}
	}
	for _, requirement := range requirements.List() {
		alternative := map[string][]string{}
		for _, m := range requirement.Entries() {
			if scheme, usable := r.schemes[m.Key]; usable && scheme.TokenURL != "" {
				alternative[m.Key] = append([]string{}, m.Value.Strings()...)
			} else if usable {
				alternative[m.Key] = []string{}
			} else {
				r.doc.Warn(requirement, "the security scheme %q is not defined or not usable; supply its credential with a header", m.Key)
			}
		}
		if len(alternative) > 0 {
			alternatives = append(alternatives, alternative)
		}
	}
	return alternatives
}

// supplied reports whether a parameter is filled from a credential, not from an argument.
func (r *reader) supplied(op *operation, in model.Location, name string) bool {
	for _, alternative := range op.tool.HTTP.Security {
		for key := range alternative {
			if scheme := r.schemes[key]; scheme.In == in && (scheme.Name == name || in == model.InHeader && strings.EqualFold(scheme.Name, name)) {
				return true
			}
		}
	}
	return false
}
