package mcpserve

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/shape"
	"github.com/toolc/toolc/internal/text/phrase"
)

const (
	// questionID is what the question and its answer are called among a call's input requests.
	questionID = "approval"
	// mostShownBytes is how much of a body or of arguments a person is shown.
	mostShownBytes = 32 << 10
)

// A question is the cause of the error with which a call ends while a person is asked.
// The client gets it as the result.
type question struct {
	form   *mcp.ElicitParams
	ticket string
}

func (*question) Error() string { return "a person must approve the call" }

func (q *question) result() *mcp.CallToolResult {
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{questionID: q.form}, RequestState: q.ticket}
}

// formFor returns a form without fields, which a person accepts or declines.
func (p person) formFor(ctx context.Context, call toolc.Call) (*mcp.ElicitParams, error) {
	text, err := handle.DescriberOf(call.Tool)(ctx, call.Arguments)
	if err != nil {
		return nil, err
	}
	description, err := tree.ParseBytes(text)
	if err != nil {
		return nil, err
	}
	effects := strings.Join(strings.Fields(phrase.Clip(call.Tool.SideEffects(), 300)), " ")
	message := fmt.Sprintf("Allow %s? %s\n\n%s", call.Tool.Name(), effects, wordRequest(description))
	if files := p.filesFor(ctx, handle.Model(call.Tool)); files != nil {
		message += "\nFiles: " + strings.Join(files, ", ")
	}
	return &mcp.ElicitParams{
		Mode:            "form",
		Message:         visible(message),
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
	}, nil
}

// filesFor names the files that a call has brought, which are not among the arguments that middleware sees.
func (p person) filesFor(ctx context.Context, tool *model.Tool) []string {
	_, files, _ := takeFiles(ctx, tool, sentArguments(ctx, p.request.Params))
	var names []string
	for _, file := range files {
		names = append(names, strconv.Quote(phrase.Clip(file.Name, 200)))
	}
	return names
}

// wordRequest writes the description of a call as HTTP would. For a tool that sends no request, it has the arguments.
func wordRequest(description *tree.Node) string {
	if !description.Has("url") {
		return "Arguments: " + fitted(description.Get("arguments"))
	}
	lines := []string{description.Get("method").Str() + " " + description.Get("url").Str()}
	for _, header := range description.Get("headers").Entries() {
		lines = append(lines, header.Key+": "+header.Value.Str())
	}
	if body := description.Get("body"); body != nil {
		lines = append(lines, "", fitted(body))
	}
	if encoded := description.Get("body_base64"); encoded != nil {
		body, _ := base64.StdEncoding.DecodeString(encoded.Text)
		lines = append(lines, "", fitted(readable(body, description.At("headers", "Content-Type").Str())))
	}
	return strings.Join(lines, "\n")
}

// readable returns a body that is not text as a person can judge it: each part by itself, and bytes by their number.
func readable(body []byte, contentType string) *tree.Node {
	if utf8.Valid(body) {
		return tree.NewString(string(body))
	}
	size := tree.NewString(fmt.Sprintf("(%d bytes that are not text)", len(body)))
	_, parameters, _ := mime.ParseMediaType(contentType)
	reader := multipart.NewReader(bytes.NewReader(body), parameters["boundary"])
	parts := tree.NewArray()
	for {
		part, err := reader.NextRawPart()
		if err == io.EOF && len(parts.Items) > 0 {
			return parts
		}
		if err != nil {
			return size
		}
		content, _ := io.ReadAll(part)
		label := strings.TrimSpace(part.FormName() + " " + part.FileName())
		parts.Items = append(parts.Items, tree.NewObject().Add(label, readable(content, "")))
	}
}

// fitted returns a value as JSON, and says so first if that is not all of it.
func fitted(value *tree.Node) string {
	text, cut := shape.Truncate(value.JSON(), mostShownBytes)
	if cut != "" {
		return "THIS IS TOO LARGE TO SHOW WHOLE (" + cut + "), and all of it would be used:\n" + string(text)
	}
	if pretty := value.Pretty(); len(pretty) <= 2*mostShownBytes {
		return strings.TrimSpace(string(pretty))
	}
	return string(text)
}

// visible spells out the characters with which a model could hide or reorder a part of what the person reads.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}
