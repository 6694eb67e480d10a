package upstream

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Mask stands where a secret was.
const Mask = "***"

const (
	// Masking every occurrence of anything shorter than shortestSecret would garble the text around it.
	shortestSecret = 4
	// A user name, or the value of a header with an innocent name, counts as a secret from this length.
	shortestKey = 16
	// longestEscape is how many bytes one byte of a secret is taken to grow to, as "+" does in "%25252B".
	longestEscape = 12
)

// secrets is what one request carries that no error may show.
type secrets struct {
	values []string
	// spellings matches the values. It is compiled when first needed, which a call that succeeds never does.
	spellings *regexp.Regexp
}

// add records secrets, and the token, key or password inside each.
func (s *secrets) add(values ...string) {
	for _, value := range values {
		for _, part := range partsOf(value) {
			if len(part) >= shortestSecret && !slices.Contains(s.values, part) {
				s.values = append(s.values, part)
			}
		}
	}
	s.spellings = nil
}

// partsOf returns a secret, and what is secret by itself in "Bearer TOKEN", "name=VALUE" or "USER:PASSWORD".
func partsOf(secret string) []string {
	at := strings.IndexAny(secret, " :=")
	if at < 0 {
		return []string{secret}
	}
	before, after := secret[:at], secret[at+1:]
	// Many APIs take their key as the user name, with an empty or token password.
	userIsKey := secret[at] == ':' && (len(before) >= shortestKey || len(after) < shortestSecret)
	if userIsKey {
		return []string{secret, after, before}
	}
	return []string{secret, after}
}

// mask replaces each secret in the text, however URLs, JSON or HTML have escaped it.
func (s *secrets) mask(text string) string {
	if !slices.ContainsFunc(s.values, func(secret string) bool { return mayHold(text, secret) }) {
		return text
	}
	if s.spellings == nil {
		s.spellings = compileSpellings(s.values)
	}
	return s.spellings.ReplaceAllLiteralString(text, Mask)
}

// mayHold rules out most texts far faster than the pattern of
// the secret's spellings could. Each of those has its letters and digits as they are.
func mayHold(text, secret string) bool {
	encoded := base64.StdEncoding.EncodeToString([]byte(secret))
	return holdsEachRun(text, secret) || holdsEachRun(text, encoded)
}

func holdsEachRun(text, secret string) bool {
	for run := range strings.FieldsFuncSeq(secret, mayBeEscaped) {
		if !strings.Contains(text, run) {
			return false
		}
	}
	return true
}

func mayBeEscaped(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

func (s *secrets) occurIn(text string) bool { return s.mask(text) != text }

// longestSpelling returns how many bytes one occurrence of a secret can take.
func (s *secrets) longestSpelling() int {
	longest := 0
	for _, value := range s.values {
		longest = max(longest, len(value))
	}
	return longest * longestEscape
}

func compileSpellings(values []string) *regexp.Regexp {
	// The longest go first, so that a secret is not masked in part because it starts with another.
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	var patterns []string
	for _, value := range slices.SortedFunc(slices.Values(values), longestFirst) {
		encoded := base64.StdEncoding.EncodeToString([]byte(value))
		patterns = append(patterns, anySpelling(value), anySpelling(encoded))
	}
	return regexp.MustCompile(strings.Join(patterns, "|"))
}

// anyEscape matches one character as a URL (perhaps twice over), JSON, HTML or a form escapes it.
const anyEscape = `(?:%(?:25)*[[:xdigit:]]{2}){1,4}?|\\+u[[:xdigit:]]{4}|&#?\w{2,6};|\+`

// anySpelling returns a pattern for a secret in which each sign may be escaped.
func anySpelling(secret string) string {
	// A server's callers bring secrets too, and the pattern of a huge one would take minutes to compile and match.
	// So only its start is spelt out, and all that follows that in a text is masked with it.
	const mostBytes, mostSigns = 4096, 256
	var pattern strings.Builder
	signs := 0
	for i, r := range secret {
		if i >= mostBytes || signs == mostSigns {
			return pattern.String() + `(?s:.*)`
		}
		if mayBeEscaped(r) {
			signs++
			pattern.WriteString(`(?:` + anyEscape + `|\\*` + regexp.QuoteMeta(string(r)) + `)`)
		} else {
			pattern.WriteRune(r)
		}
	}
	return pattern.String()
}

// withoutUnfinished returns a masked text that was cut off, less any start of a secret at its end.
func (s *secrets) withoutUnfinished(text string) string {
	// An escaped secret has no white space in it, so the last word covers any spelling of one.
	lastWord := strings.LastIndexFunc(text, unicode.IsSpace) + 1
	end := max(lastWord, len(text)-s.longestSpelling())
	for _, value := range s.values {
		for length := range len(value) {
			if strings.HasSuffix(text, value[:length]) {
				end = min(end, len(text)-length)
			}
		}
	}
	return strings.ToValidUTF8(text[:end], "")
}
