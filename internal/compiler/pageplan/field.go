package pageplan

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/pagename"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/lazyregexp"
)

// field is a place in a tool's arguments or answer. The zero field stands for none.
type field struct {
	path model.Path
	// name is plain, and as the API has it.
	name string
	flat *tree.Node
	// types leaves null out.
	types schema.TypeSet
	// role is set for an argument.
	role pagename.Role
}

func first(fields []field, test func(field) bool) field {
	if i := slices.IndexFunc(fields, test); i >= 0 {
		return fields[i]
	}
	return field{}
}

func (g *guesser) fieldOf(path model.Path, s *tree.Node) field {
	f := field{path: path, flat: g.defs.Flatten(s), types: g.defs.Types(s) &^ schema.Null}
	if sole := schema.Sole(f.flat); sole != nil {
		f.flat = g.defs.Flatten(sole)
	}
	if len(path) > 0 {
		f.name = pagename.Plain(path[len(path)-1])
	}
	return f
}

// members returns the properties of an object.
func (g *guesser) members(object field) []field {
	var members []field
	for _, m := range object.flat.Get("properties").Entries() {
		members = append(members, g.fieldOf(slices.Concat(object.path, model.Path{m.Key}), m.Value))
	}
	return members
}

func (f field) exists() bool { return f.path != nil }

func (f field) only(types schema.TypeSet) field {
	if f.types != types {
		return field{}
	}
	return f
}

func (f field) text() string { return f.flat.Get("description").Str() }

func (f field) isNumber() bool { return f.types != 0 && f.types&^schema.Number == 0 }

func (f field) isScalar() bool { return f.types.Has(schema.String | schema.Number) }

var (
	urlWords    = lazyregexp.New(`(?i)\b(url|uri|link|href)\b|https?://`)
	cursorWords = lazyregexp.New(`(?i)\b(cursor|token|opaque|marker)\b`)
	timeWords   = lazyregexp.New(`(?i)\b(time ?zone|utc|timestamp|epoch|(milli)?seconds|bytes?|date ?time)\b`)
)

func (f field) isURL() bool {
	format := f.flat.Get("format").Str()
	inLinks := len(f.path) > 1 && pagename.Plain(f.path[len(f.path)-2]) == "links" || f.path[len(f.path)-1] == "href"
	example := f.flat.At("examples", "0").Str()
	saysURL := urlWords.MatchString(f.text()) && !f.speaksOfCursor()
	return inLinks || strings.HasPrefix(format, "ur") || saysURL || strings.Contains(example, "?")
}

func (f field) speaksOfCursor() bool { return cursorWords.MatchString(f.text()) }

func (f field) isTime() bool {
	return strings.HasPrefix(f.flat.Get("format").Str(), "date") || timeWords.MatchString(f.text())
}

var countWords = lazyregexp.New(`(?i)\b(number|index|skip|integer|\d+)\b`)

// isCount reports whether an argument takes a number that toolc can work out. Many specs type every parameter as text.
func (f field) isCount() bool {
	if !f.exists() || f.isTime() || f.flat.Has("enum", "const") {
		return false
	}
	hasNumber := tree.IsNumber(f.flat.Get("default").Str()) || tree.IsNumber(f.flat.At("examples", "0").Str())
	saysNumber := (hasNumber || countWords.MatchString(f.text())) && !f.speaksOfCursor()
	return f.isNumber() || f.isScalar() && saysNumber
}

var statedBase = lazyregexp.New(`(?i)\b(0|1|zero|one)[- ](?:based|indexed|relative)|` +
	`\b(?:start(?:s|ing)?|begin(?:s|ning)?|indexed|numbered|count(?:s|ed|ing)) (?:at|from|with) (?:page |index )?` +
	"[`'\"]?(0|1|zero|one)\\b|" +
	`\b(?:first (?:page|item|record|result) is|defaults? (?:value )?(?:is|to)|default:) (?:page )?` +
	"[`'\"]?(0|1|zero|one)\\b")

// first returns the number of the first page or record, or nil if the spec does not tell.
func (f field) first() *int {
	stated := f.flat.Get("default").Str()
	if stated == "1" && f.role == pagename.Offset {
		// Specs say so of offsets that count from 0, too.
		stated = "either"
	}
	if match := statedBase.FindStringSubmatch(f.text()); match != nil {
		stated = strings.ToLower(strings.Join(match[1:], ""))
	}
	least := f.flat.Get("minimum").Str()
	isSkip := strings.Contains(f.name, "skip") || strings.Contains(f.name, "offset")
	switch {
	case stated == "0" || stated == "zero":
		return new(0)
	case stated == "1" || stated == "one":
		return new(1)
	case isSkip && stated != "either":
		// A minimum of 1 may only mean that 0 is not to be sent.
		return new(0)
	case least == "1" && f.role == pagename.Number:
		return new(1)
	}
	return nil
}
