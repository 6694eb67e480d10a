package mcpserve

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/rawjson"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

const (
	// largestAttachment bounds a file that is sent whole. It travels as base64 in one message.
	largestAttachment = 16 << 20
	// firstWithAudio is the first revision of the protocol that has blocks of audio.
	firstWithAudio = "2025-03-26"
)

// fileIn returns the file that a value stands for, if it is exactly {mime, size, base64}.
func fileIn(value json.RawMessage) (file toolc.File, ok bool) {
	members := 0
	cursor := rawjson.NewCursor(value)
	for key := range cursor.Keys() {
		name := string(key.Name())
		if name != "mime" && name != "size" && name != "base64" {
			return file, false
		}
		cursor.Take()
		members++
	}
	if members != 3 || json.Unmarshal(value, &file) != nil {
		return file, false
	}
	return file, file.Size == len(file.Content)
}

// renderFile gives a file as a block of its own kind. The text only describes
// it, since base64 costs a model many tokens and tells it nothing.
func (r renderer) renderFile(whole *toolc.Result, file toolc.File) *mcp.CallToolResult {
	shown := *whole
	shown.Value = tree.NewObject().AddText("mime", file.MIME).Add("size", tree.NewInt(file.Size)).JSON()

	// A program that reads structuredContent finds a small file there too.
	structured := whole.Value
	if !bytes.Equal(whole.ForModel().Value, whole.Value) {
		structured = r.structured(whole.Value, shown.Value)
	}
	if file.Size > largestAttachment {
		shown.Cut = fmt.Sprintf("the file is left out, because it is larger than %d MiB", largestAttachment>>20)
		return r.assemble(&shown, structured)
	}
	return r.assemble(&shown, structured, r.blockFor(file))
}

func (r renderer) blockFor(file toolc.File) mcp.Content {
	media := httpsyntax.Essence(file.MIME)
	// Many servers send every file as bytes of no particular kind.
	if strings.HasSuffix(media, "/octet-stream") {
		media = httpsyntax.Essence(http.DetectContentType(file.Content))
	}
	knowsAudio := r.revision == "" || r.revision >= firstWithAudio
	switch {
	case strings.HasPrefix(media, "image/"):
		return &mcp.ImageContent{MIMEType: media, Data: file.Content}
	case strings.HasPrefix(media, "audio/") && knowsAudio:
		return &mcp.AudioContent{MIMEType: media, Data: file.Content}
	}
	// A resource must have a URI, although this one cannot be fetched again.
	uri := "toolc://result/" + url.PathEscape(r.tool.Name)
	return &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: uri, MIMEType: file.MIME, Blob: file.Content}}
}
