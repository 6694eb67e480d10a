package testbench_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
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
	"github.com/toolc/toolc/testbench"
)

func apply(t *testing.T, set *toolc.Set, config testbench.Config) *toolc.Set {
	set, err := testbench.Apply(set, config)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// outcomes makes 100 different calls three times each, all at once and in a shuffled order.
func outcomes(t *testing.T, config testbench.Config) (all []string) {
	synctest.Test(t, func(t *testing.T) {
		set := apply(t, fixtures.Tools(), config)
		all = make([]string, 300)
		var calls sync.WaitGroup
		for _, i := range rand.Perm(100) {
			calls.Go(func() {
				for nth := range 3 {
					start := time.Now()
					result, err := set.Call(t.Context(), "SUB", fmt.Appendf(nil, `{"a":%d,"b":%[1]d}`, i))
					if all[3*i+nth] = fmt.Sprint(err); err == nil {
						all[3*i+nth] = string(result.Value)
					}
					all[3*i+nth] += " " + time.Since(start).String()
				}
			})
		}
		calls.Wait()
	})
	return all
}

func TestTheSeedAloneDecides(t *testing.T) {
	config := testbench.Config{Seed: 1, ErrorRate: 0.3, NoiseRate: 0.5, Latency: time.Second}
	first := outcomes(t, config)
	if !slices.Equal(first, outcomes(t, config)) {
		t.Error("the same seed gave other outcomes")
	}
	if config.Seed++; slices.Equal(first, outcomes(t, config)) {
		t.Error("another seed gave the same outcomes")
	}
	text := "\n" + strings.Join(first, "\n")
	if failed, right := strings.Count(text, "\ntools."), strings.Count(text, "\n0 "); failed < 65 || failed > 115 || right < 80 || right > 130 || strings.Contains(text, " 0s") {
		t.Errorf("of 300 calls, %d failed and %d were right", failed, right)
	}
	if off := slices.Compact(outcomes(t, testbench.Config{Seed: 1})); !slices.Equal(off, []string{"0 0s"}) {
		t.Errorf("with everything off: %v", off)
	}
}

func TestDecoys(t *testing.T) {
	client, _ := shop.New(toolc.WithMock())
	for _, real := range []*toolc.Set{fixtures.Tools(), client.Tools()} {
		set, decoys := apply(t, real, testbench.Config{Seed: 3, Decoys: 12}), 0
		for i, tool := range set.List() {
			if again := apply(t, real, testbench.Config{Seed: 3, Decoys: 12}).List()[i]; again.Name() != tool.Name() {
				t.Fatal("the same seed gave other decoys")
			}
			if _, isReal := real.Lookup(tool.Name()); isReal {
				continue
			}
			decoys++
			original, _ := real.Lookup(tool.Name()[:strings.LastIndex(tool.Name(), "_")])
			testkit.SameJSON(t, tool.InputSchema(), string(original.InputSchema()))
			if _, err := set.Call(t.Context(), tool.Name(), nil); err == nil {
				t.Errorf("%s ran", tool.Name())
			}
		}
		if decoys != 12 {
			t.Errorf("got %d decoys", decoys)
		}
	}
}

func TestRecordingReadsBack(t *testing.T) {
	var recording bytes.Buffer
	set := fixtures.Tools().Wrap(testbench.Record(&recording))
	for _, call := range [][2]string{{"REGEX_EXTRACT", "{\"text\": \"a\",\n\"pattern\": \"b\"}"}, {"ADD", "{oops"}, {"NOPE", "{}"}} {
		_, _ = set.Call(t.Context(), call[0], []byte(call[1]))
	}
	entries, err := testbench.ReadRecording(bytes.NewReader(recording.Bytes()))
	if err != nil || bytes.Count(recording.Bytes(), []byte("\n")) != 3 || string(entries[0].Result) != "null" ||
		string(entries[1].Arguments) != `"{oops"` || entries[1].Error.Code != toolc.CodeInvalidInput || entries[2].Error.Code != toolc.CodeNotFound {
		t.Error(recording.String(), err)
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
