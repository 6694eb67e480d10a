package tree

import (
	"fmt"
	"strings"
	"sync"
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
	// Separable suits a large tree of which only parts are kept, since it lets the rest be freed.
	Separable bool
}

// Parse reads one JSON value. Strings in the result share memory with text.
func Parse(text string, options ParseOptions) (*Node, error) {
	p := parsers.Get().(*parser)
	defer p.release()
	return p.parse(text, options)
}

// parsers keeps the stacks of one parse for the next, since growing them costs a short text more than reading it.
var parsers = sync.Pool{New: func() any { return new(parser) }}

// release forgets the last text. Stacks that are small enough to clear quickly stay.
func (p *parser) release() {
	const longestKept = 32
	items, members := p.items[:cap(p.items)], p.members[:cap(p.members)]
	if len(items) > longestKept || len(members) > longestKept {
		return
	}
	clear(items)
	clear(members)
	*p = parser{items: items[:0], members: members[:0]}
	parsers.Put(p)
}

func (p *parser) parse(text string, options ParseOptions) (*Node, error) {
	if options.MaxDepth <= 0 || options.MaxDepth > deepest {
		options.MaxDepth = deepest
	}
	p.text, p.options, p.line = text, options, 1
	root := p.value(1)
	p.skipSpace()
	if p.err == nil && p.at < len(text) {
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
	// at is the index of the next byte to read.
	at int
	// err is the first fault. Once it is set, every loop ends and the nodes are thrown away.
	err *SyntaxError

	line int32
	// columnZero is the line's start, moved on past the extra bytes of wide characters.
	columnZero int

	// Nodes are allocated in slabs, and children gather on shared stacks, so
	// that a large spec costs few allocations.
	slab    []Node
	items   []*Node
	members []Member
	// lent is nil unless the tree is only borrowed.
	lent *lentMemory
}

func (p *parser) pos() Pos { return Pos{Line: p.line, Column: int32(p.at - p.columnZero + 1)} }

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

// sees skips space, and reports whether c comes next.
func (p *parser) sees(c byte) bool {
	p.skipSpace()
	return p.at < len(p.text) && p.text[p.at] == c
}

// take skips space and then c, if c comes next.
func (p *parser) take(c byte) bool {
	if !p.sees(c) {
		return false
	}
	p.at++
	return true
}

func (p *parser) newNode() *Node {
	// One node keeps its whole slab alive, and an array or object in there would keep all that it holds.
	if p.options.Separable && (p.sees('{') || p.sees('[')) {
		return &Node{File: p.options.File, Pos: p.pos()}
	}
	if len(p.slab) == 0 {
		p.slab = p.newSlab()
	}
	n := &p.slab[0]
	p.slab = p.slab[1:]
	n.File = p.options.File
	n.Pos = p.pos()
	return n
}

// newSlab is sized by the text that remains, so that a short value gets a small one.
func (p *parser) newSlab() []Node {
	const smallestSlab, largestSlab, bytesPerNode = 3, 256, 16
	expected := (len(p.text) - p.at) / bytesPerNode
	size := min(smallestSlab+expected, largestSlab)
	if p.lent != nil {
		return p.lent.nodes.take(size)
	}
	return make([]Node, size)
}

func (p *parser) value(depth int) *Node {
	p.skipSpace()
	n := p.newNode()
	if p.at == len(p.text) {
		p.unexpected("a value")
		return n
	}
	switch p.text[p.at] {
	case '"':
		n.Kind = String
		n.Text = p.string()
	case '{':
		n.Kind = Object
		n.Members = p.object(depth)
	case '[':
		n.Kind = Array
		n.Items = p.array(depth)
	case 't':
		n.Kind = Bool
		n.Text = p.word("true")
	case 'f':
		n.Kind = Bool
		n.Text = p.word("false")
	case 'n':
		n.Kind = Null
		p.word("null")
	default:
		n.Kind = Number
		n.Text = p.number()
	}
	return n
}

func (p *parser) word(word string) string {
	if !strings.HasPrefix(p.text[p.at:], word) {
		p.unexpected("a value")
		return ""
	}
	p.at += len(word)
	return word
}

func (p *parser) number() string {
	rest := p.text[p.at:]
	length := numberLength(rest)
	if length == 0 {
		p.unexpected("a value")
	}
	p.at += length
	return rest[:length]
}

// enter passes the bracket that opens an array or object, unless that nests too deeply.
func (p *parser) enter(depth int) bool {
	if depth > p.options.MaxDepth {
		p.fail(fmt.Sprintf("values nest more than %d levels deep", p.options.MaxDepth))
		p.err.TooDeep = true
		return false
	}
	p.at++
	return true
}

func (p *parser) array(depth int) []*Node {
	if !p.enter(depth) || p.take(']') {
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
	items := p.keepItems(p.items[base:])
	p.items = p.items[:base]
	return items
}

func (p *parser) object(depth int) []Member {
	if !p.enter(depth) || p.take('}') {
		return nil
	}
	base := len(p.members)
	for p.err == nil {
		if !p.sees('"') {
			p.unexpected("a key in double quotes")
			break
		}
		m := Member{Pos: p.pos()}
		m.Key = p.string()
		if !p.take(':') {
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
	members := p.keepMembers(Deduplicate(p.members[base:], p.options.OnDuplicate))
	p.members = p.members[:base]
	return members
}
