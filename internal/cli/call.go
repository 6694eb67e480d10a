package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/charset"
)

func (a *app) callCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use: "call SOURCE TOOL [JSON|-]", Short: "Validate the arguments, run one tool and print its result", Args: arguments(2, 3),
		Long: "Call prints the result as JSON, or the error object with exit 1. Notes, such as the next page's arguments, go to standard error.",
		Example: `  toolc call agent-tools ADD '{"a": 2, "b": 3}'
  toolc call generated/shop get_order '{"id": 7}' --auth apiKey=SHOP_KEY --dry-run`,
		RunE: func(command *cobra.Command, args []string) error {
			given := []byte(append(args, "")[2])
			if string(given) == "-" {
				if args[0] == "-" {
					return usagef("the source and the arguments cannot both be stdin")
				}
				// Room for UTF-32, so that the size limit is the call's to apply.
				data, err := a.readFile("-", 4*flags.limits.ArgumentBytes+4)
				if err != nil {
					return err
				}
				text, _ := charset.Decode(data)
				given = []byte(text)
			}
			set, done, err := a.open(command.Context(), &flags, args[:1])
			if err != nil {
				return err
			}
			defer done()
			stop := a.progress("calling " + args[1])
			result, err := set.Call(command.Context(), args[1], given)
			if stop(); err != nil {
				_ = a.print(tree.MustFrom(err).Pretty())
				return errNegative
			}
			if result.NextPage != nil {
				fmt.Fprintln(a.stderr, "next page:", diag.Printable(string(result.NextPage)))
			}
			if result.RetryAfter > 0 {
				fmt.Fprintln(a.stderr, "Retry-After:", result.RetryAfter)
			}
			if flags.dryRun {
				return a.print(tree.MustFrom(result.Value).Pretty())
			}
			return a.print(append(result.Value, '\n'))
		},
	}
	flags.register(command)
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "print the request, with secrets masked, and send nothing")
	return command
}
