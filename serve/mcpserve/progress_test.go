package mcpserve_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

func TestEventsAreProgressNotifications(t *testing.T) {
	transports := map[string]func(*testing.T, *toolc.Set) mcp.Transport{
		"streams":    overStreams,
		"HTTP":       overHTTP,
		"own server": inOwnServer,
	}
	for name, transport := range transports {
		for _, revision := range revisions {
			t.Run(name+" "+revision, func(t *testing.T) {
				// The API sends an event only once the client has heard of the one before.
				heard := make(chan string)
				var got []string
				url := testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
					w.Header().Set("Content-Type", "application/x-ndjson")
					for n := range 2 {
						fmt.Fprintf(w, "{\"n\": %d}\n", n)
						_ = http.NewResponseController(w).Flush()
						select {
						case notification := <-heard:
							got = append(got, notification)
						case <-r.Context().Done():
						}
					}
				})
				set := testkit.Set(t, testkit.Spec("paths: {/a: {get: {operationId: tail}}}"), toolc.WithBaseURL(url))
				listen := func(_ context.Context, request *mcp.ProgressNotificationClientRequest) {
					p := request.Params
					heard <- fmt.Sprint(p.ProgressToken, " ", p.Progress, " ", p.Message)
				}
				options := &mcp.ClientOptions{ProgressNotificationHandler: listen}
				client := mcp.NewClient(&mcp.Implementation{Name: "test"}, options)
				inRevision := &mcp.ClientSessionOptions{ProtocolVersion: revision}
				session, err := client.Connect(t.Context(), transport(t, set), inRevision)
				if err != nil {
					t.Fatal(err)
				}
				t.Cleanup(func() { _ = session.Close() })

				params := &mcp.CallToolParams{Name: "tail"}
				params.SetProgressToken("mine")
				result, err := session.CallTool(t.Context(), params)
				if err != nil {
					t.Fatal(err)
				}
				wantEqual(t, "the notifications", fmt.Sprint(got), `[mine 1 {"n":0} mine 2 {"n":1}]`)
				wantEqual(t, "the result", textOf(tree.MustFrom(result)), `"{\"n\": 0}\n{\"n\": 1}\n"`)
			})
		}
	}
}
