package upstream_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/option"
)

// apiSpec has a tool for each method. Those named after one have side effects, and so does sms.
var apiSpec = testkit.Spec(`paths:
  /things:
    get:
      operationId: list
      parameters:
        - {name: page, in: query, schema: {type: integer}}
        - {name: q, in: query}
        - {name: key, in: query}
    post: {operationId: post}
    put: {operationId: put}
    patch: {operationId: patch}
    delete: {operationId: delete}
  /sms:
    get: {operationId: sms, x-openai-isConsequential: true}
  /orders:
    post:
      operationId: order
      requestBody:
        content: {application/json: {schema: {type: object, properties: {sku: {type: string}}}}}
security: [{header: [], query: [], cookie: []}, {basic: []}, {oauth: [read, write]}]
components:
  securitySchemes:
    header: {type: apiKey, in: header, name: X-Key}
    query: {type: apiKey, in: query, name: key}
    cookie: {type: apiKey, in: cookie, name: sid}
    basic: {type: http, scheme: basic}
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token}}}
`)

// direct returns the tools of an API that is a handler, called without a network.
func direct(t *testing.T, api http.HandlerFunc, options ...toolc.Option) *toolc.Set {
	t.Helper()
	return testkit.Set(t, apiSpec, append(testkit.Through(testkit.Direct(api)), options...)...)
}

// served returns the tools of an API that listens on loopback.
func served(t *testing.T, api http.HandlerFunc, options ...toolc.Option) *toolc.Set {
	t.Helper()
	return testkit.Set(t, apiSpec, append(options, toolc.WithBaseURL(testkit.Server(t, api)))...)
}

// answering returns an API that gives one answer to everything.
func answering(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// dropConnection ends a handler without an answer, or without the rest of one.
func dropConnection() { panic(http.ErrAbortHandler) }

// listed returns the value of a call to list, which must succeed.
func listed(t *testing.T, set *toolc.Set) string {
	t.Helper()
	result, err := set.Call(t.Context(), "list", nil)
	if err != nil {
		t.Fatal(err)
	}
	return string(result.Value)
}

// failureOf makes a call that must fail upstream.
func failureOf(t *testing.T, set *toolc.Set, tool string, options ...toolc.CallOption) toolc.Error {
	t.Helper()
	_, err := set.Call(t.Context(), tool, nil, options...)
	return testkit.Failure(t, err, toolc.CodeUpstreamFailed)
}

// allTextOf returns whatever an error and its causes can put in a log.
func allTextOf(err error) string {
	var text strings.Builder
	for ; err != nil; err = errors.Unwrap(err) {
		fmt.Fprintln(&text, err)
	}
	return text.String()
}

func TestAMistakeInTheSetUpIsRefusedWithoutRepeatingIt(t *testing.T) {
	tests := []struct {
		name   string
		option toolc.Option
		want   string
	}{
		{name: "a secret for the base URL", option: toolc.WithBaseURL(secret), want: "must start with http://"},
		{name: "secret and scheme swapped", option: toolc.WithCredential(secret, "basic"), want: "no security scheme"},
		{name: "a header of two lines", option: toolc.WithHeader("A", secret+"\nb"), want: "a line break"},
		{name: "a key of two lines", option: toolc.WithCredential("header", secret+"\nb"), want: "a line break"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := option.Load(testkit.Catalog(t, apiSpec).Contents(), test.option)
			if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), secretStart) {
				t.Errorf("got %v, want %q and no secret", err, test.want)
			}
		})
	}
}

func TestASpecWithoutAServerNeedsABaseURL(t *testing.T) {
	_, err := testkit.Set(t, apiSpec).Call(t.Context(), "post", nil)
	failure := testkit.Failure(t, err, toolc.CodeUnavailable)
	if !strings.Contains(failure.Detail, "--base-url") || failure.Effect != toolc.EffectNone {
		t.Errorf("got %v with the effect %v", err, failure.Effect)
	}
}
