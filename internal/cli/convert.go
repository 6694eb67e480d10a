package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/catalog/typescript"
	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/output"
	"github.com/toolc/toolc/internal/text/suggest"
)

// formatTypeScript is not among the output formats, which are JSON and can be frozen.
const formatTypeScript = "typescript"

type convertFlags struct {
	sourceFlags
	format                           string
	strict, deferLoading, noExamples bool
}

func convertFormats() []string { return append(output.Formats(), formatTypeScript) }

func (f *convertFlags) register(command *cobra.Command) {
	f.sourceFlags.register(command)
	flags := command.Flags()
	plainFormats := slices.DeleteFunc(convertFormats(), isStrict)
	flags.StringVar(&f.format, "format", output.FormatCatalog, "one of "+strings.Join(plainFormats, ", "))
	flags.BoolVar(&f.strict, "strict", false, "ask for the provider's strict mode, for each tool that can fit it")
	flags.BoolVar(&f.deferLoading, "defer-loading", false,
		"for anthropic: keep the tools out of the prompt until its own search tool finds them")
	flags.BoolVar(&f.noExamples, "no-examples", false, "for anthropic: leave out input_examples")
}

func (f *convertFlags) check() error {
	if !slices.Contains(convertFormats(), f.format) {
		return usagef("there is no format called %q; %s", f.format, suggest.Hint(f.format, convertFormats()))
	}
	if f.hasAnthropicOptions() && strings.TrimSuffix(f.format, provider.StrictSuffix) != string(toolc.Anthropic) {
		return usagef("--defer-loading and --no-examples are for --format anthropic")
	}
	return nil
}

func (f *convertFlags) hasAnthropicOptions() bool { return f.deferLoading || f.noExamples }

// render returns the catalog as the flags ask for it, with the format's warnings.
func (f *convertFlags) render(result *compile.Result) (text []byte, warnings []string, err error) {
	if f.format == formatTypeScript {
		return []byte(typescript.Catalog(result.Catalog.Tools)), nil, nil
	}
	if !f.hasAnthropicOptions() {
		document, warnings, err := output.Render(result, f.format)
		return document.Pretty(), warnings, err
	}
	format, err := provider.Named(f.format)
	if err == nil && f.deferLoading {
		format, err = format.Deferring(func(string) bool { return true })
	}
	if err != nil {
		return nil, nil, err
	}
	if f.noExamples {
		format = format.WithoutExamples()
	}
	document, warnings := format.Export(result.Catalog.Tools)
	return document.Pretty(), warnings, nil
}

func (a *app) convertCommand() *cobra.Command {
	var flags convertFlags
	command := &cobra.Command{
		Use:     "convert SOURCE",
		Short:   "Print the tools in the catalog format, a provider's or TypeScript",
		Example: "  toolc convert shop.openapi.yaml\n  toolc convert generated/shop --format openai --strict",
		Args:    arguments(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := flags.check(); err != nil {
				return err
			}
			if flags.strict {
				flags.format = a.strictForm(flags.format)
			}
			spec, err := flags.of(args[0])
			if err != nil {
				return err
			}
			return a.convert(command.Context(), spec, &flags)
		},
	}
	flags.register(command)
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

func (a *app) convert(ctx context.Context, spec *config.Catalog, flags *convertFlags) error {
	result, err := a.compile(ctx, spec, nil)
	if err != nil {
		// The catalog format has an answer for a bad source too.
		if flags.format == output.FormatCatalog && !isTrouble(err) {
			_ = a.print(output.InvalidCatalog(err.Error()).Pretty())
		}
		return err
	}
	converted, warnings, err := flags.render(result)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		fmt.Fprintln(a.stderr, "warning:", warning)
	}
	return a.print(converted)
}
