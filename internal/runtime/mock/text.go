package mock

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/json/tree"
)

var formatted = map[string]string{
	"date-time": "2030-01-02T03:04:05Z", "date": "2030-01-02", "time": "03:04:05Z", "duration": "P1D",
	"email": "user@example.com", "idn-email": "user@example.com", "hostname": "example.com", "idn-hostname": "example.com",
	"ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "uuid": "00000000-0000-4000-8000-000000000001",
	"uri": "https://example.com/", "url": "https://example.com/", "iri": "https://example.com/",
	"uri-reference": "https://example.com/", "iri-reference": "https://example.com/", "uri-template": "https://example.com/{id}",
	"json-pointer": "/a", "relative-json-pointer": "0/a", "regex": "a+", "byte": "bW9jaw==", "int64": "1", "uint64": "1", "decimal": "1.5",
}

func (g *generator) text(flat *tree.Node, at place) string {
	if pattern := flat.Get("pattern"); pattern != nil {
		if text, ok := g.matching(pattern.Text, flat, at.nth); ok {
			return text
		}
	}
	if flat.Get("contentEncoding").Str() == "base64" {
		return formatted["byte"]
	}
	if text := formatted[flat.Get("format").Str()]; text != "" {
		return varied(text, at.nth, count(flat, "minLength", "maxLength", len(text)))
	}
	text := at.name
	if len(g.Texts) > 0 {
		text = g.Texts[g.choose(len(g.Texts))]
	}
	if at.nth > 0 {
		text = strconv.Itoa(at.nth) + text
	}
	runes := []rune(text)
	length := count(flat, "minLength", "maxLength", len(runes))
	return string(runes[:min(length, len(runes))]) + strings.Repeat("x", max(0, length-len(runes)))
}

// varied returns the nth text of a format, at the wanted length where the format has room for that.
func varied(text string, nth, length int) string {
	if strings.Contains(text, "example") {
		name := "example" + strings.Repeat("x", nth)
		if room := length - len(text) + len("example"); length != len(text) {
			name = (strings.Repeat("x", nth) + strings.Repeat("e", max(0, room)))[:max(0, room)]
		}
		return strings.Replace(text, "example", cmp.Or(name, "e"), 1)
	}
	if at := strings.LastIndexAny(text, "125"); at >= 0 {
		return text[:at] + strconv.Itoa((int(text[at]-'1')+nth)%9+1) + text[at+1:]
	}
	return text
}

var (
	lookaround    = regexp.MustCompile(`\(\?<?[=!](?:[^()\\]|\\.|\((?:[^()\\]|\\.)*\))*\)`)
	unicodeEscape = regexp.MustCompile(`\\u([0-9a-fA-F]{4})`)
)

// matching makes text for a pattern, repeating more until it is long enough.
// Lookaround is passed over, and the caller's check tells whether that mattered.
func (g *generator) matching(pattern string, flat *tree.Node, nth int) (string, bool) {
	re, err := syntax.Parse(unicodeEscape.ReplaceAllString(lookaround.ReplaceAllString(pattern, ""), `\x{$1}`), syntax.Perl)
	if err != nil {
		return "", false
	}
	least := count(flat, "minLength", "maxLength", 1)
	var out strings.Builder
	for extra := 0; extra <= least; extra = max(extra+1, least-utf8.RuneCountInString(out.String())) {
		out.Reset()
		spare := extra
		if g.spell(&out, re, &spare, nth); utf8.RuneCountInString(out.String()) >= least {
			break
		}
	}
	return out.String(), true
}

// spell writes one match. spare is how many repeats beyond the fewest it may still use.
func (g *generator) spell(out *strings.Builder, re *syntax.Regexp, spare *int, nth int) {
	least, most := re.Min, re.Max
	switch re.Op {
	case syntax.OpLiteral:
		out.WriteString(string(re.Rune))
	case syntax.OpCharClass:
		out.WriteRune(fromClass(re.Rune, nth+g.choose(62)))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		out.WriteByte("aA1!"[g.choose(4)])
	case syntax.OpAlternate:
		g.spell(out, re.Sub[g.choose(len(re.Sub))], spare, nth)
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		if re.Op != syntax.OpRepeat {
			least, most = map[syntax.Op]int{syntax.OpPlus: 1}[re.Op], map[syntax.Op]int{syntax.OpQuest: 2}[re.Op]-1
		}
		extra := *spare
		if most >= 0 {
			extra = min(extra, most-least)
		}
		*spare -= extra
		for i := 0; i < least+extra && out.Len() < longest; i++ {
			g.spell(out, re.Sub[0], spare, nth)
		}
	default:
		for _, sub := range re.Sub {
			g.spell(out, sub, spare, nth)
		}
	}
}

// fromClass picks a letter or digit if the class, given as ranges, has one.
func fromClass(ranges []rune, offset int) rune {
	const preferred = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890"
	for i := range len(preferred) {
		r := rune(preferred[(i+offset)%len(preferred)])
		for j := 0; j < len(ranges); j += 2 {
			if ranges[j] <= r && r <= ranges[j+1] {
				return r
			}
		}
	}
	if len(ranges) == 0 {
		return 'a'
	}
	return min(max(ranges[len(ranges)-2], '!'), ranges[len(ranges)-1])
}
