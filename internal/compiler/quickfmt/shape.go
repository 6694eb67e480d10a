package quickfmt

import (
	"cmp"
	"go/token"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// A shape is a declaration with a blank for each name and for the text of each
// string: `const Name = "pets"` has the shape `const _ = "_"`.
const blank = "_"

// layout is a formatted shape, cut at its blanks.
type layout []string

// plainShape matches the declarations that gofmt lays out in the same way, however long their names are.
// They have no columns to align, and no body that it would keep on one line if it were short.
var plainShape = sync.OnceValue(func() *regexp.Regexp {
	const (
		code      = `(?:[_ .,*&!=:()\[\]]|map|struct\{\})*`
		oneLiner  = `type ` + code + `|const _ = "_"`
		thinType  = `type _ struct\{\n_\._\n\}`
		simple    = `(?:return )?` + code + `[_)]`
		literal   = `return _ \{` + code + `\}`
		condition = `if ` + code + `;?` + code + ` \{|\}`
		statement = `(?:` + simple + `|` + literal + `|` + condition + `)\n`
		function  = `func ` + code + ` \{\n(?:` + statement + `)+\}`
	)
	return regexp.MustCompile(`^(?:` + oneLiner + `|` + thinType + `|` + function + `)$`)
})

// appendByShape appends a declaration without comments, and reports whether its shape is plain.
func (f *Formatter) appendByShape(out []byte, code string) (_ []byte, ok bool) {
	f.takeApart(code)
	pieces, isKnown := f.layouts[string(f.shape)]
	if !isKnown {
		pieces = f.learn(string(f.shape))
	}
	if len(pieces) != len(f.names)+1 {
		return nil, false
	}
	for i, name := range f.names {
		out = append(out, pieces[i]...)
		out = append(out, name...)
	}
	return append(out, pieces[len(f.names)]...), true
}

// takeApart sets the shape and the names to those of some code.
func (f *Formatter) takeApart(code string) {
	f.shape = f.shape[:0]
	f.names = f.names[:0]
	for code != "" {
		word := firstWord(code)
		switch {
		case token.IsIdentifier(word):
			f.shape = append(f.shape, blank...)
			f.names = append(f.names, word)
		case word[0] == '"' && len(word) > 1:
			f.shape = append(f.shape, `"`+blank+`"`...)
			f.names = append(f.names, word[1:len(word)-1])
		default:
			f.shape = append(f.shape, word...)
		}
		code = code[len(word):]
	}
}

// firstWord returns the string, name, keyword or number that code starts with, or else its first byte.
func firstWord(code string) string {
	if code[0] == '"' {
		literal, _ := strconv.QuotedPrefix(code)
		return cmp.Or(literal, `"`)
	}
	end := 0
	for end < len(code) && isWordByte(code[end]) {
		end++
	}
	return code[:max(end, 1)]
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c >= utf8.RuneSelf
}

// learn records and returns the layout of a new shape.
func (f *Formatter) learn(shape string) layout {
	if f.layouts == nil {
		f.layouts = map[string]layout{}
	}
	f.layouts[shape] = layoutOf(shape)
	return f.layouts[shape]
}

func layoutOf(shape string) layout {
	// gofmt keeps the space at the end of a fragment.
	if !plainShape().MatchString(shape) || strings.HasSuffix(shape, " ") {
		return nil
	}
	formatted, err := gofmt(shape)
	if err != nil {
		return nil
	}
	return strings.Split(string(formatted), blank)
}
