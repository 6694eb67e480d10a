package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/output"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/search"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/suggest"
)

func (a *app) convertCommand() *cobra.Command {
	var flags sourceFlags
	var format string
	var strict bool
	command := &cobra.Command{
		Use: "convert SOURCE", Short: "Print the tools in the catalog format or a provider's", Args: arguments(1, 1),
		Example: "  toolc convert shop.openapi.yaml\n  toolc convert generated/shop --format openai --strict",
		RunE: func(command *cobra.Command, args []string) error {
			if !slices.Contains(output.Formats(), format) {
				return usagef("there is no format called %q; %s", format, suggest.Hint(format, output.Formats()))
			}
			if strict && slices.Contains(output.Formats(), format+provider.StrictSuffix) {
				format += provider.StrictSuffix
			} else if strict && !strings.HasSuffix(format, provider.StrictSuffix) {
				fmt.Fprintf(a.stderr, "warning: %s has no strict mode for single tools; --strict changes nothing\n", format)
			}
			result, err := a.compile(command.Context(), flags.of(args[0]), nil)
			if err != nil {
				if format == output.FormatCatalog && !isTrouble(err) {
					_ = a.print(output.InvalidCatalog(err.Error()).Pretty())
				}
				return err
			}
			converted, warnings, err := output.Render(result, format)
			if err != nil {
				return err
			}
			for _, warning := range warnings {
				fmt.Fprintln(a.stderr, "warning:", warning)
			}
			return a.print(converted.Pretty())
		},
	}
	flags.register(command)
	plain := slices.DeleteFunc(output.Formats(), func(name string) bool { return strings.HasSuffix(name, provider.StrictSuffix) })
	command.Flags().StringVar(&format, "format", output.FormatCatalog, "one of "+strings.Join(plain, ", "))
	command.Flags().BoolVar(&strict, "strict", false, "ask for the provider's strict mode, for each tool that can fit it")
	return command
}

func (a *app) table() *tabwriter.Writer { return tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0) }

func (a *app) listCommand() *cobra.Command {
	var flags sourceFlags
	command := &cobra.Command{
		Use: "list SOURCE", Short: "Show each tool's method, side effects and estimated tokens", Args: arguments(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			result, err := a.compile(command.Context(), flags.of(args[0]), nil)
			if err != nil {
				return err
			}
			table, tools, writers := a.table(), result.Catalog.Tools, 0
			fmt.Fprintln(table, "NAME\tMETHOD\tTOKENS\tSIDE EFFECTS")
			for _, t := range tools {
				method, _ := t.Route()
				if !t.ReadOnly() {
					writers++
				}
				fmt.Fprintf(table, "%s\t%s\t%6d\t%s\n", t.Name, method, t.Tokens(), phrase.Clip(diag.Printable(t.Effects()), 80))
			}
			total, heaviest := compile.Weigh(tools)
			fmt.Fprintf(table, "\n%s (%d with side effects), about %d tokens in total\n", phrase.Count(len(tools), "tool"), writers, total)
			if len(tools) > 1 {
				fmt.Fprintln(table, "Heaviest:", heaviest)
			}
			return table.Flush()
		},
	}
	flags.register(command)
	return command
}

func (a *app) searchCommand() *cobra.Command {
	var flags sourceFlags
	var limit int
	var asJSON bool
	command := &cobra.Command{
		Use: "search SOURCE QUERY", Short: "Rank the tools for a task given in plain words", Args: arguments(2, -1),
		Long:    "Search ranks tools as search_tools does for a model. It exits 1 if nothing matches.",
		Example: `  toolc search generated/github "close an issue"`,
		RunE: func(command *cobra.Command, args []string) error {
			if limit < 1 {
				return usagef("--limit must be at least 1")
			}
			result, err := a.compile(command.Context(), flags.of(args[0]), nil)
			if err != nil {
				return err
			}
			hits, table := search.New(result.Catalog.Tools).Search(strings.Join(args[1:], " "), limit), a.table()
			if asJSON {
				err = a.print(search.Describe(hits).Pretty())
			} else {
				for _, hit := range hits {
					about := phrase.Clip(contract.Summary(hit.Tool), 80)
					if hit.Supplies != "" {
						about += " (supplies " + hit.Supplies + ")"
					}
					fmt.Fprintf(table, "%s\t%s\n", hit.Tool.Name, about)
				}
				err = table.Flush()
			}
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

func (a *app) validateCommand() *cobra.Command {
	return &cobra.Command{
		Use: "validate FILE", Short: "Check a tool list against the tools.tool-list@1 contract", Args: arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			data, err := a.readFile(args[0], document.DefaultMaxBytes)
			if err != nil {
				return err
			}
			faults := append([]validate.Fault{}, contract.CheckFile(data)...)
			if err = a.print(tree.NewObject().Add("valid", tree.NewBool(len(faults) == 0)).Add("errors", tree.MustFrom(faults)).Pretty()); len(faults) > 0 {
				return errNegative
			}
			return err
		},
	}
}

// readFile reads a file, or stdin for "-", up to just past limit.
func (a *app) readFile(name string, limit int) ([]byte, error) {
	source := a.stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	return io.ReadAll(io.LimitReader(source, int64(limit)+1))
}
