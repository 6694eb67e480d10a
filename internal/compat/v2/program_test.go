// This program was written against the release that brought manifest format 2, and format 1 of the
// job and registry tables. It must keep compiling and passing as it is, with the files beside it as they are.
package v2_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/cli"
	"github.com/toolc/toolc/internal/compat/v2/yard"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func collect[T any](t *testing.T, values iter.Seq2[T, error]) (all []T) {
	t.Helper()
	for value, err := range values {
		check(t, err)
		all = append(all, value)
	}
	return all
}

// answers holds the answer to each request that the program may make, by its method, URL, media type and body.
var answers = map[string]struct {
	status          int
	mediaType, body string
}{
	"GET /north/crates":             {200, "application/json", `{"crates":[{"id":1}],"nextPageToken":"b"}`},
	"GET /north/crates?pageToken=b": {200, "application/json", `{"crates":[{"id":2,"arrived":"2031-04-01T08:00:00Z"}]}`},
	"GET /trucks":                   {200, "application/json", `["red","blue"]`},
	"GET /trucks?from=2":            {200, "application/json", `[]`},
	"GET /arrivals":                 {200, "application/jsonl", "{\"id\":3}\n{\"id\":4}\n"},

	"PUT /papers/2031/bill application/pdf %PDF-1.7": {status: 204},

	`POST /north/crates application/json {"label":{"text":"Tea","printer":"dock"},"owner":"ann"}`: {
		409, "application/json", `{"places":12}`,
	},
}

func yardClient(t *testing.T) *yard.Client {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request := strings.TrimSpace(fmt.Sprintln(r.Method, r.URL, r.Header.Get("Content-Type"), string(body)))
		answer, expected := answers[request]
		if !expected {
			http.Error(w, "nobody expects "+request, http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", answer.mediaType)
		w.WriteHeader(answer.status)
		fmt.Fprint(w, answer.body)
	}))
	t.Cleanup(api.Close)
	client, err := yard.New(toolc.WithBaseURL(api.URL), toolc.WithBound("site", "north"), toolc.WithStrictReads())
	check(t, err)
	return client
}

func TestProgram(t *testing.T) {
	ctx := t.Context()
	client := yardClient(t)

	crates := collect(t, client.ListCratesAll(ctx, yard.ListCratesInput{}))
	if len(crates) != 2 || crates[1].GetArrived().Year() != 2031 {
		t.Errorf("the crates are %v", crates)
	}
	trucks := collect(t, client.ListTrucksAll(ctx, yard.ListTrucksInput{}))
	if !slices.Equal(trucks, []string{"red", "blue"}) {
		t.Errorf("the trucks are %v", trucks)
	}
	arrivals := collect(t, client.WatchArrivalsStream(ctx, yard.WatchArrivalsInput{}))
	if len(arrivals) != 2 || arrivals[1].ID != 4 {
		t.Errorf("the arrivals are %v", arrivals)
	}

	paper := toolc.Upload("body", strings.NewReader("%PDF-1.7"))
	_, err := client.PutPaper(ctx, yard.PutPaperInput{Key: "2031/bill"}, paper)
	check(t, err)

	_, err = client.AddCrate(ctx, yard.AddCrateInput{Label: &yard.AddCrateLabel{Text: new("Tea")}, Owner: new("ann")})
	var full yard.Full
	failure, failed := errors.AsType[*toolc.Error](err)
	if !failed || failure.Effect != toolc.EffectNone || failure.Decode(&full) != nil || full.Places != 12 {
		t.Errorf("got %v, with %+v", err, full)
	}

	if found := client.Tools().Search("box", 1); len(found) != 1 || found[0].Name() != yard.ToolAddCrate {
		t.Errorf("the keyword finds %v", found)
	}
}

func copyOf(t *testing.T, folder string) string {
	copied := t.TempDir()
	check(t, os.CopyFS(copied, os.DirFS(folder)))
	return copied
}

// TestStoredFilesOpenWhole generates from a copy of the stored config, sources and lock, which must break no caller.
func TestStoredFilesOpenWhole(t *testing.T) {
	copied := copyOf(t, ".")
	for _, args := range [][]string{
		{"generate", "-c", filepath.Join(copied, "toolc.yaml")},
		{"diff", "yard", filepath.Join(copied, "yard")},
		{"diff", "press", filepath.Join(copied, "press")},
	} {
		var output bytes.Buffer
		if code := cli.Main(t.Context(), args, nil, &output, &output); code != 0 {
			t.Errorf("toolc %v: exit %d\n%s", args, code, &output)
		}
	}
}
