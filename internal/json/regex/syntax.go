package regex

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"
)

// quantifier matches "*", "+", "?" and counts such as "{2,5}", each with the "?" that makes it lazy.
var quantifier = regexp.MustCompile(`^([*+?]|\{\d+(,\d*)?\})\??`)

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
	checker := syntaxChecker{groupNames: map[string]bool{}}
	for rest := source; rest != ""; {
		token, err := checker.next(rest)
		if err != nil {
			return err
		}
		rest = rest[len(token):]
	}
	return nil
}

type syntaxChecker struct {
	// repeatable says whether a quantifier may follow the last token.
	repeatable bool
	groupNames map[string]bool
}

// next checks the token that rest starts with, and returns it.
func (c *syntaxChecker) next(rest string) (token string, err error) {
	token = firstToken(rest)
	switch token {
	case "[":
		c.repeatable = true
		return checkClass(rest)
	case "(":
		c.repeatable = false
		return c.checkGroupOpener(rest)
	case "*", "+", "?", "{":
		return c.checkQuantifier(rest)
	case "|", "^", "$", `\b`, `\B`:
		c.repeatable = false
	default:
		c.repeatable = true
	}
	return token, nil
}

func (c *syntaxChecker) checkGroupOpener(rest string) (opener string, err error) {
	opener = groupOpener.FindString(rest)
	if opener == "(" && strings.HasPrefix(rest, "(?") {
		return "", fmt.Errorf("ECMAScript has no group that starts with %.4q", rest)
	}
	name, isNamed := groupName(opener)
	if !isNamed {
		return opener, nil
	}
	if c.groupNames[name] {
		return "", fmt.Errorf("the group name in %q is used twice", opener)
	}
	c.groupNames[name] = true
	return opener, nil
}

// checkQuantifier is what refuses the possessive "a++" of Java and PCRE.
func (c *syntaxChecker) checkQuantifier(rest string) (token string, err error) {
	token = quantifier.FindString(rest)
	if token == "" {
		// A brace that starts no count is a plain character.
		c.repeatable = true
		return "{", nil
	}
	if !c.repeatable {
		return "", fmt.Errorf("%q has nothing to repeat", token[0])
	}
	c.repeatable = false
	return token, nil
}

// checkClass returns the character class that text starts with.
func checkClass(text string) (class string, err error) {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case ']':
			return text[:i+1], checkRanges(text[1:i])
		}
	}
	return "", errors.New("a '[' is never closed")
}

// checkRanges refuses ranges that only other dialects can spell.
func checkRanges(class string) error {
	if strings.Contains(class, `\x{`) {
		return errors.New(`ECMAScript has no \x{…} escape`)
	}
	// With a needless escape such as \_ the pattern is read in UTF-16 units, where
	// a range between two characters beyond U+FFFF is out of order.
	if strings.Contains(class, `\_`) && hasRangeOfSurrogatePairs(class) {
		return errors.New("a range of characters beyond U+FFFF stands beside an escape that Unicode mode refuses")
	}
	return nil
}

func hasRangeOfSurrogatePairs(class string) bool {
	runes := []rune(class)
	for i := 1; i+1 < len(runes); i++ {
		if runes[i] == '-' && utf16.RuneLen(runes[i-1]) == 2 {
			return true
		}
	}
	return false
}
