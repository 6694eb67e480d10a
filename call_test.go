package toolc_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

const echoCatalog = `catalog: 1
schemas:
  Expr: {anyOf: [{properties: {of: {$ref: "#/schemas/Expr"}, a: {}}}, {properties: {of: {$ref: "#/schemas/Expr"}, b: {}}}]}
  Tagged:
    oneOf:
      - {type: object, required: [op], properties: {op: {const: not}, of: {$ref: "#/schemas/Tagged"}}}
      - {type: object, required: [op], properties: {op: {const: neg}, of: {$ref: "#/schemas/Tagged"}, by: {type: integer}}}
tools:
  - name: echo
    description: Gives its arguments back.
    output: {schema: {type: object, maxProperties: 1}}
    input:
      required: [size]
      properties:
        size: {type: integer, maximum: 10}
        colour: {enum: [red, green]}
        flag: {type: boolean}
        word: {type: string, pattern: "^(?=a)(a+)+$"}
        list: {type: array, items: {type: object, required: [id], properties: {id: {type: number}}}}
        either: {anyOf: [{type: string, minLength: 3}, {type: integer}]}
        expr: {$ref: "#/schemas/Expr"}
        tagged: {$ref: "#/schemas/Tagged"}
        free: {}
  - {name: erase, description: Erases., sideEffects: Erases everything.}
`

func echoSet(t testing.TB, options ...toolc.Option) *toolc.Set {
	echo := func(_ context.Context, args *tree.Node) ([]byte, error) { return args.JSON(), nil }
	return testkit.Set(t, echoCatalog, append([]toolc.Option{testkit.Handle("echo", echo), testkit.Handle("erase", echo)}, options...)...)
}

func nested(open, innermost string, depth int) string {
	return strings.Repeat(open, depth) + innermost + strings.Repeat("}", depth)
}

func TestFaultsSayHowToRepairTheCall(t *testing.T) {
	set := echoSet(t)
	for args, want := range map[string][]string{
		`{"szie":1,"colour":"gren"}`: {
			`/colour must be one of "red", "green", got "gren"; did you mean "green"?`,
			`/size is required and must be an integer`, `/szie is not a known name; did you mean "size"?`,
		},
		`{"size":11,"list":[{"id":1},{},{"id":"2"}]}`: {
			`/list/1/id is required and must be a number`, `/list/2/id must be a number, got "2"`, `/size must be at most 10, got 11`,
		},
		`{"size":1,"either":"ab"}`:                   {`/either must have at least 3 characters, got 2`},
		`{"size":1,"either":[]}`:                     {`/either must be a string or an integer, got an array`},
		`{"size":1,"tagged":{"op":"neg","by":true}}`: {`/tagged/by must be an integer, got true`},
		`{"size":1,"tagged":{"op":"nope"}}`:          {`/tagged/op must be one of "not", "neg", got "nope"`},
		`{"size":1,"list":[{"id":1,"id":2}]}`:        {`/list/0/id is given more than once; give it once`},
		`{"size":1e9999999}`:                         {`/size is out of range: a number may have 1000 digits and an exponent from -400 to 400`},
		`{"size":1`:                                  {` is not valid JSON: expected ',' or '}', but the text ends at line 1, column 10`},
		`[]`:                                         {` must be an object, got an array`},
		`{"size":1,"free":` + nested(`{"a":`, "1", 256) + `}`:   {` values nest more than 256 levels deep; send a flatter value`},
		`{"size":1,"expr":` + nested(`{"of":`, "{}", 100) + `}`: {` nests the schema's alternatives too deeply to be checked; send a shallower value`},
	} {
		_, err := set.Call(t.Context(), "echo", []byte(args))
		var got []string
		for _, fault := range testkit.Failure(t, err, toolc.CodeInvalidInput).Faults {
			got = append(got, fault.Path+" "+fault.Message)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%.80s:\n got %q\nwant %q", args, got, want)
		}
	}
	if _, err := set.Call(t.Context(), "echo", []byte(`{"size":1,"tagged":`+nested(`{"op":"neg","of":`, `{"op":"not"}`, 100)+`}`)); err != nil {
		t.Errorf("a deep value in a tagged union is cheap to check: %v", err)
	}
}

func TestLimitsOnArguments(t *testing.T) {
	big := []byte(`{"size":1,"free":"` + strings.Repeat("x", 4<<20) + `"}`)
	_, err := echoSet(t).Call(t.Context(), "echo", big)
	testkit.Failure(t, err, toolc.CodeInputTooLarge)
	if _, err := echoSet(t, toolc.WithLimits(toolc.Limits{ArgumentBytes: 5 << 20})).Call(t.Context(), "echo", big); err != nil {
		t.Error(err)
	}
	_, err = echoSet(t).Call(t.Context(), "echo", []byte(`{"size":1,"word":"`+strings.Repeat("a", 80)+`!"}`))
	if fault := testkit.Failure(t, err, toolc.CodeInvalidInput).Faults[0]; fault.Path != "/word" || !strings.Contains(fault.Message, "time limit of 250ms") {
		t.Error(fault)
	}
}

func TestTextForAModelIsCut(t *testing.T) {
	args := []byte(`{"size":1,"list":[` + strings.Repeat(`{"id":1},`, 9999) + `{"id":1}]}`)
	for limit, options := range map[int][]toolc.Option{64 << 10: nil, 100: {toolc.WithLimits(toolc.Limits{TextBytes: 100})}} {
		result, err := echoSet(t, options...).Call(t.Context(), "echo", args)
		if err != nil || len(result.Value) != len(args) {
			t.Fatal("the call itself must not cut", err)
		}
		if fitted := result.ForModel(); len(fitted.Value) > limit || len(fitted.Value) < limit-20 || !json.Valid(fitted.Value) || !strings.Contains(fitted.Notes(), "of 10000 items") {
			t.Errorf("within %d: got %d bytes; %s", limit, len(fitted.Value), fitted.Notes())
		}
	}
}

func TestLenientArguments(t *testing.T) {
	lenient, strict := echoSet(t, toolc.WithLenientArguments("trace")), echoSet(t)
	for args, want := range map[string]string{
		`{"size":"7","flag":"true","colour":null,"trace":1}`: `{"size":7,"flag":true}`,
		`{"size":7,"list":"[{\"id\":\"1.5\"}]"}`:             `{"size":7,"list":[{"id":1.5}]}`,
		`"{\"size\":7,\"either\":\"123\",\"free\":null}"`:    `{"size":7,"either":"123","free":null}`,
		`{"size":null}`: "", `{"size":"7.5"}`: "", `{"size":7,"other":1}`: "",
	} {
		_, err := strict.Call(t.Context(), "echo", []byte(args))
		testkit.Failure(t, err, toolc.CodeInvalidInput)
		if result, err := lenient.Call(t.Context(), "echo", []byte(args)); (err == nil) != (want != "") || err == nil && string(result.Value) != want {
			t.Errorf("%s: got %v, %v; want %s", args, result, err, want)
		}
	}
}

func TestHandlersThatMisbehave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		own := errors.New("out of ink")
		for want, handler := range map[string]func(){
			"tools.run.failed: echo panicked":                                   func() { panic("a secret") },
			"tools.run.timeout: echo did not finish in time (its limit is 30s)": func() { time.Sleep(time.Hour) },
			"tools.run.failed: out of ink":                                      func() {},
		} {
			set := echoSet(t, testkit.Handle("echo", func(context.Context, *tree.Node) ([]byte, error) { handler(); return nil, own }))
			if _, err := set.Call(t.Context(), "echo", []byte(`{"size":1}`)); err == nil || err.Error() != want || errors.Is(err, own) != strings.Contains(want, "ink") {
				t.Errorf("got %v, want %s", err, want)
			}
		}
		time.Sleep(time.Hour)
	})
}

func TestResultCheck(t *testing.T) {
	_, err := echoSet(t, toolc.WithResultCheck()).Call(t.Context(), "echo", []byte(`{"size":1,"flag":true}`))
	if failure := testkit.Failure(t, err, toolc.CodeRunFailed); len(failure.Faults) != 1 {
		t.Error(failure)
	}
}

func TestMiddlewareSeesEveryCall(t *testing.T) {
	var seen []string
	logAs := func(label string) toolc.Middleware {
		return func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
			seen = append(seen, fmt.Sprintf("%s %s %s %t %t", label, call.Tool.Name(), call.Arguments, call.Tool.ReadOnly(), call.Refusal != nil))
			return next(ctx, call)
		}
	}
	set := echoSet(t, toolc.WithMiddleware(logAs("inner"))).SearchMode().Wrap(logAs("outer"))
	for _, args := range []string{`{"name":"echo","arguments":{"size":2.0}}`, `{"name":"erase","arguments":{"x":1}}`, `{"name":"nope"}`} {
		_, _ = set.Call(t.Context(), "call_tool", []byte(args))
	}
	if want := []string{
		`outer echo {"size":2} true false`, `inner echo {"size":2} true false`, `outer erase {"x":1} false true`, `inner erase {"x":1} false true`,
		`outer nope null false true`, `inner nope null false true`,
	}; !slices.Equal(seen, want) {
		t.Errorf("got %q", seen)
	}
}

func TestArgumentsFromMiddlewareAreValidated(t *testing.T) {
	_, err := echoSet(t).Wrap(func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		call.Arguments = []byte(`{"size":99}`)
		return next(ctx, call)
	}).Call(t.Context(), "echo", []byte(`{"size":1}`))
	testkit.Failure(t, err, toolc.CodeInvalidInput)
}

func TestFilterAndMerge(t *testing.T) {
	set := echoSet(t)
	readers := set.Filter((*toolc.Tool).ReadOnly)
	for _, call := range []func() (*toolc.Result, error){
		func() (*toolc.Result, error) { return readers.Call(t.Context(), "erase", nil) },
		func() (*toolc.Result, error) {
			return readers.SearchMode().Call(t.Context(), "call_tool", []byte(`{"name":"erase"}`))
		},
	} {
		_, err := call()
		testkit.Failure(t, err, toolc.CodeNotFound)
	}
	if _, err := toolc.Merge(set, readers); err == nil || !strings.Contains(err.Error(), "both have a tool called echo") {
		t.Error(err)
	}
	merged, err := toolc.Merge(set.Filter(func(tool *toolc.Tool) bool { return !tool.ReadOnly() }), readers)
	if err != nil || merged.List()[0].Name() != "erase" {
		t.Fatal(err)
	}
	if _, err := merged.Call(t.Context(), "ecoh", nil); !strings.Contains(testkit.Failure(t, err, toolc.CodeNotFound).Detail, `did you mean "echo"?`) {
		t.Error(err)
	}
}

func TestConcurrentFirstCalls(t *testing.T) {
	set := echoSet(t)
	var calls sync.WaitGroup
	for i := range 32 {
		calls.Go(func() {
			args := fmt.Sprintf(`{"size":%d,"tagged":{"op":"not"}}`, -i)
			if result, err := set.Call(t.Context(), "echo", []byte(args)); err != nil || string(result.Value) != args || len(set.Search("erases", 5)) != 1 {
				t.Error(result, err)
			}
		})
	}
	calls.Wait()
}

func TestManifestsThatCannotBeUsed(t *testing.T) {
	manifest := string(manifest.Encode(testkit.Catalog(t, echoCatalog)))
	for text, want := range map[string]string{
		strings.Replace(manifest, `"toolcManifest": 1`, `"toolcManifest": 2`, 1):   "upgrade",
		strings.Replace(manifest, "\n  \"tools\"", "\n<<<<<<< HEAD\n\"tools\"", 1): "merge conflict",
		manifest[:len(manifest)/2]: "damaged", "{}": "not a manifest", "": "damaged",
	} {
		if _, err := toolc.Load([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzArguments(f *testing.F) {
	set := echoSet(f, toolc.WithLenientArguments(), toolc.WithLimits(toolc.Limits{Match: time.Millisecond}))
	strict := echoSet(f)
	f.Add([]byte(`{"size":"1e0","list":[{"id":1}],"either":3,"tagged":{"op":"neg","of":{"op":"not"}},"expr":{"of":{"a":null}}}`))
	f.Fuzz(func(t *testing.T, args []byte) {
		result, err := set.Call(t.Context(), "echo", args)
		if err != nil {
			if object, _ := json.Marshal(err); !json.Valid(object) || len(testkit.Failure(t, err, toolc.CodeInvalidInput).Faults) == 0 {
				t.Fatalf("%s", object)
			}
		} else if _, err := strict.Call(t.Context(), "echo", result.Value); err != nil {
			t.Fatalf("the repaired arguments %s are not valid: %v", result.Value, err)
		}
	})
}
