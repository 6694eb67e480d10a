package openapi

import (
	"cmp"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/prose"
)

var schemeKeys = decodedKeys{texts: []string{"type", "name", "in", "scheme"}}

// requirement is one way to be let in: it maps each scheme that is needed to its scopes.
type requirement = map[string][]string

func (r *reader) declaredSchemes() *tree.Node {
	return cmp.Or(r.lookup("components", "securitySchemes"), r.lookup("securityDefinitions"))
}

// readSchemes returns the security schemes that the runtime can present, by name.
func (r *reader) readSchemes() map[string]model.Scheme {
	schemes := map[string]model.Scheme{}
	for _, m := range r.declaredSchemes().Entries() {
		scheme, usable := r.scheme(m.Value)
		if !usable {
			r.doc.Warn(m.Value, "toolc cannot present the security scheme %q; "+
				"supply its credential with a header or your own http.Client", m.Key)
			continue
		}
		schemes[m.Key] = scheme
	}
	return schemes
}

func (r *reader) scheme(reference *tree.Node) (scheme model.Scheme, usable bool) {
	source, err := r.doc.Deref(reference)
	if err != nil {
		return model.Scheme{}, false
	}
	var declared openapi3.SecurityScheme
	if err := r.decode(source, &declared, schemeKeys); err != nil {
		return model.Scheme{}, false
	}
	scheme, usable = schemeOf(&declared, source)
	if scheme.TokenURL == "" {
		scheme.UserTokenURL = userTokenURL(source)
	}
	return scheme, usable
}

func schemeOf(declared *openapi3.SecurityScheme, source *tree.Node) (scheme model.Scheme, usable bool) {
	token := model.Scheme{Kind: model.SchemeToken, TokenURL: source.At("flows", "clientCredentials", "tokenUrl").Str()}
	switch strings.ToLower(declared.Type) {
	case "apikey":
		return apiKeyScheme(declared)
	case "basic": // Swagger 2.0 has this as a type of its own.
		return model.Scheme{Kind: model.SchemeBasic}, true
	case "http":
		if declared.Scheme == "" || strings.EqualFold(declared.Scheme, "bearer") {
			return token, true
		}
		return httpScheme(declared.Scheme)
	case "oauth2":
		// This is Swagger 2.0's name for client credentials.
		if source.Get("flow").Str() == "application" {
			token.TokenURL = source.Get("tokenUrl").Str()
		}
		return token, true
	case "openidconnect":
		return token, true
	}
	return model.Scheme{}, false
}

func apiKeyScheme(declared *openapi3.SecurityScheme) (scheme model.Scheme, usable bool) {
	in := model.Location(strings.ToLower(declared.In))
	scheme = model.Scheme{Kind: model.SchemeAPIKey, In: in, Name: declared.Name}
	switch in {
	case model.InQuery:
		return scheme, declared.Name != ""
	case model.InHeader, model.InCookie:
		return scheme, httpsyntax.ValidHeaderName(declared.Name)
	}
	return scheme, false
}

// httpScheme returns the scheme for a word other than Bearer at the start of an Authorization header.
func httpScheme(word string) (scheme model.Scheme, usable bool) {
	lower := strings.ToLower(word)
	switch lower {
	case "basic":
		return model.Scheme{Kind: model.SchemeBasic}, true
	case "digest": // It needs a challenge from the server first.
		return model.Scheme{}, false
	}
	return model.Scheme{Kind: model.SchemeToken, Name: prose.Capital(word)}, httpsyntax.ValidHeaderName(lower)
}

func userTokenURL(source *tree.Node) string {
	flows := source.Get("flows")
	return cmp.Or(
		flows.At("authorizationCode", "tokenUrl"),
		flows.At("password", "tokenUrl"),
		source.Get("tokenUrl"),
	).Str()
}

// security returns the operation's alternatives. If the spec defines schemes
// but never says where they apply, as many do, each applies everywhere.
func (r *reader) security(op *operation) []requirement {
	stated := cmp.Or(op.node.Get("security"), r.root.Get("security"))
	if stated == nil && !r.secured {
		return r.eachSchemeAlone()
	}
	var alternatives []requirement
	for _, source := range stated.List() {
		if alternative := r.requirement(source); len(alternative) > 0 {
			alternatives = append(alternatives, alternative)
		}
	}
	return alternatives
}

func (r *reader) eachSchemeAlone() []requirement {
	var alternatives []requirement
	for _, m := range r.declaredSchemes().Entries() {
		if _, usable := r.schemes[m.Key]; usable {
			alternatives = append(alternatives, requirement{m.Key: {}})
		}
	}
	return alternatives
}

func (r *reader) requirement(source *tree.Node) requirement {
	needed := requirement{}
	for _, m := range source.Entries() {
		scheme, usable := r.schemes[m.Key]
		if !usable {
			r.doc.Warn(source,
				"the security scheme %q is not defined or not usable; supply its credential with a header", m.Key)
			continue
		}
		// The manifest stores no scopes as [], so the list must not be nil.
		scopes := []string{}
		// Scopes only matter where toolc asks for the token itself.
		if scheme.TokenURL != "" {
			scopes = append(scopes, m.Value.Strings()...)
		}
		needed[m.Key] = scopes
	}
	return needed
}

// credentialKeys returns the parameters of an operation that a credential fills.
func (r *reader) credentialKeys(op *operation) map[parameterKey]bool {
	keys := map[parameterKey]bool{}
	for _, alternative := range op.tool.HTTP.Security {
		for name := range alternative {
			scheme := r.schemes[name]
			keys[keyOf(scheme.In, scheme.Name)] = true
		}
	}
	return keys
}

// usedSchemes returns the schemes that the catalog's tools need, or nil.
func (r *reader) usedSchemes() map[string]model.Scheme {
	used := map[string]model.Scheme{}
	for _, tool := range r.catalog.Tools {
		for _, alternative := range tool.Plan().Security {
			for name := range alternative {
				used[name] = r.schemes[name]
			}
		}
	}
	if len(used) == 0 {
		return nil
	}
	return used
}
