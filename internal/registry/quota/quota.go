// Package quota counts what has been spent from allowances that refill steadily.
package quota

import (
	"crypto/sha256"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/toolc/toolc/internal/runtime/lru"
)

// mostCounted bounds the allowances of one pool. The one that has been idle longest is forgotten first.
const mostCounted = 50_000

// Pool is a kind of allowance. Each is bounded by itself, so that callers
// without a token cannot make the ledger forget what those with one have spent.
type Pool int

// The pools. A database stores their numbers.
const (
	KnownCallers Pool = iota
	AnonymousCallers
	Targets
	poolCount
)

// Charge is what a run would take from one allowance.
type Charge struct {
	Pool Pool
	// Key is a digest of whose allowance it is.
	Key       [sha256.Size]byte
	PerMinute int
	Cost      int
	// Refusal is what to tell the caller if the allowance falls short.
	Refusal string
}

func (c Charge) perSecond() float64 { return float64(c.PerMinute) / time.Minute.Seconds() }

// ShortBy returns the shortfall of a charge whose allowance lacks this much.
func (c Charge) ShortBy(missing float64) *Shortfall {
	seconds := min(max(missing/c.perSecond(), 1), time.Minute.Seconds())
	return &Shortfall{Charge: c, Wait: time.Duration(seconds * float64(time.Second))}
}

// Shortfall says which charge could not be met, and when it could be.
type Shortfall struct {
	Charge Charge
	Wait   time.Duration
}

// Ledger is safe for concurrent use.
type Ledger struct {
	// mu makes one step of checking several allowances and spending from them.
	mu    sync.Mutex
	pools [poolCount]*lru.Cache[[sha256.Size]byte, *rate.Limiter]
}

// NewLedger returns a ledger in which every allowance is full.
func NewLedger() *Ledger {
	l := &Ledger{}
	for pool := range l.pools {
		l.pools[pool] = lru.New[[sha256.Size]byte, *rate.Limiter](mostCounted)
	}
	return l
}

// Spend makes all of the charges and returns nil, or makes none of them.
func (l *Ledger) Spend(charges []Charge) *Shortfall {
	if len(charges) == 0 {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	allowances := make([]*rate.Limiter, len(charges))
	for i, charge := range charges {
		full := rate.NewLimiter(rate.Limit(charge.perSecond()), charge.PerMinute)
		allowances[i] = l.pools[charge.Pool].Add(charge.Key, full, 1)
		missing := float64(charge.Cost) - allowances[i].TokensAt(now)
		if missing > 0 {
			return charge.ShortBy(missing)
		}
	}
	for i, charge := range charges {
		allowances[i].AllowN(now, charge.Cost)
	}
	return nil
}
