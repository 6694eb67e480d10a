package search

import (
	"strings"
	"testing"
)

func TestTerms(t *testing.T) {
	texts := map[string]string{
		"recommend recommended recommendations": "recommend recommend recommend",
		"starred added calling":                 "star add call",
		"station use":                           "station use",
		"create creating":                       "creat creat",
		"What is the user's orderID?":           "user order id",
	}
	for text, want := range texts {
		t.Run(text, func(t *testing.T) {
			if got := strings.Join(terms(text), " "); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestNounOf(t *testing.T) {
	tests := []struct{ argument, path, want string }{
		{argument: "sales_order_id", want: "order"},
		{argument: "trackUris", want: "track"},
		{argument: "id", path: "/users/{user}/orders/{id}/lines", want: "orders"},
		{argument: "ids", path: "/albums", want: "albums"},
		{argument: "owner", path: "/repos/{owner}/{repo}", want: "repos"},
		{argument: "repo", path: "/repos/{owner}/{repo}", want: "repo"},
		{argument: "title", path: "/issues"},
		{argument: "_", path: "/a/{_}"},
	}
	for _, test := range tests {
		t.Run(test.argument+" in "+test.path, func(t *testing.T) {
			if got := nounOf(test.argument, test.path); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
