package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/option"
)

func TestParameters(t *testing.T) {
	const list = `schema: {type: array}`
	tests := []struct{ name, path, parameters, want, warning string }{
		{
			name: "styles", path: "/{a}",
			parameters: `{name: a, in: path, style: label, ` + list + `}, {name: b, in: query, ` + list + `},
				{name: c, in: query, style: simple, ` + list + `}, {name: d, in: query, schema: {type: string}}`,
			want: `[{arg: a, in: path, style: label}, {arg: b, in: query, explode: true},
				{arg: c, in: query}, {arg: d, in: query}]`,
		},
		{
			name: "a style of another place", path: "/", parameters: `{name: a, in: header, style: matrix}`,
			want:    `[{arg: a, in: header}]`,
			warning: `the style "matrix" does not apply in a header; the default is used`,
		},
		{
			name: "JSON", path: "/", parameters: `{name: a, in: query, content: {application/json: {}}}`,
			want: `[{arg: a, in: query, style: json}]`,
		},
		{
			name: "a required default", path: "/",
			parameters: `{name: a, in: header, required: yes, schema: {default: 1}},
				{name: b, in: header, required: perhaps, schema: {default: 1}}`,
			want:    `[{arg: a, in: header, default: 1}, {arg: b, in: header}]`,
			warning: "required must be true or false; it is ignored",
		},
		{
			name: "a later header replaces", path: "/", parameters: `{name: a, in: header}, {name: A, in: header}`,
			want: `[{arg: A, in: header}]`,
		},
		{
			name: "headers that are not the caller's", path: "/",
			parameters: `{name: Accept, in: header}, {name: a b, in: header}`,
			want:       `null`, warning: `no header parameter can be called "a b"; it is dropped`,
		},
		{
			name: "a marked variable", path: "/{+Name}", parameters: `{name: name, in: path}`,
			want: `[{arg: name, name: +Name, in: path, allowSlash: true}]`,
		},
		{
			name: "no variable", path: "/", parameters: `{name: a, in: path}`,
			want: `null`, warning: "the path / has no {a}; the parameter is dropped",
		},
		{
			name: "no parameter", path: "/{a}/{a}", want: `[{arg: a, in: path}]`,
			warning: "{a} in /{a}/{a} is not declared; it is taken as a required string",
		},
		{
			name: "a variable in the query", path: "/?q={term}", parameters: `{name: q, in: query, explode: no}`,
			want: `[{arg: q, in: query}]`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			paths := fmt.Sprintf("paths: {%q: {get: {parameters: [%s]}}}", test.path, test.parameters)
			tool := read(t, testkit.Spec(paths))
			expectYAML(t, tool.Plan().Params, test.want)
			tool.expectWarning(t, test.warning)
		})
	}
}

// jsonBody returns the requestBody key of an operation. Further keys of the body may follow the schema.
func jsonBody(schema string, keys ...string) string {
	return "requestBody: {content: {application/json: {schema: " + schema + "}}, " + strings.Join(keys, ", ") + "}"
}

func TestArguments(t *testing.T) {
	const id = `parameters: [{name: id, in: query}], `
	tests := []struct{ name, operation, arguments, required string }{
		{"merged", id + jsonBody(`{properties: {a: {}}, required: [b]}`), "id a b", "b"},
		{"an optional body", jsonBody(`{properties: {a: {}}, required: [a]}`, "required: false"), "a", ""},
		{"a clash", id + jsonBody(`{properties: {id: {}}, required: [id]}`), "id body", "body"},
		{"a free-form object", jsonBody(`{type: object}`, "required: true"), "body", ""},
		{"a list", jsonBody(`{type: array}`), "body", ""},
		{"a required list", jsonBody(`{type: array}`, "required: true"), "body", "body"},
		{"body is taken", `parameters: [{name: body, in: query}], ` + jsonBody(`{}`), "body request_body", ""},
		{"unfit names", jsonBody(`{properties: {a b: {}, a_b: {}, 名: {}, 前: {}}}`), "a_b_2 a_b arg_1 arg_2", ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			input := read(t, post(test.operation)).Input
			arguments := strings.Join(input.Get("properties").Keys(), " ")
			required := strings.Join(input.Get("required").Strings(), " ")
			if arguments != test.arguments || required != test.required {
				t.Errorf("got %q, of which %q are required", arguments, required)
			}
		})
	}
}

func TestBodyEncodings(t *testing.T) {
	const (
		object = `{schema: {properties: {a: {}}}}`
		text   = `{schema: {type: string}}`
		file   = `{schema: {type: string, format: binary}}`
	)
	tests := []struct {
		name, content, media string
		encoding             model.Encoding
	}{
		{"JSON first", `text/xml: {}, application/json-patch+json: {}, a/b+json: {}`, "a/b+json", model.EncodeJSON},
		{"anything", `"*/*": ` + object, "application/json", model.EncodeJSON},
		{"anything, as a file", `"*/*": ` + file, "application/octet-stream", model.EncodeBinary},
		{"no media type", `json: ` + object, "application/json", model.EncodeJSON},
		{"multipart", `"multipart/mixed; boundary=x": ` + object, "multipart/mixed", model.EncodeMultipart},
		{"lines", `application/x-ndjson: {itemSchema: {}}`, "application/x-ndjson", model.EncodeJSONLines},
		{"YAML", `application/yaml: ` + object, "application/yaml", model.EncodeJSON},
		{"XML", `application/xml: ` + object, "application/xml", model.EncodeText},
		{"any text", `text/*: ` + text, "text/plain", model.EncodeText},
		{"a vendor's text", `application/vnd.flux: ` + text, "application/vnd.flux", model.EncodeText},
		{"a list of types", `"image/png, image/gif": {}`, "image/png", model.EncodeBinary},
		{
			"a form with a file",
			`application/x-www-form-urlencoded: {schema: {properties: {f: {format: binary}}}}, multipart/form-data: {}`,
			"multipart/form-data", model.EncodeMultipart,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			body := read(t, post("requestBody: {content: {"+test.content+"}}")).Plan().Body
			if body.Media != test.media || body.Encoding != test.encoding {
				t.Errorf("got %s as %s", body.Media, body.Encoding)
			}
		})
	}
}

func multipart(content string) string {
	return post("requestBody: {content: {multipart/form-data: " + content + "}}")
}

func TestFields(t *testing.T) {
	tests := []struct{ name, spec, want string }{
		{"renamed", post(jsonBody(`{properties: {a b: {}, c: {}}}`)), `[{arg: a_b, name: a b}]`},
		{
			"a file whose name is taken",
			multipart(`{schema: {properties: {f: {contentMediaType: image/png}, f_filename: {type: string}}}}`),
			`[{arg: f, file: true, contentType: image/png, filenameArg: f_filename_}]`,
		},
		{
			"encodings",
			multipart(`{schema: {properties: {a: {type: object}, b: {type: string}, c: {}}}, encoding: {
				a: {contentType: a/json}, b: {contentType: a/json}, c: {explode: false}, lost: {explode: true}}}`),
			`[{arg: a, contentType: a/json, style: json}, {arg: b, contentType: a/json}, {arg: c, style: form}]`,
		},
		{
			"Swagger's lists",
			swaggerPost(`parameters: [{name: a, in: formData, type: array, collectionFormat: ssv},
				{name: b, in: formData, type: array, collectionFormat: multi}]`),
			`[{arg: a, style: spaceDelimited}]`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { expectYAML(t, read(t, test.spec).Plan().Body.Fields, test.want) })
	}
}

func TestAMergedBodyKeepsItsOwnRules(t *testing.T) {
	spec := post(`parameters: [{name: id, in: query}], ` + jsonBody(`{minProperties: 1, properties: {x: {}}}`))
	_, err := testkit.Set(t, spec, toolc.WithMock()).Call(t.Context(), "send", []byte(`{"id":1}`))
	faults := testkit.Failure(t, err, toolc.CodeInvalidInput).Faults
	if !strings.Contains(faults[0].Message, "at least 1 member") {
		t.Error(faults)
	}
}

func TestAnOptionalBodyIsAllOrNothing(t *testing.T) {
	for _, width := range []int{3, 200} {
		t.Run(fmt.Sprint(width, " required properties"), func(t *testing.T) {
			body := widen(width, `{properties: {extra: {}, <p#: {}>}, required: [<p#>]}`)
			set := testkit.Set(t, post(jsonBody(body, "required: false")), toolc.WithMock())
			all := widen(width, `<"p#": 1>`)
			valid := map[string]bool{
				``:                                      true,
				all:                                     true,
				`"extra": 1, ` + all:                    true,
				`"extra": 1`:                            false,
				`"p0": 1`:                               false,
				strings.Replace(all, `"p0": 1,`, "", 1): false,
				strings.Replace(all, `"p1": 1,`, "", 1): false,
			}
			for arguments, want := range valid {
				if _, err := set.Call(t.Context(), "send", []byte("{"+arguments+"}")); (err == nil) != want {
					t.Errorf("%.40s: got %v", arguments, err)
				}
			}
		})
	}
}

func TestRequestsThatSpecsDescribeInOddWays(t *testing.T) {
	const (
		binary   = `{type: string, format: binary}`
		filePart = `octet-stream\r\n\r\nhi\r\n`
	)
	tests := []struct{ name, spec, arguments, want string }{
		{
			"a file or a list of them",
			multipart(`{schema: {properties: {f: {oneOf: [` + binary + `, {type: array, items: ` + binary + `}]}}}}`),
			`{"f":"aGk="}`, filePart,
		},
		{
			"files of any name", multipart(`{schema: {additionalProperties: ` + binary + `}}`),
			`{"body":{"any":"aGk="}}`, filePart,
		},
		{
			"a file without a type",
			multipart(`{schema: {properties: {f: {}}}, encoding: {f: {contentType: image/png}}}`),
			`{"f":"aGk="}`, `image/png\r\n\r\nhi\r\n`,
		},
		{
			"a list of lists",
			swaggerPost(`parameters: [{name: a, in: query, type: array, collectionFormat: pipes,
				items: {type: array, items: {type: integer}}}]`),
			`{"a":[[1,2],[3]]}`, "?a=1%2C2%7C3",
		},
		{
			"a required default in a form",
			swaggerPost(`parameters: [{name: f, in: formData, type: string, required: true, default: d}]`),
			`{}`, `"body":"f=d"`,
		},
		{
			"names that clash",
			swaggerPost(`parameters: [{name: id, in: query}, {name: id, in: header}, {name: id_query, in: query}]`),
			`{"id_query":1,"id_query_2":2}`, "?id=2&id_query=1",
		},
		{"only readOnly properties", testkit.BodySpec(`{properties: {id: {readOnly: true}}}`, ""), `{}`, `"body":{}`},
		{
			"a body parameter", swaggerPost(`parameters: [{in: body, schema: {properties: {a: {}}}}]`),
			`{"a":1}`, `"body":{"a":1}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			set := testkit.Set(t, test.spec, toolc.WithBaseURL("http://127.0.0.1"), option.Preview())
			result, err := set.Call(t.Context(), "send", []byte(test.arguments))
			if err != nil {
				t.Fatal(err)
			}
			if !strings.Contains(string(result.Value), test.want) {
				t.Errorf("got %s, want %s", result.Value, test.want)
			}
		})
	}
}
