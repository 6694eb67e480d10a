package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/compiler/output"
	"github.com/toolc/toolc/internal/text/phrase"
)

// generateFlags are shared by generate and check.
type generateFlags struct {
	sourceFlags
	config string
}

func (f *generateFlags) register(command *cobra.Command) {
	f.sourceFlags.register(command)
	command.Flags().StringVarP(&f.config, "config", "c", config.FileName, "the config `FILE`, used when no SOURCE is given")
	command.Flags().StringVar(&f.spec.Out, "out", "", "the generated `DIR` for SOURCE")
	command.Flags().StringVar(&f.spec.Package, "package", "", "the Go package's `NAME` (default: made from DIR)")
}

func (a *app) generateCommand() *cobra.Command {
	var flags generateFlags
	command := &cobra.Command{
		Use: "generate [SOURCE --out DIR]", Short: "Write the Go bindings and the frozen tool list", Args: arguments(0, 1),
		Long:    "Generate builds every catalog in toolc.yaml, or the one SOURCE given. Nothing is written unless all of it succeeds.",
		Example: "  toolc generate\n  toolc generate shop.openapi.yaml --out generated/shop --filter read-only",
		RunE: func(command *cobra.Command, args []string) error {
			plan, err := a.plan(command, &flags, args)
			if err == nil {
				err = output.Apply(plan.changes)
			}
			if err != nil {
				return err
			}
			return a.print([]byte(strings.Join(plan.summaries, "")))
		},
	}
	flags.register(command)
	return command
}

func (a *app) checkCommand() *cobra.Command {
	var flags generateFlags
	command := &cobra.Command{
		Use: "check [SOURCE --out DIR]", Short: "Fail if generating would change anything", Args: arguments(0, 1),
		Long:        "Check names each stale, missing or leftover file and exits 1 if there is any. It writes nothing. Every other failure exits 2.",
		Annotations: map[string]string{answersOnly: "drift"},
		RunE: func(command *cobra.Command, args []string) error {
			plan, err := a.plan(command, &flags, args)
			if err != nil || len(plan.changes) == 0 {
				return err
			}
			for _, change := range plan.changes {
				fmt.Fprintf(a.stdout, "%s: %s\n", change.State, change.Path)
			}
			fmt.Fprintln(a.stderr, "toolc: the generated files are out of date; run toolc generate and commit the result")
			return errNegative
		},
	}
	flags.register(command)
	return command
}

// plan is what generating would do.
type plan struct {
	changes   []output.Change
	summaries []string
}

func (a *app) plan(command *cobra.Command, flags *generateFlags, args []string) (*plan, error) {
	specs, lockPath, err := flags.catalogs(command, args)
	if err != nil {
		return nil, err
	}
	locked, err := lock.Read(lockPath)
	if err != nil {
		return nil, err
	}
	p := &plan{}
	var failures []error
	for _, spec := range specs {
		failures = append(failures, a.planCatalog(command.Context(), p, spec, sectionFor(locked, filepath.Dir(lockPath), spec, specs)))
	}
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	// The lock goes last: a run that is killed before then is simply done again.
	changes, err := output.Compare(lockPath, locked.Encode())
	p.changes = append(p.changes, changes...)
	return p, err
}

func (f *generateFlags) catalogs(command *cobra.Command, args []string) (specs []*config.Catalog, lockPath string, err error) {
	if len(args) == 0 {
		command.Flags().Visit(func(flag *pflag.Flag) {
			if flag.Name != "config" && flag.Name != "verbose" {
				err = usagef("--%s goes with a SOURCE; without one, %s says how to generate", flag.Name, config.FileName)
			}
		})
		if err != nil {
			return nil, "", err
		}
		if specs, err = config.Load(command.Context(), f.config); errors.Is(err, fs.ErrNotExist) {
			err = usagef("there is no %s; run toolc init SPEC, or give a SOURCE and --out", f.config)
		}
		return specs, filepath.Join(filepath.Dir(f.config), lock.FileName), err
	}
	spec := f.of(args[0])
	if spec.Out == "" || command.Flags().Changed("config") {
		return nil, "", usagef("a SOURCE needs --out DIR, and no --config")
	}
	spec.Package = cmp.Or(spec.Package, config.DefaultPackage(spec.Out))
	if spec.Name, spec.Exports = spec.Package, []string{output.FormatCatalog}; !naming.ValidPackage(spec.Package) {
		return nil, "", usagef("%q cannot be the name of a Go package; try %q", spec.Package, naming.Package(spec.Package))
	}
	return []*config.Catalog{spec}, filepath.Join(spec.Out, lock.FileName), nil
}

func (a *app) planCatalog(ctx context.Context, p *plan, spec *config.Catalog, section *lock.Section) error {
	env, err := a.env()
	if err != nil {
		return err
	}
	done := a.progress("generating " + spec.Out)
	result, err := compile.Catalog(ctx, spec, section, env)
	var directory *output.Directory
	if err == nil {
		directory, err = output.Build(result, spec, section)
	}
	if done(); err != nil {
		return err
	}
	a.report(result.Diagnostics)
	changes, err := directory.Changes()
	tokens, _ := compile.Weigh(result.Catalog.Tools)
	summary := fmt.Sprintf("%s: %s, about %d tokens, %s", spec.Out, phrase.Count(len(result.Catalog.Tools), "tool"), tokens, size(directory.Size()))
	if result.Excluded > 0 {
		summary += fmt.Sprintf("; %d excluded", result.Excluded)
	}
	if leftOut := len(result.Diagnostics.Of(diag.LeftOut)); leftOut > 0 {
		summary += fmt.Sprintf("; %d left out", leftOut)
	}
	p.changes, p.summaries = append(p.changes, changes...), append(p.summaries, summary+"\n")
	return err
}

func size(bytes int) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%.0f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
