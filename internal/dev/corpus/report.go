package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
)

// tally counts how many of some things are right.
type tally struct{ good, all int }

func (t tally) bad() int { return t.all - t.good }

func (t tally) String() string {
	percent := 100 * float64(t.good) / float64(max(1, t.all))
	return fmt.Sprintf("%d of %d (%.3f%%)", t.good, t.all, percent)
}

// report gathers what the workers find.
type report struct {
	mu  sync.Mutex
	out io.Writer

	specs, operations, schemas, packages, mocks tally
	// plans counts the tools that page, by their style.
	plans map[model.PagingStyle]int

	slowest     time.Duration
	slowestSpec string
}

// record counts one thing in a tally of the report, and prints why if it failed.
func (r *report) record(into *tally, subject string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	into.all++
	if err != nil {
		fmt.Fprintf(r.out, "%s: %.400s\n", subject, diag.Printable(err.Error()))
		return
	}
	into.good++
}

func (r *report) recordPlan(plan *model.Paging) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.plans == nil {
		r.plans = map[model.PagingStyle]int{}
	}
	r.plans[plan.Style]++
}

// pagedTools words how many tools page: "3 (cursor 2, link 1)".
func (r *report) pagedTools() string {
	total := 0
	var styles []string
	for _, style := range slices.Sorted(maps.Keys(r.plans)) {
		total += r.plans[style]
		styles = append(styles, fmt.Sprintf("%s %d", style, r.plans[style]))
	}
	return fmt.Sprintf("%d (%s)", total, strings.Join(styles, ", "))
}

func (r *report) recordTime(spec string, took time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if took > r.slowest {
		r.slowest, r.slowestSpec = took, spec
	}
}

func (r *report) summarise() {
	fmt.Fprintln(r.out)
	fmt.Fprintln(r.out, "specs converted:     ", r.specs)
	fmt.Fprintln(r.out, "operations as tools: ", r.operations)
	fmt.Fprintln(r.out, "schemas that compile:", r.schemas)
	fmt.Fprintln(r.out, "packages type-check: ", r.packages)
	if len(r.plans) > 0 {
		fmt.Fprintln(r.out, "tools that page:     ", r.pagedTools())
	}
	if r.mocks.all > 0 {
		fmt.Fprintln(r.out, "mocks that fit:      ", r.mocks)
	}
	fmt.Fprintf(r.out, "slowest to generate:  %s, %.1f s\n", r.slowestSpec, r.slowest.Seconds())
}

// passes lets one operation in a thousand be left out, since real specs have some that are beyond repair.
func (r *report) passes() bool {
	allWork := r.specs.bad() == 0 && r.schemas.bad() == 0 && r.packages.bad() == 0
	return allWork && r.operations.bad() <= r.operations.all/1000
}
