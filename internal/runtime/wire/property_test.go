package wire_test

import (
	"bytes"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/mock"
	"github.com/toolc/toolc/internal/runtime/wire"
)

const judged = `openapi: 3.0.3
info: {title: Judged, version: '1'}
paths:
  /things/{id}/{tags}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer, minimum: 5}}
      - name: tags
        in: path
        required: true
        style: matrix
        explode: true
        schema: {type: array, items: {type: integer}, minItems: 1}
      - {name: q, in: query, required: true, schema: {type: string, minLength: 2}}
      - {name: many, in: query, schema: {type: array, items: {type: string}}}
      - {name: csv, in: query, explode: false, schema: {type: array, items: {type: number, maximum: 50}}}
      - {name: piped, in: query, style: pipeDelimited, explode: false, schema: {type: array, items: {type: boolean}}}
      - {name: deep, in: query, style: deepObject, explode: true, schema: {$ref: '#/components/schemas/Flat'}}
      - {name: json, in: query, content: {application/json: {schema: {$ref: '#/components/schemas/Flat'}}}}
      - name: X-Mode
        in: header
        required: true
        schema: {type: array, items: {type: string, enum: [fast, slow]}, minItems: 1}
      - {name: count, in: cookie, required: true, schema: {type: integer}}
    post:
      responses: {'200': {description: ok}}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Tree'}}}
    put:
      responses: {'200': {description: ok}}
      requestBody:
        required: true
        content: {application/x-www-form-urlencoded: {schema: {$ref: '#/components/schemas/Flat'}}}
    patch:
      responses: {'200': {description: ok}}
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
                note: {type: string}
                meta: {$ref: '#/components/schemas/Flat'}
components:
  schemas:
    Flat:
      type: object
      required: [name, size]
      properties: {name: {type: string}, size: {type: integer, multipleOf: 3}}
    Tree:
      type: object
      required: [label]
      properties:
        label: {type: string, nullable: true}
        kids: {type: array, items: {$ref: '#/components/schemas/Tree'}}
`

// validateRequest has kin-openapi judge a request to the one path of judged.
func validateRequest(t *testing.T, doc *openapi3.T, built *wire.Request) (*http.Request, error) {
	target := "http://127.0.0.1" + built.Path + "?" + built.Query
	request, err := http.NewRequestWithContext(t.Context(), built.Method, target, bytes.NewReader(built.Body))
	if err != nil {
		return nil, err
	}
	request.Header = built.Header
	item := doc.Paths.Value("/things/{id}/{tags}")
	route := routers.Route{Spec: doc, PathItem: item, Method: built.Method, Operation: item.GetOperation(built.Method)}
	segments := strings.Split(built.Path, "/")
	return request, openapi3filter.ValidateRequest(t.Context(), &openapi3filter.RequestValidationInput{
		Request:    request,
		PathParams: map[string]string{"id": segments[2], "tags": segments[3]},
		Route:      &route,
	})
}

func TestAnIndependentValidatorAcceptsOurRequests(t *testing.T) {
	doc, err := openapi3.NewLoader().LoadFromData([]byte(judged))
	if err != nil {
		t.Fatal(err)
	}
	catalog := testkit.Catalog(t, judged)
	for _, tool := range catalog.Tools {
		t.Run(tool.Plan().Method, func(t *testing.T) {
			for seed := range uint64(200) {
				style := mock.Style{Seed: seed, OptionalDepth: 3, Texts: testkit.Texts()}
				args := mock.Value(catalog.Defs, tool.Input, style)
				request, err := validateRequest(t, doc, build(t, tool.HTTP, args.String()))
				if err != nil {
					t.Fatalf("%s: %v", args, err)
				}
				if got := request.URL.Query().Get("q"); got != args.Get("q").Text {
					t.Fatalf("%s: q arrived as %q", args, got)
				}
			}
		})
	}
}

const everyPlace = `paths:
  /a/{p}/z:
    post:
      parameters:
        - {name: p, in: path}
        - {name: q, in: query}
        - {name: r, in: query, allowReserved: true}
        - {name: h, in: header}
        - {name: c, in: cookie}
      requestBody: {content: {application/x-www-form-urlencoded: {schema: {properties: {f: {}}}}}}
`

func FuzzValuesStayInTheirPlace(f *testing.F) {
	plan := testkit.Catalog(f, testkit.Spec(everyPlace)).Tools[0].HTTP
	for _, text := range append(testkit.Texts(), "..", "a\r\nb", "; admin=1") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		args := tree.NewObject()
		for _, name := range strings.Fields("p q r h c f") {
			args.Add(name, tree.NewString(text))
		}
		request, faults := wire.NewEncoder(plan).Build(args)
		if faults != nil {
			return
		}
		u, err := url.Parse("http://127.0.0.1" + request.Path + "?" + request.Query)
		if err != nil {
			t.Fatal(err)
		}
		if u.Path != "/a/"+text+"/z" || strings.Count(u.EscapedPath(), "/") != 3 {
			t.Errorf("%q gave the path %s", text, request.Path)
		}
		if query := u.Query(); len(query) != 2 || query.Get("q") != text {
			t.Errorf("%q gave the query %s", text, request.Query)
		}
		if form, _ := url.ParseQuery(string(request.Body)); len(form) != 1 || form.Get("f") != text {
			t.Errorf("%q gave the form %s", text, request.Body)
		}
		cookies, _ := http.ParseCookie(request.Header.Get("Cookie"))
		if len(cookies) != 1 || strings.ContainsAny(request.Header.Get("H"), "\r\n") {
			t.Errorf("%q gave the header %q", text, request.Header)
		}
	})
}
