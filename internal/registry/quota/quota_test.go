package quota

import (
	"crypto/sha256"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func charge(pool Pool, whose string, perMinute, cost int) Charge {
	return Charge{Pool: pool, Key: sha256.Sum256([]byte(whose)), PerMinute: perMinute, Cost: cost, Refusal: whose}
}

func mustSpend(t *testing.T, ledger *Ledger, charges ...Charge) {
	t.Helper()
	if short := ledger.Spend(charges); short != nil {
		t.Fatalf("%s falls short for %v", short.Charge.Refusal, short.Wait)
	}
}

func mustFallShort(t *testing.T, ledger *Ledger, charges ...Charge) *Shortfall {
	t.Helper()
	short := ledger.Spend(charges)
	if short == nil {
		t.Fatal("the charges were made")
	}
	return short
}

func TestHowLongToWait(t *testing.T) {
	for name, c := range map[string]struct {
		perMinute, spent, cost int
		wait                   time.Duration
	}{
		"until enough has come back": {perMinute: 6, spent: 5, cost: 3, wait: 20 * time.Second},
		"at least a second":          {perMinute: 600, spent: 600, cost: 1, wait: time.Second},
		"at most a minute":           {perMinute: 1, cost: 5, wait: time.Minute},
		"with no allowance at all":   {cost: 1, wait: time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ledger := NewLedger()
				mustSpend(t, ledger, charge(KnownCallers, "ada", c.perMinute, c.spent))
				short := mustFallShort(t, ledger, charge(KnownCallers, "ada", c.perMinute, c.cost))
				if short.Wait != c.wait {
					t.Errorf("got %v, want %v", short.Wait, c.wait)
				}
			})
		})
	}
}

func TestAnAllowanceRefillsUpToOneMinutesWorth(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ledger := NewLedger()
		all := charge(KnownCallers, "ada", 60, 60)
		one := charge(KnownCallers, "ada", 60, 1)
		mustSpend(t, ledger, all)
		time.Sleep(time.Second)
		mustSpend(t, ledger, one)
		mustFallShort(t, ledger, one)
		time.Sleep(time.Hour)
		mustSpend(t, ledger, all)
		mustFallShort(t, ledger, one)
	})
}

func TestChargesAreMadeAllOrNone(t *testing.T) {
	ledger := NewLedger()
	caller := charge(KnownCallers, "ada", 1, 1)
	target := charge(Targets, "host", 1, 1)
	mustSpend(t, ledger, target)
	if short := mustFallShort(t, ledger, caller, target); short.Charge != target {
		t.Errorf("%s falls short, want the target", short.Charge.Refusal)
	}
	mustSpend(t, ledger, caller)
}

func TestCallsAtOnceCannotOverspend(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ledger := NewLedger()
		var made atomic.Int32
		var calls sync.WaitGroup
		for range 100 {
			calls.Go(func() {
				if ledger.Spend([]Charge{charge(KnownCallers, "ada", 10, 1)}) == nil {
					made.Add(1)
				}
			})
		}
		calls.Wait()
		if made.Load() != 10 {
			t.Errorf("%d charges were made, want 10", made.Load())
		}
	})
}

func TestAnonymousCallersCannotMakeTheLedgerForgetKnownOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ledger := NewLedger()
		known := charge(KnownCallers, "ada", 1, 1)
		mustSpend(t, ledger, known)
		for i := range mostCounted + 1 {
			mustSpend(t, ledger, charge(AnonymousCallers, strconv.Itoa(i), 1, 1))
		}
		mustFallShort(t, ledger, known)
		// The pool that was flooded is bounded, and has forgotten its first caller.
		mustSpend(t, ledger, charge(AnonymousCallers, "0", 1, 1))
	})
}
