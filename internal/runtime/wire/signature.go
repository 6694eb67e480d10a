package wire

import (
	"bytes"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// signature is how the files of one kind begin. http.DetectContentType will not
// do: it lacks kinds that specs offer, such as TIFF, and cannot say that a file is not of some kind.
type signature struct {
	// names has the kind's media type, and then others that specs use for it, with spaces between.
	names string
	// start is the text at the offset. A "?" in it stands for any byte.
	start  string
	offset int
}

// signatures has the narrower kinds first.
var signatures = []signature{
	{names: "image/png", start: "\x89PNG\r\n\x1a\n"},
	{names: "image/jpeg image/jpg image/pjpeg", start: "\xff\xd8\xff"},
	{names: "image/gif", start: "GIF8?a"},
	{names: "image/webp", start: "RIFF????WEBP"},
	{names: "image/tiff image/tif", start: "II*\x00"},
	{names: "image/tiff image/tif", start: "MM\x00*"},
	{names: "image/bmp image/x-ms-bmp", start: "BM????\x00\x00\x00\x00"},
	{names: "image/x-icon image/vnd.microsoft.icon", start: "\x00\x00\x01\x00"},
	{names: "image/avif", start: "????ftypavi"},
	{names: "image/heic image/heif", start: "????ftyphei"},
	{names: "image/heif image/heic", start: "????ftypmif1"},
	{names: "image/svg+xml", start: "<svg"},
	{names: "audio/wav audio/wave audio/x-wav audio/vnd.wave", start: "RIFF????WAVE"},
	{names: "audio/mpeg audio/mp3", start: "ID3"},
	{names: "audio/mpeg audio/mp3", start: "\xff\xfb"},
	{names: "audio/mpeg audio/mp3", start: "\xff\xf3"},
	{names: "audio/flac audio/x-flac", start: "fLaC"},
	{names: "audio/ogg video/ogg application/ogg", start: "OggS"},
	{names: "audio/mp4 audio/m4a audio/x-m4a", start: "????ftypM4A"},
	{names: "video/quicktime", start: "????ftypqt"},
	{names: "video/3gpp audio/3gpp", start: "????ftyp3gp"},
	{names: "video/mp4 audio/mp4", start: "????ftyp"},
	{names: "video/webm audio/webm video/x-matroska", start: "\x1a\x45\xdf\xa3"},
	{names: "video/x-msvideo video/avi", start: "RIFF????AVI "},
	{names: "font/woff", start: "wOFF"},
	{names: "font/woff2", start: "wOF2"},
	{names: "text/vtt", start: "WEBVTT"},
	{names: "application/pdf", start: "%PDF-"},
	{names: "application/zip application/x-zip-compressed", start: "PK\x03\x04"},
	{names: "application/zip application/x-zip-compressed", start: "PK\x05\x06"},
	{names: "application/gzip application/x-gzip", start: "\x1f\x8b"},
	{names: "application/wasm", start: "\x00asm"},
	{names: "application/dicom", start: "DICM", offset: 128},
	{names: "application/x-tar application/tar", start: "ustar", offset: 257},
}

func (s signature) matches(content []byte) bool {
	if len(content) < s.offset+len(s.start) {
		return false
	}
	for i := range len(s.start) {
		if s.start[i] != '?' && s.start[i] != content[s.offset+i] {
			return false
		}
	}
	return true
}

// namesOf returns the media types of a file's kind, or nil if that is not known.
func namesOf(content []byte) []string {
	content = withoutXMLProlog(content)
	for _, s := range signatures {
		if s.matches(content) {
			return strings.Fields(s.names)
		}
	}
	return nil
}

// withoutXMLProlog skips what may stand before the root of an SVG image.
func withoutXMLProlog(content []byte) []byte {
	const longestProlog = 1024
	root := bytes.Index(content[:min(len(content), longestProlog)], []byte("<svg"))
	if root < 0 || !bytes.HasPrefix(content, []byte("<?xml")) {
		return content
	}
	return content[root:]
}

// recognise returns the one of the offered media types that a file's content shows it to be, or "".
func recognise(content []byte, offered []string) string {
	names := namesOf(content)
	for _, media := range offered {
		if slices.Contains(names, httpsyntax.Essence(media)) {
			return media
		}
	}
	for _, name := range names {
		// An API that takes anything at all does not ask what it is.
		asksForIt := func(media string) bool { return media != anyMedia && covers(media, name) }
		if slices.ContainsFunc(offered, asksForIt) {
			return name
		}
	}
	return ""
}

// mediaOfFile returns the offered media type that suits a file best. A file
// that is not recognised gets the usual one, unless it plainly is not of that kind and may be of another.
func mediaOfFile(content []byte, offered []string, usual string) string {
	if media := recognise(content, offered); media != "" {
		return media
	}
	if !hasSignature(usual) {
		return usual
	}
	for _, media := range offered {
		if !httpsyntax.IsRange(media) && !hasSignature(media) {
			return media
		}
	}
	return usual
}

func hasSignature(media string) bool {
	essence := httpsyntax.Essence(media)
	return slices.ContainsFunc(signatures, func(s signature) bool {
		return slices.Contains(strings.Fields(s.names), essence)
	})
}

const anyMedia = "*/*"

// covers reports whether an offer is the essence of a media type, or a range that it falls in.
func covers(offer, media string) bool {
	offer = httpsyntax.Essence(offer)
	prefix, suffix, isRange := strings.Cut(offer, "*")
	if !isRange {
		return offer == media
	}
	return offer == anyMedia || strings.HasPrefix(media, prefix) && strings.HasSuffix(media, suffix)
}
