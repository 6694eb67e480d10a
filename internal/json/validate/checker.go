package validate

import (
	"cmp"
	"context"
	"runtime"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolc/toolc/internal/json/regex"
)

// mostIdle is how many checkers are kept for each schema once a busy time has passed.
var mostIdle = 2 * runtime.NumCPU()

// A checker is a compiled schema that one check uses at a time.
//
// The library passes nothing of the caller's to its hooks. The only way for a
// hook to know which check it serves, and so when to stop, is for each running
// check to have a copy of its own. Checks are short, so few copies are ever made.
type checker struct {
	compiled *jsonschema.Schema
	watch    *watch
}

func (v *Validator) newChecker() (*checker, error) {
	watch := unwatched()
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	// The default loader would read any file that a $ref names.
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) {
		pattern, err := v.pattern(source)
		return watchedPattern{Pattern: pattern, watch: watch}, err
	})
	if v.checkFormats {
		compiler.AssertFormat()
	}
	for url, document := range v.documents {
		if err := compiler.AddResource(url, document.Any()); err != nil {
			return nil, err
		}
	}
	compiled, err := compiler.Compile(v.url)
	if err != nil {
		return nil, err
	}
	all := map[*jsonschema.Schema]bool{}
	watch.install(compiled, all)
	watch.plain = v.plainAmong(all)
	return &checker{compiled: compiled, watch: watch}, nil
}

func (v *Validator) pattern(source string) (*regex.Pattern, error) {
	if known, ok := v.patterns.Load(source); ok {
		return known.(*regex.Pattern), nil
	}
	pattern, err := regex.Compile(source, cmp.Or(v.matchTimeout, regex.DefaultTimeout))
	if err != nil {
		return nil, err
	}
	v.patterns.Store(source, pattern)
	return pattern, nil
}

// borrow returns a checker that no other check is using.
func (v *Validator) borrow(ctx context.Context) (*checker, error) {
	if idle := v.takeIdle(); idle != nil {
		return idle, nil
	}
	// Compiling takes far longer than checking. If every waiting check compiled
	// at once, one that was held up for a moment would cause a copy for each caller.
	v.compiling.Lock()
	defer v.compiling.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if idle := v.takeIdle(); idle != nil {
		return idle, nil
	}
	return v.newChecker()
}

func (v *Validator) takeIdle() *checker {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.idle) == 0 {
		return nil
	}
	last := v.idle[len(v.idle)-1]
	v.idle = v.idle[:len(v.idle)-1]
	return last
}

func (v *Validator) giveBack(c *checker) {
	// An idle checker must not keep the last caller's context alive.
	c.watch.ctx = nil
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.idle) < mostIdle {
		v.idle = append(v.idle, c)
	}
}
