package mock

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

var (
	// lookaround matches a group such as (?=.*\d), which may hold one more level of groups.
	lookaround    = regexp.MustCompile(`\(\?<?[=!](?:[^()\\]|\\.|\((?:[^()\\]|\\.)*\))*\)`)
	unicodeEscape = regexp.MustCompile(`\\u([0-9a-fA-F]{4})`)
)

const (
	alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890"
	// forDot has one character of each kind that the rules for a password ask for.
	forDot = "aA1!"
)

// matching makes text for a pattern, repeating more until it has minLength characters.
// Lookaround is passed over, and the caller's check tells whether that mattered.
func (g *generator) matching(pattern string, minLength, nth int) (text string, ok bool) {
	pattern = lookaround.ReplaceAllString(pattern, "")
	pattern = unicodeEscape.ReplaceAllString(pattern, `\x{$1}`)
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return "", false
	}
	for repeats := 0; repeats <= minLength; {
		s := speller{generator: g, nth: nth, spareRepeats: repeats}
		s.spell(parsed)
		text = s.out.String()
		missing := minLength - utf8.RuneCountInString(text)
		if missing <= 0 {
			break
		}
		repeats = max(repeats+1, missing)
	}
	return text, true
}

// speller writes one match of a pattern.
type speller struct {
	*generator
	nth int
	// spareRepeats is how many repeats beyond the fewest it may still use.
	spareRepeats int
	out          strings.Builder
}

func (s *speller) spell(re *syntax.Regexp) {
	const unbounded = -1
	switch re.Op {
	case syntax.OpLiteral:
		s.out.WriteString(string(re.Rune))
	case syntax.OpCharClass:
		s.out.WriteRune(fromClass(re.Rune, s.nth+s.choose(len(alphanumerics))))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		s.out.WriteByte(forDot[s.choose(len(forDot))])
	case syntax.OpAlternate:
		s.spell(re.Sub[s.choose(len(re.Sub))])
	case syntax.OpStar:
		s.repeat(re.Sub[0], 0, unbounded)
	case syntax.OpPlus:
		s.repeat(re.Sub[0], 1, unbounded)
	case syntax.OpQuest:
		s.repeat(re.Sub[0], 0, 1)
	case syntax.OpRepeat:
		s.repeat(re.Sub[0], re.Min, re.Max)
	default:
		for _, sub := range re.Sub {
			s.spell(sub)
		}
	}
}

// repeat spends as many of the spare repeats as it can. A negative most is no bound.
func (s *speller) repeat(re *syntax.Regexp, least, most int) {
	extra := s.spareRepeats
	if most >= 0 {
		extra = min(extra, most-least)
	}
	s.spareRepeats -= extra
	for i := 0; i < least+extra && s.out.Len() < longest; i++ {
		s.spell(re)
	}
}

// fromClass picks a letter or digit if the class has one, and starts looking at
// offset. ranges holds the first and last character of each of the class's ranges.
func fromClass(ranges []rune, offset int) rune {
	if len(ranges) == 0 {
		return 'a'
	}
	for i := range len(alphanumerics) {
		r := rune(alphanumerics[(offset+i)%len(alphanumerics)])
		for j := 0; j < len(ranges); j += 2 {
			if ranges[j] <= r && r <= ranges[j+1] {
				return r
			}
		}
	}
	// The last range is the likeliest to hold a character that can be seen.
	first, last := ranges[len(ranges)-2], ranges[len(ranges)-1]
	return min(max(first, '!'), last)
}
