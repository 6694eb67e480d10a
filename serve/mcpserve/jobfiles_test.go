package mcpserve

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/bind"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/job"
)

func TestFilesAsAnArgument(t *testing.T) {
	const source = `catalog: 1
tools:
  - name: copy
    description: Has an argument called files of its own.
    execution: job
    job: {type: a.b, operation: c}
    input: {properties: {files: {type: integer}}, additionalProperties: false}
    files: {min: 1, max: 1, accept: [image/gif], maxBytes: 100}
    output: {kind: file}
`
	type input struct {
		Repeats int `json:"files,omitzero"`
	}
	set := testkit.Set(t, source, bind.WithJobHandlers(bind.JobHandlers{
		"copy": bind.HandleFileJob(func(_ context.Context, in input, job *toolc.Job) error {
			result, err := job.Create("copy.gif", "image/gif")
			if err == nil {
				padding := strings.NewReader(strings.Repeat("x", in.Repeats))
				_, err = io.Copy(result, io.MultiReader(job.Files[0], padding))
			}
			return err
		}),
	}))
	tool := handle.Model(set.List()[0])
	call := func(arguments string) []mcp.Content {
		request := &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{Name: "copy"}}
		result, err := callWithFiles(t.Context(), set, request, []byte(arguments), job.Request{})
		return renderer{tool: tool}.renderWithFiles(t.Context(), result, err).Content
	}
	const gif = `{"base64": "R0lGODlhAQA="}`

	t.Run("is listed", func(t *testing.T) {
		input := listed(tool).Get("inputSchema")
		testkit.SameJSON(t, input.Get("required").JSON(), `["files_"]`)
		testkit.SameJSON(t, input.At("properties", "files").JSON(), `{"type": "integer"}`)
	})
	t.Run("an image comes back as one", func(t *testing.T) {
		image, _ := call(`{"files_": [` + gif + `], "files": 1}`)[1].(*mcp.ImageContent)
		if image == nil || string(image.Data) != "GIF89a\x01\x00x" {
			t.Errorf("got %v", image)
		}
	})
	tests := []struct{ name, arguments, want string }{
		{"too large a result", `{"files": 20000000, "files_": [` + gif + `]}`, `"copy.gif" is left out`},
		{"none", `{}`, "takes exactly 1 file"},
		{"too many", `{"files_": [` + gif + `, ` + gif + `]}`, "takes exactly 1 file"},
		{"no array", `{"files_": ` + gif + `}`, "must be an array"},
		{"a path", `{"files_": ["/etc/passwd"]}`, "{name, base64}"},
		{"no base64", `{"files_": [{"base64": "?"}]}`, "is not base64"},
		{"a job that is not there", `{"files_": [{"job_id": "x", "index": 0}]}`, "tools.run.file_not_found"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			content := call(test.arguments)
			if got := content[len(content)-1].(*mcp.TextContent).Text; !strings.Contains(got, test.want) {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}
