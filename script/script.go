// Package script lets a model write a short JavaScript program against a set's
// tools, so that only the program's result enters its context.
//
// Each script runs in QuickJS in a new child process, which has no network, files or
// environment. Its calls come back to this process and take the set's one call path.
//
// The child is the running program itself, which this package takes over while
// it is initialised. So the init functions of other packages may run in the
// child, with an empty environment; those of package main do not.
package script

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/typescript"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/origin"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/search"
)

// Limits bounds what scripts may cost. A field that is not positive keeps its default.
type Limits struct {
	// Time is how long one script may take, with its calls: 30 seconds.
	Time time.Duration
	// MemoryBytes is how much its values may take: 64 MiB.
	MemoryBytes int
	// Calls is how many calls it may make, each page counting as one: 200.
	Calls int
	// Concurrent is how many scripts run at a time: 8. Another waits up to five seconds, and is then refused.
	Concurrent int
}

func (l Limits) orDefaults() Limits {
	return Limits{
		Time:        cmp.Or(max(l.Time, 0), 30*time.Second),
		MemoryBytes: cmp.Or(max(l.MemoryBytes, 0), 64<<20),
		Calls:       cmp.Or(max(l.Calls, 0), 200),
		Concurrent:  cmp.Or(max(l.Concurrent, 0), 8),
	}
}

const (
	runCode = "run_code"
	// mostCodeBytes is the size of run_code's arguments.
	mostCodeBytes = 256 << 10
	longestWait   = 5 * time.Second
)

// Mode returns [toolc.Set.SearchMode] with a fourth tool, run_code, and with a
// describe_tool that answers in TypeScript.
//
// A script's calls are made with the context of the call to run_code. Guards
// and middleware of set see each as a call of the tool it names. Those that are
// added to the returned set see the call to run_code, and then each of its calls too.
func Mode(set *toolc.Set, limits Limits) *toolc.Set {
	limits = limits.orDefaults()
	m := &mode{set: set, limits: limits, turns: make(chan struct{}, limits.Concurrent)}
	return handle.SearchMode(set, search.Extension{
		Change:   m.addTool,
		Runs:     map[string]execute.Func{runCode: m.runCode},
		Describe: func(t *model.Tool) *tree.Node { return tree.NewString(typescript.Tool(t)) },
	})
}

// A mode is what the scripts of one [Mode] share.
type mode struct {
	set    *toolc.Set
	limits Limits
	// turns holds one element for each script that is running.
	turns chan struct{}
}

const description = "Run plain JavaScript that calls tools, to page, filter or join without reading every answer. " +
	"Only what it returns and logs comes back. " +
	"`await tools.NAME(args)` gives the value, or throws an error with code and detail. " +
	"`await tools.NAME.all(args)` gives the records of every page. " +
	"Reads in Promise.all run side by side. Integers beyond 2^53 are BigInts. " +
	"There are no modules, timers, network or files, and nothing is kept between runs. Limits: %v and %d calls."

const arguments = `{
	"type": "object",
	"properties": {"code": {"type": "string", "description": "The body of an async function. Return the result."}},
	"required": ["code"],
	"additionalProperties": false
}`

// addTool changes the tools of search mode to those of this one.
func (m *mode) addTool(c *model.Catalog) {
	named := func(name string) *model.Tool {
		return c.Tools[slices.IndexFunc(c.Tools, func(t *model.Tool) bool { return t.Name == name })]
	}
	describe := named(search.DescribeTool)
	describe.Description = "Get a tool's arguments and answer as TypeScript, and what it changes. " +
		"Do this before its first call."
	describe.Returns = "The tool's declaration."

	// The script has a clock of its own, which words a better error. This limit only stands behind it.
	timeLimit := longestWait + m.limits.Time + 2*grace
	run := *named(search.CallTool)
	run.Name = runCode
	run.ID = "run-code"
	run.Title = "Run a script"
	run.Description = fmt.Sprintf(description, m.limits.Time, m.limits.Calls)
	run.Returns = "What the script returns."
	run.Input = tree.MustParse(arguments)
	run.Listing.Limits.TimeoutMs = int(min(timeLimit.Milliseconds(), math.MaxInt32))
	run.Listing.Limits.MaxInputBytes = mostCodeBytes
	if !run.ReadOnly() {
		run.SideEffects = "Those of the tools that the script calls."
	}
	c.Tools = append(c.Tools, &run)
}

// An encloser is the call that runs a tool of search mode.
type encloser interface {
	Enclose(*toolc.Set) (*toolc.Set, toolc.CallOption)
}

func (m *mode) runCode(ctx context.Context, args *tree.Node, call execute.Call) (execute.Outcome, error) {
	if checkAny := origin.Of(ctx).CheckAny; checkAny != nil {
		if err := checkAny(); err != nil {
			return execute.Outcome{}, err
		}
	}
	select {
	case m.turns <- struct{}{}:
		defer func() { <-m.turns }()
	case <-time.After(longestWait):
		const detail = "too many scripts are running; try again shortly"
		return execute.Outcome{}, &toolc.Error{Code: problem.Busy, Detail: detail, RetryAfter: time.Second}
	case <-ctx.Done():
		return execute.Outcome{}, fmt.Errorf("the script was not started: %w", ctx.Err())
	}
	r := &run{limits: m.limits, journal: &journal{call: call}}
	set, option := call.(encloser).Enclose(m.set)
	r.set = set.Guard(r.count)
	r.option = option
	return r.execute(ctx, args.Get("code").Str())
}
