package testbench_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/testbench"
)

// A till is a set whose one tool, pay, has side effects.
type till struct {
	*toolc.Set
	runs int
	// during, unless it is nil, runs in the middle of the first payment.
	during func()
}

func newTill(t *testing.T) *till {
	payments := &till{}
	pay := func(context.Context, *tree.Node) ([]byte, error) {
		payments.runs++
		if payments.during != nil && payments.runs == 1 {
			payments.during()
		}
		return []byte(`"receipt 7"`), nil
	}
	const catalog = "{catalog: 1, tools: [{name: pay, description: Pays., sideEffects: Pays.}]}"
	payments.Set = testkit.Set(t, catalog, testkit.Handle("pay", pay))
	return payments
}

func (p *till) wantRuns(t *testing.T, want int) {
	t.Helper()
	if p.runs != want {
		t.Errorf("pay ran %d times, want %d", p.runs, want)
	}
}

func wantEffect(t *testing.T, err error, want toolc.Effect) {
	t.Helper()
	failure, failed := errors.AsType[*toolc.Error](err)
	if !failed || failure.Effect != want {
		t.Errorf("got %#v, want an error with the effect %v", err, want)
	}
}

func TestARecordingReadsBack(t *testing.T) {
	calls := []struct{ tool, given, arguments, result, code string }{
		{tool: "NOT", given: "{\"x\":\ntrue}", arguments: `{"x":true}`, result: "false"},
		{tool: "GET_PATH", given: `{"o":{},"path":"a"}`, arguments: `{"o":{},"path":"a"}`, result: "null"},
		{tool: "ADD", given: "{oops", arguments: `"{oops"`, code: toolc.CodeInvalidInput},
		{tool: "NOPE", given: "{\n}", arguments: "{}", code: toolc.CodeNotFound},
	}
	var recording bytes.Buffer
	set := fixtures.Tools().Wrap(testbench.Record(&recording))
	for _, call := range calls {
		_, _ = set.Call(t.Context(), call.tool, []byte(call.given))
	}
	if strings.Count(recording.String(), "\n") != len(calls) {
		t.Fatalf("want a line for each call, got:\n%s", &recording)
	}
	entries, err := testbench.ReadRecording(&recording)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range calls {
		t.Run(want.tool, func(t *testing.T) {
			got := want
			got.tool = entries[i].Tool
			got.arguments = string(entries[i].Arguments)
			got.result = string(entries[i].Result)
			got.code = ""
			if entries[i].Error != nil {
				got.code = entries[i].Error.Code
			}
			if got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

var errDiskFull = errors.New("the disk is full")

func TestADamagedRecordingIsAnError(t *testing.T) {
	const first = `{"tool":"NOT","arguments":{}}` + "\n"
	for name, rest := range map[string]io.Reader{
		"half a line":   strings.NewReader(`{"tool":`),
		"a stray brace": strings.NewReader("}\n" + first),
		"a failed read": iotest.ErrReader(errDiskFull),
	} {
		t.Run(name, func(t *testing.T) {
			entries, err := testbench.ReadRecording(io.MultiReader(strings.NewReader(first), rest))
			if len(entries) != 1 || err == nil || !strings.Contains(err.Error(), "entry 2") {
				t.Errorf("got %d entries and %v, want one and an error for the second", len(entries), err)
			}
		})
	}
}

// brieflyFull fails its first write, and would take all others.
type brieflyFull struct{ writes int }

func (b *brieflyFull) Write(line []byte) (int, error) {
	b.writes++
	if b.writes == 1 {
		return len(line) / 2, errDiskFull
	}
	return len(line), nil
}

func TestACallThatCannotBeRecordedFailsAndTellsWhatItDid(t *testing.T) {
	for name, c := range map[string]struct {
		arguments, outcome string
		effect             toolc.Effect
	}{
		"a write":   {outcome: `succeeded, with "receipt 7"`, effect: toolc.EffectDone},
		"a refusal": {arguments: "{oops", outcome: "failed: tools.input.invalid", effect: toolc.EffectNone},
	} {
		t.Run(name, func(t *testing.T) {
			set := newTill(t).Wrap(testbench.Record(&brieflyFull{}))
			_, err := set.Call(t.Context(), "pay", []byte(c.arguments))
			failure := testkit.Failure(t, err, toolc.CodeRunFailed)
			wantEffect(t, err, c.effect)
			if !errors.Is(err, errDiskFull) || !strings.Contains(failure.Detail, c.outcome) {
				t.Errorf("got %v, want the write's error and %q", err, c.outcome)
			}
		})
	}
}

func TestAfterAFailedWriteNoCallRuns(t *testing.T) {
	payments := newTill(t)
	set := payments.Wrap(testbench.Record(&brieflyFull{}))
	_, _ = set.Call(t.Context(), "pay", nil)
	_, err := set.Call(t.Context(), "pay", nil)
	wantEffect(t, err, toolc.EffectNone)
	if !errors.Is(err, errDiskFull) {
		t.Errorf("got %v, want the write's error", err)
	}
	payments.wantRuns(t, 1)
}

func TestACallUnderWayIsNotWrittenAfterHalfALine(t *testing.T) {
	payments := newTill(t)
	disk := &brieflyFull{}
	set := payments.Wrap(testbench.Record(disk))
	payments.during = func() { _, _ = set.Call(t.Context(), "pay", nil) }
	_, err := set.Call(t.Context(), "pay", nil)
	wantEffect(t, err, toolc.EffectDone)
	if disk.writes != 1 {
		t.Errorf("got %d writes, want only the one that failed", disk.writes)
	}
}
