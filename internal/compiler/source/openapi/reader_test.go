package openapi_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/draft"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/openapi"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

// reading is what the reader makes of a spec with one operation.
type reading struct {
	*draft.Tool
	// warnings holds the messages, one a line.
	warnings string
}

func outline(spec string, options openapi.Options) (*draft.Catalog, *document.Document, error) {
	doc, err := document.Parse("f", []byte(spec), document.Options{})
	if err != nil {
		return nil, nil, err
	}
	outlined, err := openapi.Read(doc, "test", options)
	return outlined, doc, err
}

func read(t testing.TB, spec string) reading {
	t.Helper()
	outlined, doc, err := outline(spec, openapi.Options{})
	if err != nil {
		t.Fatal(err)
	}
	tool := outlined.Tools[0]
	if err := tool.Complete(); err != nil {
		t.Fatal(err)
	}
	outlined.Model.Tools = []*model.Tool{tool.Tool}
	outlined.Finish()
	var messages []string
	for _, d := range doc.Diagnostics.Of(diag.Warning) {
		messages = append(messages, d.Message)
	}
	return reading{Tool: tool, warnings: strings.Join(messages, "\n")}
}

// post returns an OpenAPI 3.1 spec whose one operation, "send", has the given keys.
func post(keys string) string {
	return testkit.Spec("paths: {/x: {post: {operationId: send, " + keys + "}}}\n")
}

// swaggerPost is post for Swagger 2.0.
func swaggerPost(keys string) string {
	return "swagger: '2.0'\ninfo: {}\npaths: {/x: {post: {operationId: send, " + keys + "}}}\n"
}

// expectYAML compares the JSON form of a value with YAML. The order of members does not count.
func expectYAML(t *testing.T, got any, want string) {
	t.Helper()
	doc, err := document.Parse("want", []byte("want: "+want), document.Options{})
	if err != nil {
		t.Fatal(err)
	}
	testkit.SameJSON(t, tree.MustFrom(got).JSON(), doc.Root.Get("want").String())
}

func (r reading) expectWarning(t *testing.T, want string) {
	t.Helper()
	if r.warnings != want {
		t.Errorf("got the warnings %q, want %q", r.warnings, want)
	}
}

func TestVersions(t *testing.T) {
	const rest = `
info: {}
definitions: {A: {}}
paths: {/x: {get: {parameters: [{name: a, in: query, schema: {$ref: '#/definitions/A', minimum: 1}}]}}}`
	tests := []struct {
		name, version, warning string
		countsBesideRef        bool
	}{
		{name: "Swagger", version: "swagger: 2"},
		{name: "3.0", version: "openapi: v3.0.3"},
		{name: "3.2", version: "openapi: 3.2.0", countsBesideRef: true},
		{name: "none", warning: "the spec does not state its version; add the openapi or swagger key"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := read(t, test.version+rest)
			if tool.Input.At("properties", "a").Has("minimum") != test.countsBesideRef {
				t.Errorf("got %s", tool.Input)
			}
			tool.expectWarning(t, test.warning)
		})
	}
}

func TestSpecsThatCannotBeRead(t *testing.T) {
	tests := []struct{ name, spec, want string }{
		{"an old version", "swaggerVersion: '1.2'", `f:1:17: version "1.2" is not supported`},
		{"a list of paths", "openapi: 3.0.0\npaths: []", "f:2:8: paths must be an object"},
		{"lost paths", "openapi: 3.0.0\npaths: {$ref: '#/lost'}", `f:2:15: $ref "#/lost" leads nowhere`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, _, err := outline(test.spec, openapi.Options{})
			if err == nil || !strings.HasPrefix(err.Error(), test.want) {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}

func TestOneBadOperationCostsOnlyItself(t *testing.T) {
	result := testkit.Compiled(t, testkit.Spec(`paths:
  /a: {get: {parameters: [{$ref: '#/components/parameters/Pgae'}]}, put: 7}
  /b: {get: {responses: {200: {content: {application/json: {schema: {$ref: '#/nowhere'}}}}}}}
  /c: {get: {parameters: [{name: x, in: fridge}]}}
  /d: {get: {parameters: [{name: x}]}, put: {parameters: x}, post: {requestBody: []}}
  /e: {additionalOperations: {CONNECT: {}}}
  /f: 7
components: {parameters: {Page: {name: page, in: query}}}
`))
	want := strings.Join([]string{
		`stdin:4:34: left out: GET /a: $ref "#/components/parameters/Pgae" leads nowhere: ` +
			`there is no "Pgae"; did you mean "Page"?`,
		`stdin:4:69: left out: PUT /a: an operation must be an object, not a number`,
		`stdin:6:41: left out: GET /c: a parameter cannot be in "fridge"; use path, query, header or cookie`,
		`stdin:7:27: left out: GET /d: a parameter needs both name and in; add what is missing`,
		`stdin:7:58: left out: PUT /d: parameters must be a list, not a string`,
		`stdin:7:82: left out: POST /d: requestBody must be an object, not an array`,
		`stdin:8:31: left out: CONNECT /e: "CONNECT" is not a method that can be sent`,
		`stdin:9:7: left out: every operation of /f: a path must hold an object with its methods, not a number`,
	}, "\n")
	if got := result.Diagnostics.Of(diag.LeftOut).Error(); got != want {
		t.Errorf("got\n%s", got)
	}
	if len(result.Catalog.Tools) != 1 || len(result.Diagnostics.Of(diag.Warning)) != 1 {
		t.Errorf("got %d tools with\n%s", len(result.Catalog.Tools), result.Diagnostics)
	}
}

func TestAMisspeltMethodIsPointedOut(t *testing.T) {
	tool := read(t, testkit.Spec(`paths: {x-note: 1, /x: {GET: {}, x-note: 1, delte: {}}}`))
	tool.expectWarning(t, `"delte" is not a method and is ignored; did you mean "delete"?`)
}

func TestWords(t *testing.T) {
	tests := []struct{ name, operation, want string }{
		{"none", `{}`, "Calls GET /x."},
		{"a repeat", `{summary: Get a user, description: "Gets the user."}`, "Get a user."},
		{
			"markup", `{summary: Ping, description: "<p>Checks <b>the</b> [link](http://x), e.g. DNS. More.</p>"}`,
			"Ping. Checks the link, e.g. DNS.",
		},
		{
			"deprecated", `{description: "## Notes\n\nFirst\nline. Second.", deprecated: true}`,
			"Deprecated: First line.",
		},
		{"an extension's", `{summary: Own, x-speakeasy-mcp: {description: Theirs.}}`, "Theirs."},
		{"the path's", `{}, summary: Shared`, "Shared."},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := read(t, testkit.Spec("paths: {/x: {get: "+test.operation+"}}")).Description; got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestFullDescriptions(t *testing.T) {
	outlined, _, err := outline(post(`summary: Ping, description: One. Two.`), openapi.Options{FullDescriptions: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := outlined.Tools[0].Description; got != "Ping.\n\nOne. Two." {
		t.Errorf("got %q", got)
	}
}

func TestExtensions(t *testing.T) {
	const readOnly = `x-speakeasy-mcp: {readOnlyHint: true}`
	tests := []struct {
		name, item, effects string
		withheld            bool
	}{
		{name: "a search by POST", item: `post: {` + readOnly + `}`},
		{name: "a DELETE", item: `delete: {` + readOnly + `}`, effects: "Deletes data through DELETE /x."},
		{
			name: "two that disagree", item: `post: {x-openai-isConsequential: true, ` + readOnly + `}`,
			effects: "Creates or changes data through POST /x.",
		},
		{
			name: "a GET that writes", item: `get: {x-speakeasy-mcp: {readOnlyHint: false}}`,
			effects: "May change data through GET /x.",
		},
		{name: "withheld by its path", item: `x-mcp: false, get: {}`, withheld: true},
		{name: "let in again", item: `x-mcp: false, get: {x-mcp: true}`},
		{name: "disabled", item: `get: {x-speakeasy-mcp: {disabled: true}}`, withheld: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := read(t, testkit.Spec("paths: {/x: {"+test.item+"}}"))
			if tool.SideEffects != test.effects || tool.Withheld != test.withheld {
				t.Errorf("got the effects %q, and withheld is %v", tool.SideEffects, tool.Withheld)
			}
		})
	}
}

func TestServers(t *testing.T) {
	tests := []struct{ name, spec, want string }{
		{
			"the first absolute one",
			post(``) + `servers: [{url: /v1}, {url: "https://u:p@{r}.example/v2", variables: {r: {enum: [eu]}}}]`,
			"https://eu.example/v2",
		},
		{"only a relative one", post(``) + `servers: [/v1, {url: "https://{unknown}"}]`, "/v1"},
		{
			"the path's",
			testkit.Spec(`paths: {/x: {servers: [{url: 'https://b.example'}], get: {}}}`) +
				"\nservers: [{url: 'https://a.example'}]",
			"https://b.example",
		},
		{"Swagger", swaggerPost(``) + "host: a.example\nbasePath: /v1\nschemes: [http, https]", "https://a.example/v1"},
		{"Swagger without a scheme", swaggerPost(``) + "host: a.example/\nbasePath: v1", "https://a.example/v1"},
		{"an operation's scheme", swaggerPost(`schemes: [http]`) + "host: a.example", "http://a.example"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := read(t, test.spec).Server(); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestSecuritySchemes(t *testing.T) {
	const unusable = `null`
	tests := []struct{ name, scheme, want string }{
		{"a key", `{type: apiKey, in: Header, name: X-Key}`, `{s: {kind: apiKey, in: header, name: X-Key}}`},
		{"basic", `{type: http, scheme: Basic}`, `{s: {kind: basic}}`},
		{"bearer", `{type: http, scheme: bearer}`, `{s: {kind: token}}`},
		{"another word", `{type: http, scheme: token}`, `{s: {kind: token, name: Token}}`},
		{
			"client credentials", `{type: oauth2, flows: {clientCredentials: {tokenUrl: /t}}}`,
			`{s: {kind: token, tokenUrl: /t}}`,
		},
		{"the same in Swagger", `{type: oauth2, flow: application, tokenUrl: /t}`, `{s: {kind: token, tokenUrl: /t}}`},
		{"a user's flow", `{type: oauth2, flows: {password: {tokenUrl: /t}}}`, `{s: {kind: token, userTokenUrl: /t}}`},
		{"digest", `{type: http, scheme: digest}`, unusable},
		{"a key that is no header", `{type: apiKey, in: header, name: "a b"}`, unusable},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := read(t, post(``)+"components: {securitySchemes: {s: "+test.scheme+"}}")
			expectYAML(t, tool.Catalog.Schemes, test.want)
			if warned := strings.Contains(tool.warnings, "cannot present"); warned != (test.want == unusable) {
				t.Errorf("got the warnings %q", tool.warnings)
			}
		})
	}
}

func TestSecurityRequirements(t *testing.T) {
	const schemes = `components: {securitySchemes: {
		key: {type: apiKey, in: header, name: X-Key}, app: {type: oauth2, flow: application, tokenUrl: /t}}}`
	tests := []struct {
		name, security, want string
		keyIsArgument        bool
	}{
		{name: "never stated", want: `[{key: []}, {app: []}]`},
		{name: "scopes", security: `security: [{key: [a], app: [b]}, {}]`, want: `[{key: [], app: [b]}]`},
		{name: "none", security: `security: []`, want: `null`, keyIsArgument: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			plan := read(t, post(`parameters: [{name: x-key, in: header}], `+test.security)+schemes).Plan()
			expectYAML(t, plan.Security, test.want)
			if plan.HasParam("x-key") != test.keyIsArgument {
				t.Errorf("got the parameters %v", plan.Params)
			}
		})
	}
}

func TestAnswers(t *testing.T) {
	const list = `{application/json: {schema: {type: array}}}`
	tests := []struct {
		name, responses, accept, returns string
		answer                           model.Answer
	}{
		{name: "none", responses: `{}`, returns: "The API's answer; the spec does not describe it."},
		{name: "its own words", responses: `{200: {description: The pet. More.}}`, returns: "The pet."},
		{
			name:      "the lowest with content",
			responses: `{202: {content: {a/b: {}}}, 201: {content: ` + list + `}, 200: {}}`,
			accept:    "application/json", returns: "An array.",
		},
		{name: "the default", responses: `{default: {description: The pet}}`, returns: "The pet."},
		{
			name: "the default beside a redirect", responses: `{302: {}, default: {content: ` + list + `}}`,
			returns: "The API's answer; the spec does not describe it.",
		},
		{name: "empty", responses: `{204: {}}`, answer: model.AnswerEmpty, returns: "No content, only the status."},
		{
			name: "text", responses: `{200: {content: {image/png: {}, text/csv: {}}}}`,
			answer: model.AnswerText, accept: "text/csv", returns: "Text (text/csv).",
		},
		{
			name: "a file", responses: `{200: {description: OK, content: {image/*: {}}}}`,
			answer: model.AnswerBinary, returns: "A file, as {mime, size, base64}.",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := read(t, post("responses: "+test.responses))
			if tool.Answer != test.answer || tool.Plan().Accept != test.accept || tool.Returns != test.returns {
				t.Errorf("got the form %q, for %q, as %q", tool.Answer, tool.Plan().Accept, tool.Returns)
			}
		})
	}
}

func TestSamples(t *testing.T) {
	specs := map[string]string{
		"an example":  post(`responses: {200: {content: {application/json: {example: {a: 1}}}}}`),
		"the first":   post(`responses: {200: {content: {application/json: {examples: {x: {value: {a: 1}}, y: {}}}}}}`),
		"quoted JSON": post(`responses: {200: {content: {application/json: {example: '{"a": 1}'}}}}`),
		"Swagger":     swaggerPost(`responses: {200: {examples: {application/json: {a: 1}}}}`),
	}
	for name, spec := range specs {
		t.Run(name, func(t *testing.T) { expectYAML(t, read(t, spec).Sample(), `{a: 1}`) })
	}
}

func FuzzSpec(f *testing.F) {
	f.Add(testkit.BodySpec(ref("A"), `B: {allOf: [`+ref("A")+`]}, A: {discriminator: {propertyName: k},
		properties: {k: {enum: [B]}, n: {minimum: 1, nullable: true, readOnly: true}}}`))
	f.Add(`{"swagger": "2.0", "paths": {"/a/{b}?c=d": {"post": {
		"consumes": ["multipart/form-data"],
		"parameters": [
			{"name": "f", "in": "formData", "type": "file"},
			{"name": "q[]", "in": "query", "type": "array", "items": {"pattern": "a+"},
				"required": true, "default": ["a"]}],
		"responses": {"200": {"schema": {"oneOf": [{"type": "string"}]}}}}}}}`)
	f.Fuzz(func(t *testing.T, spec string) {
		result, err := testkit.Compile(spec, config.Catalog{}, nil)
		if err != nil {
			return
		}
		for _, tool := range result.Catalog.Tools {
			if _, err := validate.CompileForeign(tool.InputSchema()); err != nil {
				t.Fatal("the schema that is shown:", err)
			}
			if _, err := validate.Compile(result.Catalog.Defs, tool.Input, 0); err != nil {
				t.Fatal("the schema that is enforced:", err)
			}
		}
	})
}
