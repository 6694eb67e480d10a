package openapi_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/mock"
	"github.com/toolc/toolc/internal/runtime/option"
)

func TestSchemasAcceptAndRefuse(t *testing.T) {
	const pets = `Pet: {required: [kind], properties: {kind: {type: string}}, discriminator: {propertyName: kind}%s},
		Cat: {allOf: [{$ref: '#/components/schemas/Pet'}, {required: [lives], properties: {lives: {type: integer}}}]},
		Dog: {allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {bark: {type: boolean}}}]}`
	for name, c := range map[string]struct {
		value, schemas string
		good, bad      []string
	}{
		"a parent is its subtypes": {
			`{$ref: '#/components/schemas/Pet'}`, fmt.Sprintf(pets, ""),
			[]string{`{"kind":"Cat","lives":9}`, `{"kind":"Dog"}`, `{"kind":"Pet"}`}, []string{`{"kind":"Cat"}`, `{"kind":"Dog","bark":1}`, `{"kind":"Eel"}`},
		},
		"a parent that lists its subtypes": {
			`{$ref: '#/components/schemas/Pet'}`, fmt.Sprintf(pets, `, oneOf: [{$ref: '#/components/schemas/Cat'}, {$ref: '#/components/schemas/Dog'}]`),
			[]string{`{"kind":"Cat","lives":9}`, `{"kind":"Dog","lives":9}`}, []string{`{"kind":"Cat"}`, `{"kind":"Pet"}`},
		},
		"a closed part closes the whole": {
			`{allOf: [{$ref: '#/components/schemas/A'}, {properties: {b: {}}}]}`, `A: {properties: {a: {}}, additionalProperties: false}`,
			[]string{`{"a":1,"b":2}`}, []string{`{"c":3}`},
		},
		"readOnly beside the part that requires it": {
			`{allOf: [{$ref: '#/components/schemas/A'}, {properties: {id: {readOnly: true}}}]}`, `A: {required: [id, a], properties: {id: {}, a: {}}}`,
			[]string{`{"a":1}`}, []string{`{}`},
		},
		"nullable without a type": {`{nullable: true, allOf: [{$ref: '#/components/schemas/A'}]}`, `A: {type: string}`, []string{`null`, `"a"`}, []string{`1`}},
		"a readOnly discriminator": {
			`{$ref: '#/components/schemas/Pet'}`, strings.Replace(fmt.Sprintf(pets, ""), "type: string", "type: string, readOnly: true", 1), []string{`{"lives":9}`}, []string{`1e9999`},
		},
		"nullable as a part of allOf": {`{allOf: [{type: string}, {nullable: true}]}`, ``, []string{`null`}, []string{`1`}},
		"two nullable branches":       {`{oneOf: [{type: string, nullable: true}, {type: integer, nullable: true}]}`, ``, []string{`null`, `1`}, []string{`true`}},
		"null in an enum":             {`{type: string, enum: [a, null]}`, ``, []string{`null`}, []string{`"b"`}},
		"a broken pattern of names":   {`{patternProperties: {"(": {type: string}}, additionalProperties: false}`, ``, []string{`{"x":"1"}`}, nil},
		"const null":                  {`{const: null}`, ``, []string{`null`}, []string{`0`}},
		"an exact bound":              {`{maximum: 9007199254740993}`, ``, []string{`9007199254740993`}, []string{`9007199254740994`}},
		"an anchor":                   {`{$ref: '#word'}`, `A: {$anchor: word, type: string}`, []string{`"a"`}, []string{`1`}},
		"a schema's own $defs":        {`{$defs: {n: {type: integer}}, items: {$ref: '#/$defs/n'}}`, ``, []string{`[1]`}, []string{`["a"]`}},
		"a mistyped enum":             {`{type: string, enum: [1, true, "1"]}`, ``, []string{`"1"`, `"true"`}, []string{`1`}},
		"an array's enum":             {`{type: array, enum: [a], items: {type: string}}`, ``, []string{`["a"]`}, []string{`["b"]`}},
		"a broken pattern":            {`{type: string, pattern: "(", maxLength: "2"}`, ``, []string{`"ab"`}, []string{`"abc"`}},
		"a schema that is its own":    {`{$ref: '#/components/schemas/A'}`, `A: {type: string, allOf: [{$ref: '#/components/schemas/A'}]}`, []string{`"a"`}, []string{`1`}},
		"an old tuple":                {`{items: [{type: string}, {type: integer}], additionalItems: false}`, ``, []string{`["a",1]`}, []string{`[1]`, `["a",1,2]`}},
	} {
		t.Run(name, func(t *testing.T) {
			set := testkit.Set(t, testkit.BodySpec("{properties: {v: "+c.value+"}}", c.schemas), toolc.WithMock())
			for i, value := range append(c.good, c.bad...) {
				if _, err := set.Call(t.Context(), "send", []byte(`{"v":`+value+`}`)); (err == nil) != (i < len(c.good)) {
					t.Errorf("%s: got %v", value, err)
				}
			}
		})
	}
}

func TestAMergedBodyKeepsItsOwnRules(t *testing.T) {
	set := testkit.Set(t, testkit.Spec(`paths: {"/a/{id}": {patch: {operationId: edit, parameters: [{name: id, in: path}],
  requestBody: {content: {application/json: {schema: {minProperties: 1, properties: {x: {}}}}}}}}}`), toolc.WithMock())
	_, err := set.Call(t.Context(), "edit", []byte(`{"id":1}`))
	if faults := testkit.Failure(t, err, toolc.CodeInvalidInput).Faults; !strings.Contains(faults[0].Message, "at least 1 member") {
		t.Error(faults)
	}
}

func TestOneBadOperationCostsOnlyItself(t *testing.T) {
	result, err := testkit.Compile(testkit.Spec(`paths:
  /a: {get: {parameters: [{$ref: '#/components/parameters/Pgae'}]}, put: 7}
  /b: {get: {responses: {200: {content: {application/json: {schema: {$ref: '#/nowhere'}}}}}}}
  /c: {get: {parameters: [{name: x, in: fridge}]}}
components: {parameters: {Page: {name: page, in: query}}}
`), config.Catalog{}, nil)
	if err != nil || len(result.Catalog.Tools) != 1 {
		t.Fatal(result, err)
	}
	want := `stdin:4:34: left out: GET /a: $ref "#/components/parameters/Pgae" leads nowhere: there is no "Pgae"; did you mean "Page"?
stdin:4:69: left out: PUT /a: an operation must be an object, not a number
stdin:6:41: left out: GET /c: a parameter cannot be in "fridge"; use path, query, header or cookie`
	if got := result.Diagnostics.Of(diag.LeftOut).Error(); got != want || len(result.Diagnostics.Of(diag.Warning)) != 1 {
		t.Errorf("got\n%s", result.Diagnostics)
	}
}

func TestWords(t *testing.T) {
	for operation, want := range map[string]string{
		`{}`: "Calls GET /x.",
		`{summary: Get a user, description: "Gets the user."}`:                                       "Get a user.",
		`{summary: Ping, description: "<p>Checks <b>the</b> [link](http://x), e.g. DNS. More.</p>"}`: "Ping. Checks the link, e.g. DNS.",
		`{description: "## Notes\n\nFirst\nline. Second.", deprecated: true}`:                        "Deprecated: First line.",
		`{summary: Own, x-speakeasy-mcp: {description: Theirs.}}`:                                    "Theirs.",
	} {
		if got := testkit.Catalog(t, testkit.Spec("paths: {/x: {get: "+operation+"}}")).Tools[0].Description; got != want {
			t.Errorf("%s: got %q, want %q", operation, got, want)
		}
	}
}

func TestServers(t *testing.T) {
	for spec, want := range map[string]string{
		testkit.Spec(`servers: [{url: /v1}, {url: "https://u:p@{r}.example/v2", variables: {r: {enum: [eu]}}}]` + "\npaths: {/x: {get: {}}}"): "https://eu.example/v2",
		testkit.Spec("servers: [{url: 'https://a.example'}]\npaths: {/x: {servers: [{url: 'https://b.example'}], get: {}}}"):                  "https://b.example",
		"swagger: '2.0'\nhost: a.example\nbasePath: /v1\nschemes: [http, https]\npaths: {/x: {get: {}}}":                                      "https://a.example/v1",
	} {
		if got := testkit.Catalog(t, spec).Tools[0].Server(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// chain returns schemas of which each uses the next twice, so that writing them out would double with each.
func chain(length int, link string) (schemas string) {
	for i := range length {
		next := fmt.Sprintf(`{$ref: '#/components/schemas/S%d'}`, i+1)
		schemas += fmt.Sprintf("S%d: %s,", i, strings.ReplaceAll(link, "NEXT", next))
	}
	return schemas + fmt.Sprintf("S%d: {type: object, properties: {end: {type: string}}}", length)
}

func TestSharedSchemasDoNotBlowUp(t *testing.T) {
	for _, link := range []string{`{properties: {a: NEXT, b: NEXT}}`, `{allOf: [NEXT, NEXT]}`, `{anyOf: [NEXT, {allOf: [NEXT, {required: [x]}]}]}`} {
		spec := testkit.BodySpec(`{properties: {v: {$ref: '#/components/schemas/S0'}}}`, chain(60, link))
		if size := len(testkit.Catalog(t, spec).Tools[0].InputSchema().JSON()); size > 20*len(spec) {
			t.Errorf("%s: a spec of %d bytes gave a schema of %d", link, len(spec), size)
		}
	}
}

func TestSharedSchemasDoNotBlowUpTheRest(t *testing.T) {
	const start = `{$ref: '#/components/schemas/S0'}`
	for _, spec := range []string{
		strings.Replace(testkit.BodySpec(start, chain(40, `{oneOf: [{allOf: [NEXT], title: A}, NEXT]}`)), "application/json", "multipart/form-data", 1),
		testkit.BodySpec(`{properties: {v: {allOf: [`+start+`, {properties: {end: {readOnly: true}}}]}}}`, chain(40, `{required: [end], allOf: [NEXT, NEXT]}`)),
		testkit.Spec("paths: {/x: {get: {responses: {200: {content: {application/json: {schema: " + start + "}}}}}}}\ncomponents: {schemas: {" +
			chain(40, `{required: [a, b], properties: {a: NEXT, b: NEXT}}`) + "}}"),
	} {
		if tool := testkit.Catalog(t, spec).Tools[0]; len(tool.InputSchema().JSON())+len(mock.Answer(tool).JSON()) > 1<<20 {
			t.Error("too large for", spec[:200])
		}
	}
}

func TestRequestsThatSpecsDescribeInOddWays(t *testing.T) {
	multipart := func(media string) string {
		return testkit.Spec("paths: {/x: {post: {operationId: send, requestBody: {content: {multipart/form-data: " + media + "}}}}}")
	}
	swagger := func(parameters string) string {
		return "swagger: '2.0'\npaths: {/x: {post: {operationId: send, parameters: [" + parameters + "]}}}"
	}
	const binary, filePart = `{type: string, format: binary}`, `octet-stream\r\n\r\nhi\r\n`
	for _, c := range [][3]string{
		{multipart(`{schema: {properties: {f: {oneOf: [` + binary + `, {type: array, items: ` + binary + `}]}}}}`), `{"f":"aGk="}`, filePart},
		{multipart(`{schema: {additionalProperties: ` + binary + `}}`), `{"body":{"any":"aGk="}}`, filePart},
		{multipart(`{schema: {properties: {f: {}}}, encoding: {f: {contentType: image/png}}}`), `{"f":"aGk="}`, `image/png\r\n\r\nhi\r\n`},
		{swagger(`{name: a, in: query, type: array, collectionFormat: pipes, items: {type: array, items: {type: integer}}}`), `{"a":[[1,2],[3]]}`, "?a=1%2C2%7C3"},
		{swagger(`{name: f, in: formData, type: string, required: true, default: d}`), `{}`, `"body":"f=d"`},
		{swagger(`{name: id, in: query}, {name: id, in: header}, {name: id_query, in: query}`), `{"id_query":1,"id_query_2":2}`, "?id=2&id_query=1"},
		{testkit.BodySpec(`{properties: {id: {readOnly: true}}}`, ""), `{}`, `"body":{}`},
	} {
		set := testkit.Set(t, c[0], toolc.WithBaseURL("http://127.0.0.1"), option.Preview())
		if result, err := set.Call(t.Context(), "send", []byte(c[1])); err != nil || !strings.Contains(string(result.Value), c[2]) {
			t.Errorf("%s\ngot %s, %v; want %s", c[0], cmp.Or(result, &toolc.Result{}).Value, err, c[2])
		}
	}
}

func TestASchemaPastItsLimitIsShownLooserAndEnforcedInFull(t *testing.T) {
	spec := testkit.BodySpec(`{$ref: '#/components/schemas/S0'}`, chain(30, `{type: object, properties: {a: NEXT}}`))
	result, err := testkit.Compile(spec, config.Catalog{MaxSchemaBytes: 1000}, nil)
	if err != nil {
		t.Fatal(err)
	}
	set, _ := toolc.Load(manifest.Encode(result.Catalog), toolc.WithMock())
	_, err = set.Call(t.Context(), "send", []byte(strings.Repeat(`{"a":`, 30)+`{"end":1}`+strings.Repeat("}", 30)))
	testkit.Failure(t, err, toolc.CodeInvalidInput)
	if shown := set.List()[0].InputSchema(); len(shown) > 300 || !strings.Contains(result.Diagnostics.Error(), "too many definitions") {
		t.Errorf("got %s\n%s", shown, result.Diagnostics)
	}
}

func FuzzSpec(f *testing.F) {
	f.Add(testkit.BodySpec(`{$ref: '#/components/schemas/A'}`,
		`A: {discriminator: {propertyName: k}, properties: {k: {enum: [B]}, n: {minimum: 1, nullable: true, readOnly: true}}}, B: {allOf: [{$ref: '#/components/schemas/A'}]}`))
	f.Add(`{"swagger":"2.0","paths":{"/a/{b}?c=d":{"post":{"consumes":["multipart/form-data"],"parameters":[{"name":"f","in":"formData","type":"file"},` +
		`{"name":"q[]","in":"query","type":"array","items":{"pattern":"a+"},"required":true,"default":["a"]}],"responses":{"200":{"schema":{"oneOf":[{"type":"string"}]}}}}}}}`)
	f.Fuzz(func(t *testing.T, spec string) {
		result, err := testkit.Compile(spec, config.Catalog{}, nil)
		if err != nil {
			return
		}
		for _, tool := range result.Catalog.Tools {
			_, shown := validate.CompileForeign(tool.InputSchema())
			_, enforced := validate.Compile(result.Catalog.Defs, tool.Input, 0)
			if err := cmp.Or(shown, enforced); err != nil {
				t.Fatal(err)
			}
		}
	})
}
