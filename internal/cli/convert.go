package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/output"
	"github.com/toolc/toolc/internal/text/suggest"
)

func (a *app) convertCommand() *cobra.Command {
	var flags sourceFlags
	var format string
	var strict bool
	command := &cobra.Command{
		Use:     "convert SOURCE",
		Short:   "Print the tools in the catalog format or a provider's",
		Example: "  toolc convert shop.openapi.yaml\n  toolc convert generated/shop --format openai --strict",
		Args:    arguments(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if !slices.Contains(output.Formats(), format) {
				return usagef("there is no format called %q; %s", format, suggest.Hint(format, output.Formats()))
			}
			if strict {
				format = a.strictForm(format)
			}
			spec, err := flags.of(args[0])
			if err != nil {
				return err
			}
			return a.convert(command.Context(), spec, format)
		},
	}
	flags.register(command)
	plainFormats := slices.DeleteFunc(output.Formats(), isStrict)
	command.Flags().StringVar(&format, "format", output.FormatCatalog, "one of "+strings.Join(plainFormats, ", "))
	command.Flags().BoolVar(&strict, "strict", false,
		"ask for the provider's strict mode, for each tool that can fit it")
	return command
}

func isStrict(format string) bool { return strings.HasSuffix(format, provider.StrictSuffix) }

// strictForm returns the strict form of a format, or warns that it has none.
func (a *app) strictForm(format string) string {
	if slices.Contains(output.Formats(), format+provider.StrictSuffix) {
		return format + provider.StrictSuffix
	}
	if !isStrict(format) {
		fmt.Fprintf(a.stderr, "warning: %s has no strict mode for single tools; --strict changes nothing\n", format)
	}
	return format
}

func (a *app) convert(ctx context.Context, spec *config.Catalog, format string) error {
	result, err := a.compile(ctx, spec, nil)
	if err != nil {
		// The catalog format has an answer for a bad source too.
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
}
