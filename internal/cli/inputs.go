package cli

import (
	"net/url"
	"slices"

	"github.com/spf13/pflag"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/remote"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// inputFlags say what goes with one source: its overlays, and what its server wants.
// Each value may start with the name of the source that it is for, as in --overlay shop=FILE.
type inputFlags struct {
	overlays, specHeaders, cacerts, certs, keys []string
}

func (f *inputFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.overlays, "overlay", nil, "apply the OpenAPI Overlay in this `FILE`; several run in order")
	flags.StringArrayVar(&f.specHeaders, "spec-header", nil,
		"send the header `'NAME: VALUE'` when fetching the spec, to its origin only")
	flags.StringArrayVar(&f.cacerts, "cacert", nil, "trust the authorities in this PEM `FILE` in place of the system's")
	flags.StringArrayVar(&f.certs, "cert", nil, "show the client certificate in this PEM `FILE`")
	flags.StringArrayVar(&f.keys, "key", nil, "the PEM `FILE` with the private key of --cert, if that has none")
}

func (f *inputFlags) isEmpty() bool {
	return len(slices.Concat(f.overlays, f.specHeaders, f.cacerts, f.certs, f.keys)) == 0
}

// scope is how the values of the flags are shared out among a command's sources.
type scope struct {
	// names has what the flags call each source.
	names []string
	// overlaid and trusted list those that get an overlay, and a secret, that names no source.
	// If one is nil and there are several sources, such a value is refused.
	overlaid, trusted []string
}

// scopeOfCatalogs calls each source by the name of its catalog.
func scopeOfCatalogs(sources []string) scope {
	var s scope
	for _, source := range sources {
		s.names = append(s.names, catalogName(source))
	}
	return s
}

// catalogName returns the name of a source's catalog without fetching or compiling anything.
func catalogName(source string) string {
	// Reading the source reports a failure.
	stored, _ := compile.Frozen(source)
	if contents, err := manifest.Open(stored); err == nil {
		return contents.Catalog.Name
	}
	return compile.Stem(source)
}

// scopeOfDiff calls the sources old and new. A value that names neither goes to each that can use it.
func scopeOfDiff(sources []string) scope {
	s := scope{names: []string{"old", "new"}}
	var fetched []string
	for i, source := range sources {
		if !needsNoCompiling(source) {
			s.overlaid = append(s.overlaid, s.names[i])
		}
		if document.IsURL(source) {
			fetched = append(fetched, s.names[i])
		}
	}
	if s.overlaid == nil {
		// Both get it, and refuse it with the reason.
		s.overlaid = s.names
	}
	switch {
	case fetched == nil:
		s.trusted = s.overlaid
	case len(fetched) == 1 || haveOneOrigin(sources[0], sources[1]):
		s.trusted = fetched
	}
	return s
}

func haveOneOrigin(a, b string) bool {
	first, firstErr := url.Parse(a)
	second, secondErr := url.Parse(b)
	return firstErr == nil && secondErr == nil && httpsyntax.SameOrigin(first, second)
}

// own returns the values that are for the source of this name, without that name.
func (f *inputFlags) own(name string, s scope) (inputFlags, error) {
	var own inputFlags
	flags := []struct {
		scopedFlag
		own *[]string
	}{
		{scopedFlag{name: "overlay", form: "FILE", values: f.overlays, common: s.overlaid}, &own.overlays},
		{scopedFlag{name: "spec-header", form: headerForm, values: f.specHeaders, common: s.trusted}, &own.specHeaders},
		{scopedFlag{name: "cert", form: "FILE", values: f.certs, common: s.trusted}, &own.certs},
		{scopedFlag{name: "key", form: "FILE", values: f.keys, common: s.trusted}, &own.keys},
		// An authority is no secret, so one may serve for all.
		{scopedFlag{name: "cacert", form: "FILE", values: f.cacerts, common: s.names}, &own.cacerts},
	}
	for _, flag := range flags {
		values, err := flag.valuesFor(name, s.names)
		if err != nil {
			return own, usageError{err}
		}
		if slices.Contains(values, "") {
			return own, usagef("--%s takes %s, but is empty", flag.name, flag.form)
		}
		*flag.own = values
	}
	return own, nil
}

// applyTo puts the values, which must all be its own, into the config of a source.
func (f *inputFlags) applyTo(spec *config.Catalog) error {
	if err := f.checkUsable(spec.Source); err != nil {
		return err
	}
	spec.Overlays = f.overlays
	access := &spec.Document.Access
	for _, text := range f.specHeaders {
		header, err := remote.ParseHeader(text)
		if err != nil {
			return usagef("--spec-header %v", err)
		}
		access.Headers = append(access.Headers, header)
	}
	access.TLS = remote.TLS{CACert: last(f.cacerts), Cert: last(f.certs), Key: last(f.keys)}
	// A faulty file is reported now, and not only if something comes to be fetched or called.
	if _, err := access.TLS.Client(); err != nil {
		return usageError{err}
	}
	return nil
}

func (f *inputFlags) checkUsable(source string) error {
	switch {
	case !needsNoCompiling(source):
		return nil
	case f.overlays != nil:
		return usagef("--overlay cannot change %s, which is compiled already; "+
			"give the spec as the source, or list the overlay in %s and generate again", source, config.FileName)
	case f.specHeaders != nil:
		return usagef("--spec-header is for fetching a spec, and %s is not fetched; for calls, use --header", source)
	}
	return nil
}

// last returns the value that counts among those of a flag that was repeated.
func last(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}
