// This program lists issues, by the bindings or by hand, from a transport that answers from memory.
// It prints how many bytes each call has allocated.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"

	"example.com/user/github"
	"github.com/toolc/toolc"
)

type canned []byte

func (c canned) RoundTrip(request *http.Request) (*http.Response, error) {
	return &http.Response{
		StatusCode:    http.StatusOK,
		Header:        http.Header{"Content-Type": {"application/json"}},
		ContentLength: int64(len(c)),
		Body:          io.NopCloser(bytes.NewReader(c)),
		Request:       request,
	}, nil
}

func typed(plain *http.Client) func() []github.Issue {
	client := must(github.New(toolc.WithHTTPClient(plain), toolc.WithBaseURL("http://127.0.0.1")))
	input := github.IssuesListForRepoInput{Owner: "o", Repo: "r"}
	return func() []github.Issue { return must(client.IssuesListForRepo(context.Background(), input)) }
}

func byHand(plain *http.Client) func() []github.Issue {
	return func() (issues []github.Issue) {
		response := must(plain.Get("http://127.0.0.1/repos/o/r/issues"))
		defer response.Body.Close()
		err := json.Unmarshal(must(io.ReadAll(response.Body)), &issues)
		return must(issues, err)
	}
}

func main() {
	isByHand := flag.Bool("by-hand", false, "use net/http and encoding/json")
	calls := flag.Uint64("calls", 0, "how many calls follow the first")
	flag.Parse()
	answer := must(os.ReadFile(flag.Arg(0)))
	plain := &http.Client{Transport: canned(answer)}
	list := typed(plain)
	if *isByHand {
		list = byHand(plain)
	}
	var records []json.RawMessage
	if err := json.Unmarshal(answer, &records); err != nil || len(list()) != len(records) {
		panic("the call did not give each issue of the answer")
	}

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range *calls {
		list()
	}
	runtime.ReadMemStats(&after)
	fmt.Print((after.TotalAlloc - before.TotalAlloc) / max(*calls, 1))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
