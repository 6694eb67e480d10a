package tree

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// deepest bounds the recursion over values that no stricter limit applies to.
// It is the bound of encoding/json.
const deepest = 10000

// SyntaxError says where and why text is not JSON.
type SyntaxError struct {
	Pos     Pos
	Message string
	// TooDeep is set when the text may be JSON but nests past the limit.
	TooDeep bool
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s at line %d, column %d", e.Message, e.Pos.Line, e.Pos.Column)
}

// ParseOptions adjusts Parse. The zero value suits trusted text.
type ParseOptions struct {
	// MaxDepth is how deeply arrays and objects may nest.
	MaxDepth int
	// File is recorded in every node.
	File uint16
	// OnDuplicate hears of each repeated key. The last value wins.
	OnDuplicate func(key string, at Pos)
}

// Parse reads one JSON value. Strings in the result share memory with text.
func Parse(text string, options ParseOptions) (*Node, error) {
	if options.MaxDepth <= 0 || options.MaxDepth > deepest {
		options.MaxDepth = deepest
	}
	p := parser{text: text, options: options, line: 1}
	root := p.value(1)
	if p.skipSpace(); p.err == nil && p.at < len(text) {
		p.unexpected("the end of the text")
	}
	if p.err != nil {
		return nil, p.err
	}
	return root, nil
}

// ParseBytes is Parse with no options.
func ParseBytes(data []byte) (*Node, error) { return Parse(string(data), ParseOptions{}) }

// MustParse is for JSON written in the program's own source.
func MustParse(text string) *Node {
	n, err := Parse(text, ParseOptions{})
	if err != nil {
		panic(err)
	}
	return n
}

type parser struct {
	text    string
	options ParseOptions
	at      int
	err     *SyntaxError

	line int32
	// columnZero is the line's start, moved on past the extra bytes of wide characters.
	columnZero int

	// Nodes are allocated in slabs, and children gather on shared stacks, so
	// that a large spec costs few allocations.
	slab    []Node
	items   []*Node
	members []Member
}

func (p *parser) pos() Pos { return Pos{p.line, int32(p.at - p.columnZero + 1)} }

func (p *parser) fail(message string) {
	if p.err == nil {
		p.err = &SyntaxError{Pos: p.pos(), Message: message}
	}
}

func (p *parser) unexpected(wanted string) {
	if p.at >= len(p.text) {
		p.fail("expected " + wanted + ", but the text ends")
		return
	}
	r, _ := utf8.DecodeRuneInString(p.text[p.at:])
	p.fail(fmt.Sprintf("expected %s, found %q", wanted, r))
}

func (p *parser) skipSpace() {
	for ; p.at < len(p.text); p.at++ {
		switch p.text[p.at] {
		case '\n':
			p.line++
			p.columnZero = p.at + 1
		case ' ', '\t', '\r':
		default:
			return
		}
	}
}

// take skips space and then c, if c comes next.
func (p *parser) take(c byte) bool {
	if p.skipSpace(); p.at < len(p.text) && p.text[p.at] == c {
		p.at++
		return true
	}
	return false
}

func (p *parser) newNode() *Node {
	if len(p.slab) == 0 {
		p.slab = make([]Node, min(256, (len(p.text)-p.at)/16+3))
	}
	n := &p.slab[0]
	p.slab = p.slab[1:]
	n.File, n.Pos = p.options.File, p.pos()
	return n
}

func (p *parser) value(depth int) *Node {
	p.skipSpace()
	n, rest := p.newNode(), p.text[p.at:]
	switch {
	case rest == "":
		p.unexpected("a value")
	case rest[0] == '"':
		n.Kind, n.Text = String, p.string()
	case (rest[0] == '{' || rest[0] == '[') && depth > p.options.MaxDepth:
		p.fail(fmt.Sprintf("values nest more than %d levels deep", p.options.MaxDepth))
		p.err.TooDeep = true
	case rest[0] == '{':
		n.Kind, n.Members = Object, p.object(depth)
	case rest[0] == '[':
		n.Kind, n.Items = Array, p.array(depth)
	case strings.HasPrefix(rest, "true"):
		n.Kind, n.Text, p.at = Bool, "true", p.at+4
	case strings.HasPrefix(rest, "false"):
		n.Kind, n.Text, p.at = Bool, "false", p.at+5
	case strings.HasPrefix(rest, "null"):
		n.Kind, p.at = Null, p.at+4
	default:
		length := numberLength(rest)
		if length == 0 {
			p.unexpected("a value")
		}
		n.Kind, n.Text, p.at = Number, rest[:length], p.at+length
	}
	return n
}

func (p *parser) array(depth int) []*Node {
	p.at++
	if p.take(']') {
		return nil
	}
	base := len(p.items)
	for p.err == nil {
		item := p.value(depth + 1)
		p.items = append(p.items, item)
		if p.take(']') {
			break
		}
		if !p.take(',') {
			p.unexpected("',' or ']'")
		}
	}
	items := slices.Clip(slices.Clone(p.items[base:]))
	p.items = p.items[:base]
	return items
}

func (p *parser) object(depth int) []Member {
	p.at++
	if p.take('}') {
		return nil
	}
	base := len(p.members)
	for p.err == nil {
		if p.skipSpace(); !strings.HasPrefix(p.text[p.at:], `"`) {
			p.unexpected("a key in double quotes")
			break
		}
		m := Member{Pos: p.pos()}
		if m.Key = p.string(); !p.take(':') {
			p.unexpected("':'")
			break
		}
		m.Value = p.value(depth + 1)
		p.members = append(p.members, m)
		if p.take('}') {
			break
		}
		if !p.take(',') {
			p.unexpected("',' or '}'")
		}
	}
	members := slices.Clip(Deduplicate(slices.Clone(p.members[base:]), p.options.OnDuplicate))
	p.members = p.members[:base]
	return members
}

// Deduplicate gives a repeated key its first place and its last value, in
// place, and tells onDuplicate, if there is one.
func Deduplicate(members []Member, onDuplicate func(key string, at Pos)) []Member {
	var index map[string]int
	if len(members) > 24 {
		index = make(map[string]int, len(members))
	}
	kept := members[:0]
	for _, m := range members {
		first, seen := index[m.Key]
		if index == nil {
			first = slices.IndexFunc(kept, func(k Member) bool { return k.Key == m.Key })
			seen = first >= 0
		}
		if seen {
			kept[first].Value = m.Value
			if onDuplicate != nil {
				onDuplicate(m.Key, m.Pos)
			}
			continue
		}
		if index != nil {
			index[m.Key] = len(kept)
		}
		kept = append(kept, m)
	}
	return kept
}

// string reads a quoted string. Like encoding/json, it turns bad UTF-8 and
// lone surrogates into U+FFFD.
func (p *parser) string() string {
	p.at++
	var rebuilt []byte
	start := p.at
	for p.at < len(p.text) && p.err == nil {
		c := p.text[p.at]
		switch {
		case c == '"':
			tail := p.text[start:p.at]
			p.at++
			if rebuilt == nil {
				return tail
			}
			return string(append(rebuilt, tail...))
		case c == '\\':
			rebuilt = append(rebuilt, p.text[start:p.at]...)
			rebuilt = utf8.AppendRune(rebuilt, p.escape())
			start = p.at
		case c < ' ':
			p.fail("a string holds a line break or control character that must be escaped")
		case c < utf8.RuneSelf:
			p.at++
		default:
			r, size := utf8.DecodeRuneInString(p.text[p.at:])
			if size == 1 {
				rebuilt = utf8.AppendRune(append(rebuilt, p.text[start:p.at]...), r)
				start = p.at + 1
			}
			p.at += size
			p.columnZero += size - 1
		}
	}
	p.unexpected("the closing '\"'")
	return ""
}

func (p *parser) escape() rune {
	rest := p.text[p.at:]
	if len(rest) > 1 {
		if i := strings.IndexByte(`"\/bfnrt`, rest[1]); i >= 0 {
			p.at += 2
			return rune("\"\\/\b\f\n\r\t"[i])
		}
	}
	r, ok := unicodeEscape(rest)
	if !ok {
		p.fail("a string holds an unknown escape; write a backslash as \\\\")
		return utf8.RuneError
	}
	p.at += 6
	if low, ok := unicodeEscape(rest[6:]); ok {
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			p.at += 6
			return pair
		}
	}
	return r
}

func unicodeEscape(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	code, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(code), err == nil
}
