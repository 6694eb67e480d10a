package execute_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

const handled = `catalog: 1
tools:
  - name: read
    description: Reads.
    input: {properties: {id: {type: integer}}}
    output: {schema: {type: integer, minimum: 5, maximum: 5}}
    examples: [{input: {id: 1}, output: 5}]
  - {name: write, description: Writes., sideEffects: Writes., output: {schema: {type: integer}}}
`

var errInk = errors.New("out of ink")

// endingWith returns the tools with one handler for both, which gives a string or the error of end.
func endingWith(t *testing.T, end func(context.Context) error, options ...toolc.Option) *toolc.Set {
	t.Helper()
	handler := func(ctx context.Context, _ *tree.Node) ([]byte, error) { return []byte(`"text"`), end(ctx) }
	options = append(options, testkit.Handle("read", handler), testkit.Handle("write", handler))
	return testkit.Set(t, handled, options...)
}

func TestEachEndingOfAHandler(t *testing.T) {
	const (
		mayHave  = "; it may still have had its effect"
		timedOut = "write did not finish in time (its limit is 30s)"
	)
	_, errOtherCall := testkit.Set(t, handled).Call(t.Context(), "read", []byte(`{"id":"x"}`))
	tests := []struct {
		name         string
		end          func(context.Context) error
		code, detail string
		effect       toolc.Effect
		cause        error
	}{
		{
			name: "an error", end: func(context.Context) error { return errInk },
			code: toolc.CodeRunFailed, detail: "out of ink", effect: toolc.EffectPossible, cause: errInk,
		},
		{
			name: "an error before any change", end: func(context.Context) error { return toolc.NoEffect(errInk) },
			code: toolc.CodeRunFailed, detail: "out of ink", effect: toolc.EffectNone, cause: errInk,
		},
		{
			name: "such an error of a step inside",
			end:  func(context.Context) error { return fmt.Errorf("paid, but %w", toolc.NoEffect(errInk)) },
			code: toolc.CodeRunFailed, detail: "paid, but out of ink", effect: toolc.EffectPossible, cause: errInk,
		},
		{
			name: "the wrapped refusal of another call",
			end:  func(context.Context) error { return fmt.Errorf("paid, but %w", errOtherCall) },
			code: toolc.CodeInvalidInput, effect: toolc.EffectPossible, cause: errOtherCall,
			detail: "the arguments do not fit read; fix each listed fault and call again" + mayHave,
		},
		{
			name: "a code of its own",
			end:  func(context.Context) error { return &toolc.Error{Code: "own", Detail: "no"} },
			code: "own", detail: "no", effect: toolc.EffectPossible,
		},
		{
			name: "a change that it knows of",
			end:  func(context.Context) error { return &toolc.Error{Detail: "no", Effect: toolc.EffectDone} },
			code: toolc.CodeRunFailed, detail: "no", effect: toolc.EffectDone,
		},
		{
			name: "a panic", end: func(context.Context) error { panic("a secret") },
			code: toolc.CodeRunFailed, detail: "write panicked" + mayHave, effect: toolc.EffectPossible,
		},
		{
			name: "the end of its goroutine",
			end: func(context.Context) error {
				runtime.Goexit()
				return nil
			},
			code: toolc.CodeRunFailed, detail: "write panicked" + mayHave, effect: toolc.EffectPossible,
		},
		{
			name: "a timeout that it heeds",
			end: func(ctx context.Context) error {
				<-ctx.Done()
				return ctx.Err()
			},
			code: toolc.CodeTimeout, detail: timedOut + mayHave, effect: toolc.EffectPossible,
			cause: context.DeadlineExceeded,
		},
		{
			name: "a timeout that it ignores",
			end: func(context.Context) error {
				time.Sleep(time.Hour)
				return nil
			},
			code: toolc.CodeTimeout, detail: timedOut + mayHave, effect: toolc.EffectPossible,
			cause: context.DeadlineExceeded,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				_, err := endingWith(t, test.end).Call(t.Context(), "write", nil)
				failure := testkit.Failure(t, err, test.code)
				if failure.Detail != test.detail || failure.Effect != test.effect {
					t.Errorf("got %q with the effect %v", failure.Detail, failure.Effect)
				}
				if test.cause != nil && !errors.Is(err, test.cause) {
					t.Errorf("the cause is lost from %v", err)
				}
				// A handler that was left behind must end before the bubble does.
				time.Sleep(time.Hour)
			})
		})
	}
}

func TestAHandlerThatOnlyReadsHasNoEffect(t *testing.T) {
	_, err := endingWith(t, func(context.Context) error { panic("oops") }).Call(t.Context(), "read", nil)
	failure := testkit.Failure(t, err, toolc.CodeRunFailed)
	if failure.Detail != "read panicked" || failure.Effect != toolc.EffectNone {
		t.Errorf("got %q with the effect %v", failure.Detail, failure.Effect)
	}
}

func TestAResultIsCheckedOnlyOnRequest(t *testing.T) {
	succeed := func(context.Context) error { return nil }
	if _, err := endingWith(t, succeed).Call(t.Context(), "write", nil); err != nil {
		t.Error(err)
	}
	_, err := endingWith(t, succeed, toolc.WithResultCheck()).Call(t.Context(), "write", nil)
	failure := testkit.Failure(t, err, toolc.CodeRunFailed)
	if len(failure.Faults) != 1 || failure.Effect != toolc.EffectDone {
		t.Errorf("got %v with the effect %v", err, failure.Effect)
	}
}
