package testbench_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/generated/shop"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/testbench"
)

func apply(t *testing.T, set *toolc.Set, config testbench.Config) *toolc.Set {
	t.Helper()
	set, err := testbench.Apply(set, config)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

type outcome struct {
	value, failure string
	took           time.Duration
}

// subtract takes a number from itself, so the right value is 0.
func subtract(ctx context.Context, set *toolc.Set, number int) outcome {
	start := time.Now()
	result, err := set.Call(ctx, "SUB", fmt.Appendf(nil, `{"a":%d,"b":%[1]d}`, number))
	if err != nil {
		return outcome{failure: err.Error(), took: time.Since(start)}
	}
	return outcome{value: string(result.Value), took: time.Since(start)}
}

// outcomes makes 100 different calls three times each, all at once and in a shuffled order.
func outcomes(t *testing.T, config testbench.Config) []outcome {
	const numbers, repeats = 100, 3
	all := make([]outcome, numbers*repeats)
	set := apply(t, fixtures.Tools(), config)
	synctest.Test(t, func(t *testing.T) {
		var calls sync.WaitGroup
		for _, number := range rand.Perm(numbers) {
			calls.Go(func() {
				for nth := range repeats {
					all[number*repeats+nth] = subtract(t.Context(), set, number)
				}
			})
		}
		calls.Wait()
	})
	return all
}

func everyDisturbance(seed uint64) testbench.Config {
	return testbench.Config{Seed: seed, ErrorRate: 0.3, NoiseRate: 0.5, Latency: time.Second}
}

func TestTheSeedAloneDecides(t *testing.T) {
	first := outcomes(t, everyDisturbance(1))
	if !slices.Equal(first, outcomes(t, everyDisturbance(1))) {
		t.Error("the same seed gave other outcomes")
	}
	if slices.Equal(first, outcomes(t, everyDisturbance(2))) {
		t.Error("another seed gave the same outcomes")
	}
}

func TestDisturbancesComeAtTheirRates(t *testing.T) {
	var failed, right int
	for _, got := range outcomes(t, everyDisturbance(1)) {
		if got.failure != "" {
			failed++
		}
		if got.value == "0" {
			right++
		}
		if got.took < time.Second/2 || got.took > 3*time.Second/2 {
			t.Errorf("a call took %v", got.took)
		}
	}
	if failed < 65 || failed > 115 || right < 80 || right > 130 {
		t.Errorf("of 300 calls, %d failed and %d were right; want about 90 and 105", failed, right)
	}
}

func TestASeedAloneDisturbsNothing(t *testing.T) {
	got := slices.Compact(outcomes(t, testbench.Config{Seed: 1}))
	if !slices.Equal(got, []outcome{{value: "0"}}) {
		t.Errorf("got %v", got)
	}
}

func TestBadConfigs(t *testing.T) {
	for name, c := range map[string]struct {
		config testbench.Config
		want   string
	}{
		"a rate above 1":       {config: testbench.Config{ErrorRate: 2}, want: "from 0 to 1"},
		"a rate that is NaN":   {config: testbench.Config{NoiseRate: math.NaN()}, want: "from 0 to 1"},
		"a negative latency":   {config: testbench.Config{Latency: -1}, want: "not be negative"},
		"more decoys than fit": {config: testbench.Config{Decoys: 1000}, want: "decoys, not 1000"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := testbench.Apply(mockedShop(t), c.config)
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want an error with %q", err, c.want)
			}
		})
	}
}

func mockedShop(t *testing.T) *toolc.Set {
	t.Helper()
	client, err := shop.New(toolc.WithMock())
	if err != nil {
		t.Fatal(err)
	}
	return client.Tools()
}

func names(set *toolc.Set) []string {
	var all []string
	for _, tool := range set.List() {
		all = append(all, tool.Name())
	}
	return all
}

func TestDecoys(t *testing.T) {
	config := testbench.Config{Seed: 3, Decoys: 12}
	for name, originals := range map[string]*toolc.Set{"in Go": fixtures.Tools(), "of an API": mockedShop(t)} {
		t.Run(name, func(t *testing.T) {
			set := apply(t, originals, config)
			if !slices.Equal(names(set), names(apply(t, originals, config))) {
				t.Error("the same seed gave other decoys")
			}
			decoys := set.Filter(func(tool *toolc.Tool) bool { return !slices.Contains(names(originals), tool.Name()) })
			if len(decoys.List()) != config.Decoys {
				t.Errorf("got the decoys %v", names(decoys))
			}
			for _, decoy := range decoys.List() {
				original, _ := originals.Lookup(decoy.Name()[:strings.LastIndex(decoy.Name(), "_")])
				testkit.SameJSON(t, decoy.InputSchema(), string(original.InputSchema()))
				is, was := handle.Model(decoy), handle.Model(original)
				if is.OpenWorld() != was.OpenWorld() || is.Idempotent() != was.Idempotent() {
					t.Errorf("the hints of %s give it away", decoy.Name())
				}
				if _, err := set.Call(t.Context(), decoy.Name(), nil); err == nil {
					t.Errorf("%s ran", decoy.Name())
				}
			}
		})
	}
}

func TestTheBenchsOwnFailuresHaveNoEffect(t *testing.T) {
	payments := newTill(t)
	set := apply(t, payments.Set, testbench.Config{ErrorRate: 1, Decoys: 1})
	for _, tool := range set.List() {
		_, err := set.Call(t.Context(), tool.Name(), nil)
		wantEffect(t, err, toolc.EffectNone)
	}
	payments.wantRuns(t, 0)
}

func TestNoiseChangesOneValueSlightly(t *testing.T) {
	for name, c := range map[string]struct {
		value string
		oneOf []string
	}{
		"an integer":      {value: `5`, oneOf: []string{`4`, `6`}},
		"a fraction":      {value: `2.25`, oneOf: []string{`2.24`, `2.26`}},
		"a text":          {value: `"é茶"`, oneOf: []string{`"éé茶"`, `"é茶茶"`}},
		"an empty text":   {value: `""`, oneOf: []string{`" "`}},
		"one of two":      {value: `[true,{"a":false}]`, oneOf: []string{`[false,{"a":false}]`, `[true,{"a":true}]`}},
		"a file":          {value: `{"base64":"","mime":"a/b"}`, oneOf: []string{`{"base64":"","mime":"a/b"}`}},
		"nothing to fake": {value: `[{}]`, oneOf: []string{`[{}]`}},
	} {
		t.Run(name, func(t *testing.T) {
			set := apply(t, fixtures.Tools(), testbench.Config{NoiseRate: 1})
			for range 10 {
				result, err := set.Call(t.Context(), "LIST_GET", []byte(`{"index":0,"arr":[`+c.value+`]}`))
				if err != nil {
					t.Fatal(err)
				}
				if !slices.Contains(c.oneOf, string(result.Value)) {
					t.Errorf("got %s, want one of %v", result.Value, c.oneOf)
				}
			}
		})
	}
}

func Example() {
	tools, err := testbench.Apply(fixtures.Tools(), testbench.Config{Seed: 1, NoiseRate: 1})
	if err != nil {
		log.Fatal(err)
	}
	_, _ = tools.Wrap(testbench.Record(os.Stdout)).Call(context.Background(), "NOT", []byte(`{"x": true}`))
	// Output: {"tool":"NOT","arguments":{"x":true},"result":true}
}
