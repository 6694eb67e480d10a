package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/mcpserve"
	"github.com/toolc/toolc/serve/pgstore"
)

type serveFlags struct {
	runFlags
	mcp      mcpFlags
	team     teamFlags
	overseen oversightFlags
	address  string
	database string
	registry serve.Config
}

func (f *serveFlags) register(command *cobra.Command) {
	f.runFlags.register(command)
	f.mcp.register(command)
	f.team.register(command)
	f.overseen.register(command)
	flags := command.Flags()
	flags.StringVar(&f.address, "addr", "127.0.0.1:8080",
		"listen at this `ADDRESS`; a bare :PORT is on loopback, and 0.0.0.0:PORT everywhere")
	flags.StringVar(&f.registry.PublicURL, "public-url", "",
		"the `URL` by which others reach the registry; this also opens its list to other websites")
	flags.StringArrayVar(&f.registry.AllowedHosts, "allow-host", nil,
		"accept this `HOST` name on a loopback address, as behind a proxy")
	flags.StringToIntVar(&f.registry.Quotas, "quota", nil,
		"limit the cost that a caller may spend in a minute: `CLASS=COST`")
	flags.StringVar(&f.database, "database", "",
		"share quotas, throttles and idempotency keys with other replicas, in the PostgreSQL database at this `URL`")
	flags.IntVar(&f.registry.MaxConcurrent, "max-concurrent", contract.DefaultMaxConcurrent,
		"refuse runs beyond this many at once")
}

func (a *app) serveCommand() *cobra.Command {
	var flags serveFlags
	command := &cobra.Command{
		Use:   "serve SOURCE...",
		Short: "Serve the tools as a REST registry, a web page and MCP",
		Long: "Serve answers at /api/v1/tools, / and /mcp. Tools that spend credentials or have side effects need\n" +
			"the bearer token in TOOLC_TOKEN; if that is not set, one is made and printed. With\n" +
			"--oidc-issuer, each caller brings an OAuth access token instead." + severalSourcesHelp,
		Example: "  toolc serve agent-tools\n  toolc serve generated/shop --mock --addr 127.0.0.1:9000",
		Args:    arguments(1, anyNumber),
		RunE: func(command *cobra.Command, sources []string) error {
			if err := flags.mcp.check(command); err != nil {
				return err
			}
			undo := outliveOutput()
			defer undo()
			ctx := command.Context()
			return a.withTools(ctx, &flags.runFlags, sources, func(set *toolc.Set) error {
				return a.serve(ctx, &flags, set)
			})
		},
	}
	flags.register(command)
	return command
}

func (a *app) serve(ctx context.Context, flags *serveFlags, set *toolc.Set) error {
	config := flags.registry
	config.Logger = slog.New(slog.NewTextHandler(a.stderr, nil))
	config.MaxRequestBytes = flags.argumentBytes() + contract.EnvelopeBytes
	if err := flags.team.applyTo(&config); err != nil {
		return err
	}
	if flags.database != "" {
		store, err := pgstore.Open(ctx, flags.database)
		if err != nil {
			return fmt.Errorf("--database: %w", err)
		}
		defer store.Close()
		config.Store = store
	}
	return a.overseeing(ctx, flags.overseen, config.Store, func(o oversight) error {
		config.Middleware = o.all
		config.MCP = func(gated *toolc.Set) http.Handler { return mcpserve.Handler(o.offer(&flags.mcp, gated)) }
		return a.listenAndServe(ctx, flags, set, config)
	})
}

func (a *app) listenAndServe(ctx context.Context, flags *serveFlags, set *toolc.Set, config serve.Config) error {
	tools := handle.Models(set.List())
	config.Token = os.Getenv("TOOLC_TOKEN")
	makesToken := config.Token == "" && config.Issuer == "" && slices.ContainsFunc(tools, needsToken)
	if makesToken {
		config.Token = rand.Text()
	}
	handler, err := serve.New(set, config)
	if err != nil {
		return usageError{err}
	}
	a.warnOfGaps(&config, tools)
	listener, err := listen(ctx, flags.address)
	if err != nil {
		return usagef("%v; choose another --addr", err)
	}

	ctx, stop := untilSignal(ctx)
	defer stop()
	fmt.Fprintf(a.stderr, "serving %s at http://%s\n", phrase.Count(len(tools), "tool"), listener.Addr())
	if makesToken {
		fmt.Fprintf(a.stderr, "TOOLC_TOKEN is not set, so this run's bearer token is: %s\n", config.Token)
	}
	longestRun := max(longestTimeout(tools)+2*flags.bench.Latency, flags.mcp.longestScript())
	return serveUntilDone(ctx, newHTTPServer(handler, longestRun, config.Logger), listener, longestRun)
}

func needsToken(tool *model.Tool) bool { return !contract.TermsOf(tool).Anonymous }

func longestTimeout(tools []*model.Tool) time.Duration {
	var longest time.Duration
	for _, tool := range tools {
		longest = max(longest, tool.Timeout())
	}
	return longest
}

// listen takes an address without a host for one on loopback, where net would listen everywhere.
func listen(ctx context.Context, address string) (net.Listener, error) {
	if host, port, err := net.SplitHostPort(address); err == nil && host == "" {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", address)
}

func newHTTPServer(handler http.Handler, longestRun time.Duration, logger *slog.Logger) *http.Server {
	const longestTransfer = time.Minute
	return &http.Server{
		Handler:           handler,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
		MaxHeaderBytes:    64 << 10,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       longestTransfer,
		WriteTimeout:      2*longestTransfer + longestRun,
		IdleTimeout:       2 * time.Minute,
	}
}

// serveUntilDone serves until the context ends, and then lets the runs under way finish.
func serveUntilDone(ctx context.Context, server *http.Server, listener net.Listener, longestRun time.Duration) error {
	const longestGrace = 30 * time.Second
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), min(longestRun, longestGrace)+time.Second)
	defer cancel()
	if err := server.Shutdown(grace); errors.Is(err, context.DeadlineExceeded) {
		return server.Close()
	}
	return nil
}
