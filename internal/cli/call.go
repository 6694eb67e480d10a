package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/charset"
)

func (a *app) callCommand() *cobra.Command {
	var flags runFlags
	var pipes pipeFlags
	var all bool
	command := &cobra.Command{
		Use:   "call SOURCE TOOL [JSON|-]",
		Short: "Validate the arguments, run one tool and print its result",
		Long: "Call prints the result as JSON, or the error object with exit 1. " +
			"Notes, such as the next page's arguments, go to standard error.",
		Example: `  toolc call agent-tools ADD '{"a": 2, "b": 3}'
  toolc call generated/shop get_order '{"id": 7}' --auth apiKey=SHOP_KEY --dry-run
  toolc call generated/shop list_orders --all --auth apiKey=SHOP_KEY
  toolc call generated/shop upload_product_photo '{"sku": "KTL-1"}' --file photo=kettle.png`,
		Args: arguments(2, 3),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			source, tool := args[0], args[1]
			given, err := a.callArguments(&flags, source, args[2:])
			if err != nil {
				return err
			}
			files, closeFiles, err := a.openFiles(pipes.files, args)
			defer closeFiles()
			if err != nil {
				return err
			}
			return a.withTools(ctx, &flags, []string{source}, func(set *toolc.Set) error {
				tracing, err := a.startTracing(ctx)
				if err != nil {
					return err
				}
				defer tracing.flush()
				if tracing.Any() {
					set = set.Wrap(tracing.middleware)
				}
				r := request{set: set, tool: tool, arguments: given}
				for _, file := range files {
					if err := r.addFile(file, flags.argumentBytes()); err != nil {
						return err
					}
				}
				if all {
					return a.callAll(ctx, set, tool, given)
				}
				return a.callWithPipes(ctx, &flags, &pipes, r)
			})
		},
	}
	flags.register(command)
	pipes.register(command)
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "print the request, with secrets masked, and send nothing")
	command.Flags().BoolVar(&all, "all", false, "fetch every page of a list, and print one array of its records")
	for _, other := range []string{"dry-run", "stream", "event-names", "file", "output"} {
		command.MarkFlagsMutuallyExclusive("all", other)
	}
	return command
}

// callArguments returns the JSON that the command line gives for a tool's arguments, if it gives any.
func (a *app) callArguments(flags *runFlags, source string, given []string) ([]byte, error) {
	switch {
	case len(given) == 0:
		return nil, nil
	case given[0] != "-":
		return []byte(given[0]), nil
	case source == "-":
		return nil, usagef("the source and the arguments cannot both be stdin")
	}
	// This leaves room for UTF-32 and its mark, so that the limit is the call's to apply.
	data, err := a.readFile("-", 4*int64(flags.argumentBytes())+4)
	if err != nil {
		return nil, err
	}
	text, _ := charset.Decode(data)
	return []byte(text), nil
}

func (a *app) call(ctx context.Context, flags *runFlags, r request) error {
	done := a.progress("calling " + r.tool)
	result, err := r.set.Call(ctx, r.tool, r.arguments, r.options...)
	done()
	if err != nil {
		return a.printNegative(tree.MustFrom(err).Pretty())
	}
	a.printNotes(result)
	if flags.dryRun {
		return a.print(tree.MustFrom(result.Value).Pretty())
	}
	return a.printResult(result)
}

func (a *app) printResult(result *toolc.Result) error {
	err := a.print(result.Value)
	if err == nil {
		err = a.print([]byte("\n"))
	}
	if err != nil {
		return unwrapped("the call succeeded, but its result could not be printed", err)
	}
	return nil
}

// printNotes prints what a result says besides its value.
func (a *app) printNotes(result *toolc.Result) {
	for _, warning := range result.Warnings {
		fmt.Fprintln(a.stderr, "warning:", diag.Printable(warning))
	}
	for _, name := range slices.Sorted(maps.Keys(result.Header)) {
		fmt.Fprintln(a.stderr, name+":", diag.Printable(strings.Join(result.Header[name], ", ")))
	}
	if result.NextPage != nil {
		fmt.Fprintln(a.stderr, "next page:", diag.Printable(string(result.NextPage)))
	}
	if result.RetryAfter > 0 {
		fmt.Fprintln(a.stderr, "Retry-After:", result.RetryAfter)
	}
}
