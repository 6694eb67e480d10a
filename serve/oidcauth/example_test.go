package oidcauth_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/generated/shop"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/mcpserve"
	"github.com/toolc/toolc/serve/oidcauth"
)

func ExampleProtect() {
	client, err := shop.New(toolc.WithMock())
	if err != nil {
		log.Fatal(err)
	}
	approve, err := mcpserve.Approval(mcpserve.ApprovalConfig{})
	if err != nil {
		log.Fatal(err)
	}
	config := serve.Config{
		MCP:               mcpserve.Handler,
		PublicURL:         "https://tools.example",
		CallerCredentials: []serve.CallerCredential{{Scheme: "apiKey", Header: "X-Shop-Key"}},
		HideForbidden:     true,
		Middleware:        []toolc.Middleware{approve},
	}
	err = oidcauth.Protect(&config, oidcauth.Issuer{URL: "https://id.example", Audience: "https://tools.example/mcp"})
	if err != nil {
		log.Fatal(err)
	}
	handler, err := serve.New(client.Tools(), config)
	if err != nil {
		log.Fatal(err)
	}

	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/api/v1/tools", nil))
	fmt.Println(answer.Code)
	// Output: 401
}
