package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/filter"
	"github.com/toolc/toolc/internal/json/regex"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/runtime/upstream"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/testbench"
)

// runFlags are those of every command that runs tools.
type runFlags struct {
	sourceFlags
	baseURLs, headers, auths, binds, ignored []string
	timeout                                  time.Duration
	retries                                  int
	limits                                   toolc.Limits
	mock, dryRun, lenient                    bool
	values, record                           string
	bench                                    testbench.Config
}

func (f *runFlags) register(command *cobra.Command) {
	f.sourceFlags.register(command)
	flags := command.Flags()
	flags.StringArrayVar(&f.baseURLs, "base-url", nil, "replace the spec's server `URL` whole")
	flags.StringArrayVar(&f.headers, "header", nil, "add the header `'NAME: VALUE'` to every request")
	flags.StringArrayVar(&f.auths, "auth", nil, "take a security scheme's secret from the environment: `SCHEME=ENV_VAR`")
	flags.StringArrayVar(&f.binds, "bind", nil, "supply a bound argument: `NAME=VALUE`")
	flags.DurationVar(&f.timeout, "timeout", 0, "limit every call, in place of each tool's own limit (30s unless it says otherwise)")
	flags.IntVar(&f.retries, "retries", upstream.DefaultRetries, "how often an idempotent request is repeated after 429, 502, 503 or 504")
	flags.BoolVar(&f.mock, "mock", false, "validate, send nothing, and answer from the spec's examples and schemas")
	flags.BoolVar(&f.lenient, "lenient", false, "repair quoted numbers, JSON in strings and stray nulls before validating")
	flags.StringArrayVar(&f.ignored, "ignore-argument", nil, "drop the extra argument `NAME`; implies --lenient")
	flags.IntVar(&f.limits.ArgumentBytes, "max-argument-bytes", settings.DefaultMaxArgumentBytes, "refuse larger arguments")
	flags.IntVar(&f.limits.ResponseBytes, "max-response-bytes", upstream.DefaultMaxResponseBytes, "refuse a larger answer from the API")
	flags.IntVar(&f.limits.TextBytes, "max-text-bytes", settings.DefaultMaxTextBytes, "cut a larger result before a model is shown it")
	flags.DurationVar(&f.limits.Match, "match-timeout", regex.DefaultTimeout, "limit one match of a pattern")
	flags.StringVar(&f.values, "values", "", "the `FILE` that the variable tools of agent-tools read")
	flags.Uint64Var(&f.bench.Seed, "seed", 0, "test bench: the same seed and calls give the same outcome")
	flags.IntVar(&f.bench.Decoys, "decoys", 0, "test bench: add this many tools with near-duplicate names")
	flags.Float64Var(&f.bench.NoiseRate, "noise-rate", 0, "test bench: the share of results that are slightly wrong, 0 to 1")
	flags.Float64Var(&f.bench.ErrorRate, "error-rate", 0, "test bench: the share of calls that fail, 0 to 1")
	flags.DurationVar(&f.bench.Latency, "latency", 0, "test bench: delay each call by about this much")
	flags.StringVar(&f.record, "record", "", "append each call and its result to this JSON Lines `FILE`")
}

const severalSourcesHelp = `

With several sources, --base-url, --header and --auth must name their catalog, as in
--auth shop=apiKey=SHOP_KEY, so that one vendor's key never goes to another.`

// opened is a source that has been read but not yet configured.
type opened struct {
	name string
	load func(...toolc.Option) (*toolc.Set, error)
}

// open returns the tools of the sources as the flags ask. Call done when they are no longer needed.
func (a *app) open(ctx context.Context, flags *runFlags, sources []string) (set *toolc.Set, done func(), err error) {
	if flags.values != "" && !slices.Contains(sources, config.Builtin) {
		return nil, nil, usagef("--values is for the source %s", config.Builtin)
	}
	all, names := make([]opened, len(sources)), make([]string, len(sources))
	for i, source := range sources {
		if all[i], err = a.openOne(ctx, flags, source, len(sources) == 1); err != nil {
			return nil, nil, err
		}
		if slices.Contains(names, all[i].name) {
			return nil, nil, usagef("two sources are both called %q; rename a file, or give one a name in toolc.yaml", all[i].name)
		}
		names[i] = all[i].name
	}
	sets := make([]*toolc.Set, len(all))
	for i, source := range all {
		options, err := flags.options(source.name, names)
		if err == nil {
			sets[i], err = source.load(options...)
		}
		if err != nil {
			return nil, nil, usageError{err}
		}
	}
	if set, err = toolc.Merge(sets...); err != nil {
		return nil, nil, usageError{err}
	}
	if set, err = filtered(set, flags.spec.Hint, sources); err != nil {
		return nil, nil, err
	}
	return flags.onBench(set)
}

// needsNoCompiling reports whether a source is a catalog already.
func needsNoCompiling(source string) bool {
	manifest, _ := os.Stat(source)
	return source == config.Builtin || manifest != nil && manifest.IsDir()
}

func (a *app) openOne(ctx context.Context, flags *runFlags, source string, alone bool) (opened, error) {
	if source == config.Builtin {
		var values []byte
		var err error
		if flags.values != "" {
			values, err = a.readFile(flags.values, int(flags.spec.Document.MaxBytes))
			values = append([]byte{}, values...) // an empty file is not "no file"
		}
		return opened{config.Builtin, func(options ...toolc.Option) (*toolc.Set, error) { return builtinTools(values, options...) }}, err
	}
	stored, err := compile.Frozen(source)
	if err != nil {
		return opened{}, err
	}
	if stored == nil {
		spec := flags.of(source)
		if !alone {
			spec.Hint = ""
		}
		result, err := a.compile(ctx, spec, nil)
		if err != nil {
			return opened{}, err
		}
		stored = manifest.Encode(result.Catalog)
	}
	contents, err := manifest.Open(stored)
	if err != nil {
		return opened{}, fmt.Errorf("%s: %w", source, err)
	}
	return opened{contents.Catalog.Name, func(options ...toolc.Option) (*toolc.Set, error) { return toolc.Load(stored, options...) }}, nil
}

// filtered applies a hint to the tools of all the sources together. A lone spec was filtered as it was read.
func filtered(set *toolc.Set, hint string, sources []string) (*toolc.Set, error) {
	if hint == "" || len(sources) == 1 && !needsNoCompiling(sources[0]) {
		return set, nil
	}
	chosen, err := filter.FromHint(hint, models(set))
	if err != nil {
		return nil, err
	}
	return set.Filter(func(t *toolc.Tool) bool { return chosen.Keeps(handle.Model(t)) }), nil
}

func models(set *toolc.Set) []*model.Tool {
	var tools []*model.Tool
	for _, t := range set.List() {
		tools = append(tools, handle.Model(t))
	}
	return tools
}

func builtinCatalog() (*model.Catalog, error) {
	set, err := builtinTools(nil)
	if err != nil {
		return nil, err
	}
	tools := models(set)
	catalog := tools[0].Catalog
	catalog.Tools = tools
	return catalog, nil
}

func (f *runFlags) onBench(set *toolc.Set) (*toolc.Set, func(), error) {
	set, err := testbench.Apply(set, f.bench)
	if err != nil {
		return nil, nil, usageError{err}
	}
	if f.record == "" {
		return set, func() {}, nil
	}
	log, err := os.OpenFile(f.record, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, nil, err
	}
	return set.Wrap(testbench.Record(log)), func() { _ = log.Close() }, nil
}

// options returns what the flags say for one of the catalogs. No error repeats
// a flag's value, which may be a secret.
func (f *runFlags) options(catalog string, catalogs []string) ([]toolc.Option, error) {
	limits := f.limits
	limits.ArgumentDepth = f.spec.Document.MaxDepth
	if f.timeout < 0 || f.retries < 0 || min(limits.ArgumentBytes, limits.ResponseBytes, limits.TextBytes, int(limits.Match)) < 0 {
		return nil, errors.New("a limit must not be negative")
	}
	options := []toolc.Option{toolc.WithTimeout(f.timeout), toolc.WithRetries(f.retries), toolc.WithLimits(limits), func(s *settings.Set) {
		s.Mock, s.DryRun, s.Lenient, s.Ignored = f.mock, f.dryRun, f.lenient || f.ignored != nil, f.ignored
	}}
	var errs []error
	each := func(flag, form string, values []string, use func(value string) bool) {
		for _, value := range values {
			owner, rest, scoped := strings.Cut(value, "=")
			// With one source, "shop=SHOP_KEY" is a scheme that has the catalog's name.
			if scoped = scoped && slices.Contains(catalogs, owner) && (flag != "auth" || strings.Contains(rest, "=")); scoped {
				value = rest
			}
			if !scoped && len(catalogs) > 1 {
				errs = append(errs, fmt.Errorf("with several sources, --%s must name its catalog, as CATALOG=%s; the catalogs are %s", flag, form, phrase.Quoted(catalogs, 20)))
			} else if (!scoped || owner == catalog) && !use(value) {
				errs = append(errs, fmt.Errorf("--%s takes %s", flag, form))
			}
		}
	}
	each("base-url", "URL", f.baseURLs, func(url string) bool {
		options = append(options, toolc.WithBaseURL(url))
		return url != ""
	})
	each("header", "'NAME: VALUE'", f.headers, func(header string) bool {
		name, value, ok := strings.Cut(header, ":")
		options = append(options, toolc.WithHeader(strings.TrimSpace(name), strings.TrimSpace(value)))
		return ok
	})
	each("auth", "SCHEME=ENV_VAR", f.auths, func(auth string) bool {
		scheme, variable, ok := strings.Cut(auth, "=")
		if ok && os.Getenv(variable) == "" {
			errs = append(errs, fmt.Errorf("--auth %s: that environment variable is not set; give its name, not the secret", phrase.Clip(scheme, 40)))
		}
		options = append(options, toolc.WithCredential(scheme, os.Getenv(variable)))
		return ok
	})
	for _, bind := range f.binds {
		name, value, ok := strings.Cut(bind, "=")
		if options = append(options, toolc.WithBound(name, value)); !ok {
			errs = append(errs, errors.New("--bind takes NAME=VALUE"))
		}
	}
	if errs != nil {
		return nil, errs[0]
	}
	return options, nil
}
