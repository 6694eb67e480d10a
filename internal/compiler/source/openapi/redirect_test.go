package openapi_test

import (
	"slices"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestRedirectsThatShowAnOutcome(t *testing.T) {
	tests := []struct {
		name, operation string
		want            []int
	}{
		{name: "none declared", operation: `post: {responses: {201: {description: Made.}}}`},
		{name: "see other", operation: `post: {responses: {303: {description: The order.}}}`, want: []int{303}},
		{name: "both", operation: `delete: {responses: {303: {}, 302: {}, 301: {}}}`, want: []int{302, 303}},
		{name: "for signing in", operation: `put: {responses: {302: {description: Redirects to the login page.}}}`},
		{name: "of a read", operation: `get: {responses: {302: {description: The file.}}}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := testkit.Catalog(t, testkit.Spec("paths: {/a: {"+test.operation+"}}")).Tools[0]
			if !slices.Equal(tool.HTTP.Redirects, test.want) {
				t.Errorf("got %v, want %v", tool.HTTP.Redirects, test.want)
			}
		})
	}
}
