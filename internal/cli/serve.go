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
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/mcpserve"
)

const searchHelp = "offer search_tools, describe_tool and call_tool over MCP in place of the whole list"

func (a *app) mcpCommand() *cobra.Command {
	var flags runFlags
	var searchMode bool
	command := &cobra.Command{
		Use: "mcp SOURCE...", Short: "Serve the tools over MCP on standard input and output", Args: arguments(1, -1),
		Long:    "Mcp is the command to put in an MCP client's configuration." + severalSourcesHelp,
		Example: "  toolc mcp generated/github --search --filter read-only",
		RunE: func(command *cobra.Command, args []string) error {
			if slices.Contains(args, "-") {
				return usagef("stdin carries MCP, so it cannot be a source")
			}
			set, done, err := a.open(command.Context(), &flags, args)
			if err != nil {
				return err
			}
			defer done()
			if searchMode {
				set = set.SearchMode()
			}
			return mcpserve.Serve(command.Context(), set, a.stdin, a.stdout)
		},
	}
	flags.register(command)
	command.Flags().BoolVar(&searchMode, "search", false, searchHelp)
	return command
}

func (a *app) serveCommand() *cobra.Command {
	var flags runFlags
	var registry serve.Config
	var address string
	var searchMode bool
	command := &cobra.Command{
		Use: "serve SOURCE...", Short: "Serve the tools as a REST registry, a web page and MCP", Args: arguments(1, -1),
		Long: "Serve answers at /api/v1/tools, / and /mcp. Tools that spend credentials or have side effects need the bearer\n" +
			"token in TOOLC_TOKEN; if that is not set, one is made and printed." + severalSourcesHelp,
		Example: "  toolc serve agent-tools\n  toolc serve generated/shop --mock --addr 127.0.0.1:9000",
		RunE: func(command *cobra.Command, args []string) error {
			set, done, err := a.open(command.Context(), &flags, args)
			if err != nil {
				return err
			}
			defer done()
			tools := models(set)
			registry.Token, registry.Logger = os.Getenv("TOOLC_TOKEN"), slog.New(slog.NewTextHandler(a.stderr, nil))
			registry.MaxRequestBytes = flags.limits.ArgumentBytes + settings.EnvelopeBytes
			registry.MCP = func(gated *toolc.Set) http.Handler {
				if searchMode {
					gated = gated.SearchMode()
				}
				return mcpserve.Handler(gated)
			}
			made := registry.Token == "" && slices.ContainsFunc(tools, func(t *model.Tool) bool { return !contract.TermsOf(t).Anonymous })
			if made {
				registry.Token = rand.Text()
			}
			handler, err := serve.New(set, registry)
			if err != nil {
				return usageError{err}
			}
			listener, err := listen(command.Context(), address)
			if err != nil {
				return usagef("%v; choose another --addr", err)
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second signal ends the program at once
			fmt.Fprintf(a.stderr, "serving %s at http://%s\n", phrase.Count(len(tools), "tool"), listener.Addr())
			if made {
				fmt.Fprintf(a.stderr, "TOOLC_TOKEN is not set, so this run's bearer token is: %s\n", registry.Token)
			}
			longest := time.Duration(0)
			for _, t := range tools {
				longest = max(longest, t.Timeout())
			}
			return serveUntilDone(ctx, listener, handler, longest+2*flags.bench.Latency, registry.Logger)
		},
	}
	flags.register(command)
	own := command.Flags()
	own.StringVar(&address, "addr", "127.0.0.1:8080", "listen at this `ADDRESS`; a bare :PORT is on loopback, and 0.0.0.0:PORT everywhere")
	own.BoolVar(&searchMode, "search", false, searchHelp)
	own.StringVar(&registry.PublicURL, "public-url", "", "the `URL` by which others reach the registry; this also opens its list to other websites")
	own.StringArrayVar(&registry.AllowedHosts, "allow-host", nil, "accept this `HOST` name on a loopback address, as behind a proxy")
	own.StringToIntVar(&registry.Quotas, "quota", nil, "limit the cost that a caller may spend in a minute: `CLASS=COST`")
	own.IntVar(&registry.MaxConcurrent, "max-concurrent", settings.DefaultMaxConcurrent, "refuse runs beyond this many at once")
	return command
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	if host, port, err := net.SplitHostPort(address); err == nil && host == "" {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", address)
}

// serveUntilDone serves until the context ends, and then lets the runs under way finish.
func serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler, longestRun time.Duration, logger *slog.Logger) error {
	const transfer = time.Minute
	server := &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelWarn), MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: transfer, WriteTimeout: 2*transfer + longestRun, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), min(longestRun, 30*time.Second)+time.Second)
	defer cancel()
	if err := server.Shutdown(grace); errors.Is(err, context.DeadlineExceeded) {
		return server.Close()
	}
	return nil
}
