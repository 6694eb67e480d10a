package regex_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/json/regex"
)

// endingContext ends after it has been asked a number of times, which puts the
// end in the middle of a match without a clock.
type endingContext struct {
	context.Context
	cancel           context.CancelFunc
	asked, endsAfter int
}

func endingAfter(t *testing.T, questions int) *endingContext {
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	return &endingContext{Context: ctx, cancel: cancel, endsAfter: questions}
}

func (c *endingContext) Err() error {
	err := c.Context.Err()
	c.asked++
	if c.asked == c.endsAfter {
		c.cancel()
	}
	return err
}

func TestMatchContextAgreesWithMatch(t *testing.T) {
	long := strings.Repeat("é", 10_000)
	patterns := map[string]*regex.Pattern{
		"linear":                         compile(t, `^é*b$`, regex.DefaultTimeout),
		"backtracking":                   compile(t, `^(?!x)é*b$`, regex.DefaultTimeout),
		"backtracking with a long limit": compile(t, `^(?!x)é*b$`, time.Hour),
	}
	texts := map[string]bool{"": false, "éb": true, long: false, long + "b": true, long + "\xffb": false}
	for name, pattern := range patterns {
		t.Run(name, func(t *testing.T) {
			for text, want := range texts {
				got, err := pattern.MatchContext(t.Context(), text)
				if got != want || err != nil {
					t.Errorf("on %d bytes: got %v, %v; want %v", len(text), got, err, want)
				}
			}
		})
	}
}

func TestMatchContextGivesUp(t *testing.T) {
	tests := []struct {
		name, pattern, text string
		timeout             time.Duration
	}{
		// A text that was cut short would match here, though the whole one does not.
		{name: "linear", pattern: `^a*$`, text: strings.Repeat("a", 1<<20) + "!"},
		{name: "backtracking", pattern: runaway, text: runawayText, timeout: time.Millisecond},
		{name: "backtracking with a long limit", pattern: runaway, text: runawayText, timeout: time.Second},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := compile(t, test.pattern, test.timeout).MatchContext(endingAfter(t, 1), test.text)
			if got || !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, %v; want the context's error", got, err)
			}
		})
	}
}

func TestLinearMatchWatchesTheContextAsItReads(t *testing.T) {
	ctx := endingAfter(t, 5)
	_, err := compile(t, `^a*$`, 0).MatchContext(ctx, strings.Repeat("a", 1<<20))
	if !errors.Is(err, context.Canceled) || ctx.asked > 10 {
		t.Errorf("got %v after %d looks at the context", err, ctx.asked)
	}
}

func TestMatchContextDoesNotStartAfterTheEnd(t *testing.T) {
	ctx, cancel := context.WithDeadline(t.Context(), time.Unix(1, 0))
	defer cancel()
	got, err := compile(t, `a`, 0).MatchContext(ctx, "a")
	if got || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, %v; want the context's error", got, err)
	}
}
