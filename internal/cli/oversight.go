package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/audit"
	"github.com/toolc/toolc/internal/cli/otlp"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/mcpserve"
)

// approvalKeyVariable holds the key with which replicas sign approvals.
const approvalKeyVariable = "TOOLC_APPROVAL_KEY"

// oversightFlags say how people approve calls and learn of them, for mcp and for serve.
type oversightFlags struct {
	approve        bool
	auditLog       string
	auditArguments bool
}

func (f *oversightFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&f.approve, "approve", false, "ask the person before each MCP call that has side effects")
	flags.StringVar(&f.auditLog, "audit-log", "",
		"append a line of JSON for each call to this `FILE`, or with - to standard error")
	flags.BoolVar(&f.auditArguments, "audit-arguments", false,
		"put the arguments, with secrets masked, in the audit log")
}

// An oversight is the middleware that stands outside all other.
type oversight struct {
	// all has traced first, so that the audit log knows the trace, and approval last, so that both see its refusals.
	all    []toolc.Middleware
	traced toolc.Middleware
}

// overseeing passes use the middleware that the flags and the environment ask for. store may be nil.
func (a *app) overseeing(
	ctx context.Context, flags oversightFlags, store serve.Store, use func(oversight) error,
) error {
	if flags.auditArguments && flags.auditLog == "" {
		return usagef("--audit-arguments adds to the lines of --audit-log; add that flag")
	}
	tracing, err := a.startTracing(ctx)
	if err != nil {
		return err
	}
	defer tracing.flush()
	o := oversight{traced: tracing.middleware, all: []toolc.Middleware{tracing.middleware}}

	if flags.auditLog != "" {
		log, err := a.openAuditLog(flags.auditLog)
		if err != nil {
			return fmt.Errorf("--audit-log: %w", err)
		}
		defer log.Close()
		config := audit.Config{Arguments: flags.auditArguments, OnError: a.reporter("--audit-log")}
		calls := newOpenCalls()
		defer calls.end()
		o.all = append(o.all, calls.track, audit.Middleware(log, config))
	}
	if flags.approve {
		approve, err := newApproval(store)
		if err != nil {
			return err
		}
		o.all = append(o.all, approve)
	}
	return use(o)
}

// tracing is the command's telemetry. Its middleware carries a caller's trace on even if nothing is exported.
type tracing struct {
	*otlp.Exports
	middleware toolc.Middleware
	report     func(error)
}

func (a *app) startTracing(ctx context.Context) (tracing, error) {
	report := a.reporter("telemetry")
	exports := otlp.Start(ctx, report)
	middleware, err := exports.Middleware()
	return tracing{Exports: exports, middleware: middleware, report: report}, err
}

// flush has a context of its own, since the command's has often ended. A receiver that is down holds it up briefly.
func (t tracing) flush() {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if err := t.Stop(ctx); err != nil {
		t.report(err)
	}
}

// reporter returns what tells the operator of a failure at once, since a server may run on for days.
func (a *app) reporter(subject string) func(error) {
	return func(err error) { fmt.Fprintf(a.stderr, "toolc: %s: %s\n", subject, diag.Printable(err.Error())) }
}

func (a *app) openAuditLog(path string) (io.WriteCloser, error) {
	if path == "-" {
		return unclosed{a.stderr}, nil
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

func newApproval(store serve.Store) (toolc.Middleware, error) {
	const remedy = "make one with: openssl rand -hex 32"
	key := os.Getenv(approvalKeyVariable)
	if key == "" && store != nil {
		const format = "with --database, --approve needs the same %s on each replica; %s"
		return nil, usagef(format, approvalKeyVariable, remedy)
	}
	approve, err := mcpserve.Approval(mcpserve.ApprovalConfig{Key: []byte(key), Store: store})
	if err != nil {
		return nil, usagef("%s: %v; %s", approvalKeyVariable, err, remedy)
	}
	return approve, nil
}

// offer is [mcpFlags.offer] for a set that has this oversight. Tools such as run_code are
// not the set's, so they get their spans here. What they call is audited and approved as itself.
func (o oversight) offer(flags *mcpFlags, set *toolc.Set) *toolc.Set {
	offered := flags.offer(set)
	if offered == set {
		return set
	}
	return offered.Wrap(func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		if own, _ := offered.Lookup(call.Tool.Name()); own == call.Tool {
			return o.traced(ctx, call, next)
		}
		return next(ctx, call)
	})
}
