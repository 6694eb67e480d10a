package postgres

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/dev/pgtest"
	"github.com/toolc/toolc/internal/registry/quota"
)

func mustSpend(t *testing.T, s *State, charges ...quota.Charge) *quota.Shortfall {
	t.Helper()
	short, err := s.Spend(t.Context(), charges)
	if err != nil {
		t.Error(err)
	}
	return short
}

func TestSpend(t *testing.T) {
	t.Run("replicas draw on one allowance", func(t *testing.T) {
		url := pgtest.URL(t)
		replicas := []*State{open(t, url), open(t, url)}
		var granted atomic.Int32
		var calls sync.WaitGroup
		for i := range 20 {
			calls.Go(func() {
				if mustSpend(t, replicas[i%2], quota.Charge{PerMinute: 3, Cost: 1}) == nil {
					granted.Add(1)
				}
			})
		}
		calls.Wait()
		if granted.Load() != 3 {
			t.Errorf("%d were granted, want 3", granted.Load())
		}
	})
	t.Run("a shortfall undoes the other charges", func(t *testing.T) {
		s := open(t, pgtest.URL(t))
		caller := quota.Charge{PerMinute: 1, Cost: 1}
		target := quota.Charge{Pool: quota.Targets, PerMinute: 0, Cost: 1, Refusal: "too often"}
		short := mustSpend(t, s, caller, target)
		if short == nil || short.Charge != target || short.Wait != time.Minute {
			t.Errorf("got %+v", short)
		}
		if mustSpend(t, s, caller) != nil {
			t.Error("the caller was charged for a refused run")
		}
	})
	t.Run("an allowance refills steadily, and no further than full", func(t *testing.T) {
		url := pgtest.URL(t)
		s := open(t, url)
		costing := func(cost int) quota.Charge { return quota.Charge{PerMinute: 4, Cost: cost} }
		mustSpend(t, s, costing(4))
		pgtest.Exec(t, url, "UPDATE toolc_quota SET counted_at = counted_at - interval '30 seconds'")
		if mustSpend(t, s, costing(4)) == nil || mustSpend(t, s, costing(2)) != nil {
			t.Error("half a minute did not give half the allowance")
		}
		pgtest.Exec(t, url, "UPDATE toolc_quota SET counted_at = counted_at - interval '1 hour'")
		if mustSpend(t, s, costing(5)) == nil || mustSpend(t, s, costing(4)) != nil {
			t.Error("an hour did not give just the whole allowance")
		}
	})
}
