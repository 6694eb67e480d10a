package settings_test

import (
	"testing"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/settings"
)

func TestApply(t *testing.T) {
	type limits struct {
		argumentBytes, depth, textBytes, retries int
		match                                    time.Duration
	}
	tests := []struct {
		name    string
		options []toolc.Option
		want    limits
	}{
		{name: "the defaults", want: limits{argumentBytes: 4 << 20, depth: 256, textBytes: 64 << 10, retries: 2}},
		{
			name: "a later option wins, but a limit of zero changes nothing",
			options: []toolc.Option{
				toolc.WithLimits(toolc.Limits{ArgumentBytes: 1, TextBytes: 2, Match: time.Second}),
				toolc.WithLimits(toolc.Limits{TextBytes: 3}),
				toolc.WithRetries(0),
			},
			want: limits{argumentBytes: 1, depth: 256, textBytes: 3, match: time.Second},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			set := settings.Apply(test.options)
			got := limits{
				argumentBytes: set.Admit.MaxBytes,
				depth:         set.Admit.MaxDepth,
				textBytes:     set.MaxTextBytes,
				retries:       set.Upstream.Retries,
				match:         set.Admit.MatchTimeout,
			}
			if got != test.want || set.Execute.MatchTimeout != got.match {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}
