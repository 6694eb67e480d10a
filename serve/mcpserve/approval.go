package mcpserve

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/approval"
	"github.com/toolc/toolc/internal/registry/shared"
	"github.com/toolc/toolc/internal/runtime/origin"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/search"
)

// ApprovalConfig adjusts [Approval]. The zero value suits one process.
type ApprovalConfig struct {
	// Key signs approvals, and must have at least 32 bytes. Replicas need the same one. The default is random.
	Key []byte
	// Lifetime is how long a person has to answer: 10 minutes by default, and at most an hour.
	Lifetime time.Duration
	// Store, from pgstore.Open, lets an approval be used only once among all replicas.
	// Without it, each replica accepts the approval once.
	Store shared.Store
}

// Approval returns middleware that asks the person, through elicitation, before
// an MCP call with side effects. It shows the request that would be sent. A write
// is refused if its client cannot be asked, or if it comes from inside a script.
//
// Calls that do not come by MCP pass unasked. Wrap the set before any search mode
// is made of it, and after any middleware that changes arguments. In a registry,
// give it last in serve.Config.Middleware, where a question costs no quota.
func Approval(config ApprovalConfig) (toolc.Middleware, error) {
	const shortestKey = 32
	key := config.Key
	if len(key) == 0 {
		key = []byte(rand.Text() + rand.Text())
	}
	if len(key) < shortestKey {
		return nil, fmt.Errorf("the key for approvals must have at least %d bytes", shortestKey)
	}
	if config.Lifetime < 0 || config.Lifetime > time.Hour {
		return nil, errors.New("the lifetime of an approval must be between zero and an hour")
	}
	a := &approver{lifetime: cmp.Or(config.Lifetime, 10*time.Minute)}
	a.notary = approval.New(key, a.lifetime, shared.StateOf(config.Store))
	return a.approve, nil
}

type approver struct {
	notary   *approval.Notary
	lifetime time.Duration
}

// A person is whoever is behind the client that sent a tools/call.
type person struct {
	request *mcp.CallToolRequest
	// isNested is set within the call that the request names, for any calls that it makes in turn.
	isNested bool
}

type personKey struct{}

func withPerson(ctx context.Context, request *mcp.CallToolRequest) context.Context {
	return context.WithValue(ctx, personKey{}, person{request: request})
}

// asksFor reports whether the request is for this call itself, as opposed to a script or a tool that makes it.
func (p person) asksFor(tool *toolc.Tool) bool {
	name := p.request.Params.Name
	return !p.isNested && (name == tool.Name() || name == search.CallTool)
}

// canBeAsked reports whether the client has declared elicitation with a form, which is what no mode at all means.
func (p person) canBeAsked() bool {
	capabilities := p.request.ClientCapabilities()
	if capabilities == nil || capabilities.Elicitation == nil {
		return false
	}
	return capabilities.Elicitation.Form != nil || capabilities.Elicitation.URL == nil
}

func (a *approver) approve(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
	asked, isMCP := ctx.Value(personKey{}).(person)
	if !isMCP {
		return next(ctx, call)
	}
	switch {
	case call.Tool.ReadOnly():
	case call.Refusal != nil:
		// To pass it on would let other middleware mend the arguments, and so run a write unasked.
		return nil, call.Refusal
	default:
		if err := a.obtain(ctx, asked, call); err != nil {
			return nil, err
		}
	}
	asked.isNested = true
	return next(context.WithValue(ctx, personKey{}, asked), call)
}

// firstRoundTripRevision is the first in which a server asks by answering, and the client then calls again.
const firstRoundTripRevision = "2026-07-28"

// obtain returns nil if the person has approved the call.
func (a *approver) obtain(ctx context.Context, asked person, call toolc.Call) error {
	name := call.Tool.Name()
	switch {
	case !asked.asksFor(call.Tool):
		const format = "%s has side effects, so a person must approve it, and nobody can be asked from inside " +
			"a script or another tool; it was not run, so call it by itself, as with call_tool"
		return problem.Errorf(problem.CannotAsk, format, name)
	case !asked.canBeAsked():
		const format = "%s has side effects, so a person must approve it, and this client cannot be asked; " +
			"it was not run. The client must support elicitation, and over HTTP also the protocol's revision " +
			firstRoundTripRevision
		return problem.Errorf(problem.CannotAsk, format, name)
	case revisionOf(asked.request) < firstRoundTripRevision:
		return a.askInSession(ctx, asked, call)
	}

	params := asked.request.Params
	subject := subjectOf(ctx, params, call)
	answer, isAnswered := params.InputResponses[questionID].(*mcp.ElicitResult)
	if !isAnswered {
		form, err := asked.formFor(ctx, call)
		if err != nil {
			return err
		}
		required := problem.Errorf(problem.ApprovalRequired, "%s is waiting for a person's approval", name)
		required.Cause = &question{form: form, ticket: a.notary.Issue(subject)}
		return required
	}
	if err := a.notary.Redeem(ctx, params.RequestState, subject); err != nil {
		return unredeemed(err)
	}
	return verdict(answer, name)
}

// askInSession asks a client of an older revision, while its call waits. No state leaves the server, so none is signed.
func (a *approver) askInSession(ctx context.Context, asked person, call toolc.Call) error {
	form, err := asked.formFor(ctx, call)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, a.lifetime)
	defer cancel()
	if input := deliveryOf(ctx).input; input != nil {
		defer context.AfterFunc(input, cancel)()
	}
	answer, err := asked.request.Session.Elicit(ctx, form)
	if err != nil {
		const format = "%s was not run, because the question whether to run it got no answer: %v"
		return problem.Errorf(problem.CannotAsk, format, call.Tool.Name(), err)
	}
	return verdict(answer, call.Tool.Name())
}

// subjectOf has the arguments twice. Only the final ones have the bound values, and only those as sent have any files.
func subjectOf(ctx context.Context, params *mcp.CallToolParamsRaw, call toolc.Call) approval.Subject {
	final, sent := sorted(call.Arguments), sorted(sentArguments(ctx, params))
	return approval.Subject{
		Owner: origin.Of(ctx).Owner,
		Call:  []string{call.Tool.Catalog(), call.Tool.Name(), final, sent},
	}
}

// sorted gives JSON the same text however a client orders and spaces it.
func sorted(text []byte) string {
	value, err := tree.ParseBytes(text)
	if err != nil {
		return string(text)
	}
	return value.Sorted().String()
}

func verdict(answer *mcp.ElicitResult, tool string) error {
	if answer != nil && answer.Action == "accept" {
		return nil
	}
	const format = "the person did not approve this call to %s, so it was not run; do not try again unless they ask"
	return problem.Errorf(problem.ApprovalDeclined, format, tool)
}

func unredeemed(err error) *toolc.Error {
	switch {
	case errors.Is(err, shared.ErrUnavailable):
		return &toolc.Error{Code: problem.Unavailable, Detail: shared.UnavailableDetail, RetryAfter: time.Second}
	case errors.Is(err, approval.ErrAnswered):
		// This is what a client gets that repeats a request whose answer it lost.
		detail := err.Error() + "; the call may have been made then, so look before you ask for it again"
		return &toolc.Error{Code: problem.ApprovalInvalid, Detail: detail, Effect: toolc.EffectPossible}
	}
	detail := err.Error() + ", so nothing was run; call again to ask anew"
	return &toolc.Error{Code: problem.ApprovalInvalid, Detail: detail}
}
