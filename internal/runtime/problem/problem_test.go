package problem_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/problem"
)

var tool = &model.Tool{Name: "pay"}

func TestDescribe(t *testing.T) {
	tests := []struct {
		code, title string
		status      int
	}{
		{code: problem.InvalidInput, status: http.StatusUnprocessableEntity, title: "Invalid arguments"},
		{code: problem.Timeout, status: http.StatusGatewayTimeout, title: "Tool timed out"},
		{code: problem.UpstreamFailed, status: http.StatusBadGateway, title: "Upstream failed"},
		{code: problem.RunFailed, status: http.StatusInternalServerError, title: "Tool failed"},
		{code: "a.handlers.own", status: http.StatusInternalServerError, title: "Tool failed"},
	}
	for _, test := range tests {
		t.Run(test.code, func(t *testing.T) {
			if status, title := problem.Describe(test.code); status != test.status || title != test.title {
				t.Errorf("got %d %s", status, title)
			}
		})
	}
}

func TestAnErrorSaysWhenItListsOnlySomeFaults(t *testing.T) {
	tests := map[string]struct {
		found  int
		ending string
	}{
		"as many as are listed": {found: problem.MostFaults, ending: "fix each listed fault and call again"},
		"one more":              {found: problem.FaultsToFind, ending: "the first 100 faults; there are more)"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			e := problem.Invalid(tool, make([]validate.Fault, test.found))
			if len(e.Faults) != problem.MostFaults || !strings.HasSuffix(e.Detail, test.ending) {
				t.Errorf("got %d faults: %v", len(e.Faults), e)
			}
		})
	}
}

func TestInterrupted(t *testing.T) {
	expired, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, ctx := range map[string]context.Context{
		"tools.run.timeout: pay did not finish in time (its limit is 30s)": expired,
		"tools.run.failed: the call to pay was cancelled":                  cancelled,
	} {
		t.Run(ctx.Err().Error(), func(t *testing.T) {
			if e := problem.Interrupted(ctx, tool); e.Error() != want || !errors.Is(e.Cause, ctx.Err()) {
				t.Errorf("got %v, caused by %v", e, e.Cause)
			}
		})
	}
}

func TestWhatAPanicSaysIsOnlyInTheCause(t *testing.T) {
	e := problem.Panicked("pay", "a secret")
	if e.Error() != "tools.run.failed: pay panicked" {
		t.Errorf("got %v", e)
	}
	if cause := e.Cause.Error(); !strings.HasPrefix(cause, "panic: a secret\n") || !strings.Contains(cause, t.Name()) {
		t.Errorf("the cause is %s", cause)
	}
}
