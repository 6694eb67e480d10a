package upstream

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/wire"
)

// outgoing is a request with its server and credentials, and what must be kept private about it.
type outgoing struct {
	request *http.Request
	// privateHeaders and privateQuery must not leave the request's origin.
	privateHeaders []string
	privateQuery   url.Values
	secrets        secrets
	// token is the OAuth2 token that the request carries, if toolc fetched one.
	token *token
	// answerHeaders are the headers that the spec declares for the answer.
	answerHeaders []string
}

// alwaysPrivate has no spare room, so an append to it makes a copy.
var alwaysPrivate = []string{"Authorization", "Cookie", "Referer"}

// prepare makes one attempt's request.
func (c *Client) prepare(
	ctx context.Context, tool *model.Tool, request *wire.Request, tokens tokenSource,
) (*outgoing, error) {
	server, err := c.serverOf(tool)
	if err != nil {
		return nil, err
	}
	r, err := server.newRequest(ctx, request.Method, request.Path)
	if err != nil {
		return nil, err
	}
	if request.Piped != nil {
		setPiped(ctx, r, request.Piped)
	} else if request.Body != nil {
		setBody(r, request.Body)
	}
	r.URL.RawQuery = joinQuery(server.query, request.Query)
	if request.URL != nil {
		if err := aimAt(r.URL, request.URL, server.query); err != nil {
			return nil, err
		}
	}
	r.Header["User-Agent"] = []string{"toolc"}
	for name, values := range request.Header {
		if name != "User-Agent" || values[0] != "" {
			r.Header[name] = slices.Clone(values)
		}
	}
	if request.Accept != "" {
		r.Header["Accept"] = []string{request.Accept}
	}

	out := &outgoing{
		request:        r,
		privateHeaders: alwaysPrivate,
		answerHeaders:  tool.HTTP.AnswerHeaders,
	}
	for name, values := range c.config.Header {
		out.addHeader(name, values)
	}
	out.guardUserInURL()
	out.guardQuery(server.query)
	if err := c.authorize(out, tool, server.root, tokens); err != nil {
		return nil, err
	}
	return out, nil
}

var secretName = regexp.MustCompile(`(?i)auth|key|token|secret|cookie|pass|sign|session|credential|pin`)

// addHeader adds one of the program's own headers. It is treated as a credential, because for many APIs it is one.
func (out *outgoing) addHeader(name string, values []string) {
	header := out.request.Header
	switch name {
	case "Host":
		out.request.Host = values[0]
		return
	case "Accept", "Accept-Language", "Content-Type", "User-Agent":
		header[name] = slices.Clone(values)
		return
	case "Cookie":
		cookies := strings.Join(values, "; ")
		wire.AddCookie(header, cookies)
		for cookie := range strings.SplitSeq(cookies, ";") {
			out.secrets.add(strings.TrimSpace(cookie))
		}
	default:
		header[name] = slices.Clone(values)
	}
	out.privateHeaders = append(out.privateHeaders, name)
	for _, value := range values {
		if len(value) >= shortestKey || secretName.MatchString(name) {
			out.secrets.add(value)
		}
	}
}

// guardUserInURL treats a user and a password in the request's URL as credentials.
func (out *outgoing) guardUserInURL() {
	if user := out.request.URL.User; user != nil {
		password, _ := user.Password()
		out.request.URL.User = nil
		out.setBasicAuth(user.Username(), password)
	}
}

// guardQuery treats the values in the base URL's query as credentials.
func (out *outgoing) guardQuery(query string) {
	if query == "" {
		return
	}
	out.privateQuery, _ = url.ParseQuery(query)
	for _, values := range out.privateQuery {
		out.secrets.add(values...)
	}
}

func (out *outgoing) setBasicAuth(user, password string) {
	out.request.SetBasicAuth(user, password)
	out.secrets.add(user+":"+password, password, out.request.Header.Get("Authorization"))
}

func joinQuery(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "&" + b
}

// withoutPairs returns a query less the unwanted pairs, and leaves the others as
// they are written. unwanted gets the decoded name, and the value as it is written.
func withoutPairs(query string, unwanted func(name, value string) bool) string {
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		return unwanted(name, value)
	})
	return strings.Join(kept, "&")
}
