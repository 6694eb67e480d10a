package regex

import (
	"context"
	"strings"
)

// shortText is how many bytes the linear engine may read without a look at the context.
const shortText = 4096

// MatchContext is Match, but it gives up with the context's error when the context ends.
//
// The backtracking engine cannot be interrupted. With a time limit of at most
// DefaultTimeout its match is waited for, so that the work still counts
// against the caller's limit on concurrency. With a longer one it is left to
// run out in the background.
func (p *Pattern) MatchContext(ctx context.Context, text string) (bool, error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	matched, err := p.matchUntilDone(ctx, text)
	if ended := ctx.Err(); ended != nil {
		return false, ended
	}
	return matched, err
}

// matchUntilDone gives a result that means nothing if the context has ended.
func (p *Pattern) matchUntilDone(ctx context.Context, text string) (bool, error) {
	switch {
	case p.endsSoon(text) || ctx.Done() == nil:
		return p.Match(text)
	case p.linear != nil:
		return p.linear.MatchReader(&contextReader{ctx: ctx, text: strings.NewReader(text)}), nil
	default:
		return p.matchInBackground(ctx, text)
	}
}

func (p *Pattern) endsSoon(text string) bool {
	if p.linear != nil {
		return len(text) <= shortText
	}
	return p.backtracking.MatchTimeout <= DefaultTimeout
}

func (p *Pattern) matchInBackground(ctx context.Context, text string) (bool, error) {
	var (
		matched  bool
		err      error
		panicked any
	)
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		// A panic here would end the program, whereas the caller can recover from one.
		defer func() { panicked = recover() }()
		matched, err = p.Match(text)
	}()
	select {
	case <-ctx.Done():
		return false, ctx.Err()
	case <-finished:
	}
	if panicked != nil {
		panic(panicked)
	}
	return matched, err
}

// contextReader is a text that ends early when its context does.
type contextReader struct {
	ctx  context.Context
	text *strings.Reader
	// unchecked counts the bytes that were read since the last look at the context.
	unchecked int
}

func (r *contextReader) ReadRune() (char rune, size int, err error) {
	if r.unchecked >= shortText {
		if err := r.ctx.Err(); err != nil {
			return 0, 0, err
		}
		r.unchecked = 0
	}
	char, size, err = r.text.ReadRune()
	r.unchecked += size
	return char, size, err
}
