package httpsyntax

import "strings"

// Essence returns a media type in lower case and without its parameters:
// "Text/HTML; charset=utf-8" gives "text/html". Of a list, it takes the first.
func Essence(media string) string {
	media, _, _ = strings.Cut(media, ";")
	media, _, _ = strings.Cut(media, ",")
	return strings.ToLower(strings.TrimSpace(media))
}

// IsJSON reports whether the essence of a media type is JSON.
func IsJSON(essence string) bool {
	_, subtype, _ := strings.Cut(essence, "/")
	if subtype == "json" || subtype == "x-json" {
		return true
	}
	return strings.HasSuffix(subtype, "+json") || strings.HasPrefix(subtype, "x-amz-json")
}

// IsText reports whether the essence of a media type is text other than one JSON value.
func IsText(essence string) bool {
	kind, subtype, _ := strings.Cut(essence, "/")
	// In a type such as application/atom+xml, the suffix names the syntax.
	syntax := subtype[strings.LastIndexByte(subtype, '+')+1:]
	switch strings.TrimPrefix(syntax, "x-") {
	case "xml", "yaml", "toml", "csv", "javascript", "graphql", "sql", "jwt", "www-form-urlencoded",
		"ndjson", "jsonl", "jsonlines", "json-seq":
		return true
	}
	return kind == "text"
}

// IsBinary reports whether the essence of a media type is known not to be text.
func IsBinary(essence string) bool {
	kind, subtype, _ := strings.Cut(essence, "/")
	switch kind {
	case "image", "audio", "video", "font":
		return true
	}
	return subtype == "octet-stream" || subtype == "pdf"
}

// IsRange reports whether the essence of a media type has a wildcard, as image/* has, and so cannot be sent.
func IsRange(essence string) bool { return strings.Contains(essence, "*") }
