package upstream

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/wire"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/phrase"
)

type credentialKey struct{ catalog, scheme string }

// WithCredential returns a context whose calls to one catalog use this secret for a scheme.
func WithCredential(ctx context.Context, catalog, scheme, secret string) context.Context {
	return context.WithValue(ctx, credentialKey{catalog, scheme}, secret)
}

func checkCredential(catalog *model.Catalog, name, secret string) error {
	if _, known := catalog.Schemes[name]; !known {
		if len(catalog.Schemes) == 0 {
			return SetupError(catalog.Name + " declares no security scheme; send the credential with --header or toolc.WithHeader")
		}
		// The name is not repeated: it is the secret itself if the two were swapped.
		return SetupError(fmt.Sprintf("%s has no security scheme of that name; it has %s", catalog.Name, phrase.Quoted(slices.Sorted(maps.Keys(catalog.Schemes)), 20)))
	}
	if !httpsyntax.ValidHeaderValue(strings.TrimSpace(secret)) {
		return SetupError(fmt.Sprintf("the credential for %q holds a line break or control character", name))
	}
	return nil
}

func (c *Client) secret(ctx context.Context, scheme string) string {
	secret, ok := ctx.Value(credentialKey{c.catalog.Name, scheme}).(string)
	if !ok {
		secret = c.config.Credentials[scheme]
	}
	return strings.TrimSpace(secret)
}

// choose returns the first alternative whose secrets are all at hand, or else the first that has some.
func (c *Client) choose(ctx context.Context, alternatives []map[string][]string) map[string][]string {
	var partial map[string][]string
	for _, alternative := range alternatives {
		have := 0
		for scheme := range alternative {
			if c.secret(ctx, scheme) != "" {
				have++
			}
		}
		if have > 0 && have == len(alternative) {
			return alternative
		}
		if have > 0 && partial == nil {
			partial = alternative
		}
	}
	return partial
}

func (c *Client) authorize(out *call, tool *model.Tool, server string, token tokenSource) error {
	r := out.request
	chosen := c.choose(r.Context(), tool.HTTP.Security)
	for _, name := range slices.Sorted(maps.Keys(chosen)) {
		scheme, secret := c.catalog.Schemes[name], c.secret(r.Context(), name)
		if secret == "" {
			continue
		}
		if err := checkCredential(c.catalog, name, secret); err != nil {
			return err
		}
		out.keep(secret)
		switch {
		case scheme.Kind == model.SchemeBasic:
			user, password, _ := strings.Cut(secret, ":")
			r.SetBasicAuth(user, password)
			out.keep(r.Header.Get("Authorization"))
		case scheme.Kind == model.SchemeToken:
			word := cmp.Or(scheme.Name, "Bearer") + " "
			if len(secret) > len(word) && strings.EqualFold(secret[:len(word)], word) {
				secret = secret[len(word):]
			} else if scheme.TokenURL != "" && strings.Contains(secret, ":") {
				var err error
				if secret, err = token(r.Context(), grant{resolve(server, scheme.TokenURL), secret, strings.Join(chosen[name], " ")}); err != nil {
					return err
				}
				out.keep(secret)
			}
			r.Header.Set("Authorization", word+secret)
		case scheme.In == model.InQuery:
			out.privateQuery.Add(scheme.Name, secret)
			r.URL.RawQuery = joinQuery(withoutParam(r.URL.RawQuery, scheme.Name), url.QueryEscape(scheme.Name)+"="+url.QueryEscape(secret))
		case scheme.In == model.InCookie:
			wire.AddCookie(r.Header, scheme.Name+"="+strings.ReplaceAll(secret, ";", "%3B"))
		default:
			r.Header.Set(scheme.Name, secret)
			out.private = append(out.private, scheme.Name)
		}
	}
	return nil
}

// withoutParam keeps an exploded object argument from supplying a second key of its own.
func withoutParam(query, name string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		key, _ = url.QueryUnescape(key)
		return key == name
	}), "&")
}

// resolve makes a token URL absolute; OpenAPI lets it be relative to the server.
func resolve(server, reference string) string {
	if base, err := url.Parse(strings.TrimRight(server, "/") + "/"); err == nil {
		if u, err := base.Parse(reference); err == nil {
			return u.String()
		}
	}
	return reference
}

// adopt adds the program's own headers. They and whatever the base URL carries
// are treated as credentials, because for many APIs they are.
func (c *call) adopt(header http.Header, serverQuery string) {
	for name, values := range header {
		switch name {
		case "Host":
			c.request.Host = values[0]
			continue
		case "Cookie":
			wire.AddCookie(c.request.Header, strings.Join(values, "; "))
		default:
			c.request.Header[name] = slices.Clone(values)
		}
		if name != "Accept" && name != "Content-Type" && name != "User-Agent" && name != "Accept-Language" {
			c.private = append(c.private, name)
			for _, value := range values {
				if secretHeader.MatchString(name) || len(value) >= shortestKey {
					c.keep(value)
				}
			}
		}
	}
	if user := c.request.URL.User; user != nil {
		password, _ := user.Password()
		c.request.URL.User = nil
		c.request.SetBasicAuth(user.Username(), password)
		c.keep(user.Username()+":"+password, c.request.Header.Get("Authorization"))
	}
	c.privateQuery, _ = url.ParseQuery(serverQuery)
	for _, values := range c.privateQuery {
		c.keep(values...)
	}
}
