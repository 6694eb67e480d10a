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

func (a *app) generateCommand() *cobra.Command {
	var flags generateFlags
	command := &cobra.Command{
		Use:   "generate [SOURCE --out DIR]",
		Short: "Write the Go bindings and the frozen tool list",
		Long: "Generate builds every catalog in toolc.yaml, or the one SOURCE given. " +
			"Nothing is written unless all of it succeeds.",
		Example: "  toolc generate\n  toolc generate shop.openapi.yaml --out generated/shop --filter read-only",
		Args:    arguments(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			p, err := flags.project(command, args)
			if err != nil {
				return err
			}
			return a.generate(command.Context(), p)
		},
	}
	flags.register(command)
	return command
}

func (a *app) checkCommand() *cobra.Command {
	var flags generateFlags
	command := &cobra.Command{
		Use:   "check [SOURCE --out DIR]",
		Short: "Fail if generating would change anything",
		Long: "Check names each stale, missing or leftover file and exits 1 if there is any. " +
			"It writes nothing. Every other failure exits 2.",
		Args:        arguments(0, 1),
		Annotations: map[string]string{answersOnly: "drift"},
		RunE: func(command *cobra.Command, args []string) error {
			p, err := flags.project(command, args)
			if err != nil {
				return err
			}
			return a.checkGenerated(command.Context(), p)
		},
	}
	flags.register(command)
	return command
}

// generateFlags are shared by generate and check.
type generateFlags struct {
	sourceFlags
	config string
}

func (f *generateFlags) register(command *cobra.Command) {
	f.sourceFlags.register(command)
	flags := command.Flags()
	flags.StringVarP(&f.config, "config", "c", config.FileName, "the config `FILE`, used when no SOURCE is given")
	flags.StringVar(&f.spec.Out, "out", "", "the generated `DIR` for SOURCE")
	flags.StringVar(&f.spec.Package, "package", "", "the Go package's `NAME` (default: made from DIR)")
}

// project returns what the command line asks to generate.
func (f *generateFlags) project(command *cobra.Command, args []string) (*project, error) {
	if len(args) == 0 {
		return f.projectOfConfig(command)
	}
	return f.projectOfSource(command, args[0])
}

func (f *generateFlags) projectOfConfig(command *cobra.Command) (*project, error) {
	var misplaced string
	command.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "config" && flag.Name != "verbose" {
			misplaced = flag.Name
		}
	})
	if misplaced != "" {
		return nil, usagef("--%s goes with a SOURCE; without one, %s says how to generate", misplaced, config.FileName)
	}
	catalogs, err := config.Load(command.Context(), f.config)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, usagef("there is no %s; run toolc init SPEC, or give a SOURCE and --out", f.config)
	}
	if err != nil {
		return nil, err
	}
	return &project{catalogs: catalogs, lockFolder: filepath.Dir(f.config)}, nil
}

func (f *generateFlags) projectOfSource(command *cobra.Command, source string) (*project, error) {
	spec, err := f.of(source)
	if err != nil {
		return nil, err
	}
	if spec.Out == "" || command.Flags().Changed("config") {
		return nil, usagef("a SOURCE needs --out DIR, and no --config")
	}
	spec.Package = cmp.Or(spec.Package, config.DefaultPackage(spec.Out))
	if !naming.ValidPackage(spec.Package) {
		return nil, usagef("%q cannot be the name of a Go package; try %q", spec.Package, naming.Package(spec.Package))
	}
	spec.Name = spec.Package
	spec.Exports = []string{output.FormatCatalog}
	return &project{catalogs: []*config.Catalog{spec}, lockFolder: spec.Out}, nil
}

func (a *app) generate(ctx context.Context, p *project) error {
	// The lock must not change between being read and being written, so this comes before the planning.
	release := a.reserve(p)
	defer release()
	planned, err := a.plan(ctx, p)
	if err != nil {
		return err
	}
	if err := output.Apply(planned.changes); err != nil {
		return err
	}
	return a.print([]byte(strings.Join(planned.summaries, "\n") + "\n"))
}

// reserve waits for the other runs that write to the project's folders. Where
// the system cannot arrange that, it warns and goes on, as nearly every run is alone.
func (a *app) reserve(p *project) (release func()) {
	folders := []string{p.lockFolder}
	for _, spec := range p.catalogs {
		folders = append(folders, spec.Out)
	}
	done := a.progress("waiting for another toolc generate")
	release, err := output.Reserve(folders...)
	done()
	if err != nil {
		fmt.Fprintf(a.stderr, "warning: other runs of toolc generate cannot be kept out (%s); run one at a time\n",
			diag.Printable(err.Error()))
		return func() {}
	}
	return release
}

func (a *app) checkGenerated(ctx context.Context, p *project) error {
	planned, err := a.plan(ctx, p)
	if err != nil {
		return err
	}
	if len(planned.changes) == 0 {
		return nil
	}
	for _, change := range planned.changes {
		fmt.Fprintf(a.stdout, "%s: %s\n", change.State, change.Path)
	}
	fmt.Fprintln(a.stderr, "toolc: the generated files are out of date; run toolc generate and commit the result")
	return errNegative
}

// plan is what generating would do.
type plan struct {
	changes []output.Change
	// summaries has one for each catalog.
	summaries []string
}

// plan builds every catalog in memory. It goes on after one that fails, so that a run reports the faults of all.
func (a *app) plan(ctx context.Context, p *project) (*plan, error) {
	lockFile, err := output.ReadLock(filepath.Join(p.lockFolder, lock.FileName))
	if err != nil {
		return nil, err
	}
	planned := &plan{}
	var failures []error
	for _, spec := range p.catalogs {
		changes, summary, err := a.planCatalog(ctx, spec, p.section(lockFile.Lock, spec))
		planned.changes = append(planned.changes, changes...)
		planned.summaries = append(planned.summaries, summary)
		failures = append(failures, err)
	}
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	// The lock goes last: a run that is killed before then is simply done again.
	changes, err := lockFile.Changes()
	if err != nil {
		return nil, err
	}
	planned.changes = append(planned.changes, changes...)
	return planned, nil
}

func (a *app) planCatalog(ctx context.Context, spec *config.Catalog, section *lock.Section) (
	changes []output.Change, summary string, err error,
) {
	result, directory, err := a.buildDirectory(ctx, spec, section)
	if err != nil {
		return nil, "", err
	}
	a.report(result.Diagnostics)
	changes, err = directory.Changes()
	return changes, summaryOf(result, directory), err
}

func (a *app) buildDirectory(ctx context.Context, spec *config.Catalog, section *lock.Section) (
	*compile.Result, *output.Directory, error,
) {
	env, err := a.env()
	if err != nil {
		return nil, nil, err
	}
	done := a.progress("generating " + spec.Out)
	defer done()
	result, err := compile.Catalog(ctx, spec, section, env)
	if err != nil {
		return nil, nil, err
	}
	directory, err := output.Build(result, spec, section)
	return result, directory, err
}

// summaryOf returns a line such as "generated/shop: 5 tools, about 700 tokens, 31 kB; 2 excluded".
// A line for each rule under a glob follows it.
func summaryOf(result *compile.Result, directory *output.Directory) string {
	tools := result.Catalog.Tools
	tokens, _ := compile.Weigh(tools)
	summary := fmt.Sprintf("%s: %s, about %d tokens, %s",
		directory.Path, phrase.Count(len(tools), "tool"), tokens, sizeInWords(directory.Size()))
	if result.Excluded > 0 {
		summary += fmt.Sprintf("; %d excluded", result.Excluded)
	}
	if leftOut := len(result.Diagnostics.Of(diag.LeftOut)); leftOut > 0 {
		summary += fmt.Sprintf("; %d left out", leftOut)
	}
	for _, line := range result.Reach {
		summary += "\n  " + diag.Printable(line)
	}
	return summary
}

func sizeInWords(bytes int) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%.0f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
