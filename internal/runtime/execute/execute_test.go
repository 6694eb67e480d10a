package execute_test

import (
	"context"
	"net/http"
	"slices"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/option"
)

var api = testkit.Spec(`paths:
  /notes/{id}:
    put:
      operationId: save
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, maxProperties: 1, properties: {a: {type: string}, b: {type: string}}}
      responses:
        "200":
          description: The note.
          content: {application/json: {schema: {type: object}, example: {saved: true, by: me}}}
security: [{key: [], oauth: []}]
components:
  securitySchemes:
    key: {type: apiKey, in: query, name: key}
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token}}}
`)

// unsent returns the tools of the API, none of which may send anything.
func unsent(t *testing.T, options ...toolc.Option) *toolc.Set {
	t.Helper()
	client := testkit.Direct(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was requested", r.URL) })
	return testkit.Set(t, api, append(testkit.Through(client), options...)...)
}

func valueOf(t *testing.T, set *toolc.Set, name, arguments string, options ...toolc.CallOption) []byte {
	t.Helper()
	result, err := set.Call(t.Context(), name, []byte(arguments), options...)
	if err != nil {
		t.Fatal(err)
	}
	return result.Value
}

func TestAToolThatCannotRunIsRefused(t *testing.T) {
	tests := []struct {
		name    string
		listing model.Listing
		code    string
		// mocks says whether a mock can stand in for the tool.
		mocks bool
	}{
		{name: "no API", listing: model.Listing{NoAPI: true}, code: toolc.CodeNotRunnable},
		{name: "unavailable", listing: model.Listing{Status: model.StatusUnavailable}, code: toolc.CodeToolUnavailable},
		{name: "job", listing: model.Listing{Execution: model.ExecutionJob}, code: toolc.CodeUnavailable, mocks: true},
		{name: "no handler", code: toolc.CodeUnavailable, mocks: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			catalog := testkit.Catalog(t, handled)
			catalog.Tools[1].Listing = test.listing
			call := func(options ...toolc.Option) error {
				set, err := option.Load(catalog.Contents(), options...)
				if err == nil {
					_, err = set.Call(t.Context(), "write", nil)
				}
				return err
			}
			if failure := testkit.Failure(t, call(), test.code); failure.Effect != toolc.EffectNone {
				t.Errorf("the effect is %v", failure.Effect)
			}
			if err := call(toolc.WithMock()); (err == nil) != test.mocks {
				t.Errorf("a mock gave %v", err)
			}
		})
	}
}

func TestEveryExecutorOfARequestRefusesWhatCannotBeSent(t *testing.T) {
	executors := map[string][]toolc.Option{"HTTP": nil, "mock": {toolc.WithMock()}, "preview": {option.Preview()}}
	for name, options := range executors {
		t.Run(name, func(t *testing.T) {
			var refusal error
			watch := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
				refusal = call.Refusal
				return next(ctx, call)
			}
			_, _ = unsent(t, options...).Wrap(watch).Call(t.Context(), "save", []byte(`{"id":"..","a":"","b":""}`))
			var paths []string
			for _, fault := range testkit.Failure(t, refusal, toolc.CodeInvalidInput).Faults {
				paths = append(paths, fault.Path)
			}
			if !slices.Equal(paths, []string{"", "/id"}) {
				t.Errorf("want the faults of the body and of the path together, got %v", refusal)
			}
		})
	}
}

func TestMock(t *testing.T) {
	t.Run("stands for the API's answer", func(t *testing.T) {
		var response toolc.Response
		value := valueOf(t, unsent(t, toolc.WithMock()), "save", `{"id":"1"}`, toolc.Capture(&response))
		testkit.SameJSON(t, value, `{"saved":true,"by":"me"}`)
		if response.Status != http.StatusOK || string(response.Body) != string(value) {
			t.Errorf("captured %+v", response)
		}
	})
	t.Run("finds an example although an argument is bound", func(t *testing.T) {
		const source = `{catalog: 1, tools: [{name: greet, description: Greets., input: {properties: {to: {}, org: {}}},
		  examples: [{input: {to: Ada}, output: 1}, {input: {to: Bob}, output: 2}]}]}`
		binding := config.Tool{Key: config.Word{Text: "greet"}, Bound: []config.Word{{Text: "org"}}}
		compiled, err := testkit.Compile(source, config.Catalog{Tools: []config.Tool{binding}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		set, err := toolc.Load(manifest.Encode(compiled.Catalog), toolc.WithMock(), toolc.WithBound("org", "x"))
		if err != nil {
			t.Fatal(err)
		}
		testkit.SameJSON(t, valueOf(t, set, "greet", `{"to":"Bob"}`), "2")
	})
	t.Run("gives a value that the caller may change", func(t *testing.T) {
		set := testkit.Set(t, handled, toolc.WithMock())
		for _, arguments := range []string{`{"id":1}`, `{"id":2}`} {
			clear(valueOf(t, set, "read", arguments))
			testkit.SameJSON(t, valueOf(t, set, "read", arguments), "5")
		}
	})
}

func TestPreview(t *testing.T) {
	t.Run("of a request, with its secrets masked", func(t *testing.T) {
		set := unsent(t, option.Preview(), toolc.WithMock(), toolc.WithHeader("X-Own", "a"),
			toolc.WithCredential("key", "k"), toolc.WithCredential("oauth", "id:pw"))
		testkit.SameJSON(t, valueOf(t, set, "save", `{"id":"a b","a":"x"}`), `{
			"method": "PUT",
			"url": "http://127.0.0.1/notes/a%20b?key=***",
			"headers": {
				"Accept": "application/json", "Authorization": "***", "Content-Type": "application/json",
				"User-Agent": "toolc", "X-Own": "***"
			},
			"body": {"a": "x"}
		}`)
	})
	t.Run("of a handler's arguments", func(t *testing.T) {
		value := valueOf(t, testkit.Set(t, handled, option.Preview()), "read", `{"id":1.0}`)
		testkit.SameJSON(t, value, `{"tool":"read","arguments":{"id":1}}`)
	})
	t.Run("without a server", func(t *testing.T) {
		_, err := testkit.Set(t, api, option.Preview()).Call(t.Context(), "save", []byte(`{"id":"1"}`))
		testkit.Failure(t, err, toolc.CodeUnavailable)
	})
}

func TestAStandInHasNoEffect(t *testing.T) {
	failAfter := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		_, _ = next(ctx, call)
		return nil, errInk
	}
	for name, standIn := range map[string]toolc.Option{"mock": toolc.WithMock(), "preview": option.Preview()} {
		t.Run(name, func(t *testing.T) {
			_, err := unsent(t, standIn).Wrap(failAfter).Call(t.Context(), "save", []byte(`{"id":"1"}`))
			if failure := testkit.Failure(t, err, toolc.CodeRunFailed); failure.Effect != toolc.EffectNone {
				t.Errorf("the effect is %v", failure.Effect)
			}
		})
	}
}
