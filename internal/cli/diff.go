package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/diff"
	"github.com/toolc/toolc/internal/compiler/emit"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/json/tree"
)

func (a *app) diffCommand() *cobra.Command {
	var flags sourceFlags
	var asJSON bool
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what changed for callers between two sources",
		Long: "Diff prints the breaking, safe and reworded changes as Markdown, and those that break only Go code. " +
			"It exits 1 if a call breaks, and 2 on any other failure.\n\n" +
			"To give an overlay, a header or a certificate to one side only, write as in --overlay new=FILE.",
		Example:     "  toolc diff generated/shop shop.openapi.yaml",
		Args:        arguments(2, 2),
		Annotations: map[string]string{answersOnly: "breaking"},
		RunE: func(command *cobra.Command, args []string) error {
			sources := []string{directoryOfManifest(args[0]), directoryOfManifest(args[1])}
			sides, err := flags.ofEach(sources, scopeOfDiff)
			if err != nil {
				return err
			}
			report, err := a.compareSources(command.Context(), sides[0], sides[1])
			if err != nil {
				return err
			}
			return a.printDiff(report, asJSON)
		},
	}
	flags.register(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON object")
	return command
}

// directoryOfManifest turns the path of a generated directory's manifest into that
// of the directory, which also has the Go code and leads to the lock. It returns any other source as it is.
func directoryOfManifest(source string) string {
	if filepath.Base(source) != manifest.FileName || !isManifest(source) {
		return source
	}
	// This keeps its last separator, so that it cannot be mistaken for agent-tools.
	return filepath.Dir(source) + string(filepath.Separator)
}

// isManifest looks only into a regular file, since reading a pipe would use it up.
func isManifest(source string) bool {
	if info, err := os.Stat(source); err != nil || !info.Mode().IsRegular() {
		return false
	}
	stored, _ := os.ReadFile(source) // Compiling it reports a failure.
	_, err := manifest.Open(stored)
	return err == nil
}

func (a *app) printDiff(report *diff.Report, asJSON bool) error {
	var err error
	if asJSON {
		err = a.print(tree.MustFrom(report).Pretty())
	} else {
		err = a.print([]byte(report.Markdown()))
	}
	if report.Breaks {
		return errNegative
	}
	return err
}

// diffSide is OLD or NEW.
type diffSide struct {
	source string
	result *compile.Result
	// names is the section that it was compiled with. It is nil if there is no lock.
	names *lock.Section
}

func (a *app) compileSide(ctx context.Context, spec *config.Catalog, names *lock.Section) (diffSide, error) {
	result, err := a.compile(ctx, spec, names)
	return diffSide{source: spec.Source, result: result, names: names}, err
}

func (a *app) compareSources(ctx context.Context, old, now *config.Catalog) (*diff.Report, error) {
	before, err := a.compileSide(ctx, old, &lock.Section{})
	if err != nil {
		return nil, err
	}
	after, err := a.compileOver(ctx, before, now)
	if err != nil {
		return nil, err
	}
	report := diff.Catalogs(before.result.Catalog, after.result.Catalog)
	changes, err := goChanges(before, after)
	if err != nil {
		fmt.Fprintln(a.stderr, "warning: the Go code is not compared:", diag.Printable(err.Error()))
	}
	report.Changes = append(report.Changes, changes...)
	return report, nil
}

// compileOver compiles NEW as generating it over OLD would: with OLD's names, so
// that a newcomer cannot pass for a changed tool, and with OLD's config if it has one.
func (a *app) compileOver(ctx context.Context, before diffSide, now *config.Catalog) (diffSide, error) {
	if !before.result.Bindings.Frozen {
		return a.compileSide(ctx, now, before.names)
	}
	// A manifest does not say which operation each name was given to. Only a directory's lock does.
	if !needsNoCompiling(before.source) || needsNoCompiling(now.Source) {
		return a.compileSide(ctx, now, nil)
	}
	made, err := originOf(ctx, before.source)
	if err != nil {
		return diffSide{}, err
	}
	if made.spec == nil {
		return a.compileSide(ctx, now, made.section)
	}
	return a.compileAsConfigured(ctx, withInputsOf(ctx, made.spec, now), made)
}

func goChanges(before, after diffSide) ([]diff.Change, error) {
	// OLD goes first, since NEW may share its section and must then keep the names that OLD gives out.
	was, err := before.goAPI()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", compile.SourceName(before.source), err)
	}
	is, err := after.goAPI()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", compile.SourceName(after.source), err)
	}
	return diff.GoChanges(was, is), nil
}

// goAPI returns what a side's bindings export for its tools. A filter may have left those fewer than a directory has.
func (s diffSide) goAPI() (*emit.API, error) {
	files, err := s.goFiles()
	if err != nil {
		return nil, err
	}
	return emit.ReadAPI(files, s.result.Catalog)
}

// goFiles returns the bindings on disk for a generated directory, and for any
// other source those that generating would write.
func (s diffSide) goFiles() (map[string][]byte, error) {
	// To emit from a manifest would not do, since some types are named after parts of the source that it lacks.
	if s.result.Bindings.Frozen && s.source != config.Builtin {
		return readGoFiles(s.source)
	}
	names := cmp.Or(s.names, &lock.Section{})
	code, err := emit.Go(s.result.Bindings, emit.Options{Package: "api", GoNames: names.GoNames})
	if err != nil {
		return nil, err
	}
	names.GoNames = code.GoNames
	return code.Files, nil
}

func readGoFiles(directory string) (map[string][]byte, error) {
	if !needsNoCompiling(directory) {
		return nil, errors.New("a manifest alone has none; give the generated directory")
	}
	files := map[string][]byte{}
	for _, name := range emit.FileNames() {
		source, err := os.ReadFile(filepath.Join(directory, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		files[name] = source
	}
	return files, nil
}
