package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diff"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/json/tree"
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
			before, after, err := a.bothSides(command.Context(), flags.of(args[0]), flags.of(args[1]))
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

// bothSides compiles NEW as generating it over OLD would: with OLD's names, so
// that a newcomer cannot pass for a changed tool, and with OLD's config if it has one.
func (a *app) bothSides(ctx context.Context, old, now *config.Catalog) (before, after *compile.Result, err error) {
	names := &lock.Section{}
	if before, err = a.compile(ctx, old, names); err != nil {
		return nil, nil, err
	}
	var curated *config.Catalog
	if needsNoCompiling(old.Source) && !needsNoCompiling(now.Source) {
		made, err := originOf(ctx, old.Source)
		if err != nil {
			return nil, nil, err
		}
		names, curated = made.section, made.spec
	}
	if curated != nil && now.Source != "-" {
		curated.Source, curated.Hint, curated.MaxTokens = now.Source, now.Hint, 0
		if after, err = a.compile(ctx, curated, names.Moved()); err == nil {
			return before, after, nil
		}
		fmt.Fprintf(a.stderr, "%v\nwarning: the config does not fit %s, so it is compared without\n", err, compile.SourceName(now.Source))
	}
	after, err = a.compile(ctx, now, names)
	return before, after, err
}
