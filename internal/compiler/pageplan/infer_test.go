package pageplan_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

const (
	text    = "{type: string}"
	number  = "{type: integer}"
	flag    = "{type: boolean}"
	records = "{type: array, items: {type: object, properties: {id: {type: string}}}}"
)

// operation describes GET /things, or POST /things if it has a body.
type operation struct {
	id string
	// query holds pairs of a name and a schema.
	query                       []string
	body, answer, headers, more string
}

func object(pairs ...string) string {
	var properties []string
	for i := 0; i < len(pairs); i += 2 {
		properties = append(properties, `"`+pairs[i]+`": `+pairs[i+1])
	}
	return "{type: object, properties: {" + strings.Join(properties, ", ") + "}}"
}

func (o operation) spec() string {
	content := func(schema string) string { return "content: {application/json: {schema: " + schema + "}}" }
	var parameters []string
	for i := 0; i < len(o.query); i += 2 {
		parameters = append(parameters, `{in: query, name: "`+o.query[i]+`", schema: `+o.query[i+1]+"}")
	}
	method, parts := "get", []string{
		"operationId: " + cmp.Or(o.id, "list"),
		"parameters: [" + strings.Join(parameters, ", ") + "]",
		"responses: {200: {description: OK, headers: {" + o.headers + "}, " + content(o.answer) + "}}",
	}
	if o.body != "" {
		method, parts = "post", append(parts, "requestBody: {"+content(o.body)+"}")
	}
	return testkit.Spec("paths: {/things: {" + method + ": {" + strings.Join(append(parts, o.more), ", ") + "}}}")
}

type planTest struct {
	name string
	operation
	// want is the plan as the manifest has it, or empty for none.
	want string
}

func checkPlans(t *testing.T, tests []planTest) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			plan := testkit.Catalog(t, test.spec()).Tools[0].Paging()
			testkit.SameJSON(t, tree.MustFrom(plan).JSON(), cmp.Or(test.want, "null"))
		})
	}
}

func TestInferredCursorsAndURLs(t *testing.T) {
	checkPlans(t, []planTest{
		{
			"a cursor among other facts",
			operation{
				query:  []string{"cursor", text, "limit", number},
				answer: object("members", records, "response_metadata", object("next_cursor", text)),
			},
			`{"style":"cursor","records":["members"],"argument":["cursor"],"size":["limit"],
			  "next":["response_metadata","next_cursor"]}`,
		},
		{
			"the next marker goes before the echo of this one",
			operation{
				query:  []string{"Marker", text},
				answer: object("Marker", text, "NextMarker", text, "Keys", records),
			},
			`{"style":"cursor","records":["Keys"],"argument":["Marker"],"next":["NextMarker"]}`,
		},
		{
			"a cursor in the body of a search",
			operation{
				id:     "search",
				body:   object("NextToken", text),
				answer: object("Found", records, "NextToken", text),
			},
			`{"style":"cursor","records":["Found"],"argument":["NextToken"],"next":["NextToken"]}`,
		},
		{
			"a cursor in a header",
			operation{
				query:   []string{"cursor", text},
				answer:  records,
				headers: "X-Next-Cursor: {schema: " + text + "}",
			},
			`{"style":"cursor","argument":["cursor"],"nextHeader":"X-Next-Cursor"}`,
		},
		{
			"Kubernetes refuses a version beside its cursor",
			operation{
				query:  []string{"continue", text, "resourceVersion", text},
				answer: object("items", records, "metadata", object("continue", text)),
			},
			`{"style":"cursor","records":["items"],"argument":["continue"],"next":["metadata","continue"],
			  "firstOnly":["resourceVersion"]}`,
		},
		{
			"the last record's id",
			operation{
				query:  []string{"starting_after", text, "ending_before", text},
				answer: object("data", records, "has_more", flag),
			},
			`{"style":"last","records":["data"],"argument":["starting_after"],"before":["ending_before"],
			  "next":["id"],"more":["has_more"]}`,
		},
		{
			"a link goes before a page number",
			operation{query: []string{"page", number}, answer: records, headers: "Link: {schema: " + text + "}"},
			`{"style":"link","argument":["page"]}`,
		},
		{
			"a URL that no argument can spell",
			operation{
				answer: object("_embedded", object("things", records), "_links", object("next", object("href", text))),
			},
			`{"style":"url","records":["_embedded","things"],"next":["_links","next","href"],
			  "urlArgument":"next_page"}`,
		},
	})
}

func TestInferredCounts(t *testing.T) {
	checkPlans(t, []planTest{
		{
			"an offset with a total",
			operation{
				query:  []string{"offset", number, "limit", number},
				answer: object("items", records, "total", number),
			},
			`{"style":"offset","records":["items"],"argument":["offset"],"size":["limit"],"first":0,"total":["total"]}`,
		},
		{
			"an index that counts from one",
			operation{
				query:  []string{"startIndex", "{type: integer, description: The 1-based index.}"},
				answer: records,
			},
			`{"style":"offset","argument":["startIndex"],"first":1}`,
		},
		{
			"pages that count from zero",
			operation{
				query:  []string{"page", "{type: integer, default: 0}"},
				answer: object("content", records, "totalPages", number),
			},
			`{"style":"page","records":["content"],"argument":["page"],"first":0,"pages":["totalPages"]}`,
		},
		{
			"a page number inside an argument",
			operation{
				query:  []string{"page", object("number", number, "size", number)},
				answer: object("data", records),
			},
			`{"style":"page","records":["data"],"argument":["page","number"],"size":["page","size"]}`,
		},
	})
}

func TestWhatGetsNoPlan(t *testing.T) {
	page := []string{"page", number}
	checkPlans(t, []planTest{
		{name: "a size alone", operation: operation{query: []string{"limit", number}, answer: records}},
		{name: "no list", operation: operation{query: page, answer: object("title", text)}},
		{name: "two lists", operation: operation{query: page, answer: object("cats", records, "dogs", records)}},
		{name: "one thing with a list in it", operation: operation{
			query:  page,
			answer: object("id", text, "tags", records)},
		},
		{
			name: "one thing in the envelope that lists have too",
			operation: operation{
				answer: object("data", object("id", text, "docs", records), "links", object("next", text)),
			},
		},
		{name: "a write", operation: operation{id: "createThing", body: object("page", number), answer: records}},
		{name: "a cursor that nothing gives", operation: operation{query: []string{"cursor", text}, answer: records}},
		{name: "a page's name", operation: operation{query: []string{"page", text}, answer: records}},
		{
			name: "an offset in time",
			operation: operation{
				query:  []string{"offset", "{type: integer, description: Minutes from UTC.}"},
				answer: records,
			},
		},
		{
			name: "an offset in pages",
			operation: operation{
				query:  []string{"offset", "{type: integer, description: The page number.}"},
				answer: records,
			},
		},
		{
			name:      "a start that may be anything",
			operation: operation{query: []string{"start", number, "limit", number}, answer: records},
		},
	})
}
