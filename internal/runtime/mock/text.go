package mock

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// textOfFormat uses only hosts and addresses that are reserved for examples.
var textOfFormat = map[string]string{
	"byte":                  "bW9jaw==",
	"date":                  "2030-01-02",
	"date-time":             "2030-01-02T03:04:05Z",
	"decimal":               "1.5",
	"duration":              "P1D",
	"email":                 "user@example.com",
	"hostname":              "example.com",
	"idn-email":             "user@example.com",
	"idn-hostname":          "example.com",
	"int64":                 "1",
	"ipv4":                  "192.0.2.1",
	"ipv6":                  "2001:db8::1",
	"iri":                   "https://example.com/",
	"iri-reference":         "https://example.com/",
	"json-pointer":          "/a",
	"regex":                 "a+",
	"relative-json-pointer": "0/a",
	"time":                  "03:04:05Z",
	"uint64":                "1",
	"uri":                   "https://example.com/",
	"uri-reference":         "https://example.com/",
	"uri-template":          "https://example.com/{id}",
	"url":                   "https://example.com/",
	"uuid":                  "00000000-0000-4000-8000-000000000001",
}

func (g *generator) text(flat *tree.Node, at place) string {
	if pattern := flat.Get("pattern"); pattern != nil {
		if text, ok := g.matching(pattern.Text, stringLength.nearest(flat, 1), at.nth); ok {
			return text
		}
	}
	if flat.Get("contentEncoding").Str() == "base64" {
		return textOfFormat["byte"]
	}
	if usual, known := textOfFormat[flat.Get("format").Str()]; known {
		return vary(usual, at.nth, stringLength.nearest(flat, len(usual)))
	}
	return g.freeText(flat, at)
}

// freeText returns the property's name, or one of Texts, cut or padded to fit.
func (g *generator) freeText(flat *tree.Node, at place) string {
	text := at.name
	if len(g.Texts) > 0 {
		text = g.Texts[g.choose(len(g.Texts))]
	}
	if at.nth > 0 {
		// The number goes first, where cutting leaves it.
		text = strconv.Itoa(at.nth) + text
	}
	runes := []rune(text)
	length := stringLength.nearest(flat, len(runes))
	if length < len(runes) {
		return string(runes[:length])
	}
	return string(runes) + strings.Repeat("x", length-len(runes))
}

// vary returns the nth text of a format, at the wanted length where the format has room for that.
func vary(usual string, nth, length int) string {
	if strings.Contains(usual, exampleHost) {
		return varyHost(usual, nth, length)
	}
	// In each text above, the last of these digits can be any from 1 to 9.
	at := strings.LastIndexAny(usual, "125")
	if at < 0 {
		return usual
	}
	digit := (int(usual[at]-'1')+nth)%9 + 1
	return usual[:at] + strconv.Itoa(digit) + usual[at+1:]
}

const exampleHost = "example"

func varyHost(usual string, nth, length int) string {
	mark := strings.Repeat("x", nth)
	host := exampleHost + mark
	if length != len(usual) {
		room := max(0, len(exampleHost)+length-len(usual))
		padded := mark + strings.Repeat("e", room)
		host = cmp.Or(padded[:room], "e")
	}
	return strings.Replace(usual, exampleHost, host, 1)
}
