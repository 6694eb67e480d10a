package toolc_test

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/effect"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// The constants are spelt out twice, so that the documentation shows their values.
func TestThePublicConstantsAreTheInternalOnes(t *testing.T) {
	codes := map[string]string{
		toolc.CodeNotFound:        problem.NotFound,
		toolc.CodeNotRunnable:     problem.NotRunnable,
		toolc.CodeToolUnavailable: problem.ToolUnavailable,
		toolc.CodeUnavailable:     problem.Unavailable,
		toolc.CodeInvalidInput:    problem.InvalidInput,
		toolc.CodeInputTooLarge:   problem.InputTooLarge,
		toolc.CodeRunFailed:       problem.RunFailed,
		toolc.CodeTimeout:         problem.Timeout,
		toolc.CodeUpstreamFailed:  problem.UpstreamFailed,
	}
	for public, internal := range codes {
		if public != internal {
			t.Errorf("the code %s is %s inside", public, internal)
		}
	}
	effects := map[toolc.Effect]effect.Level{
		toolc.EffectNone:     effect.None,
		toolc.EffectPossible: effect.Possible,
		toolc.EffectDone:     effect.Done,
	}
	for public, internal := range effects {
		if public != toolc.Effect(internal) {
			t.Errorf("the effect %v is %d inside", public, internal)
		}
	}
}

func TestAnErrorIsAProblemObject(t *testing.T) {
	written := toolc.Error{
		Code:           toolc.CodeUpstreamFailed,
		Detail:         "no",
		Effect:         toolc.EffectDone,
		Faults:         []toolc.Fault{{Path: "/a", Message: "is bad"}},
		UpstreamStatus: 201,
		RetryAfter:     1500 * time.Millisecond,
	}
	object, err := json.Marshal(&written)
	if err != nil {
		t.Fatal(err)
	}
	testkit.SameJSON(t, object, `{
		"type": "about:blank", "title": "Upstream failed", "status": 502, "code": "tools.upstream.failed",
		"detail": "no", "effect": "done", "errors": [{"path": "/a", "message": "is bad"}],
		"upstream_status": 201, "retry_after": 2
	}`)

	var read toolc.Error
	written.RetryAfter = 2 * time.Second
	if err := json.Unmarshal(object, &read); err != nil || !reflect.DeepEqual(read, written) {
		t.Errorf("it reads back as %#v, %v", read, err)
	}
}

func TestAnEffectThatIsNotKnownReadsAsPossible(t *testing.T) {
	words := map[string]toolc.Effect{"none": toolc.EffectNone, "partly": toolc.EffectPossible}
	for word, want := range words {
		var read toolc.Error
		if err := json.Unmarshal([]byte(`{"effect":"`+word+`"}`), &read); err != nil || read.Effect != want {
			t.Errorf("%s reads as %v, %v", word, read.Effect, err)
		}
	}
}

func TestAnErrorThatManyCallsShareIsFoundAndNeverChanged(t *testing.T) {
	_, errOtherCall := echoSet(t, eraseEnds(func(context.Context) error { return toolc.NoEffect(errInk) })).
		Call(t.Context(), "erase", nil)
	for name, shared := range map[string]error{"the handler's own": &toolc.Error{}, "another call's": errOtherCall} {
		t.Run(name, func(t *testing.T) {
			before := shared.Error()
			set := echoSet(t, eraseEnds(func(context.Context) error { return shared }))
			_, err := set.Call(t.Context(), "erase", nil)
			if testkit.Failure(t, err, toolc.CodeRunFailed).Effect != toolc.EffectPossible || !errors.Is(err, shared) {
				t.Errorf("got %#v", err)
			}
			kept, _ := errors.AsType[*toolc.Error](shared)
			if kept.Effect != toolc.EffectNone || kept.Error() != before {
				t.Errorf("the shared error became %#v", kept)
			}
		})
	}
}

func TestADetailEndsWithOneWarningThoughTheEffectRises(t *testing.T) {
	runs := 0
	set := echoSet(t, eraseEnds(func(context.Context) error {
		runs++
		if runs == 1 {
			panic("oops")
		}
		return nil
	}))
	firstError := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		_, err := next(ctx, call)
		_, _ = next(ctx, call)
		return nil, err
	}
	detail := mustFail(t, set.Wrap(firstError), "erase", "", toolc.CodeRunFailed).Detail
	if detail != "erase panicked; the call has had its effect, so do not repeat it" {
		t.Errorf("got %s", detail)
	}
}

func TestANilErrorInsideAnInterfaceFailsTheCall(t *testing.T) {
	var none *toolc.Error
	deny := func(context.Context, *toolc.Tool) (func(), error) { return nil, none }
	sets := map[string]*toolc.Set{
		"handler":    echoSet(t, eraseEnds(func(context.Context) error { return none })),
		"middleware": echoSet(t).Wrap(answeringWith(nil, none)),
		"guard":      echoSet(t).Guard(deny),
	}
	for name, set := range sets {
		t.Run(name, func(t *testing.T) {
			if detail := mustFail(t, set, "erase", "", toolc.CodeRunFailed).Detail; !strings.Contains(detail, "<nil>") {
				t.Errorf("got %s", detail)
			}
		})
	}
}

func TestNoEffectOfNilIsNil(t *testing.T) {
	if err := toolc.NoEffect(nil); err != nil {
		t.Errorf("got %#v", err)
	}
}
