package wire

import (
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
)

const badSegment = `is part of the URL's path, so it must not be empty, "." or ".."`

// valueMark stands before a value that is to be checked in the whole path. Escaping keeps it out of everything else.
const valueMark = "\x00"

func (b *builder) path() string {
	var out strings.Builder
	out.Grow(2 * len(b.pathTemplate))
	var markedArgs []string
	for _, piece := range b.pathPieces {
		out.WriteString(piece.literal)
		if piece.param == nil {
			break
		}
		text := b.pathValue(piece.param)
		// Any other value is no dot segment, so nothing beside it can make it part of one.
		if text == "" || piece.param.AllowSlash {
			markedArgs = append(markedArgs, piece.param.Arg)
			out.WriteString(valueMark)
		}
		out.WriteString(text)
	}
	path := out.String()
	if markedArgs != nil {
		if len(b.faults) == 0 {
			b.checkSegments(path, markedArgs)
		}
		path = strings.ReplaceAll(path, valueMark, "")
	}
	if path != "" && !strings.HasPrefix(path, "/") {
		return "/" + path
	}
	return path
}

// checkSegments refuses a dot segment that no value is on its own, but that
// values make with each other or with the text beside them. args names the marked values in order.
func (b *builder) checkSegments(marked string, args []string) {
	seen := 0
	// A last value that is empty has been allowed to be.
	marked = strings.TrimSuffix(marked, "/"+valueMark)
	for segment := range strings.SplitSeq(marked, "/") {
		values := strings.Count(segment, valueMark)
		seen += values
		if values > 0 && isDotSegment(strings.ReplaceAll(segment, valueMark, "")) {
			b.refuse(badSegment, args[seen-1])
			return
		}
	}
}

func (b *builder) pathValue(p *model.Param) string {
	value := b.value(p)
	if value == nil || !value.IsScalar() && len(partsOf(value)) == 0 {
		b.refuse(badSegment, p.Arg)
		return ""
	}
	if isEmptyText(value) && mayBeEmpty(p, b.pathTemplate) {
		return ""
	}
	text := expand(p.Slot, value, func(s string) string { return escapeInPath(p, s) })
	// The value is judged apart from the text, because a style may have put a prefix before it.
	isBadValue := value.Is(tree.String) && isDotSegment(value.Text)
	switch {
	case isBadValue || isDotSegment(text):
		b.refuse(badSegment, p.Arg)
	case p.AllowSlash:
		return b.segments(p, text, placeOf(p, b.pathTemplate))
	}
	return text
}

func isEmptyText(value *tree.Node) bool { return value.Is(tree.String) && value.Text == "" }

// mayBeEmpty reports whether the path still leads to the same operation without the value.
func mayBeEmpty(p *model.Param, template string) bool {
	return p.Quoted || isEmptyText(p.Default) && placeOf(p, template).isLast
}

func escapeInPath(p *model.Param, text string) string {
	keep := ""
	if p.AllowSlash {
		keep = "/"
	}
	if p.AllowReserved {
		keep += reservedInSegment
	}
	if p.Quoted {
		keep += "'"
		text = doubleApostrophes(text, p.Encoded)
	}
	if p.Encoded {
		return escapeOnce(text, keep)
	}
	return escape(text, keep)
}

// doubleApostrophes keeps a value from ending the OData string that it stands in.
func doubleApostrophes(text string, isEncoded bool) string {
	if isEncoded {
		text = strings.ReplaceAll(text, "%27", "'")
	}
	return strings.ReplaceAll(text, "'", "''")
}

// isDotSegment reports whether a server may drop the segment, or the one before it, and so run another operation.
func isDotSegment(segment string) bool { return segment == "" || segment == "." || segment == ".." }
