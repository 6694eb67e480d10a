package regex

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"
)

var (
	groupOpener = regexp.MustCompile(`^\((\?(:|=|!|<=|<!|<[A-Za-z_$][\w$]*>))?`)
	counted     = regexp.MustCompile(`^\{\d+(,\d*)?\}`)
	delimited   = regexp.MustCompile(`(?s)^/(\^.*|.*\$)/[gmu]*$`)
	posixClass  = regexp.MustCompile(`\[:[a-z]+:\]`)
)

// Translate rewrites what specs borrow from other dialects, where ECMAScript
// has the same thing under another spelling.
func Translate(source string) string {
	if m := delimited.FindStringSubmatch(source); m != nil {
		source = m[1]
	}
	if !strings.ContainsAny(source, `\:P`) {
		return source
	}
	classes := map[string]string{
		"alpha": "A-Za-z", "digit": "0-9", "alnum": "A-Za-z0-9", "upper": "A-Z", "lower": "a-z", "xdigit": "0-9A-Fa-f",
		"space": `\s`, "blank": ` \t`, "ascii": `\x00-\x7F`, "print": " -~", "graph": "!-~", "punct": "!-/:-@\\[-`{-~", "cntrl": `\x00-\x1F\x7F`,
	}
	var out strings.Builder
	inClass := false
	for rest := source; rest != ""; {
		length, text := 1, ""
		switch {
		case strings.HasPrefix(rest, `\p{`) && strings.Contains(rest, "}"):
			length = strings.IndexByte(rest, '}') + 1
			if text = classes[strings.ToLower(rest[3:length-1])]; text != "" && !inClass {
				text = "[" + text + "]"
			}
		case rest[0] == '\\' && len(rest) > 1:
			if length = 2; !inClass {
				text = map[byte]string{'A': "^", 'z': "$", 'Z': "$"}[rest[1]]
			}
		case inClass && strings.HasPrefix(rest, "[:") && posixClass.MatchString(rest):
			name, _, _ := strings.Cut(rest[2:], ":]")
			if text = classes[name]; text != "" {
				length = len(name) + 4
			}
		case !inClass && strings.HasPrefix(rest, "(?P<"):
			length, text = 4, "(?<"
		case rest[0] == '[' || rest[0] == ']':
			inClass = rest[0] == '['
		}
		if text == "" {
			text = rest[:length]
		}
		out.WriteString(text)
		rest = rest[length:]
	}
	return out.String()
}

// Check returns why a pattern is not ECMAScript that toolc can run, or nil.
// Both Go engines accept more than a JavaScript client of the catalog would.
func Check(source string) error {
	if err := CheckSyntax(source); err != nil {
		return err
	}
	_, err := Compile(source, DefaultTimeout)
	return err
}

// CheckSyntax looks for the extensions of other dialects. Compiling finds the plainer faults.
func CheckSyntax(source string) error {
	repeatable := false
	names := map[string]bool{}
	for rest := source; rest != ""; {
		length := 1
		switch c := rest[0]; {
		case c == '\\':
			length = min(2, len(rest))
			repeatable = !strings.HasPrefix(rest, `\b`) && !strings.HasPrefix(rest, `\B`)
		case c == '[':
			var err error
			if length, err = checkClass(rest); err != nil {
				return err
			}
			repeatable = true
		case c == '(':
			opener := groupOpener.FindString(rest)
			if length, repeatable = len(opener), false; strings.HasPrefix(rest, "(?") && length == 1 {
				return fmt.Errorf("ECMAScript has no group that starts with %.4q", rest)
			}
			if names[opener] {
				return fmt.Errorf("the group name in %q is used twice", opener)
			}
			names[opener] = strings.HasSuffix(opener, ">")
		case c == '*' || c == '+' || c == '?' || c == '{' && counted.MatchString(rest):
			if !repeatable {
				return fmt.Errorf("%q has nothing to repeat", c)
			}
			if length, repeatable = max(1, len(counted.FindString(rest))), false; strings.HasPrefix(rest[length:], "?") {
				length++
			}
		default:
			repeatable = c != '|' && c != '^' && c != '$'
		}
		rest = rest[length:]
	}
	return nil
}

// checkClass returns the length of the character class that text starts with.
func checkClass(text string) (int, error) {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case ']':
			return i + 1, checkRanges(text[1:i])
		}
	}
	return 0, errors.New("a '[' is never closed")
}

// checkRanges refuses ranges that only other dialects can spell.
func checkRanges(class string) error {
	if strings.Contains(class, `\x{`) {
		return errors.New(`ECMAScript has no \x{…} escape`)
	}
	// With a needless escape such as \_ the pattern is read in UTF-16 units, where
	// a range between two characters beyond U+FFFF is out of order.
	runes := []rune(class)
	for i := 1; i+1 < len(runes); i++ {
		if runes[i] == '-' && utf16.RuneLen(runes[i-1]) == 2 && strings.Contains(class, `\_`) {
			return errors.New("a range of characters beyond U+FFFF stands beside an escape that Unicode mode refuses")
		}
	}
	return nil
}
