package document_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestRefsByIdentifier(t *testing.T) {
	// Each text has its $ref at from.$ref, and the schema that it should name has the title "it".
	tests := []struct{ name, text, fault string }{
		{
			name: "relative to an $id",
			text: `{from: {$id: "https://h/a/b", $ref: c}, x: {$id: "https://h/a/c", title: it}}`,
		},
		{name: "an $id relative to another", text: `{$id: "https://h/a/", from: {$ref: /a/c}, x: {$id: c, title: it}}`},
		{
			name: "an $id relative to $self",
			text: `{$self: "https://h/a", from: {$ref: "https://h/c"}, x: {$id: c, title: it}}`,
		},
		{name: "the file by its $self", text: `{$self: "https://h/a", from: {$ref: "https://h/a#/x"}, x: {title: it}}`},
		{name: "a pointer inside an $id", text: `{from: {$id: "urn:a", $ref: "#/x", x: {title: it}}, x: {}}`},
		{name: "a pointer from the file", text: `{from: {$id: "urn:a", $ref: "#/x"}, x: {title: it}}`},
		{name: "an $id that only marks a place", text: `{from: {$id: "#/from", $ref: "#/x", x: {}}, x: {title: it}}`},
		{name: "an older anchor", text: `{from: {$ref: "#n"}, x: {$id: "#n", title: it}}`},
		{name: "the nearest anchor", text: `{from: {$ref: "#n", x: {$anchor: n, title: it}}, x: {$anchor: n}}`},
		{
			name: "the anchor of its own resource",
			text: `{from: {$ref: "#n", x: {$id: "urn:x", $anchor: n}}, x: {$anchor: n, title: it}}`,
		},
		{
			name: "an $id in data",
			text: `{from: {$ref: "urn:x"}, properties: {const: {$id: "urn:x", title: it}}, const: {$id: "urn:x"}}`,
		},
		{
			name: "what no $id names", text: `{from: {$id: "https://h/a/b", $ref: c}}`,
			fault: "it means https://h/a/c, which is never fetched",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			doc := mustParse(t, test.text)
			target, err := doc.Resolve(doc.Root.At("from", "$ref"))
			if test.fault != "" {
				expectError(t, err, test.fault)
			} else if err != nil || target.Node.Get("title").Str() != "it" {
				t.Errorf("got %s, %v", target.Node, err)
			}
		})
	}
}

func TestFilesUnderAnID(t *testing.T) {
	server := testkit.Server(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was fetched", r.URL) })
	folder := writeFiles(t, map[string]string{
		"spec/api.yaml": `{beside: {$id: "` + server + `/a", $ref: near.yaml},
			moved: {$id: parts/a, $ref: "far.yaml#/x"},
			remote: {$id: "` + server + `/b", $ref: other.yaml}, outside: {$id: ../a, $ref: private.yaml}}`,
		"spec/near.yaml":      "title: it",
		"spec/parts/far.yaml": "x: {title: it}",
		"private.yaml":        "title: it",
	})
	doc := load(t, filepath.Join(folder, "spec", "api.yaml"), server)
	tests := []struct{ name, fault string }{
		{name: "beside"},
		{name: "moved"},
		{name: "remote", fault: "is never fetched"},
		{name: "outside", fault: "leaves the spec's own folder"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			target, err := doc.Resolve(doc.Root.At(test.name, "$ref"))
			if test.fault != "" {
				expectError(t, err, test.fault)
			} else if err != nil || target.Node.Get("title").Str() != "it" {
				t.Errorf("got %s, %v", target.Node, err)
			}
		})
	}
}
