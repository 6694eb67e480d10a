// Package admit is the validation stage of a call. It turns the bytes that a
// caller sent into the arguments that a tool runs with, or refuses them.
package admit

import (
	"context"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/coerce"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// The default limits on a call's arguments.
const (
	DefaultMaxBytes = 4 << 20
	DefaultMaxDepth = 256
)

// Config is how a program wants arguments to be treated.
type Config struct {
	MaxBytes, MaxDepth int
	// MatchTimeout limits one match of a pattern. Zero stands for the default.
	MatchTimeout time.Duration
	// Lenient repairs common slips, and drops the extra arguments that Ignored names.
	Lenient bool
	Ignored []string
	// Bound holds the bound arguments for calls whose context has none.
	Bound map[string]any
	// Payload names an argument that is an object for another tool to read. It
	// is passed on as it was written, so that its cost falls under that tool's limits.
	Payload string
}

// Arguments are valid, and hold the fixed and bound ones.
type Arguments struct {
	// Object has {} in place of the payload, if there is one.
	Object *tree.Node
	// Payload is the text of the argument that [Config].Payload names, or nil.
	Payload []byte
	// Job is what the call brings besides, for a job or file tool. The call path sets it.
	Job *job.Request
}

// Admitter admits the arguments of one tool. It is safe for concurrent use.
type Admitter struct {
	tool   *model.Tool
	config *Config
	// defs and schema are the tool's input as arguments are held to it.
	defs   *schema.Defs
	schema *tree.Node
	input  *validate.Validator
	// bound is nil for a tool that has no bound arguments.
	bound *validate.Validator
	// routes has the fixed and bound arguments that are nested, by their names.
	routes map[string][]hop
	extra  Extra
}

// New compiles a tool's schemas.
func New(tool *model.Tool, config *Config) (*Admitter, error) {
	a := &Admitter{tool: tool, config: config}
	var err error
	a.defs, a.schema = tool.Catalog.ForArguments(tool.Input)
	a.input, err = validate.Compile(a.defs, a.schema, config.MatchTimeout)
	if err == nil && tool.Bound != nil {
		_, bound := tool.Catalog.ForArguments(tool.Bound)
		a.bound, err = validate.Compile(a.defs, bound, config.MatchTimeout)
	}
	if err == nil {
		a.routes, err = compileRoutes(tool, config.MatchTimeout)
	}
	if err != nil {
		return nil, problem.BrokenSchema(tool, err)
	}
	return a, nil
}

// Admit reads and checks a caller's arguments. It stops when the context ends.
func (a *Admitter) Admit(ctx context.Context, text []byte) (Arguments, error) {
	args, err := a.parse(text)
	if err != nil {
		return Arguments{}, err
	}
	args.Object, err = a.amend(args.Object)
	if err != nil {
		return Arguments{}, err
	}
	return a.complete(ctx, args)
}

// Readmit is Admit for arguments that were admitted once and then changed by
// middleware. They already hold the hidden ones, which are set afresh.
func (a *Admitter) Readmit(ctx context.Context, text []byte) (Arguments, error) {
	args, err := a.parse(text)
	if err != nil {
		return Arguments{}, err
	}
	args.Object = a.withoutSupplied(args.Object)
	return a.complete(ctx, args)
}

// complete repairs and checks parsed arguments, and adds the hidden ones.
func (a *Admitter) complete(ctx context.Context, args Arguments) (Arguments, error) {
	object := args.Object
	if a.config.Lenient {
		object = a.lenient(a.config.Ignored).Arguments(ctx, a.schema, object)
	}
	trespasses := a.trespasses(object)
	if trespasses != nil {
		// A closed object would report them a second time, as unknown names.
		object = a.tool.WithoutNested(object)
	}
	if err := Check(ctx, a.tool, a.input, object, trespasses...); err != nil {
		return Arguments{}, err
	}
	object, err := a.withHidden(ctx, object)
	if err != nil {
		return Arguments{}, err
	}
	args.Object = coerce.Integers(ctx, a.defs, a.schema, object)
	if ctx.Err() != nil {
		return Arguments{}, problem.Interrupted(ctx, a.tool)
	}
	return args, nil
}

func (a *Admitter) lenient(ignored []string) coerce.Lenient {
	return coerce.Lenient{Defs: a.defs, MaxDepth: a.config.MaxDepth, Ignored: ignored}
}

// Check returns the error for a value of a tool's arguments that does not fit a schema, or nil.
// The error also lists the known faults, which other checks have found.
func Check(
	ctx context.Context, tool *model.Tool, schema *validate.Validator, value *tree.Node, known ...validate.Fault,
) error {
	faults, err := schema.CheckUpTo(ctx, value, problem.FaultsToFind)
	switch {
	case ctx.Err() != nil:
		return problem.Interrupted(ctx, tool)
	case err != nil:
		return problem.BrokenSchema(tool, err)
	case known != nil:
		return problem.Invalid(tool, validate.Sort(append(faults, known...)))
	case faults != nil:
		return problem.Invalid(tool, faults)
	}
	return nil
}
