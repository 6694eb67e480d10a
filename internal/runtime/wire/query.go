package wire

import (
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// query returns the query string, which starts with any that is written into the spec's path key.
func (b *builder) query() string {
	written := b.literalPairs(b.queryTemplate)
	for _, p := range b.queryParams {
		value := b.value(p)
		switch {
		case value == nil:
		case p.In == model.InQueryString:
			written = append(written, wholeQuery(p.Slot, value)...)
		default:
			written = append(written, pairs(p.Slot, value, escapeQuery)...)
		}
	}
	return strings.Join(written, "&")
}

// literalPairs returns the pairs of a template such as "type=user&q={q}", less those that a parameter supplies.
func (b *builder) literalPairs(template string) []string {
	if template == "" {
		return nil
	}
	byName := indexOf(b.plan.Params, nameInQuery)
	var written []string
	for pair := range strings.SplitSeq(template, "&") {
		name, text, _ := strings.Cut(pair, "=")
		p, declared := byName.find(name)
		isPlaceholder := strings.Contains(text, "{")
		isSupplied := declared && (isPlaceholder || b.value(&p) != nil)
		if pair != "" && !isSupplied {
			written = append(written, httpsyntax.Fill(pair, escapeLiteralQuery, b.queryVariable))
		}
	}
	return written
}

// queryVariable fills a {name} in a query, which specs declare as a parameter of the path.
func (b *builder) queryVariable(name string) string {
	p, declared := b.pathParams.find(name)
	if !declared || b.value(&p) == nil {
		return ""
	}
	text := expand(p.Slot, b.value(&p), escapeQuery)
	if p.Quoted {
		return doubleApostrophes(text, true)
	}
	return text
}

// wholeQuery writes the one value that OpenAPI 3.2 lets stand for a whole query string.
func wholeQuery(slot model.Slot, value *tree.Node) []string {
	switch {
	case slot.Style == model.StyleJSON:
		return []string{escapeQuery(value.String())}
	case value.Is(tree.Object):
		return pairs(model.Slot{Explode: true}, value, escapeQuery)
	default:
		return []string{escapeQuery(textOf(value))}
	}
}
