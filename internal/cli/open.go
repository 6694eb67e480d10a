package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/filter"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/remote"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/option"
	"github.com/toolc/toolc/testbench"
)

// withTools opens the tools of the sources as the flags ask, and passes them to use.
func (a *app) withTools(ctx context.Context, flags *runFlags, sources []string, use func(*toolc.Set) error) error {
	set, err := a.open(ctx, flags, sources)
	if err != nil {
		return err
	}
	a.warnOfIdleBinds(set, flags.binds)
	set, err = testbench.Apply(set, flags.bench)
	if err != nil {
		return usageError{err}
	}
	if flags.record == "" {
		return use(set)
	}
	return a.recording(flags.record, func(record toolc.Middleware) error { return use(set.Wrap(record)) })
}

// A loader makes the tools of a source that has been read. Its options depend on its name, which only reading tells.
type loader struct {
	name string
	load func(...toolc.Option) (*toolc.Set, error)
}

// open returns the tools of all the sources as one set.
func (a *app) open(ctx context.Context, flags *runFlags, sources []string) (*toolc.Set, error) {
	if flags.values != "" && !slices.Contains(sources, config.Builtin) {
		return nil, usagef("--values is for the source %s", config.Builtin)
	}
	// A lone spec is filtered as it is read, which spares reading the rest of it.
	// Otherwise a hint is for the tools of all the sources together.
	earlyHint, lateHint := "", flags.spec.Hint
	if len(sources) == 1 && !needsNoCompiling(sources[0]) {
		earlyHint, lateHint = lateHint, ""
	}

	specs, err := flags.ofEach(sources, scopeOfCatalogs)
	if err != nil {
		return nil, err
	}
	var loaders []loader
	var names []string
	for _, spec := range specs {
		spec.Hint = earlyHint
		next, err := a.loaderOf(ctx, flags, spec)
		if err != nil {
			return nil, err
		}
		if slices.Contains(names, next.name) {
			const format = "two sources are both called %q; rename a file, or give one a name in toolc.yaml"
			return nil, usagef(format, next.name)
		}
		loaders = append(loaders, next)
		names = append(names, next.name)
	}
	set, err := a.loadAll(loaders, names, flags)
	if err != nil {
		return nil, usageError{err}
	}
	return filtered(set, lateHint)
}

func (a *app) loadAll(loaders []loader, names []string, flags *runFlags) (*toolc.Set, error) {
	sets := make([]*toolc.Set, len(loaders))
	for i, source := range loaders {
		options, err := flags.options(source.name, names)
		if err != nil {
			return nil, err
		}
		sets[i], err = source.load(append(options, a.warnOfUnsentCredentials())...)
		if err != nil {
			return nil, err
		}
	}
	return toolc.Merge(sets...)
}

// needsNoCompiling reports whether a source is a catalog already.
func needsNoCompiling(source string) bool {
	info, err := os.Stat(source)
	return source == config.Builtin || err == nil && info.IsDir()
}

func (a *app) loaderOf(ctx context.Context, flags *runFlags, spec *config.Catalog) (loader, error) {
	if spec.Source == config.Builtin {
		return a.builtinLoader(flags)
	}
	contents, err := a.contentsOf(ctx, spec)
	if err != nil {
		return loader{}, err
	}
	load := func(options ...toolc.Option) (*toolc.Set, error) {
		if files := spec.Document.Access.TLS; files != (remote.TLS{}) {
			client, err := files.Client()
			if err != nil {
				return nil, err
			}
			options = append(options, toolc.WithHTTPClient(client))
		}
		return option.Load(contents, options...)
	}
	return loader{name: contents.Catalog.Name, load: load}, nil
}

// contentsOf opens a generated directory, or compiles any other source.
func (a *app) contentsOf(ctx context.Context, spec *config.Catalog) (*model.Contents, error) {
	stored, err := compile.Frozen(spec.Source)
	if err != nil {
		return nil, err
	}
	if stored == nil {
		result, err := a.compile(ctx, spec, nil)
		if err != nil {
			return nil, err
		}
		return result.Catalog.Contents(), nil
	}
	contents, err := manifest.Open(stored)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", spec.Source, err)
	}
	return contents, nil
}

func (a *app) builtinLoader(flags *runFlags) (loader, error) {
	var values []byte
	if flags.values != "" {
		file, err := a.readFile(flags.values, cmp.Or(flags.spec.Document.MaxBytes, document.DefaultMaxBytes))
		if err != nil {
			return loader{}, err
		}
		// An empty file must not pass for no file, which is nil.
		values = append([]byte{}, file...)
	}
	load := func(options ...toolc.Option) (*toolc.Set, error) { return builtinTools(values, options...) }
	return loader{name: config.Builtin, load: load}, nil
}

// builtinCatalog returns a fresh copy of agent-tools, for the compiler.
func builtinCatalog() (*model.Catalog, error) {
	set, err := builtinTools(nil)
	if err != nil {
		return nil, err
	}
	tools := handle.Models(set.List())
	catalog := tools[0].Catalog
	catalog.Tools = tools
	return catalog, nil
}

func filtered(set *toolc.Set, hint string) (*toolc.Set, error) {
	if hint == "" {
		return set, nil
	}
	chosen, err := filter.FromHint(hint, handle.Models(set.List()))
	if err != nil {
		return nil, err
	}
	return set.Filter(func(t *toolc.Tool) bool { return chosen.Keeps(handle.Model(t)) }), nil
}
