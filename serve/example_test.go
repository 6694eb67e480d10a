package serve_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/mcpserve"
)

func ExampleNew() {
	registry, err := serve.New(fixtures.Tools(), serve.Config{MCP: mcpserve.Handler})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/tools/", http.StripPrefix("/tools", registry))

	answer := httptest.NewRecorder()
	mux.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/tools/api/v1/tools?family=hashing", nil))
	fmt.Println(answer.Code, serve.ValidateToolList(answer.Body.Bytes()))
	// Output: 200 []
}
