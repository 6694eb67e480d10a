package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"

	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/remote"
)

// compileAsConfigured compiles NEW with the curation of OLD's config, or without if that does not fit.
func (a *app) compileAsConfigured(ctx context.Context, now *config.Catalog, made origin) (diffSide, error) {
	// The second attempt needs standard input again.
	var consumed bytes.Buffer
	stdin := a.stdin
	a.stdin = io.TeeReader(stdin, &consumed)

	curated := *made.spec
	curated.Source = now.Source
	curated.Overlays = now.Overlays
	curated.Document = now.Document
	curated.Hint = now.Hint
	curated.MaxTokens = 0
	after, misfit := a.compileSide(ctx, &curated, made.section.Moved())
	if misfit == nil || isTrouble(misfit) {
		return after, misfit
	}
	a.stdin = io.MultiReader(&consumed, stdin)
	// The go block fits any source, and the bindings of OLD were made with it.
	uncurated := *now
	uncurated.Go = made.spec.Go
	after, err := a.compileSide(ctx, &uncurated, made.section)
	if err == nil {
		fmt.Fprintf(a.stderr, "%v\nwarning: the config does not fit %s, so it is compared without its curation\n",
			misfit, compile.SourceName(now.Source))
	}
	return after, err
}

// withInputsOf returns NEW with what a config says on reading its source. What the flags say comes on top.
func withInputsOf(ctx context.Context, configured, now *config.Catalog) *config.Catalog {
	joined := *now
	joined.Overlays = overlaysFor(ctx, configured, now)
	options := &joined.Document
	options.AllowRefs = slices.Concat(configured.Document.AllowRefs, options.AllowRefs)
	if options.MaxBytes == document.DefaultMaxBytes {
		options.MaxBytes = configured.Document.MaxBytes
	}
	if options.MaxDepth == document.DefaultMaxDepth {
		options.MaxDepth = configured.Document.MaxDepth
	}
	options.Access = accessFor(configured, now)
	return &joined
}

// overlaysFor returns the overlays of a config and then those of the flags, with none that both name twice.
func overlaysFor(ctx context.Context, configured, now *config.Catalog) []string {
	overlays := slices.Clone(configured.Overlays)
	if !isSameSource(configured.Source, now.Source) {
		// If the config's source is an overlay, a spec given as NEW takes the place of what that extends.
		inSource := compile.OverlaysInSource(ctx, configured)
		if inSource != nil && compile.OverlaysInSource(ctx, now) == nil {
			overlays = append(inSource, overlays...)
		}
	}
	if len(overlays) > 0 && isManifest(now.Source) {
		// It has had its overlays.
		overlays = nil
	}
	known := overlays
	for _, path := range now.Overlays {
		if !slices.ContainsFunc(known, func(other string) bool { return isSameSource(path, other) }) {
			overlays = append(overlays, path)
		}
	}
	return overlays
}

// accessFor returns how to reach NEW. A config's secrets are for the origin of its own source, wherever NEW is.
func accessFor(configured, now *config.Catalog) remote.Access {
	flagged, access := now.Document.Access, configured.Document.Access
	home, err := url.Parse(configured.Source)
	isFetched := err == nil && document.IsURL(configured.Source)
	switch {
	case isSameSource(configured.Source, now.Source) || isFetched && haveOneOrigin(configured.Source, now.Source):
		return access.With(flagged)
	case isFetched && !flagged.HasSecrets():
		// The config's overlays may be there too.
		access.Home = home
		return access.With(flagged)
	}
	return remote.Access{TLS: remote.TLS{CACert: access.TLS.CACert}}.With(flagged)
}

func isSameSource(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return a == b || firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
