package cli

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/rawjson"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/text/phrase"
)

// callAll prints the records of every page as one array, a record a line, and keeps none of them.
func (a *app) callAll(ctx context.Context, set *toolc.Set, tool string, arguments []byte) error {
	var count atomic.Int64
	done := func() {}
	// On a terminal, the records show the progress themselves, and a line between them would be in the way.
	if !isTerminal(a.stdout) {
		done = a.changingProgress(func() string {
			return "calling " + tool + ": " + phrase.Count(int(count.Load()), "record")
		})
	}
	out := bufio.NewWriter(a.stdout)
	var failure error
	before := "[\n"
	var warnings []string
	keepWarning := func(warning string) {
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	for record, err := range set.All(ctx, tool, arguments, func(c *settings.Call) { c.OnWarning = keepWarning }) {
		if err != nil {
			failure = err
			break
		}
		line := rawjson.NewCursor(record).Take().Append([]byte(before))
		if _, err := out.Write(line); err != nil {
			break // Flush reports it.
		}
		before = ",\n"
		count.Add(1)
	}
	done()
	a.printNotes(&toolc.Result{Warnings: warnings})

	switch {
	case count.Load() == 0 && failure != nil:
		return a.printNegative(tree.MustFrom(failure).Pretty())
	case count.Load() == 0:
		fmt.Fprint(out, "[]\n")
	default:
		fmt.Fprint(out, "\n]\n")
	}
	if err := out.Flush(); err != nil {
		return unwrapped("the records could not be printed", err)
	}
	if failure != nil {
		printed := phrase.Count(int(count.Load()), "record")
		fmt.Fprintf(a.stderr, "the array is incomplete; after %s came:\n%s", printed, tree.MustFrom(failure).Pretty())
		return errNegative
	}
	return nil
}
