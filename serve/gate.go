package serve

import (
	"context"
	"crypto/sha256"
	"errors"
	"log/slog"
	"maps"
	"strings"
	"sync/atomic"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/registry/quota"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// A gate enforces what descriptors promise, for REST and MCP alike.
type gate struct {
	// slots holds one element for each call under way.
	slots  chan struct{}
	rules  *rules
	quotas map[string]int
	state  state
	logger *slog.Logger
}

func newGate(config Config, rules *rules, state state) *gate {
	return &gate{
		slots:  make(chan struct{}, config.MaxConcurrent),
		rules:  rules,
		quotas: maps.Clone(config.Quotas),
		state:  state,
		logger: config.Logger,
	}
}

// around returns the set behind the gate.
func (g *gate) around(set *toolc.Set) *toolc.Set { return set.Wrap(g.charge).Guard(g.enter) }

// enter lets a call in before its arguments are read, so that one who may not
// call costs nothing, and validation counts against the limit on runs.
func (g *gate) enter(ctx context.Context, tool *toolc.Tool) (leave func(), err error) {
	if err := g.rules.check(callerOf(ctx), handle.Model(tool)); err != nil {
		return nil, err
	}
	select {
	case g.slots <- struct{}{}:
		return g.leave, nil
	default:
		return nil, busy()
	}
}

func busy() *toolc.Error {
	const detail = "too many runs are under way; try again shortly"
	return &toolc.Error{Code: problem.Busy, Detail: detail, RetryAfter: time.Second}
}

func (g *gate) leave() { <-g.slots }

// charge is middleware, because only a valid call is charged, and a throttle counts by an argument.
func (g *gate) charge(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
	var isPaid atomic.Bool
	pay := func(arguments []byte) error {
		charges := g.chargesFor(handle.Model(call.Tool), callerOf(ctx), arguments)
		refused := g.state.spend(ctx, charges)
		isPaid.Store(refused == nil)
		if refused != nil {
			return refused
		}
		return nil
	}
	onward := ctx
	if call.Refusal != nil {
		// Other middleware may yet make the call valid, and it then pays before it runs.
		onward = admit.WithRepairCheck(ctx, pay)
	} else if err := pay(call.Arguments); err != nil {
		return nil, err
	}
	result, err := next(onward, call)
	if failure, failed := errors.AsType[*toolc.Error](err); failed && isPaid.Load() {
		g.logFailure(ctx, call.Tool, failure)
	}
	return result, err
}

// chargesFor returns what a run takes from the caller's quota and from the target's throttle.
func (g *gate) chargesFor(tool *model.Tool, who caller, arguments []byte) []quota.Charge {
	var charges []quota.Charge
	terms := contract.TermsOf(tool)
	if allowance, limited := g.quotas[terms.QuotaClass]; limited {
		charge := quota.Charge{
			Pool:      quota.AnonymousCallers,
			Key:       digestOf(who.key, terms.QuotaClass),
			PerMinute: allowance,
			Cost:      terms.Cost,
			Refusal:   "your allowance in " + terms.QuotaClass + " is spent",
		}
		if who.authenticated {
			charge.Pool = quota.KnownCallers
		}
		if terms.Cost > allowance {
			charge.Refusal = tool.Name + " costs more than your whole allowance in " + terms.QuotaClass
		}
		charges = append(charges, charge)
	}
	if allowance := tool.Listing.Limits.PerTargetPerMinute; allowance > 0 {
		args, _ := tree.ParseBytes(arguments)
		charges = append(charges, quota.Charge{
			Pool:      quota.Targets,
			Key:       digestOf(tool.ID, targetOf(args.Get(tool.Listing.Target))),
			PerMinute: allowance,
			Cost:      1,
			Refusal:   tool.Name + " has run too often on this target",
		})
	}
	return charges
}

// targetOf gives one host the same text however it is spelt.
func targetOf(value *tree.Node) string {
	switch {
	case value.Is(tree.Number):
		return tree.Canonical(value.Text)
	case value.Is(tree.String):
		return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(value.Text)), ".")
	}
	return value.Sorted().String()
}

// logFailure leaves out the detail, which may quote arguments. A panic is for the log alone, so it goes in whole.
func (g *gate) logFailure(ctx context.Context, tool *toolc.Tool, failure *toolc.Error) {
	if g.logger == nil {
		return
	}
	attributes := []any{"tool", tool.Name(), "code", failure.Code, "effect", failure.Effect.String()}
	if panicked, ok := errors.AsType[*problem.Panic](failure); ok {
		attributes = append(attributes, "cause", panicked)
	}
	g.logger.WarnContext(ctx, "run failed", attributes...)
}

// digestOf keeps the size of a key fixed, however long the caller made its parts.
func digestOf(parts ...string) [sha256.Size]byte { return sha256.Sum256(tree.NewStrings(parts).JSON()) }
