package cli

import (
	"context"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/source/document"
)

// sourceFlags are those of every command that takes a SOURCE.
type sourceFlags struct {
	spec   config.Catalog
	inputs inputFlags
}

func (f *sourceFlags) register(command *cobra.Command) {
	flags := command.Flags()
	f.registerInputs(flags)
	flags.StringVar(&f.spec.Hint, "filter", "",
		"keep only the tools that the `HINT` names, as in \"read-only issues except /admin\"")
	flags.BoolVar(&f.spec.FullDescriptions, "full-descriptions", false,
		"keep each operation's whole text in place of its summary and first sentence")
	flags.Int64Var(&f.spec.Document.MaxBytes, "max-spec-bytes", document.DefaultMaxBytes,
		"refuse a larger source file")
	flags.IntVar(&f.spec.Document.MaxDepth, "max-depth", document.DefaultMaxDepth,
		"refuse a source, or arguments, that nest deeper")
	flags.IntVar(&f.spec.MaxSchemaBytes, "max-schema-bytes", 0,
		"bytes of shared definitions in one shown schema (default 131072)")
}

// registerInputs adds only the flags that say which files are read, and how they are reached.
func (f *sourceFlags) registerInputs(flags *pflag.FlagSet) {
	f.inputs.register(flags)
	flags.StringArrayVar(&f.spec.Document.AllowRefs, "allow-ref", nil,
		"let $refs reach this `FOLDER` or URL prefix besides the spec's own folder")
}

// of returns the flags as the config of a command's one source.
func (f *sourceFlags) of(source string) (*config.Catalog, error) {
	specs, err := f.ofEach([]string{source}, scopeOfCatalogs)
	if err != nil {
		return nil, err
	}
	return specs[0], nil
}

// ofEach returns the flags as a config for each source.
func (f *sourceFlags) ofEach(sources []string, scopeOf func(sources []string) scope) ([]*config.Catalog, error) {
	specs := make([]*config.Catalog, len(sources))
	for i, source := range sources {
		specs[i] = new(f.spec)
		specs[i].Source = source
	}
	// Finding the name of a generated directory would otherwise slow every start.
	if f.inputs.isEmpty() {
		return specs, nil
	}
	s := scopeOf(sources)
	for i, spec := range specs {
		own, err := f.inputs.own(s.names[i], s)
		if err != nil {
			return nil, err
		}
		if err := own.applyTo(spec); err != nil {
			return nil, err
		}
	}
	return specs, nil
}

// compileSource compiles a command's one source as the flags ask.
func (a *app) compileSource(ctx context.Context, flags *sourceFlags, source string) (*compile.Result, error) {
	spec, err := flags.of(source)
	if err != nil {
		return nil, err
	}
	return a.compile(ctx, spec, nil)
}

// env returns what the compiler needs from outside.
func (a *app) env() (compile.Env, error) {
	env := compile.Env{Stdin: a.stdin, Builtin: builtinCatalog, Now: time.Now()}
	epoch := os.Getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		return env, nil
	}
	// This many bits keep the year within the four digits that the contract allows.
	const bits = 37
	seconds, err := strconv.ParseUint(epoch, 10, bits)
	if err != nil {
		return env, usagef("SOURCE_DATE_EPOCH must be a number of seconds, not %q", epoch)
	}
	env.Now = time.Unix(int64(seconds), 0)
	env.Pinned = true
	return env, nil
}

// compile reads a source for a command that writes no lock, and prints its warnings.
func (a *app) compile(ctx context.Context, spec *config.Catalog, section *lock.Section) (*compile.Result, error) {
	env, err := a.env()
	if err != nil {
		return nil, err
	}
	// With no lock to say when the catalog changed, its files do, so that replicas of a server agree.
	if changed, known := lastChange(spec); known && !env.Pinned {
		env.Now = changed
	}
	done := a.progress("reading " + compile.SourceName(spec.Source))
	result, err := compile.Catalog(ctx, spec, section, env)
	done()
	if err != nil {
		return nil, err
	}
	a.report(result.Diagnostics)
	return result, nil
}

// lastChange returns when a source or one of its overlays last changed, if they are all files.
func lastChange(spec *config.Catalog) (latest time.Time, known bool) {
	for _, path := range append([]string{spec.Source}, spec.Overlays...) {
		info, err := os.Stat(path)
		if err != nil {
			return time.Time{}, false
		}
		if info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest, true
}
