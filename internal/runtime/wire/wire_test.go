package wire_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/mock"
	"github.com/toolc/toolc/internal/runtime/wire"
)

func TestStyles(t *testing.T) {
	values := []string{`"a b"`, `["a",1e2]`, `{"r":1,"g":"x,y"}`}
	for declared, want := range map[string][3]string{
		"in: path":                                  {"/a%20b", "/a,100", "/r,1,g,x%2Cy"},
		"in: path, explode: true":                   {"/a%20b", "/a,100", "/r=1,g=x%2Cy"},
		"in: path, style: label":                    {"/.a%20b", "/.a,100", "/.r,1,g,x%2Cy"},
		"in: path, style: label, explode: true":     {"/.a%20b", "/.a.100", "/.r=1.g=x%2Cy"},
		"in: path, style: matrix":                   {"/;p=a%20b", "/;p=a,100", "/;p=r,1,g,x%2Cy"},
		"in: path, style: matrix, explode: true":    {"/;p=a%20b", "/;p=a;p=100", "/;r=1;g=x%2Cy"},
		"in: query":                                 {"p=a%20b", "p=a&p=100", "r=1&g=x%2Cy"},
		"in: query, explode: false":                 {"p=a%20b", "p=a,100", "p=r,1,g,x%2Cy"},
		"in: query, style: pipeDelimited":           {"p=a%20b", "p=a%7C100", "p=r%7C1%7Cg%7Cx%2Cy"},
		"in: query, style: deepObject":              {"p=a%20b", "p%5B0%5D=a&p%5B1%5D=100", "p%5Br%5D=1&p%5Bg%5D=x%2Cy"},
		"in: query, allowReserved: true":            {"p=a%20b", "p=a&p=100", "r=1&g=x,y"},
		"in: header, explode: true":                 {"a b", "a,100", "r=1,g=x,y"},
		"in: cookie":                                {"p=a%20b", "p=a; p=100", "r=1; g=x%2Cy"},
		"in: header, content: {application/json: }": {values[0], values[1], values[2]},
	} {
		path := map[bool]string{true: "/{p}", false: "/x"}[strings.Contains(declared, "path")]
		plan := testkit.Catalog(t, testkit.Spec(fmt.Sprintf("paths: {%q: {get: {parameters: [{name: p, %s}]}}}", path, declared))).Tools[0].HTTP
		for i, value := range values {
			request, faults := wire.Build(plan, tree.MustParse(`{"p":`+value+`}`))
			if got := strings.TrimPrefix(request.Path, "/x") + request.Query + request.Header.Get("P") + request.Header.Get("Cookie"); got != want[i] || faults != nil {
				t.Errorf("%s with %s: got %s %v, want %s", declared, value, got, faults, want[i])
			}
		}
	}
}

func TestPathValuesCannotClimb(t *testing.T) {
	plan := &model.HTTP{Path: "/files/{a}.{b}/{rest}", Params: []model.Param{
		{Slot: model.Slot{Arg: "a"}, In: model.InPath}, {Slot: model.Slot{Arg: "b"}, In: model.InPath}, {Slot: model.Slot{Arg: "rest"}, In: model.InPath, AllowSlash: true},
	}}
	for args, want := range map[string]string{
		`{"a":"x","b":"y","rest":"d/e f"}`: "/files/x.y/d/e%20f", `{"a":"../x","b":"y","rest":"z"}`: "/files/..%2Fx.y/z",
		`{"a":"x","b":"y","rest":"d/../e"}`: "", `{"a":"x","b":"y","rest":"/d"}`: "", `{"a":[],"b":[""],"rest":"z"}`: "", `{"a":null,"b":"y","rest":"z"}`: "",
	} {
		if request, faults := wire.Build(plan, tree.MustParse(args)); (faults == nil) != (want != "") || want != "" && request.Path != want {
			t.Errorf("%s: got %s %v, want %q", args, request.Path, faults, want)
		}
	}
}

const judged = `openapi: 3.0.3
info: {title: Judged, version: '1'}
paths:
  /things/{id}/{tags}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer, minimum: 5}}
      - {name: tags, in: path, required: true, style: matrix, explode: true, schema: {type: array, items: {type: integer}, minItems: 1}}
      - {name: q, in: query, required: true, schema: {type: string, minLength: 2}}
      - {name: many, in: query, schema: {type: array, items: {type: string}}}
      - {name: csv, in: query, explode: false, schema: {type: array, items: {type: number, maximum: 50}}}
      - {name: piped, in: query, style: pipeDelimited, explode: false, schema: {type: array, items: {type: boolean}}}
      - {name: deep, in: query, style: deepObject, explode: true, schema: {$ref: '#/components/schemas/Flat'}}
      - {name: json, in: query, content: {application/json: {schema: {$ref: '#/components/schemas/Flat'}}}}
      - {name: X-Mode, in: header, required: true, schema: {type: array, items: {type: string, enum: [fast, slow]}, minItems: 1}}
      - {name: count, in: cookie, required: true, schema: {type: integer}}
    post: {requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Tree'}}}}, responses: {'200': {description: ok}}}
    put: {requestBody: {required: true, content: {application/x-www-form-urlencoded: {schema: {$ref: '#/components/schemas/Flat'}}}}, responses: {'200': {description: ok}}}
    patch:
      responses: {'200': {description: ok}}
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties: {file: {type: string, format: binary}, note: {type: string}, meta: {$ref: '#/components/schemas/Flat'}}
components:
  schemas:
    Flat: {type: object, required: [name, size], properties: {name: {type: string}, size: {type: integer, multipleOf: 3}}}
    Tree:
      type: object
      required: [label]
      properties: {label: {type: string, nullable: true}, kids: {type: array, items: {$ref: '#/components/schemas/Tree'}}}
`

func TestAnIndependentValidatorAcceptsOurRequests(t *testing.T) {
	doc, err := openapi3.NewLoader().LoadFromData([]byte(judged))
	if err != nil {
		t.Fatal(err)
	}
	catalog, item := testkit.Catalog(t, judged), doc.Paths.Value("/things/{id}/{tags}")
	for _, tool := range catalog.Tools {
		for seed := range uint64(200) {
			args := mock.Value(catalog.Defs, tool.Input, mock.Style{Seed: seed, OptionalDepth: 3, Texts: testkit.Texts()})
			built, faults := wire.Build(tool.HTTP, args)
			request, err := http.NewRequestWithContext(t.Context(), built.Method, "http://127.0.0.1"+built.Path+"?"+built.Query, bytes.NewReader(built.Body))
			if err != nil || faults != nil {
				t.Fatal(args, err, faults)
			}
			request.Header = built.Header
			segments := strings.Split(built.Path, "/")
			err = openapi3filter.ValidateRequest(t.Context(), &openapi3filter.RequestValidationInput{
				Request: request, PathParams: map[string]string{"id": segments[2], "tags": segments[3]},
				Route: &routers.Route{Spec: doc, PathItem: item, Method: built.Method, Operation: item.GetOperation(built.Method)},
			})
			if err != nil || request.URL.Query().Get("q") != args.Get("q").Text {
				t.Fatalf("%s %s: %v", tool.Name, args, err)
			}
		}
	}
}

func FuzzValuesStayInTheirPlace(f *testing.F) {
	plan := testkit.Catalog(f, testkit.Spec(`paths: {"/a/{p}/z": {post: {
  parameters: [{name: p, in: path}, {name: q, in: query}, {name: r, in: query, allowReserved: true}, {name: h, in: header}, {name: c, in: cookie}],
  requestBody: {content: {application/x-www-form-urlencoded: {schema: {properties: {f: {}}}}}}}}}`)).Tools[0].HTTP
	for _, text := range append(testkit.Texts(), "..", "a\r\nb", "; admin=1") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		args := tree.NewObject()
		for _, name := range strings.Fields("p q r h c f") {
			args.Add(name, tree.NewString(text))
		}
		request, faults := wire.Build(plan, args)
		if faults != nil {
			return
		}
		u, err := url.Parse("http://127.0.0.1" + request.Path + "?" + request.Query)
		if err != nil {
			t.Fatal(err)
		}
		form, _ := url.ParseQuery(string(request.Body))
		cookies, _ := http.ParseCookie(request.Header.Get("Cookie"))
		if u.Path != "/a/"+text+"/z" || strings.Count(u.EscapedPath(), "/") != 3 || len(u.Query()) != 2 || u.Query().Get("q") != text ||
			len(form) != 1 || form.Get("f") != text || len(cookies) != 1 || strings.ContainsAny(request.Header.Get("H"), "\r\n") {
			t.Fatalf("%q gave %s, %v, %s", text, u, request.Header, request.Body)
		}
	})
}
