package wire

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// A body is built with a placeholder for each upload, as if that were the file's base64. Where a
// file is sent as bytes, the body then has the upload's mark. The uploads are put in afterwards.

// uploadOf returns the upload that a file's content stands for, or nil.
func (b *builder) uploadOf(content []byte) *pipe.Upload {
	i := slices.IndexFunc(b.uploads, func(u *pipe.Upload) bool { return bytes.Equal(u.Mark(), content) })
	if i < 0 {
		return nil
	}
	return b.uploads[i]
}

// opening returns what shows the kind of a file.
func (b *builder) opening(content []byte) []byte {
	if upload := b.uploadOf(content); upload != nil {
		return upload.Opening()
	}
	return content
}

// ownName returns the name that an uploaded file has on disk, or "".
func (b *builder) ownName(content []byte) string {
	upload := b.uploadOf(content)
	if upload == nil || !httpsyntax.ValidHeaderValue(upload.Filename) {
		return ""
	}
	return upload.Filename
}

// A gap is where in a body an upload goes.
type gap struct {
	start, end int
	piece      pipe.Piece
}

// splice cuts a request's body where its uploads go, and leaves a description of it for a dry run.
func (b *builder) splice(request *Request) {
	var gaps []gap
	for _, upload := range b.uploads {
		found, ok := findGap(request, upload)
		if !ok {
			const message = "is not a file, a body of text or base64 in JSON, so it cannot be uploaded; give its value"
			b.refuse(message, strings.Split(upload.Argument, ".")...)
			continue
		}
		gaps = append(gaps, found)
	}
	if gaps == nil {
		return
	}
	slices.SortFunc(gaps, func(a, b gap) int { return a.start - b.start })
	var described []byte
	at := 0
	for _, g := range gaps {
		g.piece.Text = request.Body[at:g.start]
		request.Piped = append(request.Piped, g.piece)
		described = append(append(described, g.piece.Text...), describe(g.piece.Upload)...)
		at = g.end
	}
	request.Piped = append(request.Piped, pipe.Piece{Text: request.Body[at:]})
	request.Body = append(described, request.Body[at:]...)
}

func findGap(request *Request, upload *pipe.Upload) (found gap, ok bool) {
	found.piece.Upload = upload
	standIn := upload.Mark()
	if !bytes.Contains(request.Body, standIn) {
		standIn = []byte(upload.Placeholder)
		media := httpsyntax.Essence(request.Header.Get("Content-Type"))
		switch {
		case bytes.Equal(request.Body, standIn):
			// The description of a body of text may only mention base64, as that of a PEM file does.
			if upload.IsDeclared {
				found.piece.Base64 = upload.Base64
			}
		case strings.HasPrefix(media, "multipart/") && isWholePart(request.Body, standIn):
			found.piece.Base64 = upload.Base64
		case upload.Base64 != nil && bytes.Contains(request.Body, fmt.Appendf(nil, "%q", standIn)):
			found.piece.Base64 = upload.Base64
		default:
			// The content would have to be escaped, and could not be validated.
			return gap{}, false
		}
	}
	found.start = bytes.Index(request.Body, standIn)
	found.end = found.start + len(standIn)
	return found, bytes.Count(request.Body, standIn) == 1
}

func isWholePart(body, content []byte) bool {
	return bytes.Contains(body, fmt.Appendf(nil, "\r\n\r\n%s\r\n--", content))
}

func describe(upload *pipe.Upload) string {
	if upload.Size < 0 {
		return "(an upload)"
	}
	return fmt.Sprintf("(an upload of %d bytes)", upload.Size)
}
