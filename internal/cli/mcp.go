package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/serve/mcpserve"
)

// mcpFlags say how tools are offered over MCP, by mcp and by serve.
type mcpFlags struct {
	searchMode bool
}

func (f *mcpFlags) register(command *cobra.Command) {
	command.Flags().BoolVar(&f.searchMode, "search", false,
		"offer search_tools, describe_tool and call_tool over MCP in place of the whole list")
}

// offer returns what a model is given of a set.
func (f *mcpFlags) offer(set *toolc.Set) *toolc.Set {
	if f.searchMode {
		return set.SearchMode()
	}
	return set
}

func (a *app) mcpCommand() *cobra.Command {
	var flags runFlags
	var mcp mcpFlags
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
			ctx := command.Context()
			return a.withTools(ctx, &flags, sources, func(set *toolc.Set) error {
				return mcpserve.Serve(ctx, mcp.offer(set), a.stdin, a.stdout)
			})
		},
	}
	flags.register(command)
	mcp.register(command)
	return command
}
