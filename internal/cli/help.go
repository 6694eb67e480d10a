package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A helpGroup is a heading of --help, with the names of its commands or flags in the order in which they are shown.
type helpGroup struct {
	title string
	names string
}

var commandGroups = []helpGroup{
	{title: "Generate and review", names: "init generate check diff"},
	{title: "Look at tools", names: "list search convert validate"},
	{title: "Run tools", names: "call mcp serve"},
	{title: "Other commands", names: "completion help"},
}

// flagGroups has the flags that most people need first. A test fails for a flag that it lacks.
var flagGroups = []helpGroup{
	{
		title: "Common flags",
		names: "config out package format strict limit json addr filter base-url auth mock dry-run all search code",
	},
	{title: "Streams and files", names: "stream event-names file output"},
	{title: "Calling the API", names: "header bind token-field lenient ignore-argument"},
	{title: "What a model is shown", names: "full-descriptions defer-loading no-examples"},
	{title: "Serving", names: "public-url allow-host quota database"},
	{
		title: "Callers and oversight",
		names: "oidc-issuer oidc-audience hide-forbidden bind-claim caller-credential " +
			"approve audit-log audit-arguments",
	},
	{title: "Reading a spec", names: "overlay allow-ref spec-header"},
	{title: "Certificates", names: "cacert cert key"},
	{
		title: "Limits",
		names: "timeout retries code-timeout max-concurrent max-argument-bytes max-response-bytes max-text-bytes " +
			"match-timeout max-spec-bytes max-schema-bytes max-depth",
	},
	{title: "Testing an agent", names: "record values seed decoys noise-rate error-rate latency"},
	{title: "Other flags", names: "no-descriptions verbose version help"},
}

// printUsage stands in for cobra's usage text, which is one alphabetical list of up to fifty flags.
func printUsage(command *cobra.Command) error {
	w := command.OutOrStderr()
	line := command.UseLine()
	if command.HasAvailableSubCommands() {
		line = command.CommandPath() + " COMMAND"
	}
	fmt.Fprintf(w, "Usage:\n  %s\n", line)
	if command.HasExample() {
		fmt.Fprintf(w, "\nExamples:\n%s\n", command.Example)
	}
	printCommands(w, command)
	printFlags(w, command)
	if command.HasAvailableSubCommands() {
		fmt.Fprintf(w, "\nRun '%s COMMAND --help' for more.\n", command.CommandPath())
	}
	return nil
}

func printCommands(w io.Writer, parent *cobra.Command) {
	groups := commandGroups
	if parent.HasParent() {
		// These are the shells under cobra's own completion command.
		groups = []helpGroup{{title: "Commands", names: "bash fish powershell zsh"}}
	}
	for _, group := range groups {
		var lines strings.Builder
		for name := range strings.FieldsSeq(group.names) {
			i := slices.IndexFunc(parent.Commands(), func(c *cobra.Command) bool { return c.Name() == name })
			if i >= 0 {
				fmt.Fprintf(&lines, "  %-12s%s\n", name, parent.Commands()[i].Short)
			}
		}
		group.print(w, lines.String())
	}
}

func printFlags(w io.Writer, command *cobra.Command) {
	const columns = 120
	// pflag prints this after every switch, which buries its name.
	const switchValues = "[=true|false]"
	blank := strings.Repeat(" ", len(switchValues))
	for _, group := range flagGroups {
		flags := &pflag.FlagSet{}
		for name := range strings.FieldsSeq(group.names) {
			if flag := command.Flag(name); flag != nil {
				flags.AddFlag(flag)
			}
		}
		group.print(w, strings.ReplaceAll(flags.FlagUsagesWrapped(columns), switchValues, blank))
	}
}

func (g helpGroup) print(w io.Writer, lines string) {
	if lines != "" {
		fmt.Fprintf(w, "\n%s:\n%s", g.title, lines)
	}
}
