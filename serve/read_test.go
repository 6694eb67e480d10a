package serve_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/toolc/toolc/serve"
)

func TestListFilters(t *testing.T) {
	handler := registry(t, serve.Config{})
	for query, want := range map[string]string{
		"":                        "echo write ping down batch manual absent",
		"family=net":              "ping",
		"family=net&family=nope":  "ping",
		"family=nope":             "",
		"status=beta,unavailable": "write down",
		"execution=job":           "batch",
		"api=false":               "manual",
		"q=PARROT+back":           "echo",
		"q=parrot+host":           "",
	} {
		t.Run("?"+query, func(t *testing.T) {
			list := get(handler, toolsPath+"?"+query)
			var ids []string
			for _, tool := range list.json.Get("tools").List() {
				ids = append(ids, tool.Get("id").Text)
			}
			if got := strings.Join(ids, " "); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			if faults := serve.ValidateToolList(list.Body.Bytes()); faults != nil {
				t.Errorf("the list breaks the contract: %v", faults)
			}
		})
	}
}

func TestBadQueries(t *testing.T) {
	handler := registry(t, serve.Config{})
	for _, query := range []string{"status=planned", "api=true,false", "%zz"} {
		t.Run(query, func(t *testing.T) {
			get(handler, toolsPath+"?"+query).wantRefusal(t, http.StatusBadRequest, "tools.query.invalid")
		})
	}
}

func TestIDsThatAreNoTools(t *testing.T) {
	handler := registry(t, serve.Config{})
	for id, detail := range map[string]string{
		"whois": "whois is planned, and is not a tool yet",
		"ping2": "ping2 is a mirror of ping; use that id",
		"ecko":  `there is no tool with the id "ecko"; did you mean "echo"?`,
	} {
		t.Run(id, func(t *testing.T) {
			for _, got := range []answer{
				get(handler, toolsPath+"/"+id),
				get(handler, toolsPath+"/"+id+"/schema"),
				get(handler, "/tool/"+id),
				run(handler, id, ""),
			} {
				got.wantRefusal(t, http.StatusNotFound, "tools.tool.not_found")
				got.wantText(t, "/detail", detail)
			}
		})
	}
}

func TestCodingsAndConditions(t *testing.T) {
	handler := registry(t, serve.Config{})
	for _, path := range []string{toolsPath, toolsPath + "/echo", toolsPath + "/echo/schema"} {
		t.Run(path, func(t *testing.T) {
			plain := get(handler, path)
			etag := plain.Header().Get("ETag")
			zipped := get(handler, path, header("Accept-Encoding", "br, gzip;q=0.5"))
			zippedTag := zipped.Header().Get("ETag")
			if !bytes.Equal(unzip(t, zipped.Body), plain.Body.Bytes()) || zippedTag == etag {
				t.Error("the gzip answer must hold the same JSON under an ETag of its own")
			}
			get(handler, path, header("Accept-Encoding", "gzip;q=0")).wantHeader(t, "Content-Encoding", "")

			head := ask(handler, http.MethodHead, path, "")
			head.wantHeader(t, "ETag", etag)
			if head.Body.Len() > 0 {
				t.Errorf("HEAD has the body %s", head.Body)
			}

			for _, condition := range []string{etag, `"x", W/` + etag, "*", zippedTag} {
				get(handler, path, header("If-None-Match", condition)).wantStatus(t, http.StatusNotModified)
			}
			get(handler, path, header("If-None-Match", `"x"`)).wantStatus(t, http.StatusOK)
		})
	}
}

func unzip(t *testing.T, zipped io.Reader) []byte {
	t.Helper()
	reader, err := gzip.NewReader(zipped)
	if err != nil {
		t.Fatal(err)
	}
	plain, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return plain
}

func TestBaseAndCrossOriginReads(t *testing.T) {
	const reference = toolsPath + "/echo/schema#/$defs/input"
	t.Run("mounted under a prefix", func(t *testing.T) {
		list := get(http.StripPrefix("/mounted", registry(t, serve.Config{})), "/mounted"+toolsPath)
		list.wantText(t, "/tools/0/input/$ref", "http://example.com/mounted"+reference)
		list.wantHeader(t, "Access-Control-Allow-Origin", "")
	})
	t.Run("with a public URL", func(t *testing.T) {
		handler := registry(t, serve.Config{PublicURL: "https://tools.example/mine/"})
		list := get(handler, toolsPath)
		list.wantText(t, "/tools/0/input/$ref", "https://tools.example/mine"+reference)
		list.wantHeader(t, "Access-Control-Allow-Origin", "*")

		preflight := ask(handler, http.MethodOptions, toolsPath, "")
		preflight.wantStatus(t, http.StatusNoContent)
		preflight.wantHeader(t, "Access-Control-Allow-Headers",
			"If-None-Match, traceparent, tracestate, X-OpenVibe-Request-Id")
		run(handler, "echo", "").wantHeader(t, "Access-Control-Allow-Origin", "")
	})
}
