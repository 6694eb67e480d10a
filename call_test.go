package toolc_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/option"
)

const echoCatalog = `catalog: 1
schemas:
  Tagged:
    oneOf:
      - {type: object, required: [op], properties: {op: {const: not}, of: {$ref: "#/schemas/Tagged"}}}
      - {type: object, required: [op], properties: {op: {const: neg}, of: {$ref: "#/schemas/Tagged"}}}
tools:
  - name: echo
    description: Gives its arguments back.
    input:
      required: [size]
      properties:
        size: {type: integer, maximum: 10}
        word: {type: string, pattern: "^(?=a)(a+)+$"}
        list: {type: array, items: {type: object, required: [id], properties: {id: {type: number}}}}
        tagged: {$ref: "#/schemas/Tagged"}
        free: {}
  - {name: erase, description: Erases., sideEffects: Erases everything.}
`

var errInk = errors.New("out of ink")

func echo(_ context.Context, args *tree.Node) ([]byte, error) { return args.JSON(), nil }

// echoSet returns a tool that reads and one that writes. By default, both give their arguments back.
func echoSet(t testing.TB, options ...toolc.Option) *toolc.Set {
	t.Helper()
	handlers := []toolc.Option{testkit.Handle("echo", echo), testkit.Handle("erase", echo)}
	return testkit.Set(t, echoCatalog, append(handlers, options...)...)
}

// eraseEnds is the option with which erase fails or succeeds as end does.
func eraseEnds(end func(context.Context) error) toolc.Option {
	return testkit.Handle("erase", func(ctx context.Context, _ *tree.Node) ([]byte, error) {
		return []byte("{}"), end(ctx)
	})
}

func mustCall(t *testing.T, set *toolc.Set, name, arguments string) *toolc.Result {
	t.Helper()
	result, err := set.Call(t.Context(), name, []byte(arguments))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func mustFail(t *testing.T, set *toolc.Set, name, arguments, code string) toolc.Error {
	t.Helper()
	result, err := set.Call(t.Context(), name, []byte(arguments))
	if result != nil {
		t.Errorf("got the result %.100s", result.Value)
	}
	return testkit.Failure(t, err, code)
}

// badItems returns arguments of echo whose list has so many items without an id.
func badItems(count int) string {
	return `{"size":1,"list":[` + strings.Repeat("{},", count-1) + `{}]}`
}

func TestAFloodOfFaultsGivesTheFirstHundred(t *testing.T) {
	failure := mustFail(t, echoSet(t), "echo", badItems(5000), toolc.CodeInvalidInput)
	if len(failure.Faults) != 100 || !strings.HasSuffix(failure.Detail, "there are more)") {
		t.Fatalf("got %d faults: %s", len(failure.Faults), failure.Detail)
	}
	for i, fault := range failure.Faults {
		if want := fmt.Sprintf("/list/%d/id", i); fault.Path != want {
			t.Fatalf("got %s, want %s", fault.Path, want)
		}
	}
}

func TestLimitsOnArguments(t *testing.T) {
	t.Run("size", func(t *testing.T) {
		big := `{"size":1,"free":"` + strings.Repeat("x", 4<<20) + `"}`
		mustFail(t, echoSet(t), "echo", big, toolc.CodeInputTooLarge)
		mustCall(t, echoSet(t, toolc.WithLimits(toolc.Limits{ArgumentBytes: 5 << 20})), "echo", big)
	})
	t.Run("one match", func(t *testing.T) {
		slow := `{"size":1,"word":"` + strings.Repeat("a", 80) + `!"}`
		fault := mustFail(t, echoSet(t), "echo", slow, toolc.CodeInvalidInput).Faults[0]
		if fault.Path != "/word" || !strings.Contains(fault.Message, "time limit of 250ms") {
			t.Errorf("got %v", fault)
		}
	})
}

func TestLenientArgumentsAreAnOption(t *testing.T) {
	const slips = `{"size":"7","word":null,"list":"[{\"id\":\"1.5\"}]","trace":1}`
	mustFail(t, echoSet(t), "echo", slips, toolc.CodeInvalidInput)
	result := mustCall(t, echoSet(t, toolc.WithLenientArguments("trace")), "echo", slips)
	testkit.SameJSON(t, result.Value, `{"size":7,"list":[{"id":1.5}]}`)
}

// marshaler is a bound value that runs a function while the arguments are being validated.
type marshaler func()

func (m marshaler) MarshalJSON() ([]byte, error) {
	m()
	return []byte("1"), nil
}

// validatingWith returns a set in which validating a call of erase runs a function.
func validatingWith(t *testing.T, during marshaler, options ...toolc.Option) *toolc.Set {
	t.Helper()
	catalog := testkit.Catalog(t, echoCatalog)
	catalog.Tools[1].Bound = tree.MustParse(`{"properties":{"tenant":{}}}`)
	set, err := option.Load(catalog.Contents(), append(options, toolc.WithBound("tenant", during))...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestWhatTheTimeLimitCovers(t *testing.T) {
	tests := []struct {
		name                   string
		validating, middleware time.Duration
		endsAfter              time.Duration
		effect                 toolc.Effect
	}{
		{name: "validation", validating: time.Minute, endsAfter: time.Minute, effect: toolc.EffectNone},
		{name: "and the run", validating: 20 * time.Second, endsAfter: 30 * time.Second, effect: toolc.EffectPossible},
		{
			name: "but not middleware", validating: 20 * time.Second, middleware: time.Hour,
			endsAfter: time.Hour + 30*time.Second, effect: toolc.EffectPossible,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				set := validatingWith(t, func() { time.Sleep(test.validating) }, eraseEnds(whenDone))
				if test.middleware > 0 {
					set = set.Wrap(waiting(test.middleware))
				}
				start := time.Now()
				failure := mustFail(t, set, "erase", "", toolc.CodeTimeout)
				if time.Since(start) != test.endsAfter || failure.Effect != test.effect {
					t.Errorf("it ended after %v, with the effect %v", time.Since(start), failure.Effect)
				}
			})
		})
	}
}

func whenDone(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestACallThatWasCancelledBeforehandRunsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := echoSet(t, eraseEnds(func(context.Context) error { panic("it ran") })).Call(ctx, "erase", nil)
	failure := testkit.Failure(t, err, toolc.CodeRunFailed)
	if !errors.Is(err, context.Canceled) || failure.Effect != toolc.EffectNone {
		t.Errorf("got %v with the effect %v", err, failure.Effect)
	}
}

func TestConcurrentFirstCalls(t *testing.T) {
	set := echoSet(t)
	var calls sync.WaitGroup
	for i := range 32 {
		calls.Go(func() {
			arguments := fmt.Sprintf(`{"size":%d,"tagged":{"op":"not"}}`, -i)
			result, err := set.Call(t.Context(), "echo", []byte(arguments))
			if err != nil || string(result.Value) != arguments {
				t.Errorf("got %v, %v", result, err)
			}
			if hits := set.Search("erases", 5); len(hits) != 1 {
				t.Errorf("got %d hits", len(hits))
			}
		})
	}
	calls.Wait()
}

func FuzzArguments(f *testing.F) {
	lenient := echoSet(f, toolc.WithLenientArguments(), toolc.WithLimits(toolc.Limits{Match: time.Millisecond}))
	strict := echoSet(f)
	f.Add([]byte(`{"size":"1e0","list":[{"id":1}],"tagged":{"op":"neg","of":{"op":"not"}},"free":{"a":null}}`))
	f.Fuzz(func(t *testing.T, arguments []byte) {
		result, err := lenient.Call(t.Context(), "echo", arguments)
		if err == nil {
			mustCall(t, strict, "echo", string(result.Value))
			return
		}
		object, _ := json.Marshal(err)
		if !json.Valid(object) || len(testkit.Failure(t, err, toolc.CodeInvalidInput).Faults) == 0 {
			t.Fatalf("got %s", object)
		}
	})
}
