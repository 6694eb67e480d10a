package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc/internal/compile"
	"github.com/toolc/toolc/internal/diff"
	"github.com/toolc/toolc/internal/lock"
	"github.com/toolc/toolc/internal/tree"
)

func (a *app) diffCommand() *cobra.Command {
	var flags sourceFlags
	var asJSON bool
	command := &cobra.Command{
		Use: "diff OLD NEW", Short: "Show what changed for callers between two sources", Args: arguments(2, 2),
		Long:        "Diff prints the breaking, safe and reworded changes as Markdown. It exits 1 if something breaks, and 2 on any other failure.",
		Example:     "  toolc diff generated/shop shop.openapi.yaml",
		Annotations: map[string]string{answersOnly: "breaking"},
		RunE: func(command *cobra.Command, args []string) error {
			// NEW is named as generating it over OLD would name it, so a newcomer cannot pass for a changed tool.
			names := &lock.Section{}
			if manifest, _ := compile.Frozen(args[0]); manifest != nil {
				locked, err := lock.Read(filepath.Join(args[0], lock.FileName))
				if err != nil {
					return err
				}
				names = locked[loneSection]
			}
			remember := names
			if names != nil && names.Tools != nil {
				remember = nil
			}
			before, err := a.compile(command.Context(), flags.of(args[0]), remember)
			if err != nil {
				return err
			}
			after, err := a.compile(command.Context(), flags.of(args[1]), names)
			if err != nil {
				return err
			}
			report := diff.Catalogs(before.Catalog, after.Catalog)
			if asJSON {
				err = a.print(tree.MustFrom(report).Pretty())
			} else {
				err = a.print([]byte(report.Markdown()))
			}
			if report.Breaks {
				return errNegative
			}
			return err
		},
	}
	flags.register(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON object")
	return command
}
