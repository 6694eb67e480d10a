package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
)

// offering returns a spec whose one operation has a body with this content.
func offering(method, content string) string {
	return testkit.Spec("paths: {/x: {" + method + ": {requestBody: {content: {" + content + "}}}}}\n")
}

func TestOnlyOffersThatDifferInMeaningAddArguments(t *testing.T) {
	const (
		object    = `: {schema: {properties: {a: {type: string}}}}, `
		freeForm  = `: {schema: {type: object}}, `
		list      = `: {schema: {type: array}}, `
		text      = `: {schema: {type: string}}, `
		file      = `: {schema: {type: string, format: binary}}, `
		json      = "application/json"
		jsonPatch = "application/json-patch+json"
		merge     = "application/merge-patch+json"
		strategic = "application/strategic-merge-patch+json"
	)
	tests := []struct{ name, method, content, arguments, media string }{
		{"other syntaxes", "post", json + object + "text/xml" + object + "a/x-msgpack" + object, "a", json},
		{"a charset", "post", json + object + json + "; charset=utf-8" + object, "a", json},
		{"ASP.NET's list", "patch", jsonPatch + object + json + object + "text/json" + object, "a", json},
		{"XML twice", "post", "application/xml" + object + "text/xml" + object, "body", "application/xml"},
		{"anything", "post", `"*/*"` + object, "a", json},
		{"multipart without files", "post", json + object + "multipart/form-data" + object, "a", json},
		{"one kind of patch", "patch", jsonPatch + list, "body", jsonPatch},
		{"a string beside a file", "post", json + text + "image/png" + file, "body", json},
		{"versions", "post", json + ";v=1" + object + json + ";v=2" + object, "a content_type", json + ";v=1"},
		{"JSON or a merge patch", "patch", merge + object + json + object, "a content_type", json},
		{"an object is no JSON Patch", "patch", jsonPatch + freeForm + merge + freeForm, "body content_type", merge},
		{"the first kind stays", "patch", strategic + freeForm + merge + freeForm, "body content_type", strategic},
		{"a list beside properties", "patch", json + object + jsonPatch + list, "a body content_type", json},
		{"types in one key", "put", `"image/png, image/gif"` + file, "body content_type", "image/png"},
		{"one type of file", "put", "image/png" + file, "body", "image/png"},
		{
			"a mended name stays", "patch",
			json + `: &body {schema: {properties: {"content type": {}}}}, ` + merge + ": *body",
			"content_type request_content_type", json,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := read(t, offering(test.method, test.content))
			arguments := strings.Join(tool.Input.Get("properties").Keys(), " ")
			if media := tool.Plan().Body.Media; arguments != test.arguments || media != test.media {
				t.Errorf("got %q, sent as %s", arguments, media)
			}
		})
	}
}

func TestAnOfferThatCannotBeReadCostsOnlyItself(t *testing.T) {
	tool := read(t, offering("post", `application/json: {schema: {properties: {a: {}}}},
		multipart/form-data: {schema: {$ref: '#/lost'}}`))
	const outcome = "(the body cannot be sent as multipart/form-data)"
	if tool.Plan().Body.Upload != nil || !strings.HasSuffix(tool.warnings, outcome) {
		t.Errorf("got %+v and the warnings %q", tool.Plan().Body, tool.warnings)
	}
}

func TestMultipartKeepsItsParameters(t *testing.T) {
	sent := map[string]string{
		`multipart/related; type=application/dicom`:           `multipart/related; type="application/dicom"`,
		`multipart/related;Boundary=x;type="a/b";start="<c>"`: `multipart/related; type="a/b"; start="<c>"`,
		`multipart/form-data; charset=utf-8`:                  `multipart/form-data`,
	}
	for declared, want := range sent {
		t.Run(declared, func(t *testing.T) {
			tool := read(t, offering("post", fmt.Sprintf("%q: {schema: {type: object}}", declared)))
			if got := tool.Plan().Body.Media; got != want {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestAPartWithNoTypeIsAFileFromOpenAPI31(t *testing.T) {
	const paths = `
paths: {/x: {post: {requestBody: {content: {multipart/form-data: {
  schema: {properties: {a: {}, b: {default: 1}, c: {}}}, encoding: {c: {contentType: a/json}}}}}}}}`
	const marked = `{arg: c, contentType: a/json, style: json}`
	fields := map[string]string{
		"3.0.3": `[` + marked + `]`,
		"3.1.0": `[` + marked + `, {arg: a, file: true, orValue: true, filenameArg: a_filename}]`,
	}
	for version, want := range fields {
		t.Run(version, func(t *testing.T) {
			expectYAML(t, read(t, "openapi: "+version+paths).Plan().Body.Fields, want)
		})
	}
}
