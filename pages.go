package toolc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"net/url"
	"slices"
	"time"

	"github.com/toolc/toolc/internal/runtime/paging"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// longestPause is the longest Retry-After that is waited out between two pages.
const longestPause = time.Minute

// All gives the records of every page of a list, from the page that the
// arguments ask for. It fetches a page only when the loop needs it. Each page
// is a [Set.Call] with the options, so guards, middleware and limits apply to each.
//
// An error ends the loop, and is an [*Error]. A loop that ends without one has
// reached the end of the list. For a tool that is not known to page, the error has [CodeInvalidInput].
func (s *Set) All(
	ctx context.Context, name string, arguments []byte, options ...CallOption,
) iter.Seq2[json.RawMessage, error] {
	return func(yield func(json.RawMessage, error) bool) {
		p := pager{set: s, name: name, options: options}
		if err := p.run(ctx, arguments, yield); err != nil {
			yield(nil, p.failure(err))
		}
	}
}

// A pager makes the calls of one loop over [Set.All].
type pager struct {
	set     *Set
	name    string
	options []CallOption
	walk    *paging.Walk
	// read is a typed call's reader, which is given each record in place of each page. It may be nil.
	read func(json.RawMessage) error
	// warn may be nil too.
	warn func(string)
	// effect is that of the pages so far, which a tool with side effects has.
	effect Effect
}

func (p *pager) run(ctx context.Context, arguments []byte, yield func(json.RawMessage, error) bool) error {
	m := p.set.find(p.name)
	if err := p.start(ctx, m, arguments); err != nil {
		return err
	}
	for {
		result, err := p.set.Call(ctx, p.name, p.walk.Arguments, append(slices.Clip(p.options), p.configure)...)
		if failed, ok := errors.AsType[*Error](err); ok && p.walk.EndsWith(failed.UpstreamStatus) {
			return nil
		}
		if err != nil {
			return err
		}
		if !m.tool.ReadOnly() {
			p.effect = EffectDone
		}
		p.passWarnings(result)

		records, ending := p.walk.Step(result.Value, result.NextPage, result.page)
		for _, record := range records {
			if err := p.check(record); err != nil {
				return err
			}
			if !yield(record, nil) {
				return nil
			}
		}
		if ending != nil || p.walk.Done {
			return ending
		}
		if err := pause(ctx, result.RetryAfter); err != nil {
			return err
		}
	}
}

func (p *pager) start(ctx context.Context, m member, arguments []byte) (err error) {
	if m.unknown {
		// Middleware sees a call of a name that is no tool, here as anywhere.
		_, err = p.set.Call(ctx, p.name, arguments, p.options...)
		return cmp.Or(err, p.set.notFound(p.name))
	}
	if m.settings.Execute.Preview {
		return problem.Errorf(problem.InvalidInput, "a dry run has no pages; call %s once to see its request", p.name)
	}
	p.walk, err = paging.NewWalk(m.model(), arguments)
	return err
}

// configure is the last of each page's options.
func (p *pager) configure(c *settings.Call) {
	c.NextURL = p.walk.URL
	p.read = c.Read
	c.Read = nil
	p.warn = c.OnWarning
}

// passWarnings leaves out those on how to get the next page, which the loop has taken care of.
func (p *pager) passWarnings(result *Result) {
	for _, warning := range result.Warnings {
		if p.warn != nil && !slices.Contains(result.page.Warnings(), warning) {
			p.warn(warning)
		}
	}
}

func (p *pager) check(record json.RawMessage) error {
	if p.read == nil {
		return nil
	}
	return p.read(record)
}

func (p *pager) failure(err error) *Error {
	if failed, ok := errors.AsType[*Error](err); ok {
		return failed.withEffect(max(failed.Effect, p.effect))
	}
	return newError(err, p.effect)
}

// pause waits as long as the last page asked. If the context ends first, the next call reports that.
func pause(ctx context.Context, wait time.Duration) error {
	if wait > longestPause {
		failure := problem.Errorf(problem.UpstreamFailed, "the API asks to wait %v before the next page", wait)
		failure.RetryAfter = wait
		return failure
	}
	if wait > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	return nil
}

// NextURL is part of execute.Call.
func (c *invocation) NextURL() *url.URL { return c.options.NextURL }

// offerAfterCut returns the call that follows a result of which a model is shown only a part.
func (r *Result) offerAfterCut(shown json.RawMessage) paging.Offer {
	switch {
	case r.page != nil:
		return r.page.AfterCut(r.Value, shown, r.NextPage)
	case r.NextPage != nil:
		return paging.Offer{Next: r.NextPage, Note: paging.Unplanned}
	}
	return paging.Offer{}
}
