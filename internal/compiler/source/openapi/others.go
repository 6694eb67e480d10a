package openapi

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/lazyregexp"
)

// statusKey matches the keys of the responses that a call can end with.
var statusKey = lazyregexp.New(`^([2-5](\d\d|XX|xx)|default)$`)

// answered is an operation whose usual answer has been read.
type answered struct {
	op *operation
	// status is the key of that answer.
	status string
}

// readOtherResponses gives each tool the bodies of its other successes and of its failures.
//
// It comes after all else, so that these bodies take no name from a definition that a call needs.
// No call depends on them either, so what is repaired in them is not worth a warning.
func (r *reader) readOtherResponses() {
	known := len(r.doc.Diagnostics)
	for _, a := range r.answered {
		a.op.tool.Responses = r.otherResponses(a.op, a.status)
	}
	r.doc.Diagnostics = r.doc.Diagnostics[:known]
}

// otherResponses returns the bodies in order of status, each once.
func (r *reader) otherResponses(op *operation, usual string) []model.Response {
	responses, _ := r.doc.Deref(op.node.Get("responses"))
	byStatus := func(a, b tree.Member) int { return strings.Compare(a.Key, b.Key) }
	var others []model.Response
	for _, m := range slices.SortedFunc(slices.Values(responses.Entries()), byStatus) {
		if m.Key == usual || !statusKey.MatchString(m.Key) {
			continue
		}
		other := model.Response{Statuses: []string{m.Key}, Schema: r.bodySchema(op, m.Value)}
		if other.Schema == nil || other.IsSuccess() && r.covers(op.tool.Output, other.Schema) {
			continue
		}
		isSame := func(known model.Response) bool {
			return known.IsSuccess() == other.IsSuccess() && tree.Equal(known.Schema, other.Schema)
		}
		if i := slices.IndexFunc(others, isSame); i >= 0 {
			others[i].Statuses = append(others[i].Statuses, m.Key)
		} else {
			others = append(others, other)
		}
	}
	return others
}

// bodySchema returns the schema of a response's JSON, or nil if the spec says nothing of any.
func (r *reader) bodySchema(op *operation, response *tree.Node) *tree.Node {
	source, _ := r.doc.Deref(response)
	offers := r.offers(op, source)
	if len(offers) == 0 {
		return nil
	}
	offer := bestOffer(offers)
	content, _ := r.doc.Deref(offer.Value)
	answer := success{shared: sharedName(response), media: offer.Key, content: content}
	if httpsyntax.IsText(httpsyntax.Essence(answer.media)) {
		return nil
	}
	body := r.outputSchema(answer)
	isJSON := body.Is(tree.Object) && r.answerForm(op, answer, body) == model.AnswerJSON
	if !isJSON || schema.OnlyAnnotates(r.defs.Flatten(body)) {
		return nil
	}
	return body
}

// covers reports whether the Go type of one schema holds all that another describes.
// A 201 often repeats the 200 in other words, or has only some of its properties.
func (r *reader) covers(usual, other *tree.Node) bool {
	if usual == nil {
		return false
	}
	usual, other = r.defs.Flatten(usual), r.defs.Flatten(other)
	if isSameShape(usual, other) {
		return true
	}
	properties := other.Get("properties").Entries()
	if len(properties) == 0 || other.Has("anyOf", "oneOf", "allOf") || schema.IsOpen(other) {
		return false
	}
	held := schema.Properties(usual)
	isMissing := func(p tree.Member) bool { return !held.Has(p.Key) || !isSameShape(held.Get(p.Key), p.Value) }
	return !slices.ContainsFunc(properties, isMissing)
}

func isSameShape(a, b *tree.Node) bool { return tree.Equal(withoutWords(a), withoutWords(b)) }

func withoutWords(s *tree.Node) *tree.Node {
	return schema.Rewrite(s, func(sub *tree.Node) *tree.Node {
		return sub.Without("title", "description", "example", "examples")
	})
}
