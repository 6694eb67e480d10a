package upstream

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

const mostRedirects = 10

// redirects decides which redirects one attempt follows, and what the answer at their end is worth.
//
// After a 301, 302 or 303, net/http fetches the new place with GET. That GET's
// status says nothing of the request that was redirected: a sign-in page gives
// 200 although nothing was deleted, and a receipt may give 404 although the order was placed.
type redirects struct {
	tool *model.Tool
	out  *outgoing
	// custom is the policy of the user's own client, or nil.
	custom func(*http.Request, []*http.Request) error

	// handover is the 302 or 303 with which the API answered the tool's own
	// request, if that was more than a plain read and the redirect was followed or is declared.
	handover *Response
	// resent is the 307 or 308 that sent a write on to another path, or nil.
	resent *Response
}

// check is the client's CheckRedirect.
func (r *redirects) check(next *http.Request, via []*http.Request) error {
	if !httpsyntax.SameOrigin(next.URL, via[0].URL) {
		r.out.withhold(next)
	}
	previous := via[len(via)-1]
	changesMethod := next.Method != previous.Method
	if changesMethod && !r.mayShowOutcome(previous, next) {
		return http.ErrUseLastResponse
	}
	refusal := r.policy(next, via)

	status := next.Response.StatusCode
	isHandover := status == http.StatusFound || status == http.StatusSeeOther
	isPlainRead := r.tool.ReadOnly() && !changesMethod
	counts := refusal == nil || r.saysDone(status)
	if r.handover == nil && isHandover && !isPlainRead && counts {
		r.handover = r.out.responseOf(next.Response)
	}
	resends := status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
	if r.resent == nil && resends && !r.tool.ReadOnly() && !hasSamePath(previous, next) {
		r.resent = r.out.responseOf(next.Response)
	}
	return refusal
}

// saysDone reports whether the spec gives this redirect as the answer to a write that was carried out.
func (r *redirects) saysDone(status int) bool {
	return !r.tool.ReadOnly() && r.tool.HTTP.RedirectsWhenDone(status)
}

func (r *redirects) policy(next *http.Request, via []*http.Request) error {
	switch {
	case r.custom != nil:
		return r.custom(next, via)
	case len(via) >= mostRedirects:
		return errors.New("stopped after 10 redirects")
	}
	return nil
}

// mayShowOutcome reports whether a redirect that turns a request into a GET
// can be pointing at the request's outcome, as opposed to saying that the API has moved.
func (r *redirects) mayShowOutcome(request, next *http.Request) bool {
	status := next.Response.StatusCode
	if status == http.StatusSeeOther || r.tool.HTTP.RedirectsWhenDone(status) {
		return true
	}
	// Many frameworks answer a POST with 302 where they mean 303. No such habit exists for other methods.
	return status == http.StatusFound && request.Method == http.MethodPost && !hasSamePath(request, next)
}

func hasSamePath(a, b *http.Request) bool {
	return strings.Trim(a.URL.Path, "/") == strings.Trim(b.URL.Path, "/")
}

// settle is judge, and closes an answer that was left open if another stands for the attempt.
func (r *redirects) settle(last *Response, err error) (*Response, error) {
	response, err := r.judge(last, err)
	if response != last {
		last.Close()
	}
	return response, err
}

// judge returns the answer that stands for the attempt, given how the last request of it ended.
func (r *redirects) judge(last *Response, err error) (*Response, error) {
	if r.handover == nil && err == nil && r.saysDone(last.Status) {
		// The redirect has no Location, so check never saw it.
		r.handover = &Response{Status: last.Status, Header: last.Header, secrets: last.secrets}
		r.handover.requested = last.requested
	}
	if r.handover == nil && r.resent != nil && err == nil && r.isPageForPeople(last) && !isMislabelled(last) {
		r.resent.ledToSignIn = true
		return r.resent, nil
	}
	if r.handover == nil {
		return last, err
	}
	declared := r.tool.HTTP.RedirectsWhenDone(r.handover.Status)
	if !declared && err == nil && r.looksLikeSignIn(last) {
		return r.handover, nil
	}
	isWhole := err == nil && last.Succeeded() && last.Unread == nil
	if isWhole || r.tool.ReadOnly() {
		return last, err
	}
	// The write was answered, and only its outcome could not be fetched.
	r.handover.accepted = declared || r.handover.Status == http.StatusSeeOther
	return r.handover, nil
}

// looksLikeSignIn reports whether the place that a redirect led to wants credentials, or is a page for people.
func (r *redirects) looksLikeSignIn(last *Response) bool {
	return last.Status == http.StatusUnauthorized || last.Status == http.StatusForbidden || r.isPageForPeople(last)
}

// isMislabelled reports whether an answer that calls itself HTML is an API's, as with Flask's default label.
func isMislabelled(last *Response) bool {
	isRead := last.Content == nil && last.Unread == nil
	return last.Status != http.StatusOK || isRead && (last.IsEmpty() || json.Valid(last.Body))
}

func (r *redirects) isPageForPeople(last *Response) bool {
	const html = "text/html"
	return last.Succeeded() && last.Media() == html && httpsyntax.Essence(r.tool.HTTP.Accept) != html
}

// withhold takes every credential out of a request that a redirect sends to another origin.
func (out *outgoing) withhold(next *http.Request) {
	for _, name := range out.privateHeaders {
		next.Header.Del(name)
	}
	next.URL.RawQuery = withoutPairs(next.URL.RawQuery, func(name, value string) bool {
		decoded, _ := url.QueryUnescape(value)
		return slices.Contains(out.privateQuery[name], decoded) || out.secrets.occurIn(value)
	})
}
