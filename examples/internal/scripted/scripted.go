// Package scripted stands in for a model. It works through one task of several
// steps on the agent tools, makes one bad call, and repairs it from the error.
package scripted

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// Task is what the script does, and Answer what it must come to.
const (
	Task   = "Add the values at B1 and B2 in BETA."
	Answer = "The sum is 19."
)

// Call is a tool call of the model's. Arguments is JSON.
type Call struct{ ID, Name, Arguments string }

// Provider is one API's wire format.
type Provider struct {
	// Read returns the tools that a request declares, and the result of each earlier call by its id.
	Read func(request []byte) (tools int, results map[string]string, err error)
	// Write returns the response that makes the calls, or that gives the text if there are none.
	Write func(calls []Call, text string) any
}

// Server starts the model on loopback and returns its URL. Each turn is made
// from the results that the request really holds.
func Server(t *testing.T, provider Provider) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		tools, results, err := provider.Read(request)
		if err != nil || tools != 70 || !strings.Contains(string(request), `"additionalProperties":false`) {
			t.Errorf("the request declares %d tools, want 70 with their schemas whole (%v)", tools, err)
		}
		var calls []Call
		switch len(results) {
		case 0:
			calls = []Call{{"first", "GET_BETA", `{"key":"B1"}`}, {"second", "GET_BETA", `{"key":"B2"}`}}
		case 2:
			calls = []Call{{"bad", "ADD", fmt.Sprintf(`{"a":%q,"b":%s}`, results["first"], results["second"])}}
		case 3:
			if refusal := results["bad"]; !strings.Contains(refusal, `"path":"/a","message":"must be a number`) {
				t.Errorf("the bad call was answered with %s, which does not say how to repair it", refusal)
			}
			calls = []Call{{"repaired", "ADD", fmt.Sprintf(`{"a":%s,"b":%s}`, results["first"], results["second"])}}
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(provider.Write(calls, "The sum is "+results["repaired"]+".")); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}
