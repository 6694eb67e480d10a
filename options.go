package toolc

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"time"

	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/runtime/upstream"
)

// An Option configures the tools of one catalog. Pass it to [Load] or to a generated New.
type Option func(*settings.Set[Middleware])

type setSettings = settings.Set[Middleware]

// WithBaseURL replaces the spec's server URL, path and all, for every tool.
func WithBaseURL(url string) Option {
	return func(s *setSettings) { s.Upstream.BaseURL = url }
}

// WithHTTPClient sends requests through client. Credentials still never follow
// a redirect to another origin.
func WithHTTPClient(client *http.Client) Option {
	return func(s *setSettings) { s.Upstream.HTTPClient = client }
}

// WithHeader adds a header to every request. It is not sent on to another origin. Its value
// is masked in errors if the name suggests a secret, or if it has at least 16 characters.
func WithHeader(name, value string) Option {
	return func(s *setSettings) {
		if s.Upstream.Header == nil {
			s.Upstream.Header = http.Header{}
		}
		s.Upstream.Header.Add(name, value)
	}
}

// WithCredential supplies the secret for one of the spec's security schemes:
// the API key or token, "USER:PASSWORD" for basic authentication, or
// "CLIENT_ID:CLIENT_SECRET" for OAuth2's client credentials flow.
func WithCredential(scheme, secret string) Option {
	return func(s *setSettings) {
		if s.Upstream.Credentials == nil {
			s.Upstream.Credentials = map[string]string{}
		}
		s.Upstream.Credentials[scheme] = secret
	}
}

// WithTokenField adds a field, such as "audience" or "resource", to the
// requests with which OAuth2 client credentials are exchanged for a token. A
// field called "scope" replaces the scopes that the spec gives.
func WithTokenField(name, value string) Option {
	return func(s *setSettings) {
		if s.Upstream.TokenFields == nil {
			s.Upstream.TokenFields = url.Values{}
		}
		s.Upstream.TokenFields.Add(name, value)
	}
}

// ContextWithCredential is [WithCredential] for the calls made with the returned
// context. It names the catalog so that, in a merged set, one vendor's key never goes to another.
func ContextWithCredential(ctx context.Context, catalog, scheme, secret string) context.Context {
	return upstream.WithCredential(ctx, catalog, scheme, secret)
}

// WithBound supplies an argument that toolc.yaml lists under bound, for calls whose context does not.
func WithBound(argument string, value any) Option {
	return func(s *setSettings) {
		if s.Admit.Bound == nil {
			s.Admit.Bound = map[string]any{}
		}
		s.Admit.Bound[argument] = value
	}
}

// ContextWithBound supplies an argument that toolc.yaml lists under bound, for
// the calls made with the returned context.
func ContextWithBound(ctx context.Context, argument string, value any) context.Context {
	return admit.WithBound(ctx, argument, value)
}

// ArgumentsOf gives a handler all the arguments of its call, as a JSON object. That includes the
// fixed and bound ones, which its Input has no field for. For any other context it returns nil.
func ArgumentsOf(ctx context.Context) json.RawMessage {
	args := execute.ArgumentsOf(ctx)
	if args == nil {
		return nil
	}
	return args.JSON()
}

// WithTimeout limits every call, with its validation and retries, in place of
// each tool's own limit, which is 30 seconds unless its catalog says otherwise.
func WithTimeout(limit time.Duration) Option {
	return func(s *setSettings) { s.Timeout = limit }
}

// WithRetries sets how often an idempotent request is repeated after a 429, 502,
// 503 or 504. The default is 2.
func WithRetries(retries int) Option {
	return func(s *setSettings) { s.Upstream.Retries = retries }
}

// Limits bounds what a call may cost. A field that is zero keeps its default.
type Limits struct {
	// ArgumentBytes is the size of a call's arguments: 4 MiB.
	ArgumentBytes int
	// ArgumentDepth is how deeply they may nest: 256 levels.
	ArgumentDepth int
	// ResponseBytes is the size of an upstream's answer: 32 MiB.
	ResponseBytes int
	// TextBytes is how much of a result a model is shown: 64 KiB.
	TextBytes int
	// Match is how long one match of a schema's pattern may take: 250 ms.
	Match time.Duration
}

// WithLimits changes the limits that are set in limits.
func WithLimits(limits Limits) Option {
	return func(s *setSettings) {
		override(&s.Admit.MaxBytes, limits.ArgumentBytes)
		override(&s.Admit.MaxDepth, limits.ArgumentDepth)
		override(&s.Upstream.MaxResponseBytes, limits.ResponseBytes)
		override(&s.MaxTextBytes, limits.TextBytes)
		override(&s.Admit.MatchTimeout, limits.Match)
		override(&s.Execute.MatchTimeout, limits.Match)
	}
}

func override[T int | time.Duration](setting *T, value T) {
	if value > 0 {
		*setting = value
	}
}

// WithMiddleware passes every call, typed ones too, through the middleware, first to last.
func WithMiddleware(middleware ...Middleware) Option {
	return func(s *setSettings) { s.Middleware = append(s.Middleware, middleware...) }
}

// WithMock makes every call validate, send and run nothing, and give a
// repeatable answer: the source's example if it fits the schema, and otherwise
// one made from the schema.
func WithMock() Option {
	return func(s *setSettings) { s.Execute.Mock = true }
}

// WithLenientArguments repairs what models commonly get wrong before
// validating: an object or array sent as a JSON string, a number or boolean in
// quotes, and null for an optional argument. Arguments named in ignored are
// dropped where the tool has none of that name.
func WithLenientArguments(ignored ...string) Option {
	return func(s *setSettings) {
		s.Admit.Lenient = true
		s.Admit.Ignored = append(s.Admit.Ignored, ignored...)
	}
}

// WithResultCheck fails a call whose handler returns a value that does not fit the tool's output schema.
func WithResultCheck() Option {
	return func(s *setSettings) { s.Execute.CheckResults = true }
}

// WithStrictReads fails a typed call to a read-only tool if the answer does not
// fit its Output, with the [Response.Mismatches] as the error's faults. A tool
// with side effects never fails for that, since its change has been made.
func WithStrictReads() Option {
	return func(s *setSettings) { s.StrictReads = true }
}
