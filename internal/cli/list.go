package cli

import (
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/text/phrase"
)

// widestCell is how many characters of a spec's text a table shows.
const widestCell = 80

func (a *app) table() *tabwriter.Writer { return tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0) }

func (a *app) listCommand() *cobra.Command {
	var flags sourceFlags
	command := &cobra.Command{
		Use:   "list SOURCE",
		Short: "Show each tool's method, paging, side effects and estimated tokens",
		Args:  arguments(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			result, err := a.compileSource(command.Context(), &flags, args[0])
			if err != nil {
				return err
			}
			return a.list(result.Catalog.Tools)
		},
	}
	flags.register(command)
	return command
}

func (a *app) list(tools []*model.Tool) error {
	table := a.table()
	// A catalog in which nothing pages has no such column.
	hasPages := slices.ContainsFunc(tools, func(t *model.Tool) bool { return t.Paging() != nil })
	pages := func(cell string) string {
		if !hasPages {
			return ""
		}
		return cell + "\t"
	}
	fmt.Fprintln(table, "NAME\tMETHOD\tTOKENS\t"+pages("PAGES")+"SIDE EFFECTS")
	writes := 0
	for _, tool := range tools {
		if !tool.ReadOnly() {
			writes++
		}
		method, _ := tool.Route()
		effects := phrase.Clip(diag.Printable(tool.Effects()), widestCell)
		style := "-"
		if plan := tool.Paging(); plan != nil {
			style = string(plan.Style)
		}
		fmt.Fprintf(table, "%s\t%s\t%6d\t%s%s\n", tool.Name, method, tool.Tokens(), pages(style), effects)
	}
	total, heaviest := compile.Weigh(tools)
	count := phrase.Count(len(tools), "tool")
	fmt.Fprintf(table, "\n%s (%d with side effects), about %d tokens in total\n", count, writes, total)
	if len(tools) > 1 {
		fmt.Fprintln(table, "Heaviest:", heaviest)
	}
	return table.Flush()
}
