package cli

import (
	"context"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/source/document"
)

// sourceFlags are those of every command that takes a SOURCE.
type sourceFlags struct {
	spec config.Catalog
}

func (f *sourceFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.spec.Hint, "filter", "",
		"keep only the tools that the `HINT` names, as in \"read-only issues except /admin\"")
	flags.BoolVar(&f.spec.FullDescriptions, "full-descriptions", false,
		"keep each operation's whole text in place of two sentences")
	flags.StringArrayVar(&f.spec.Document.AllowRefs, "allow-ref", nil,
		"let $refs reach this `FOLDER` or URL prefix besides the spec's own folder")
	flags.Int64Var(&f.spec.Document.MaxBytes, "max-spec-bytes", document.DefaultMaxBytes,
		"refuse a larger source file")
	flags.IntVar(&f.spec.Document.MaxDepth, "max-depth", document.DefaultMaxDepth,
		"refuse a source, or arguments, that nest deeper")
	flags.IntVar(&f.spec.MaxSchemaBytes, "max-schema-bytes", 0,
		"bytes of shared definitions in one shown schema (default 131072)")
}

// of returns the flags as the config of one source.
func (f *sourceFlags) of(source string) *config.Catalog {
	spec := f.spec
	spec.Source = source
	return &spec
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
	// With no lock to say when the catalog changed, its file does, so that replicas of a server agree.
	if info, err := os.Stat(spec.Source); err == nil && !env.Pinned {
		env.Now = info.ModTime()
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
