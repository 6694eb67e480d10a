package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/regex"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/option"
	"github.com/toolc/toolc/internal/runtime/shape"
	"github.com/toolc/toolc/internal/runtime/upstream"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/testbench"
)

// runFlags are those of every command that runs tools.
type runFlags struct {
	sourceFlags

	// These may each start with the name of the catalog that they are for.
	baseURLs, headers, auths, tokenFields []string

	binds                 []string
	mock, dryRun, lenient bool
	ignored               []string
	values                string

	timeout time.Duration
	retries int
	limits  toolc.Limits

	bench  testbench.Config
	record string
}

const severalSourcesHelp = `

With several sources, --base-url, --header, --auth, --token-field, --spec-header, --cert, --key and
--overlay must name their catalog, as in --auth shop=apiKey=SHOP_KEY, so that one vendor's key never
goes to another.`

func (f *runFlags) register(command *cobra.Command) {
	f.sourceFlags.register(command)
	flags := command.Flags()
	flags.StringArrayVar(&f.baseURLs, "base-url", nil, "replace the spec's server `URL` whole")
	flags.StringArrayVar(&f.headers, "header", nil, "add the header `'NAME: VALUE'` to every request")
	flags.StringArrayVar(&f.auths, "auth", nil,
		"take a security scheme's secret from the environment: `SCHEME=ENV_VAR`")
	flags.StringArrayVar(&f.tokenFields, "token-field", nil,
		"add a field, such as audience, to OAuth2 token requests: `NAME=VALUE`")
	flags.StringArrayVar(&f.binds, "bind", nil, "supply a bound argument: `NAME=VALUE`")
	flags.BoolVar(&f.mock, "mock", false, "validate, send nothing, and answer from the spec's examples and schemas")
	flags.BoolVar(&f.lenient, "lenient", false,
		"repair quoted numbers, JSON in strings and stray nulls before validating")
	flags.StringArrayVar(&f.ignored, "ignore-argument", nil, "drop the extra argument `NAME`; implies --lenient")
	flags.StringVar(&f.values, "values", "", "the `FILE` that the variable tools of agent-tools read")
	f.registerLimits(flags)
	f.registerBench(flags)
}

func (f *runFlags) registerLimits(flags *pflag.FlagSet) {
	flags.DurationVar(&f.timeout, "timeout", 0,
		"limit every call, in place of each tool's own limit (30s unless it says otherwise)")
	flags.IntVar(&f.retries, "retries", upstream.DefaultRetries,
		"how often an idempotent request is repeated after 429, 502, 503 or 504")
	flags.IntVar(&f.limits.ArgumentBytes, "max-argument-bytes", admit.DefaultMaxBytes, "refuse larger arguments")
	flags.IntVar(&f.limits.ResponseBytes, "max-response-bytes", upstream.DefaultMaxResponseBytes,
		"refuse a larger answer from the API")
	flags.IntVar(&f.limits.TextBytes, "max-text-bytes", shape.DefaultLimit,
		"cut a larger result before a model is shown it")
	flags.DurationVar(&f.limits.Match, "match-timeout", regex.DefaultTimeout, "limit one match of a pattern")
}

func (f *runFlags) registerBench(flags *pflag.FlagSet) {
	flags.Uint64Var(&f.bench.Seed, "seed", 0, "test bench: the same seed and calls give the same outcome")
	flags.IntVar(&f.bench.Decoys, "decoys", 0, "test bench: add this many tools with near-duplicate names")
	flags.Float64Var(&f.bench.NoiseRate, "noise-rate", 0,
		"test bench: the share of results that are slightly wrong, 0 to 1")
	flags.Float64Var(&f.bench.ErrorRate, "error-rate", 0, "test bench: the share of calls that fail, 0 to 1")
	flags.DurationVar(&f.bench.Latency, "latency", 0, "test bench: delay each call by about this much")
	flags.StringVar(&f.record, "record", "", "append each call and its result to this JSON Lines `FILE`")
}

// argumentBytes returns the limit on arguments, for which 0 stands for the default.
// It is capped so that adding to it, or reading four times as much, cannot overflow.
func (f *runFlags) argumentBytes() int {
	return min(cmp.Or(f.limits.ArgumentBytes, admit.DefaultMaxBytes), math.MaxInt/8)
}

// options returns what the flags say for one of the catalogs. No error repeats
// a flag's value, which may be a secret.
func (f *runFlags) options(catalog string, catalogs []string) ([]toolc.Option, error) {
	options, err := f.sharedOptions()
	if err != nil {
		return nil, err
	}
	for _, flag := range f.scopedFlags() {
		values, err := flag.valuesFor(catalog, catalogs)
		if err != nil {
			return nil, err
		}
		for _, value := range values {
			option, err := flag.parse(value)
			if errors.Is(err, errMalformed) {
				return nil, fmt.Errorf("--%s takes %s", flag.name, flag.form)
			}
			if err != nil {
				return nil, err
			}
			options = append(options, option)
		}
	}
	return options, nil
}

// sharedOptions returns the options that are the same for every catalog.
func (f *runFlags) sharedOptions() ([]toolc.Option, error) {
	limits := f.limits
	limits.ArgumentDepth = f.spec.Document.MaxDepth
	leastCount := min(f.retries, limits.ArgumentBytes, limits.ResponseBytes, limits.TextBytes)
	if leastCount < 0 || min(f.timeout, limits.Match) < 0 {
		return nil, errors.New("a limit must not be negative")
	}
	options := []toolc.Option{toolc.WithTimeout(f.timeout), toolc.WithRetries(f.retries), toolc.WithLimits(limits)}
	if f.mock {
		options = append(options, toolc.WithMock())
	}
	if f.dryRun {
		options = append(options, option.Preview())
	}
	if f.lenient || f.ignored != nil {
		options = append(options, toolc.WithLenientArguments(f.ignored...))
	}
	for _, bind := range f.binds {
		name, value, ok := strings.Cut(bind, "=")
		if !ok {
			return nil, errors.New("--bind takes NAME=VALUE")
		}
		options = append(options, toolc.WithBound(name, value))
	}
	return options, nil
}

// A scopedFlag is one whose values are each for one catalog, as in --base-url shop=URL.
type scopedFlag struct {
	name string
	// form is how a value is written, without the catalog.
	form   string
	values []string
	// common lists the catalogs that get a value which names none. If it is nil, only a lone catalog does.
	common []string
	parse  func(value string) (toolc.Option, error)
}

const headerForm = "'NAME: VALUE'"

// errMalformed means that a flag's value does not have the flag's form.
var errMalformed = errors.New("malformed value")

func (f *runFlags) scopedFlags() []scopedFlag {
	return []scopedFlag{
		{name: "base-url", form: "URL", values: f.baseURLs, parse: parseBaseURL},
		{name: "header", form: headerForm, values: f.headers, parse: parseHeader},
		{name: "auth", form: "SCHEME=ENV_VAR", values: f.auths, parse: parseAuth},
		{name: "token-field", form: "NAME=VALUE", values: f.tokenFields, parse: parseTokenField},
	}
}

// valuesFor returns the values that are for one of the catalogs, without its name.
func (f scopedFlag) valuesFor(catalog string, catalogs []string) ([]string, error) {
	var own []string
	for _, value := range f.values {
		owner, rest, hasEquals := strings.Cut(value, "=")
		// If the form has an "=" of its own, "shop=SHOP_KEY" is a scheme that happens to have the catalog's name.
		restIsWhole := strings.Contains(rest, "=") || !strings.Contains(f.form, "=")
		isScoped := hasEquals && restIsWhole && slices.Contains(catalogs, owner)
		switch {
		case isScoped && owner == catalog:
			own = append(own, rest)
		case isScoped:
		case slices.Contains(f.common, catalog):
			own = append(own, value)
		case f.common != nil:
		case len(catalogs) > 1:
			const format = "with several sources, --%s must name its catalog, as CATALOG=%s; the catalogs are %s"
			return nil, fmt.Errorf(format, f.name, f.form, phrase.Quoted(catalogs, 20))
		default:
			own = append(own, value)
		}
	}
	return own, nil
}

func parseBaseURL(url string) (toolc.Option, error) {
	if url == "" {
		return nil, errMalformed
	}
	return toolc.WithBaseURL(url), nil
}

func parseHeader(header string) (toolc.Option, error) {
	name, value, ok := strings.Cut(header, ":")
	if !ok {
		return nil, errMalformed
	}
	return toolc.WithHeader(strings.TrimSpace(name), strings.TrimSpace(value)), nil
}

func parseTokenField(field string) (toolc.Option, error) {
	name, value, ok := strings.Cut(field, "=")
	if !ok || name == "" {
		return nil, errMalformed
	}
	return toolc.WithTokenField(name, value), nil
}

func parseAuth(auth string) (toolc.Option, error) {
	scheme, variable, ok := strings.Cut(auth, "=")
	if !ok {
		return nil, errMalformed
	}
	secret := os.Getenv(variable)
	if secret == "" {
		const format = "--auth %s: that environment variable is not set; give its name, not the secret"
		return nil, fmt.Errorf(format, phrase.Clip(scheme, 40))
	}
	return toolc.WithCredential(scheme, secret), nil
}
