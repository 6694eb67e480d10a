package serve

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"log/slog"
	"maps"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/lru"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// mostLimiters bounds the callers, and the targets, that are counted. The longest idle is forgotten first.
const mostLimiters = 50_000

// digest keeps a key's size fixed, however long the caller made its parts.
type digest = [sha256.Size]byte

func digestOf(parts ...string) digest { return sha256.Sum256(tree.NewStrings(parts).JSON()) }

// gate is the middleware that enforces what descriptors promise, for REST and MCP alike.
type gate struct {
	quotas           map[string]int
	logger           *slog.Logger
	slots            chan struct{}
	callers, targets *lru.Cache[digest, *rate.Limiter]
	// charging makes checking two allowances and spending from both one step.
	charging sync.Mutex
}

func newGate(config Config) *gate {
	return &gate{
		quotas: maps.Clone(config.Quotas), logger: config.Logger, slots: make(chan struct{}, cmp.Or(config.MaxConcurrent, settings.DefaultMaxConcurrent)),
		callers: lru.New[digest, *rate.Limiter](mostLimiters), targets: lru.New[digest, *rate.Limiter](mostLimiters),
	}
}

func (g *gate) admit(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
	t := handle.Model(call.Tool)
	who, _ := ctx.Value(callerKey{}).(caller)
	if err := who.mayRun(t); err != nil && t.ID != "" { // a name that is no tool has no id, and nothing to guard
		return nil, err
	}
	if call.Refusal != nil {
		return next(ctx, call)
	}
	select {
	case g.slots <- struct{}{}:
		defer func() { <-g.slots }()
	default:
		return nil, &toolc.Error{Code: problem.Busy, Detail: "too many runs are under way; try again shortly", RetryAfter: time.Second}
	}
	if err := g.charge(t, who, call.Arguments); err != nil {
		return nil, err
	}
	result, err := next(ctx, call)
	if failure, ok := errors.AsType[*toolc.Error](err); ok && g.logger != nil {
		attrs := []any{"tool", t.Name, "code", failure.Code}
		if cause := failure.Unwrap(); cause != nil && strings.HasPrefix(cause.Error(), "panic: ") {
			attrs = append(attrs, "cause", cause)
		}
		g.logger.WarnContext(ctx, "run failed", attrs...)
	}
	return result, err
}

// allowance is something that a run spends from.
type allowance struct {
	limiter *rate.Limiter
	cost    int
	spent   string
}

func perMinute(limiters *lru.Cache[digest, *rate.Limiter], key digest, amount int) *rate.Limiter {
	return limiters.Add(key, rate.NewLimiter(rate.Limit(amount)/60, amount), 1)
}

// charge spends from the caller's quota and the target's throttle, or from neither.
func (g *gate) charge(t *model.Tool, who caller, arguments []byte) *toolc.Error {
	var due []allowance
	if quota, limited := g.quotas[contract.TermsOf(t).QuotaClass]; limited {
		due = append(due, allowance{perMinute(g.callers, digestOf(who.key, contract.TermsOf(t).QuotaClass), quota), contract.TermsOf(t).Cost, "your allowance in " + contract.TermsOf(t).QuotaClass + " is spent"})
	}
	if most := t.Listing.Limits.PerTargetPerMinute; most > 0 {
		args, _ := tree.ParseBytes(arguments)
		due = append(due, allowance{perMinute(g.targets, digestOf(t.ID, targetOf(args.Get(t.Listing.Target))), most), 1, t.Name + " has run too often on this target"})
	}
	if due == nil {
		return nil
	}
	g.charging.Lock()
	defer g.charging.Unlock()
	now := time.Now()
	for _, a := range due {
		if short := float64(a.cost) - a.limiter.TokensAt(now); short > 0 {
			if a.cost > a.limiter.Burst() {
				a.spent = t.Name + " costs more than your whole allowance in " + contract.TermsOf(t).QuotaClass
			}
			wait := min(60, short/float64(a.limiter.Limit()))
			return &toolc.Error{Code: problem.QuotaExceeded, Detail: a.spent, RetryAfter: max(time.Second, time.Duration(wait*float64(time.Second)))}
		}
	}
	for _, a := range due {
		a.limiter.AllowN(now, a.cost)
	}
	return nil
}

// targetOf gives one host the same text however it is spelt.
func targetOf(value *tree.Node) string {
	switch {
	case value.Is(tree.Number):
		return tree.Canonical(value.Text)
	case value.Is(tree.String):
		return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(value.Text)), ".")
	}
	return string(value.Sorted().JSON())
}
