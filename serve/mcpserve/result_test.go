package mcpserve_test

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

const pngStart = "\x89PNG\r\n\x1a\n"

// serving returns a set whose tool "get" answers with a file.
func serving(t *testing.T, media, content string) *toolc.Set {
	url := testkit.Server(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", media)
		fmt.Fprint(w, content)
	})
	return testkit.Set(t, testkit.Spec("paths: {/file: {get: {operationId: get}}}"), toolc.WithBaseURL(url))
}

func TestFilesAreBlocksOfTheirKind(t *testing.T) {
	large := pngStart + strings.Repeat("\xff", 60_000)
	tests := []struct {
		name, media, content, revision string
		wantType, wantMedia            string
	}{
		{name: "a large image", media: "image/png", content: large, wantType: "image", wantMedia: "image/png"},
		{
			name: "an unlabelled image", media: "application/octet-stream", content: pngStart,
			wantType: "image", wantMedia: "image/png",
		},
		{name: "audio", media: "audio/mpeg", content: "\xff\xfb", wantType: "audio", wantMedia: "audio/mpeg"},
		{name: "a font", media: "font/woff", content: "\xff", wantType: "resource", wantMedia: "font/woff"},
		{
			name: "audio for a client that has no such block", media: "audio/mpeg", content: "\xff\xfb",
			revision: "2024-11-05", wantType: "resource", wantMedia: "audio/mpeg",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			set := serving(t, test.media, test.content)
			session := connect(t, overStreams(t, set), cmp.Or(test.revision, "2026-07-28"))
			result := call(t, session, "get", "{}")

			description := fmt.Sprintf(`{"mime":%q,"size":%d}`, test.media, len(test.content))
			wantEqual(t, "the text", textOf(result), description)
			wantEqual(t, "blocks", len(result.Get("content").List()), 2)
			block := result.At("content", "1")
			wantEqual(t, "the block's type", block.Get("type").Str(), test.wantType)
			holder := cmp.Or(block.Get("resource"), block)
			wantEqual(t, "its media type", holder.Get("mimeType").Str(), test.wantMedia)
			data := cmp.Or(holder.Get("blob"), holder.Get("data")).Str()
			wantEqual(t, "its content is whole", data == base64.StdEncoding.EncodeToString([]byte(test.content)), true)
		})
	}
}

func TestASmallFileStaysInStructuredContent(t *testing.T) {
	forEachSession(t, serving(t, "image/png", pngStart), func(t *testing.T, session *mcp.ClientSession) {
		result := call(t, session, "get", "{}")
		wantEqual(t, "the block", result.At("content", "1", "type").Str(), "image")
		testkit.SameJSON(t, result.Get("structuredContent").JSON(),
			`{"mime":"image/png","size":8,"base64":"iVBORw0KGgo="}`)
	})
}

func TestAHugeFileIsLeftOutWithANote(t *testing.T) {
	set := serving(t, "video/mp4", strings.Repeat("\xff", 16<<20+1))
	result := call(t, connect(t, overStreams(t, set), "2026-07-28"), "get", "{}")
	if note := result.At("content", "1", "text").Str(); !strings.Contains(note, "larger than 16 MiB") {
		t.Errorf("got the note %.200q", note)
	}
}

func TestJSONThatOnlyResemblesAFileStaysText(t *testing.T) {
	for name, value := range map[string]string{
		"another size":  `{"mime":"image/png","size":9,"base64":"AAAA"}`,
		"a further key": `{"mime":"image/png","size":3,"base64":"AAAA","name":"a"}`,
	} {
		t.Run(name, func(t *testing.T) {
			session := connect(t, overStreams(t, serving(t, "application/json", value)), "2026-07-28")
			wantEqual(t, "the text", textOf(call(t, session, "get", "{}")), value)
		})
	}
}

func TestACutResultKeepsToItsOutputSchema(t *testing.T) {
	numbers := "[" + strings.Repeat("1,", 99) + "1]"
	address := `"https://example.com/` + strings.Repeat("a", 200) + `"`
	tests := []struct {
		name, schema, value string
		wantWhole           bool
	}{
		{name: "a list of any length", schema: "{type: array}", value: numbers},
		{name: "a list with a least length", schema: "{type: array, minItems: 100}", value: numbers, wantWhole: true},
		{name: "any text", schema: "{type: string}", value: address},
		{name: "text with a pattern", schema: "{type: string, pattern: 'a$'}", value: address, wantWhole: true},
		{name: "text with a format", schema: "{type: string, format: uri}", value: address, wantWhole: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			catalog := "catalog: 1\ntools: [{name: get, description: Gets., output: {schema: " + test.schema + "}}]"
			give := func(context.Context, *tree.Node) ([]byte, error) { return []byte(test.value), nil }
			set := testkit.Set(t, catalog, testkit.Handle("get", give), toolc.WithLimits(toolc.Limits{TextBytes: 50}))
			result := call(t, connect(t, overStreams(t, set), "2026-07-28"), "get", "{}")

			wantEqual(t, "the text is cut", len(textOf(result)) <= 50, true)
			want := textOf(result)
			if test.wantWhole {
				want = test.value
			}
			testkit.SameJSON(t, result.At("structuredContent", "value").JSON(), want)
		})
	}
}

func TestOnlyDeclaredCapabilitiesAreAnswered(t *testing.T) {
	set := serving(t, "text/plain", "")
	for _, revision := range revisions {
		t.Run(revision, func(t *testing.T) {
			session := connect(t, overStreams(t, set), revision)
			_, prompts := session.ListPrompts(t.Context(), nil)
			_, resources := session.ListResources(t.Context(), nil)
			_, templates := session.ListResourceTemplates(t.Context(), nil)
			for _, err := range []error{prompts, resources, templates} {
				if !errors.Is(err, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound}) {
					t.Errorf("got %v, want method not found", err)
				}
			}
		})
	}
}
