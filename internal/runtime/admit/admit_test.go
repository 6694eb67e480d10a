package admit_test

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/problem"
)

const source = `catalog: 1
tools:
  - name: echo
    description: Gives its arguments back.
    input:
      properties:
        size: {type: integer, maximum: 10}
        list: {type: array, items: {type: object, required: [id], properties: {id: {type: number}}}}
        inner: {type: object}
        free: {}
`

func echoTool(t testing.TB) *model.Tool {
	t.Helper()
	return testkit.Catalog(t, source).Tools[0]
}

func admitter(t testing.TB, tool *model.Tool, config admit.Config) *admit.Admitter {
	t.Helper()
	config.MaxBytes = cmp.Or(config.MaxBytes, admit.DefaultMaxBytes)
	config.MaxDepth = cmp.Or(config.MaxDepth, admit.DefaultMaxDepth)
	a, err := admit.New(tool, &config)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// verdict returns the admitted arguments with any payload, or the first fault, or else the error.
func verdict(args admit.Arguments, err error) string {
	refusal, isProblem := errors.AsType[*problem.Error](err)
	switch {
	case err == nil && args.Payload != nil:
		return args.Object.String() + " around " + string(args.Payload)
	case err == nil:
		return args.Object.String()
	case isProblem && refusal.Faults != nil:
		return strings.TrimSpace(refusal.Faults[0].Path + " " + refusal.Faults[0].Message)
	}
	return err.Error()
}

func TestAdmit(t *testing.T) {
	lenient := admit.Config{Lenient: true, Ignored: []string{"trace"}}
	tests := []struct {
		name, text, want string
		config           admit.Config
	}{
		{name: "nothing", text: " ", want: `{}`},
		{name: "null", text: "null", want: `{}`},
		{name: "an integer with a fraction", text: `{"size": 7.0}`, want: `{"size":7}`},
		{name: "no object", text: `[]`, want: "must be an object, got an array"},
		{name: "a fault", text: `{"size":11}`, want: "/size must be at most 10, got 11"},
		{name: "a slip", text: `{"size":"7"}`, want: `/size must be an integer, got "7"`},
		{name: "a slip that is repaired", text: `{"size":"7","trace":1}`, config: lenient, want: `{"size":7}`},
		{name: "a repair is checked", text: `{"size":"11"}`, config: lenient, want: "/size must be at most 10, got 11"},
		{
			name: "a repeated key", text: `{"list":[{"id":1,"id":2}]}`,
			want: "/list/0/id is given more than once; give it once",
		},
		{
			name: "broken JSON", text: `{"size":1`,
			want: "is not valid JSON: expected ',' or '}', but the text ends at line 1, column 10",
		},
		{
			name: "too deep", text: `{"free":` + strings.Repeat("[", 256) + strings.Repeat("]", 256) + `}`,
			want: "values nest more than 256 levels deep; send a flatter value",
		},
		{
			name: "too large", text: `{"size":1}`, config: admit.Config{MaxBytes: 9},
			want: "tools.input.too_large: the arguments are 10 bytes, and echo takes at most 9; send less",
		},
	}
	tool := echoTool(t)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := verdict(admitter(t, tool, test.config).Admit(t.Context(), []byte(test.text))); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestAToolsOwnLimitOnSizeHoldsIfItIsLower(t *testing.T) {
	tool := echoTool(t)
	tool.Listing.Limits.MaxInputBytes = 5
	for configured, want := range map[int]string{3: "at most 3;", 7: "at most 5;"} {
		got := verdict(admitter(t, tool, admit.Config{MaxBytes: configured}).Admit(t.Context(), []byte(`{"size":1}`)))
		if !strings.Contains(got, want) {
			t.Errorf("with a limit of %d: %s", configured, got)
		}
	}
}

func TestNothingIsAdmittedOnceTheContextHasEnded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	got := verdict(admitter(t, echoTool(t), admit.Config{}).Admit(ctx, []byte(`{"size":7.0}`)))
	if got != "tools.run.failed: the call to echo was cancelled" {
		t.Errorf("got %s", got)
	}
}

func TestASchemaThatDoesNotCompileNamesTheRemedy(t *testing.T) {
	tool := echoTool(t)
	tool.Input = tree.MustParse(`{"type":"nonsense"}`)
	if _, err := admit.New(tool, &admit.Config{}); err == nil || !strings.HasSuffix(err.Error(), "generate again") {
		t.Errorf("got %v", err)
	}
}

func TestHiddenArguments(t *testing.T) {
	tool := echoTool(t)
	tool.Fixed = tree.MustParse(`{"mode":"safe"}`)
	tool.Bound = tree.MustParse(`{"type":"object","properties":{"tenant":{"type":"integer"}}}`)
	withDefault := admitter(t, tool, admit.Config{Bound: map[string]any{"tenant": 1}})
	without := admitter(t, tool, admit.Config{})
	tests := []struct {
		name      string
		admit     func(context.Context, []byte) (admit.Arguments, error)
		inContext any
		text      string
		want      string
	}{
		{name: "are added", admit: withDefault.Admit, text: `{"size":1}`, want: `{"size":1,"mode":"safe","tenant":1}`},
		{name: "the context wins", admit: withDefault.Admit, inContext: "2", want: `{"mode":"safe","tenant":2}`},
		{name: "no caller sets one", admit: withDefault.Admit, text: `{"tenant":2}`, want: "/tenant is not a known"},
		{
			name: "nor can middleware", admit: withDefault.Readmit, text: `{"mode":"wild","tenant":2}`,
			want: `{"mode":"safe","tenant":1}`,
		},
		{name: "one is missing", admit: without.Admit, want: `tools.unavailable: the program must supply the bound`},
		{
			name: "one does not fit, and is not shown", admit: without.Admit, inContext: "private",
			want: "tools.unavailable: the program supplied a bound argument of echo " +
				"that does not fit its schema: /tenant",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := verdict(test.admit(admit.WithBound(t.Context(), "tenant", test.inContext), []byte(test.text)))
			if !strings.HasPrefix(got, test.want) || strings.Contains(got, "private") {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestAPayloadIsPassedOnUnread(t *testing.T) {
	tool := echoTool(t)
	strict := admitter(t, tool, admit.Config{Payload: "inner"})
	lenient := admitter(t, tool, admit.Config{Payload: "inner", Lenient: true})
	tests := []struct {
		name       string
		admitter   *admit.Admitter
		text, want string
	}{
		{name: "as written", admitter: strict, text: `{"inner":{ 1.0 }}`, want: `{"inner":{}} around { 1.0 }`},
		{name: "left out", admitter: strict, text: `{"size":1}`, want: `{"size":1}`},
		{name: "in a string", admitter: strict, text: `{"inner":"{}"}`, want: `/inner must be an object, got "{}"`},
		{name: "in a string, leniently", admitter: lenient, text: `{"inner":" {x}"}`, want: `{"inner":{}} around  {x}`},
		{name: "with all in a string", admitter: lenient, text: `"{\"inner\":{x}}"`, want: `{"inner":{}} around {x}`},
		{name: "other words", admitter: lenient, text: `{"inner":"x"}`, want: `/inner must be an object, got "x"`},
		{
			name: "twice", admitter: strict, text: `{"inner":{},"inner":{}}`,
			want: "/inner is given more than once; give it once",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := verdict(test.admitter.Admit(t.Context(), []byte(test.text))); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestAnEnvelopeCostsLittleWhateverItHolds(t *testing.T) {
	flood := "[" + strings.Repeat("{},", 300_000) + "{}]"
	texts := map[string]string{
		"in the payload":           `{"inner":{"a":` + flood + `}}`,
		"in a quoted payload":      `{"inner":` + strconv.Quote(`{"a":`+flood+`}`) + `}`,
		"in a quoted envelope":     strconv.Quote(`{"inner":{"a":` + flood + `}}`),
		"beside the payload":       `{"free":` + flood + `}`,
		"in place of the payload":  `{"inner":` + flood + `}`,
		"quoted in its place":      `{"inner":"` + flood + `"}`,
		"in place of the envelope": flood,
	}
	a := admitter(t, echoTool(t), admit.Config{Payload: "inner", Lenient: true})
	for name, text := range texts {
		t.Run(name, func(t *testing.T) {
			var got string
			allocated := testkit.Allocated(func() { got = verdict(a.Admit(t.Context(), []byte(text))) })
			isPassedOn := strings.HasSuffix(got, flood+"}")
			if allocated > 8*len(text) || isPassedOn == strings.HasPrefix(got, "holds too many values") {
				t.Errorf("%d bytes took %d: %.100s", len(text), allocated, got)
			}
		})
	}
}

func FuzzRepairedArgumentsAreValid(f *testing.F) {
	tool := echoTool(f)
	strict, lenient := admitter(f, tool, admit.Config{}), admitter(f, tool, admit.Config{Lenient: true})
	f.Add([]byte(`{"size":"1e0","list":"[{\"id\":\"1\"}]","inner":null,"free":[null]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		args, err := lenient.Admit(t.Context(), text)
		if refusal, ok := errors.AsType[*problem.Error](err); ok && refusal.Faults != nil {
			return
		}
		if err != nil {
			t.Fatalf("refused without a fault: %v", err)
		}
		if again := verdict(strict.Admit(t.Context(), args.Object.JSON())); again != args.Object.String() {
			t.Fatalf("%s gave %s", args.Object, again)
		}
	})
}
