package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/text/phrase"
)

// compareAccess compares who may call a tool, and with what.
func (c *comparer) compareAccess(old, now *model.Tool) {
	if isCallable(old) && !isCallable(now) {
		c.add(Breaking, "", "it can no longer be run")
	}
	c.compareJobs(old, now)
	was, is := contract.TermsOf(old), contract.TermsOf(now)
	if was.Anonymous && !is.Anonymous || was.Scope != is.Scope {
		c.add(Breaking, "", "the registry now wants a token with %s", is.Scope)
	}
	// Zero stands for no limit of the tool's own.
	oldLimit, limit := old.Listing.Limits.MaxInputBytes, now.Listing.Limits.MaxInputBytes
	if limit > 0 && (oldLimit == 0 || limit < oldLimit) {
		c.add(Breaking, "/input", "may now be only %d bytes", limit)
	}
	c.compareCredentials(old, now)
}

// compareJobs compares whether a call is answered with a job, and which files it may bring.
func (c *comparer) compareJobs(old, now *model.Tool) {
	if !isCallable(old) || !isCallable(now) {
		return
	}
	if now.IsJob() && !old.IsJob() {
		c.add(Breaking, "", "it now runs as a job")
	}
	if old.IsJob() && !now.IsJob() {
		c.add(Breaking, "", "it no longer runs as a job")
	}
	was, is := old.FileRules(), now.FileRules()
	isDropped := func(media string) bool {
		kind, _, _ := strings.Cut(media, "/")
		return !slices.Contains(is.Accept, media) && !slices.Contains(is.Accept, kind+"/*")
	}
	switch {
	case is.Min > was.Min:
		c.add(Breaking, "", "it now needs %s", phrase.Count(is.Min, "file"))
	case is.Max < was.Max || is.MaxBytes < was.MaxBytes || slices.ContainsFunc(was.Accept, isDropped):
		c.add(Breaking, "", "it no longer takes all the files that it did")
	}
}

func isCallable(t *model.Tool) bool {
	return !t.Listing.NoAPI && contract.TermsOf(t).Status != model.StatusUnavailable
}

func (c *comparer) compareCredentials(old, now *model.Tool) {
	had, has := schemesOf(old), schemesOf(now)
	for _, name := range sortedKeys(had) {
		if scheme, isKept := has[name]; isKept {
			c.compareSchemes(name, had[name], scheme)
		}
	}
	// A caller may hold the credentials of just one of the old alternatives.
	for _, held := range old.Plan().Security {
		isMet := func(needed map[string][]string) bool { return covers(held, needed) }
		if len(has) > 0 && !slices.ContainsFunc(now.Plan().Security, isMet) {
			c.add(Breaking, "", "a credential for %s is no longer enough", strings.Join(sortedKeys(held), " and "))
		}
	}
	needsNone := func(needed map[string][]string) bool { return len(needed) == 0 }
	if len(old.Plan().Security) == 0 && len(has) > 0 && !slices.ContainsFunc(now.Plan().Security, needsNone) {
		c.add(Breaking, "", "it now needs a credential")
	}
	for _, name := range sortedKeys(has) {
		if _, isKnown := had[name]; !isKnown {
			c.add(Safe, "", "it now takes a credential for %s", name)
		}
	}
}

func (c *comparer) compareSchemes(name string, was, is model.Scheme) {
	c.compareText(Breaking, "", "the token URL of "+name, was.TokenURL+was.UserTokenURL, is.TokenURL+is.UserTokenURL)
	if was.Kind != is.Kind || was.In != is.In || was.Name != is.Name {
		c.add(Safe, "", "the credential for %s is sent in another way", name)
	}
}

// schemesOf returns every security scheme that a tool can use, by name.
func schemesOf(t *model.Tool) map[string]model.Scheme {
	schemes := map[string]model.Scheme{}
	for _, alternative := range t.Plan().Security {
		for name := range alternative {
			schemes[name] = t.Catalog.Schemes[name]
		}
	}
	return schemes
}

// covers reports whether credentials, with their scopes, are enough for what an alternative needs.
func covers(held, needed map[string][]string) bool {
	for name, scopes := range needed {
		granted, isHeld := held[name]
		isLacking := func(scope string) bool { return !slices.Contains(granted, scope) }
		if !isHeld || slices.ContainsFunc(scopes, isLacking) {
			return false
		}
	}
	return true
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
