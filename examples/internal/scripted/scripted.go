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
		if err != nil {
			t.Error(err)
		}
		response := provider.Write(Turn(t, request, tools, results))
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(response); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// Turn is one turn of the model, for a framework that takes a model in Go.
// request is JSON that holds the tools' schemas. The text counts only if there are no calls.
func Turn(t *testing.T, request []byte, tools int, results map[string]string) (calls []Call, text string) {
	schemasAreWhole := strings.Contains(string(request), `"additionalProperties":false`)
	if tools != agentTools || !schemasAreWhole {
		t.Errorf("the request declares %d tools, want %d with their schemas whole", tools, agentTools)
	}
	return nextCalls(t, results), "The sum is " + results["repaired"] + "."
}

// agentTools is how many tools package fixtures has.
const agentTools = 70

// nextCalls is the script. It is given the results so far, by the ids of their calls.
func nextCalls(t *testing.T, results map[string]string) []Call {
	first, second := results["first"], results["second"]
	switch {
	case first == "":
		return []Call{
			{ID: "first", Name: "GET_BETA", Arguments: `{"key":"B1"}`},
			{ID: "second", Name: "GET_BETA", Arguments: `{"key":"B2"}`},
		}
	case results["bad"] == "":
		// The mistake is to put the first number in quotes.
		return []Call{{ID: "bad", Name: "ADD", Arguments: fmt.Sprintf(`{"a":%q,"b":%s}`, first, second)}}
	case results["repaired"] == "":
		if refusal := results["bad"]; !strings.Contains(refusal, `"path":"/a","message":"must be a number`) {
			t.Errorf("the bad call was answered with %s, which does not say how to repair it", refusal)
		}
		return []Call{{ID: "repaired", Name: "ADD", Arguments: fmt.Sprintf(`{"a":%s,"b":%s}`, first, second)}}
	}
	return nil
}
