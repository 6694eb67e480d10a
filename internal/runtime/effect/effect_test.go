package effect_test

import (
	"errors"
	"io"
	"sync"
	"testing"

	"github.com/toolc/toolc/internal/runtime/effect"
)

func TestARecordOnlyRises(t *testing.T) {
	tests := []struct {
		name   string
		raised []effect.Level
		want   effect.Level
	}{
		{name: "at first", want: effect.None},
		{name: "a refusal after a doubt", raised: []effect.Level{effect.Possible, effect.None}, want: effect.Possible},
		{name: "a doubt after a change", raised: []effect.Level{effect.Done, effect.Possible}, want: effect.Done},
		{name: "a change after a doubt", raised: []effect.Level{effect.Possible, effect.Done}, want: effect.Done},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var record effect.Record
			for _, level := range test.raised {
				record.Raise(level)
			}
			if got := record.Level(); got != test.want {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

func TestConcurrentRunsLeaveTheHighestLevel(t *testing.T) {
	var record effect.Record
	var runs sync.WaitGroup
	for i := range 99 {
		runs.Go(func() { record.Raise(effect.Level(i % 3)) })
	}
	runs.Wait()
	if got := record.Level(); got != effect.Done {
		t.Errorf("got %v", got)
	}
}

func TestAStatedErrorReadsAsItsCause(t *testing.T) {
	stated := &effect.StatedError{Level: effect.Done, Err: io.EOF}
	if stated.Error() != io.EOF.Error() || !errors.Is(stated, io.EOF) {
		t.Errorf("got %v", stated)
	}
}
