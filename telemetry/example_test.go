package telemetry_test

import (
	"log"
	"net/http"
	"os"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/audit"
	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/telemetry"
)

func ExampleMiddleware() {
	tools := fixtures.Tools()

	traced, err := telemetry.Middleware(telemetry.Config{})
	if err != nil {
		log.Fatal(err)
	}
	logged := audit.Middleware(os.Stderr, audit.Config{})
	handler, err := serve.New(tools, serve.Config{Middleware: []toolc.Middleware{traced, logged}})
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("/", handler)
}
