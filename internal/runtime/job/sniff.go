package job

import (
	"bytes"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/text/charset"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// sniffBytes is how much of a file is looked at. An SVG may open with a long comment.
const sniffBytes = 4 << 10

const (
	unknownType = "application/octet-stream"
	plainText   = "text/plain"
	zipArchive  = "application/zip"
)

// signatures holds common formats that net/http does not know, or takes for video/mp4.
var signatures = []struct {
	offset       int
	magic, media string
}{
	{0, "II*\x00", "image/tiff"},
	{0, "MM\x00*", "image/tiff"},
	{0, "\x00\x00\x00\x0cJXL ", "image/jxl"},
	{0, "fLaC\x00", "audio/flac"},
	{0, "\xff\xfb", "audio/mpeg"},
	{0, "\xff\xf3", "audio/mpeg"},
	{0, "\xff\xf1", "audio/aac"},
	{0, "7z\xbc\xaf\x27\x1c", "application/x-7z-compressed"},
	{0, "\x28\xb5\x2f\xfd", "application/zstd"},
	{4, "ftypavi", "image/avif"},
	{4, "ftyphei", "image/heic"},
	{4, "ftypmif1", "image/heif"},
	{4, "ftypM4A ", "audio/mp4"},
	{4, "ftypqt  ", "video/quicktime"},
	{4, "ftypiso", "video/mp4"},
	{257, "ustar\x00", "application/x-tar"},
}

// otherNames lists what else a catalog may call a type that is sniffed. The first is preferred.
var otherNames = map[string][]string{
	"application/ogg":    {"audio/ogg", "video/ogg"},
	"application/x-gzip": {"application/gzip"},
	"audio/mpeg":         {"audio/mp3"},
	"audio/wave":         {"audio/wav", "audio/x-wav"},
	"image/heic":         {"image/heif"},
	"image/heif":         {"image/heic"},
	"image/x-icon":       {"image/vnd.microsoft.icon"},
	"video/avi":          {"video/x-msvideo"},
	"video/webm":         {"audio/webm", "video/x-matroska"},
}

// judgeType returns the type of a file that starts with head, and whether accept lists it.
//
// Bytes cannot tell every type apart: CSV is text, and a .docx is a zip archive. Such a file passes
// for any listed type that its bytes allow, and only there is the declared type asked which.
func judgeType(head []byte, declared string, accept []string) (media string, accepted bool) {
	sniffed := sniff(head)
	declared = httpsyntax.Essence(declared)
	if isListed(declared, accept) && mayBe(declared, sniffed, head) {
		return declared, true
	}
	for _, name := range append([]string{sniffed}, otherNames[sniffed]...) {
		if isListed(name, accept) {
			return name, true
		}
	}
	for _, listed := range accept {
		if listed == unknownType {
			return sniffed, true
		}
		if mayBe(listed, sniffed, head) {
			return listed, true
		}
	}
	return sniffed, false
}

func isListed(media string, accept []string) bool {
	kind, _, _ := strings.Cut(media, "/")
	// An SVG can hold scripts and is no bitmap, so a tool has to ask for it by name.
	inRange := media != "image/svg+xml" && slices.Contains(accept, kind+"/*")
	return inRange || slices.Contains(accept, media)
}

func sniff(head []byte) string {
	for _, s := range signatures {
		if len(head) > s.offset && bytes.HasPrefix(head[s.offset:], []byte(s.magic)) {
			return s.media
		}
	}
	media := httpsyntax.Essence(http.DetectContentType(head))
	// Some signatures are so short that text can start with them, as "BMI,height" does with a bitmap's.
	canBeText := strings.HasPrefix(media, "text/") || media == "application/pdf" || media == "application/postscript"
	if !canBeText && !slices.ContainsFunc(head, isBinaryByte) {
		return plainText
	}
	return media
}

func isBinaryByte(b byte) bool { return b < ' ' && !strings.ContainsRune("\t\n\f\r\x1b", rune(b)) }

// mayBe reports whether a file of a sniffed type can be of a narrower one.
func mayBe(narrower, sniffed string, head []byte) bool {
	if httpsyntax.IsRange(narrower) || !isMediaType(narrower) {
		return false
	}
	if sniffed == zipArchive {
		isZipped := func(mark string) bool { return strings.Contains(narrower, mark) }
		return slices.ContainsFunc([]string{"+zip", "openxmlformats", "opendocument", "java-archive"}, isZipped)
	}
	if !strings.HasPrefix(sniffed, "text/") {
		return false
	}
	text, _ := charset.Decode(head)
	text = strings.TrimSpace(text)
	switch {
	case narrower == "image/svg+xml":
		return strings.HasPrefix(text, "<") && strings.Contains(text, "<svg")
	case strings.HasSuffix(narrower, "xml"):
		return strings.HasPrefix(text, "<")
	case httpsyntax.IsJSON(narrower):
		return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	}
	return httpsyntax.IsText(narrower)
}

// isMediaType reports whether a text can stand as a Content-Type, and in the contract's documents.
func isMediaType(text string) bool {
	essence, _, err := mime.ParseMediaType(text)
	return err == nil && strings.Contains(essence, "/") && len(text) <= longestName
}
