package httpsyntax_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/text/httpsyntax"
)

func TestHeaders(t *testing.T) {
	tests := []struct {
		text            string
		isName, isValue bool
	}{
		{text: "X-Api_Key.2~", isName: true, isValue: true},
		{text: "", isValue: true},
		{text: "two words", isValue: true},
		{text: "a:b", isValue: true},
		{text: "é\t", isValue: true},
		{text: "a\r\nb"},
		{text: "\x00"},
		{text: "\x7f"},
	}
	for _, test := range tests {
		t.Run(test.text, func(t *testing.T) {
			if got := httpsyntax.ValidHeaderName(test.text); got != test.isName {
				t.Errorf("as a name: got %v", got)
			}
			if got := httpsyntax.ValidHeaderValue(test.text); got != test.isValue {
				t.Errorf("as a value: got %v", got)
			}
		})
	}
}

func TestEssence(t *testing.T) {
	essences := map[string]string{
		"":                            "",
		" Text/HTML ; charset=utf-8":  "text/html",
		"application/json, text/html": "application/json",
	}
	for media, want := range essences {
		t.Run(media, func(t *testing.T) {
			if got := httpsyntax.Essence(media); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestKindsOfMedia(t *testing.T) {
	type kinds struct{ json, text, binary bool }
	tests := map[string]kinds{
		"application/json":                  {json: true},
		"application/problem+json":          {json: true},
		"application/x-amz-json-1.1":        {json: true},
		"text/csv":                          {text: true},
		"application/atom+xml":              {text: true},
		"application/x-ndjson":              {text: true},
		"application/x-www-form-urlencoded": {text: true},
		"image/png":                         {binary: true},
		"application/pdf":                   {binary: true},
		"application/octet-stream":          {binary: true},
		"application/vnd.unknown":           {},
		"":                                  {},
	}
	for essence, want := range tests {
		t.Run(essence, func(t *testing.T) {
			got := kinds{
				json:   httpsyntax.IsJSON(essence),
				text:   httpsyntax.IsText(essence),
				binary: httpsyntax.IsBinary(essence),
			}
			if got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestSplitPath(t *testing.T) {
	tests := []struct{ key, path, query string }{
		{key: "/a", path: "/a"},
		{key: "/search?type=user#v2", path: "/search", query: "type=user"},
		{key: "/#Action=Get?x", path: "/"},
	}
	for _, test := range tests {
		t.Run(test.key, func(t *testing.T) {
			path, query := httpsyntax.SplitPath(test.key)
			if path != test.path || query != test.query {
				t.Errorf("got %q and %q", path, query)
			}
		})
	}
}

func TestTemplates(t *testing.T) {
	tests := []struct {
		template, filled string
		variables        []string
	}{
		{template: "/a", filled: "/A"},
		{template: "/a/{b}.{c}{b}", filled: "/A/<b>.<c><b>", variables: []string{"b", "c", "b"}},
		{template: "/a}/{b", filled: "/A}/{B"},
	}
	bracketed := func(name string) string { return "<" + name + ">" }
	for _, test := range tests {
		t.Run(test.template, func(t *testing.T) {
			if got := httpsyntax.Fill(test.template, strings.ToUpper, bracketed); got != test.filled {
				t.Errorf("Fill gave %q, want %q", got, test.filled)
			}
			if got := httpsyntax.Variables(test.template); !slices.Equal(got, test.variables) {
				t.Errorf("Variables gave %q, want %q", got, test.variables)
			}
		})
	}
}
