// Package testbench makes any [toolc.Set] harder to use, repeatably, and
// records what an agent does with it.
//
// What happens to a call depends on the seed, the tool, the arguments, and how
// often that same call was made before. So the same calls give the same
// outcome however different calls interleave, and a retry gets a fresh draw.
package testbench

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/lru"
)

// Config says how to disturb a set. The zero Config changes nothing.
type Config struct {
	Seed uint64
	// Decoys is how many tools to add whose names are near those of real ones.
	// A decoy's description says that it is out of service, and calling it fails.
	Decoys int
	// NoiseRate is the share of results, from 0 to 1, in which one value is slightly wrong.
	NoiseRate float64
	// ErrorRate is the share of valid calls, from 0 to 1, that fail without running.
	ErrorRate float64
	// Latency delays each valid call by between a half and one and a half times this.
	Latency time.Duration
}

// mostCounted bounds the distinct calls whose repeats are counted.
const mostCounted = 200_000

// Apply returns the set with the disturbances of config.
func Apply(set *toolc.Set, config Config) (*toolc.Set, error) {
	if !isShare(config.NoiseRate) || !isShare(config.ErrorRate) || config.Decoys < 0 || config.Latency < 0 {
		return nil, errors.New("the test bench's rates must be from 0 to 1, " +
			"and its decoys and latency must not be negative")
	}
	if config.NoiseRate > 0 || config.ErrorRate > 0 || config.Latency > 0 {
		disturber := &bench{Config: config, repeats: lru.New[identity, *atomic.Uint64](mostCounted)}
		set = set.Wrap(disturber.disturb)
	}
	if config.Decoys == 0 {
		return set, nil
	}
	return withDecoys(set, config.Decoys, draw(config.Seed, "decoys"))
}

func isShare(rate float64) bool { return rate >= 0 && rate <= 1 }

// draw returns a generator that depends on nothing but its parts.
func draw(parts ...any) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendln(nil, parts...))))
}

// identity is a digest of a tool's name and a call's arguments.
type identity = [sha256.Size]byte

type bench struct {
	Config
	// repeats counts how often each call has been made.
	repeats *lru.Cache[identity, *atomic.Uint64]
}

func (b *bench) disturb(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
	if call.Refusal != nil {
		return next(ctx, call)
	}
	args, err := tree.ParseBytes(call.Arguments)
	if err != nil {
		return next(ctx, call)
	}
	which := sha256.Sum256(args.Sorted().Append([]byte(call.Tool.Name() + " ")))
	nth := b.repeats.Add(which, new(atomic.Uint64), 1).Add(1)
	// Each disturbance draws by itself, so that turning one on leaves the others as they were.
	drawFor := func(disturbance string) *rand.Rand { return draw(b.Seed, disturbance, which, nth) }

	if err := b.delay(ctx, drawFor("latency")); err != nil {
		return nil, err
	}
	if random := drawFor("error"); random.Float64() < b.ErrorRate {
		return nil, passingFailure(random)
	}
	result, err := next(ctx, call)
	if random := drawFor("noise"); err == nil && random.Float64() < b.NoiseRate {
		noisy := *result
		noisy.Value = addNoise(result.Value, random)
		return &noisy, nil
	}
	return result, err
}

func (b *bench) delay(ctx context.Context, random *rand.Rand) error {
	if b.Latency == 0 {
		return nil
	}
	select {
	case <-time.After(b.Latency/2 + time.Duration(random.Int64N(int64(b.Latency)))):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// passingFailure returns an error of a kind that an agent should try again after.
func passingFailure(random *rand.Rand) *toolc.Error {
	failures := []*toolc.Error{
		{Code: toolc.CodeRunFailed, Detail: "the tool failed for a passing reason; try again"},
		{Code: toolc.CodeTimeout, Detail: "the tool did not finish in time; try again"},
		{
			Code:           toolc.CodeUpstreamFailed,
			Detail:         "the API answered 503: Service Unavailable",
			UpstreamStatus: http.StatusServiceUnavailable,
		},
	}
	return failures[random.IntN(len(failures))]
}
