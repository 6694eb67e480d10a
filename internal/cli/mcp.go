package cli

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/script"
	"github.com/toolc/toolc/serve/mcpserve"
)

// mcpFlags say how tools are offered over MCP, by mcp and by serve.
type mcpFlags struct {
	searchMode  bool
	code        bool
	codeTimeout time.Duration
}

func (f *mcpFlags) register(command *cobra.Command) {
	command.Flags().BoolVar(&f.searchMode, "search", false,
		"offer search_tools, describe_tool and call_tool over MCP in place of the whole list")
	command.Flags().BoolVar(&f.code, "code", false,
		"as --search, with run_code too, which runs a model's JavaScript against the tools")
	command.Flags().DurationVar(&f.codeTimeout, "code-timeout", 30*time.Second, "how long one script may take")
}

func (f *mcpFlags) check(command *cobra.Command) error {
	switch {
	case f.codeTimeout <= 0:
		return usagef("--code-timeout must be more than zero, such as 30s")
	case command.Flags().Changed("code-timeout") && !f.code:
		return usagef("--code-timeout limits the scripts of --code; add that flag")
	}
	return nil
}

// longestScript returns how long a script may take, or zero if there are none.
func (f *mcpFlags) longestScript() time.Duration {
	if !f.code {
		return 0
	}
	return f.codeTimeout
}

// offer returns what a model is given of a set.
func (f *mcpFlags) offer(set *toolc.Set) *toolc.Set {
	if f.code {
		return script.Mode(set, script.Limits{Time: f.codeTimeout})
	}
	if f.searchMode {
		return set.SearchMode()
	}
	return set
}

func (a *app) mcpCommand() *cobra.Command {
	var flags runFlags
	var mcp mcpFlags
	var overseen oversightFlags
	command := &cobra.Command{
		Use:     "mcp SOURCE...",
		Short:   "Serve the tools over MCP on standard input and output",
		Long:    "Mcp is the command to put in an MCP client's configuration." + severalSourcesHelp,
		Example: "  toolc mcp generated/github --search --filter read-only",
		Args:    arguments(1, anyNumber),
		RunE: func(command *cobra.Command, sources []string) error {
			if slices.Contains(sources, "-") {
				return usagef("stdin carries MCP, so it cannot be a source")
			}
			if err := mcp.check(command); err != nil {
				return err
			}
			undo := outliveOutput()
			defer undo()
			ctx := command.Context()
			return a.withTools(ctx, &flags, sources, func(set *toolc.Set) error {
				return a.overseeing(ctx, overseen, nil, func(o oversight) error {
					// However the client leaves, the calls under way must reach the audit log and the traces.
					ctx, stop := untilSignal(ctx)
					defer stop()
					offered := o.offer(&mcp, set.Wrap(o.all...))
					return unlessStuck(ctx, func() error { return mcpserve.Serve(ctx, offered, a.stdin, a.stdout) })
				})
			})
		},
	}
	flags.register(command)
	mcp.register(command)
	overseen.register(command)
	return command
}
