package document

import (
	"encoding/json"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/toolc/toolc/internal/text/lazyregexp"
)

// YAML 1.2 takes every escape of JSON, but yaml.v3 refuses two: "\/", and a
// surrogate pair such as "\ud83d\ude00". Only the parser knows which backslashes
// are in double quotes, so theirs are hidden from it and put back afterwards.

// jsonEscape also matches an escaped backslash, so that the second one starts no escape.
var jsonEscape = lazyregexp.New(`\\\\|\\/|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`)

// escapeMask is the character that stands for a hidden backslash, so that columns stay as they are.
// The empty one hides nothing.
type escapeMask string

// Unicode keeps these characters for a program's own use.
const firstMask, lastMask = '\uFDD0', '\uFDEF'

// maskEscapes returns the text with those escapes hidden.
func maskEscapes(text string) (string, escapeMask) {
	if !strings.Contains(text, `\/`) && !strings.Contains(text, `\ud`) && !strings.Contains(text, `\uD`) {
		return text, ""
	}
	mask := unusedMask(text)
	if mask == "" {
		return text, ""
	}
	masked := jsonEscape.ReplaceAllStringFunc(text, func(escape string) string {
		if escape == `\\` {
			return escape
		}
		return strings.ReplaceAll(escape, `\`, string(mask))
	})
	return masked, mask
}

// unusedMask returns a character that the text neither has nor spells as an escape, or "".
func unusedMask(text string) escapeMask {
	upper := strings.ToUpper(text)
	for r := firstMask; r <= lastMask; r++ {
		if !strings.ContainsRune(text, r) && !strings.Contains(upper, fmt.Sprintf("%X", r)) {
			return escapeMask(r)
		}
	}
	return ""
}

// lift puts back what was hidden in the scalars under y.
func (m escapeMask) lift(y *yaml.Node) {
	if m == "" {
		return
	}
	for _, child := range y.Content {
		m.lift(child)
	}
	if y.Style&yaml.DoubleQuotedStyle != 0 {
		y.Value = m.unescape(y.Value)
	} else {
		y.Value = strings.ReplaceAll(y.Value, string(m), `\`)
	}
}

// unescape reads the hidden escapes in a scalar whose others the parser has read.
func (m escapeMask) unescape(value string) string {
	value = strings.ReplaceAll(value, string(m)+"/", "/")
	const half = len("ud83d")
	var out strings.Builder
	for {
		before, pair, found := strings.Cut(value, string(m))
		out.WriteString(before)
		if !found {
			return out.String()
		}
		end := half + len(m) + half
		quoted := `"\` + pair[:half] + `\` + pair[end-half:end] + `"`
		var character string
		// Only well-formed pairs were hidden, so this cannot fail.
		_ = json.Unmarshal([]byte(quoted), &character)
		out.WriteString(character)
		value = pair[end:]
	}
}
