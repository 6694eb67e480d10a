package openapi_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

func TestPlansForStreams(t *testing.T) {
	const (
		row     = `{$ref: "#/components/schemas/Row"}`
		other   = `{$ref: "#/components/schemas/Other"}`
		rowRef  = `{"$ref":"#/$defs/Row"}`
		list    = `application/json: {schema: {type: object, properties: {items: {type: array, items: ` + row + `}}}}`
		watch   = `parameters: [{name: watch, in: query, schema: {type: boolean}}], `
		watched = `{"framing":"watch","switch":["watch"],"event":{"type":"object","required":["type","object"],
			"properties":{"type":{"type":"string","description":"ADDED, MODIFIED, DELETED or BOOKMARK."},
			"object":` + rowRef + `}}}`
		ofRows  = `{"framing":"sse","byDefault":true,"event":` + rowRef + `}`
		untyped = `{"framing":"sse","byDefault":true}`
	)
	answer := func(content string) string { return `responses: {200: {content: {` + content + `}}}` }
	events := func(content string) string { return answer(`text/event-stream: ` + content) }
	body := func(flag string) string {
		return `requestBody: {content: {application/json: {schema: {type: object, properties: {` + flag + `}}}}}, `
	}
	tests := []struct{ name, operation, want string }{
		{"plain JSON", answer(list), `null`},
		{"a flag alone", body(`stream: {type: boolean}`) + answer(list), `null`},
		{"a watch flag alone", watch + answer(list), `null`},
		{"no schema", events(`{}`), untyped},
		{"the body as a string", events(`{schema: {type: string}}`), untyped},
		{"the payload", events(`{schema: ` + row + `}`), ofRows},
		{"a list of payloads", events(`{schema: {type: array, items: ` + row + `}}`), ofRows},
		{"an envelope", events(`{schema: {properties: {event: {type: string}, data: ` + row + `}}}`), ofRows},
		{
			"a contentSchema",
			events(`{itemSchema: {properties: {data: {type: string, contentMediaType: application/json,
				contentSchema: ` + row + `}}}}`),
			ofRows,
		},
		{
			"text", events(`{itemSchema: {properties: {data: {type: string}}}}`),
			`{"framing":"sse","byDefault":true,"isText":true,"event":{"type":"string"}}`,
		},
		{
			"branches and a sentinel",
			events(`{x-speakeasy-sse-sentinel: END, schema: {oneOf: [{properties: {data: ` + row + `}},
				{properties: {data: ` + other + `}}, {properties: {data: {const: END}}}]}}`),
			`{"framing":"sse","byDefault":true,"sentinel":"END",
				"event":{"anyOf":[` + rowRef + `,{"$ref":"#/$defs/Other"}]}}`,
		},
		{
			"lines", answer(`application/jsonl: {itemSchema: ` + row + `}`),
			`{"framing":"jsonl","byDefault":true,"event":` + rowRef + `}`,
		},
		{"a sequence", answer(`application/geo+json-seq: {}`), `{"framing":"json","byDefault":true}`},
		{
			"beside JSON", body(`stream: {type: boolean}`) + answer(list+`, text/event-stream: {}`),
			`{"framing":"sse","accept":"text/event-stream","switch":["stream"]}`,
		},
		{
			"only in words", body(`stream: {type: boolean, description: Send server-sent events.}`) + answer(list),
			`{"framing":"sse","accept":"text/event-stream, application/json","switch":["stream"]}`,
		},
		{
			"Fern's flag", `x-fern-streaming: true, ` + answer(`application/json: {schema: `+row+`}`),
			`{"framing":"json","byDefault":true,"event":` + rowRef + `}`,
		},
		{
			"Fern's condition",
			`x-fern-streaming: {format: sse, terminator: END, stream-condition: $request.live, response-stream: ` +
				row + `}, ` + body(`live: {type: boolean}`) + answer(list),
			`{"framing":"sse","accept":"text/event-stream, application/json","switch":["live"],"sentinel":"END",
				"event":` + rowRef + `}`,
		},
		{"a list of Kubernetes", watch + answer(list+`, "application/json;stream=watch": {}`), watched},
		{"a list of custom resources", `x-kubernetes-action: list, ` + watch + answer(list), watched},
		{
			"a watch path", `x-kubernetes-action: watchlist, ` + answer(`application/json: {schema: `+row+`}`),
			`{"framing":"watch","byDefault":true,"event":` + rowRef + `}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			operation := strings.ReplaceAll(test.operation, "\n\t\t\t\t", " ")
			spec := testkit.Spec("paths: {/a: {post: {" + operation + "}}}\ncomponents: {schemas: {" +
				"Row: {type: object, properties: {id: {type: string}}}, Other: {type: object, required: [n]}}}")
			testkit.SameJSON(t, tree.MustFrom(testkit.Catalog(t, spec).Tools[0].HTTP.Stream).JSON(), test.want)
		})
	}
}

func TestSwaggersListForTheWholeAPIMakesNoStream(t *testing.T) {
	catalog := testkit.Catalog(t, `
swagger: "2.0"
info: {title: Test}
produces: [application/json, text/event-stream]
paths:
  /a: {get: {responses: {200: {schema: {type: object}}}}}
  /b: {get: {produces: [text/event-stream], responses: {200: {description: Events.}}}}
`)
	if catalog.Tools[0].HTTP.Stream != nil || catalog.Tools[1].HTTP.Stream == nil {
		t.Errorf("got the plans %+v and %+v", catalog.Tools[0].HTTP.Stream, catalog.Tools[1].HTTP.Stream)
	}
}
