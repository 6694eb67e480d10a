package toolc_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// A journal makes middleware and guards that write down what they see.
type journal struct{ lines []string }

func (j *journal) add(format string, args ...any) {
	j.lines = append(j.lines, fmt.Sprintf(format, args...))
}

func (j *journal) middleware(label string) toolc.Middleware {
	return func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		verdict := "sees"
		if call.Refusal != nil {
			verdict = "sees refused"
		}
		j.add("%s %s %s %s", label, verdict, call.Tool.Name(), call.Arguments)
		return next(ctx, call)
	}
}

type guard = func(context.Context, *toolc.Tool) (func(), error)

// guard lets every call in, unless it has a refusal.
func (j *journal) guard(label string, refusal error) guard {
	return func(_ context.Context, tool *toolc.Tool) (func(), error) {
		j.add("%s is asked about %s", label, tool.Name())
		return func() { j.add("%s is done", label) }, refusal
	}
}

func (j *journal) expect(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(j.lines, want) {
		t.Errorf("got  %q\nwant %q", j.lines, want)
	}
}

// waiting is middleware that takes its time, as an approval does.
func waiting(d time.Duration) toolc.Middleware {
	return func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		time.Sleep(d)
		return next(ctx, call)
	}
}

func answeringWith(result *toolc.Result, err error) toolc.Middleware {
	return func(context.Context, toolc.Call, toolc.Next) (*toolc.Result, error) { return result, err }
}

func panicking(context.Context, toolc.Call, toolc.Next) (*toolc.Result, error) { panic("a secret") }

func failingAfterNext(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
	_, _ = next(ctx, call)
	return nil, errInk
}

// impatient is middleware that runs the rest of the call in a goroutine, and gives up on it after a second.
func impatient(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
	go func() { _, _ = next(context.WithoutCancel(ctx), call) }()
	time.Sleep(time.Second)
	return nil, errInk
}

func TestMiddlewareSeesEveryCallInOrder(t *testing.T) {
	tests := []struct{ name, tool, arguments, want string }{
		{name: "with its final arguments", tool: "echo", arguments: `{"size": 2.0}`, want: `sees echo {"size":2}`},
		{name: "a refused one as it came", tool: "erase", arguments: `{"x": 1`, want: `sees refused erase {"x": 1`},
		{name: "one to no tool", tool: "nope", arguments: `{}`, want: `sees refused nope {}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var seen journal
			set := echoSet(t, toolc.WithMiddleware(seen.middleware("c")))
			set = set.Wrap(seen.middleware("a"), seen.middleware("b"))
			_, _ = set.Call(t.Context(), test.tool, []byte(test.arguments))
			seen.expect(t, "a "+test.want, "b "+test.want, "c "+test.want)
		})
	}
}

func TestArgumentsFromMiddlewareAreValidated(t *testing.T) {
	replacing := func(old, with string) toolc.Middleware {
		return func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
			copy(call.Arguments, bytes.ReplaceAll(call.Arguments, []byte(old), []byte(with)))
			return next(ctx, call)
		}
	}
	t.Run("a change for the worse, made in place", func(t *testing.T) {
		mustFail(t, echoSet(t).Wrap(replacing("10", "99")), "echo", `{"size":10}`, toolc.CodeInvalidInput)
	})
	t.Run("a repair of a refused call", func(t *testing.T) {
		result := mustCall(t, echoSet(t).Wrap(replacing("99", "10")), "echo", `{"size":99}`)
		testkit.SameJSON(t, result.Value, `{"size":10}`)
	})
}

func TestTheEffectOfACallThatMiddlewareFails(t *testing.T) {
	refuses := eraseEnds(func(context.Context) error { return toolc.NoEffect(errInk) })
	slow := eraseEnds(func(context.Context) error {
		time.Sleep(2 * time.Second)
		return nil
	})
	answer := &toolc.Result{Value: []byte("1")}
	fallBack := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		_, _ = next(ctx, call)
		return answer, nil
	}
	panickingAfterNext := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		_, _ = next(ctx, call)
		panic("oops")
	}
	with := toolc.WithMiddleware
	tests := []struct {
		name    string
		options []toolc.Option
		want    toolc.Effect
	}{
		{name: "before next", options: []toolc.Option{with(answeringWith(nil, errInk))}, want: toolc.EffectNone},
		{name: "by panicking before next", options: []toolc.Option{with(panicking)}, want: toolc.EffectNone},
		{name: "by giving nothing", options: []toolc.Option{with(answeringWith(nil, nil))}, want: toolc.EffectNone},
		{name: "after next", options: []toolc.Option{with(failingAfterNext)}, want: toolc.EffectDone},
		{name: "by panicking after next", options: []toolc.Option{with(panickingAfterNext)}, want: toolc.EffectDone},
		{name: "after a refusal", options: []toolc.Option{with(failingAfterNext), refuses}, want: toolc.EffectNone},
		{name: "while the tool runs", options: []toolc.Option{with(impatient), slow}, want: toolc.EffectPossible},
		{name: "after a goroutine has run it", options: []toolc.Option{with(impatient)}, want: toolc.EffectDone},
		{
			name:    "while the tool is still to run",
			options: []toolc.Option{with(impatient, waiting(2*time.Second))}, want: toolc.EffectPossible,
		},
		{
			name:    "after another has answered for the tool",
			options: []toolc.Option{with(failingAfterNext, answeringWith(answer, nil))}, want: toolc.EffectPossible,
		},
		{
			name:    "after another has made up for its refusal",
			options: []toolc.Option{with(failingAfterNext, fallBack), refuses}, want: toolc.EffectPossible,
		},
		{
			name:    "with an effect that it states",
			options: []toolc.Option{with(answeringWith(nil, &toolc.Error{Effect: toolc.EffectDone}))},
			want:    toolc.EffectDone,
		},
		{
			name:    "with a number that is no effect",
			options: []toolc.Option{with(answeringWith(nil, &toolc.Error{Effect: -1}))}, want: toolc.EffectPossible,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				failure := mustFail(t, echoSet(t, test.options...), "erase", "", toolc.CodeRunFailed)
				if failure.Effect != test.want {
					t.Errorf("got the effect %v, want %v", failure.Effect, test.want)
				}
				// What was left running must end before the bubble does.
				time.Sleep(time.Minute)
			})
		})
	}
}

func TestTheEffectsOfRunsThatMiddlewareRepeatsAddUp(t *testing.T) {
	endings := []error{errInk, toolc.NoEffect(errInk)}
	set := echoSet(t, eraseEnds(func(context.Context) error {
		first := endings[0]
		endings = endings[1:]
		return first
	}))
	twice := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		_, _ = next(ctx, call)
		return next(ctx, call)
	}
	failure := mustFail(t, set.Wrap(twice), "erase", "", toolc.CodeRunFailed)
	if failure.Effect != toolc.EffectPossible || len(endings) != 0 {
		t.Errorf("got the effect %v with %d runs to go", failure.Effect, len(endings))
	}
}

func TestARunThatIsLeftBehindCapturesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := testkit.Direct(func(http.ResponseWriter, *http.Request) { time.Sleep(2 * time.Second) })
		set := testkit.Set(t, testkit.BodySpec("{type: object}", ""), testkit.Through(slow)...).Wrap(impatient)
		var response toolc.Response
		_, err := set.Call(t.Context(), "send", []byte(`{"body":{}}`), toolc.Capture(&response))
		time.Sleep(time.Minute)
		if testkit.Failure(t, err, toolc.CodeRunFailed).Effect != toolc.EffectPossible || response.Status != 0 {
			t.Errorf("got %v, and later the status %d", err, response.Status)
		}
	})
}

func TestGuardsAreAskedFirstAndReleasedLast(t *testing.T) {
	var seen journal
	set := echoSet(t).Guard(seen.guard("inner", nil)).Wrap(seen.middleware("log")).Guard(seen.guard("outer", nil))
	mustCall(t, set, "erase", "{}")
	seen.expect(t,
		"outer is asked about erase", "inner is asked about erase",
		"log sees erase {}",
		"inner is done", "outer is done",
	)
}

func TestADeniedCallGoesNoFurtherThanItsGuard(t *testing.T) {
	var seen journal
	set := echoSet(t).Wrap(seen.middleware("inside")).Guard(seen.guard("denier", errInk)).
		Wrap(seen.middleware("outside")).Guard(seen.guard("outer", nil))
	failure := mustFail(t, set, "erase", "not JSON", toolc.CodeRunFailed)
	if !errors.Is(&failure, errInk) || failure.Effect != toolc.EffectNone {
		t.Errorf("got %v with the effect %v", &failure, failure.Effect)
	}
	seen.expect(t,
		"outer is asked about erase", "denier is asked about erase",
		"outside sees refused erase not JSON",
		"outer is done",
	)
}

func TestAGuardIsReleasedWhenALaterOnePanics(t *testing.T) {
	var seen journal
	broken := func(context.Context, *toolc.Tool) (func(), error) { panic("a secret") }
	set := echoSet(t).Guard(broken).Guard(seen.guard("outer", nil))
	if detail := mustFail(t, set, "erase", "", toolc.CodeRunFailed).Detail; detail != "a guard panicked" {
		t.Errorf("got %s", detail)
	}
	seen.expect(t, "outer is asked about erase", "outer is done")
}

func TestAGuardIsAskedBeforeAnyParsing(t *testing.T) {
	deny := func(context.Context, *toolc.Tool) (func(), error) { return nil, &toolc.Error{Code: "denied"} }
	flood := badItems(300_000)
	forwarded := `{"name":"echo","arguments":` + flood + `}`
	tests := []struct {
		name            string
		set             *toolc.Set
		tool, arguments string
	}{
		{name: "directly", set: echoSet(t).Guard(deny), tool: "echo", arguments: flood},
		{name: "inside search mode", set: echoSet(t).Guard(deny).SearchMode(), tool: "call_tool", arguments: forwarded},
		{name: "around search mode", set: echoSet(t).SearchMode().Guard(deny), tool: "call_tool", arguments: forwarded},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			arguments := []byte(test.arguments)
			var err error
			allocated := testkit.Allocated(func() { _, err = test.set.Call(t.Context(), test.tool, arguments) })
			testkit.Failure(t, err, "denied")
			if allocated > len(arguments)/2 {
				t.Errorf("denying %d bytes took %d", len(arguments), allocated)
			}
		})
	}
}
