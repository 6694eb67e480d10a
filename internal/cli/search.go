package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/search"
	"github.com/toolc/toolc/internal/text/phrase"
)

func (a *app) searchCommand() *cobra.Command {
	var flags sourceFlags
	var limit int
	var asJSON bool
	command := &cobra.Command{
		Use:     "search SOURCE QUERY",
		Short:   "Rank the tools for a task given in plain words",
		Long:    "Search ranks tools as search_tools does for a model. It exits 1 if nothing matches.",
		Example: `  toolc search generated/github "close an issue"`,
		Args:    arguments(2, anyNumber),
		RunE: func(command *cobra.Command, args []string) error {
			if limit < 1 {
				return usagef("--limit must be at least 1")
			}
			result, err := a.compileSource(command.Context(), &flags, args[0])
			if err != nil {
				return err
			}
			hits := search.New(result.Catalog.Tools).Search(strings.Join(args[1:], " "), limit)
			err = a.printHits(hits, asJSON)
			if len(hits) == 0 {
				fmt.Fprintln(a.stderr, "toolc: no tool matches; try other words")
				return errNegative
			}
			return err
		},
	}
	flags.register(command)
	command.Flags().IntVar(&limit, "limit", search.DefaultLimit, "how many tools to show")
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return command
}

func (a *app) printHits(hits []search.Hit, asJSON bool) error {
	if asJSON {
		return a.print(search.Describe(hits).Pretty())
	}
	table := a.table()
	for _, hit := range hits {
		about := phrase.Clip(contract.Summary(hit.Tool), widestCell)
		if hit.Supplies != "" {
			about += " (supplies " + hit.Supplies + ")"
		}
		fmt.Fprintf(table, "%s\t%s\n", hit.Tool.Name, about)
	}
	return table.Flush()
}
