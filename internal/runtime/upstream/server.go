package upstream

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
)

// A server is a base URL, taken apart once for all the requests to it.
type server struct {
	// root is the URL without its query, its fragment and a last slash.
	root  string
	query string
	// parsed is root, and path is its path with the percent-encoding.
	parsed url.URL
	path   string
}

// parseServer returns false unless a URL is absolute and has no {variable} left in it.
func parseServer(text string) (*server, bool) {
	whole, err := url.Parse(text)
	if err != nil || strings.Contains(text, "{") || whole.Host == "" {
		return nil, false
	}
	if whole.Scheme != "http" && whole.Scheme != "https" {
		return nil, false
	}
	root, _, _ := strings.Cut(text, "#")
	root, query, _ := strings.Cut(root, "?")
	return &server{
		root:   strings.TrimRight(root, "/"),
		query:  query,
		parsed: url.URL{Scheme: whole.Scheme, User: whole.User, Host: strings.TrimSuffix(whole.Host, ":")},
		path:   strings.TrimRight(whole.EscapedPath(), "/"),
	}, true
}

// serverOf returns where a tool's requests go.
func (c *Client) serverOf(tool *model.Tool) (*server, error) {
	if c.base != nil {
		return c.base, nil
	}
	text := tool.Server()
	if known, found := c.servers.Load(text); found {
		return known.(*server), nil
	}
	s, isUsable := parseServer(text)
	if !isUsable {
		return nil, unusableServer(text)
	}
	c.servers.Store(text, s)
	return s, nil
}

func unusableServer(text string) error {
	given := "no server"
	if text != "" {
		given = fmt.Sprintf("only the server %q", text)
	}
	return SetupError("the spec gives " + given + "; set the whole base URL with --base-url or toolc.WithBaseURL")
}

// newRequest returns a request for a percent-encoded path on the server. It has no query or body yet.
// http.NewRequest would parse the server's URL again.
func (s *server) newRequest(ctx context.Context, method, path string) (*http.Request, error) {
	address := s.parsed
	address.RawPath = s.path + path
	var err error
	address.Path, err = url.PathUnescape(address.RawPath)
	if err != nil {
		return nil, SetupError("the base URL and the tool's path do not make a valid URL")
	}
	request := http.Request{
		Method: method, URL: &address, Host: address.Host, Header: http.Header{},
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
	}
	return request.WithContext(ctx), nil
}

// setBody gives a request a body that a redirect can send again.
func setBody(request *http.Request, body []byte) {
	request.ContentLength = int64(len(body))
	request.GetBody = func() (io.ReadCloser, error) {
		if len(body) == 0 {
			return http.NoBody, nil
		}
		return io.NopCloser(bytes.NewReader(body)), nil
	}
	request.Body, _ = request.GetBody()
}
