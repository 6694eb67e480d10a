// Imageserver serves a PNG converter and a slow tool as jobs, over REST and MCP.
//
//	go run ./imageserver --data /tmp/images
//	curl -F file=@photo.jpg -F wait_ms=10000 localhost:8080/api/v1/tools/png/run
//
// For replicas, give each the same --database and a --data that they all mount.
package main

//go:generate go run -C ../.. -tags bootstrap ./gen/toolc generate --config examples/imageserver/toolc.yaml

import (
	"context"
	"errors"
	"flag"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/toolc/toolc/examples/imageserver/images"
	"github.com/toolc/toolc/jobs"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/mcpserve"
	"github.com/toolc/toolc/serve/pgstore"
)

func main() {
	var config jobs.Config
	flag.StringVar(&config.Dir, "data", "data", "the directory for jobs and their files")
	flag.StringVar(&config.Database, "database", "", "the URL of a PostgreSQL database that replicas share")
	flag.DurationVar(&config.Retention, "retention", 24*time.Hour, "how long a job and its files are kept")
	addr := flag.String("addr", "127.0.0.1:8080", "the address to listen on")
	flag.Parse()

	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = run(ctx, listener, config)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// run serves until the context ends.
func run(ctx context.Context, listener net.Listener, config jobs.Config) error {
	client, err := images.New(tools{}, images.WithJobHandler(tools{}))
	if err != nil {
		return err
	}
	registry := serve.Config{MCP: mcpserve.Handler, Logger: slog.Default()}
	if config.Database != "" {
		store, err := pgstore.Open(ctx, config.Database)
		if err != nil {
			return err
		}
		defer store.Close()
		registry.Store = store
	}
	engine, err := jobs.Open(ctx, client.Tools(), config)
	if err != nil {
		return err
	}
	registry.Jobs = engine
	handler, err := serve.New(client.Tools(), registry)
	if err != nil {
		return errors.Join(err, engine.Close(ctx))
	}

	server := &http.Server{Handler: handler, ReadTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	slog.Info("serving", "address", listener.Addr())
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	// What is not done by then is cut off. Jobs are taken up again after the restart.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	_ = server.Shutdown(grace)
	return errors.Join(err, engine.Close(grace), server.Close())
}
