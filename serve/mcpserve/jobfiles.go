package mcpserve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/json/rawjson"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// filesArgument returns the name of the argument in which a tool gets its files, since MCP has no uploads.
func filesArgument(tool *model.Tool) string {
	name := "files"
	for own := tool.Catalog.Defs.Flatten(tool.Input).Get("properties"); own.Has(name); {
		name += "_"
	}
	return name
}

const fileSchema = `{"type":"object","additionalProperties":false,"properties":{"name":{"type":"string"},` +
	`"base64":{"type":"string"},"job_id":{"type":"string"},"index":{"type":"integer"}}}`

// listed returns a tool as this server lists it.
func listed(tool *model.Tool) *tree.Node {
	definition := provider.MCP(tool)
	rules := tool.FileRules()
	if rules.Max == 0 {
		return definition
	}
	const format = "Files of the types %s. Each is {name, base64}, or {job_id, index} for a file that a job has made."
	files := schema.OfType("array").
		AddText("description", fmt.Sprintf(format, strings.Join(rules.Accept, ", "))).
		Add("minItems", tree.NewInt(rules.Min)).
		Add("maxItems", tree.NewInt(rules.Max)).
		Add("items", tree.MustParse(fileSchema))
	name := filesArgument(tool)
	input := definition.Get("inputSchema")
	input = input.With("properties", cmp.Or(input.Get("properties"), tree.NewObject()).With(name, files))
	if rules.Min > 0 {
		input.Set("required", tree.NewStrings(append(input.Get("required").Strings(), name)))
	}
	return definition.With("inputSchema", input)
}

// takeFiles parts a call's files from the tool's own arguments.
func takeFiles(ctx context.Context, tool *model.Tool, arguments []byte) (rest []byte, _ []job.File, _ error) {
	if tool.FileRules().Max == 0 {
		return arguments, nil, nil
	}
	name := filesArgument(tool)
	list := member(arguments, name)
	if list == nil {
		return arguments, nil, nil
	}
	cursor := rawjson.NewCursor(list)
	if cursor.Peek() != '[' {
		return nil, nil, problem.Errorf(problem.InvalidInput, "%s must be an array", name)
	}
	var files []job.File
	for i := range cursor.Items() {
		if i == tool.FileRules().Max {
			return nil, nil, job.WrongCount(tool)
		}
		file, err := fileOf(ctx, cursor.Take().Text)
		if err != nil {
			return nil, nil, err
		}
		files = append(files, file)
	}
	return withoutMember(arguments, name), files, nil
}

// fileOf reads only the members that it needs, and decodes nothing yet, because no guard has let the call in.
func fileOf(ctx context.Context, item []byte) (job.File, error) {
	id, index := parseScalar(member(item, "job_id")), parseScalar(member(item, "index"))
	content := parseScalar(member(item, "base64"))
	switch {
	case content == nil && id.Is(tree.String) && index.IsInteger() && index.Text[0] != '-':
		return job.ClientOf(ctx).Resolve(ctx, tree.NewObject().Add("job_id", id).Add("index", index))
	case id != nil || !content.Is(tree.String):
		return job.File{}, problem.Errorf(problem.InvalidInput, "a file must be {name, base64} or {job_id, index}")
	}
	decode := sync.OnceValues(func() ([]byte, error) {
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(content.Text, "=\r\n"))
	})
	open := func(ctx context.Context) (io.ReadSeekCloser, error) {
		decoded, err := decode()
		if err != nil {
			return nil, problem.Errorf(problem.InvalidInput, "the content of a file is not base64: %v", err)
		}
		return job.OpenerOf(bytes.NewReader(decoded))(ctx)
	}
	return job.File{Name: parseScalar(member(item, "name")).Str(), Open: open}, nil
}

// asFailure gives an error from before a call the form that a call's errors have.
func asFailure(err error) error {
	if worded, ok := errors.AsType[*problem.Error](err); ok {
		return &toolc.Error{Code: worded.Code, Detail: worded.Detail, RetryAfter: worded.RetryAfter}
	}
	return err
}

// renderWithFiles is render with a block for each file that a job has made, as far as they fit a message.
func (r renderer) renderWithFiles(ctx context.Context, whole *toolc.Result, err error) *mcp.CallToolResult {
	if err != nil || len(whole.Files) == 0 {
		return r.render(whole, err)
	}
	shown := whole.ForModel()
	shown.Warnings = slices.Clone(shown.Warnings)
	var blocks []mcp.Content
	room := int64(largestAttachment)
	for _, file := range whole.Files {
		if file.Size > room {
			const format = "%q is left out, because one answer holds at most %d MiB of files."
			shown.Warnings = append(shown.Warnings, fmt.Sprintf(format, file.Name, largestAttachment>>20))
			continue
		}
		content, err := contentOf(ctx, file)
		if err != nil {
			const format = "%q is left out, because it cannot be read now."
			shown.Warnings = append(shown.Warnings, fmt.Sprintf(format, file.Name))
			continue
		}
		room -= file.Size
		blocks = append(blocks, r.blockFor(toolc.File{MIME: file.MIME, Size: len(content), Content: content}))
	}
	return r.assemble(shown, r.structured(whole.Value, shown.Value), blocks...)
}

func contentOf(ctx context.Context, file toolc.ResultFile) ([]byte, error) {
	content, err := file.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}
