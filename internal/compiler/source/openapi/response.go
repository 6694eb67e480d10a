package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/prose"
)

// longestSample is the size up to which an example answer is kept for mocks.
const longestSample = 32 << 10

// success is one 2xx response of an operation.
type success struct {
	status, shared string
	source         *tree.Node
	// offer is the media type to ask for, with its schema and examples.
	offer tree.Member
}

// response reads the success answer. A fault in it never costs the tool, since a call works without it.
func (r *reader) response(op *operation) {
	t, answer := op.tool, r.success(op)
	media := httpsyntax.Essence(answer.offer.Key)
	if media != "" && !strings.Contains(media, "*") && httpsyntax.ValidHeaderValue(answer.offer.Key) {
		t.HTTP.Accept = answer.offer.Key
	}
	var output *tree.Node
	if declared := answer.offer.Value.Get("schema"); declared != nil {
		var err error
		if output, err = r.schemas.Shared(answer.shared, "response", declared); err != nil {
			r.warn(err, "that part of the answer is left untyped")
		}
	}
	flat, types := r.schemas.Defs.Flatten(output), r.schemas.Defs.Types(output)
	switch {
	case op.method == http.MethodHead || answer.status == "204" && output == nil:
		t.Answer = model.AnswerEmpty
	case httpsyntax.IsText(media):
		t.Answer = model.AnswerText
	case isFile(flat) || media != "" && preference(media) > 3 && !types.Has(schema.Object):
		t.Answer = model.AnswerBinary
	case preference(media) > 3 && output == nil && media != "":
		t.Answer = model.AnswerBinary
	case output.Is(tree.Object) && !schema.OnlyAnnotates(output):
		t.Output = output
	}
	if sample := r.sample(answer); sample != nil && t.Answer != model.AnswerEmpty && t.Answer != model.AnswerBinary {
		t.Sample = func() *tree.Node { return sample }
	}
	t.Returns = r.returns(t.Tool, answer)
}

func (r *reader) warn(err error, outcome string) {
	d := r.diagnostic(err)
	r.doc.Diagnostics.Add(diag.Warning, d.Place, "%s (%s)", d.Message, outcome)
}

// success returns the lowest 2xx response that has content, or else the lowest.
func (r *reader) success(op *operation) success {
	responses, _ := r.doc.Deref(op.node.Get("responses"))
	statuses := slices.DeleteFunc(responses.Keys(), func(status string) bool { return !strings.HasPrefix(status, "2") })
	if slices.Sort(statuses); len(statuses) == 0 && responses.Has("default") && !defaultIsError(responses) {
		statuses = []string{"default"}
	}
	var first success
	for _, status := range statuses {
		source, err := r.doc.Deref(responses.Get(status))
		if err != nil {
			r.warn(err, "the answer is left untyped")
			continue
		}
		answer := success{status: status, shared: sharedName(responses.Get(status)), source: source}
		if offers := r.offers(op, source); len(offers) > 0 {
			answer.offer = slices.MinFunc(offers, func(a, b tree.Member) int { return preference(a.Key) - preference(b.Key) })
			answer.offer.Value, _ = r.doc.Deref(answer.offer.Value)
			return answer
		}
		if first.source == nil {
			first = answer
		}
	}
	return first
}

// defaultIsError reports whether the default response stands beside a redirect, and so describes failures.
func defaultIsError(responses *tree.Node) bool {
	return slices.ContainsFunc(responses.Keys(), func(status string) bool { return strings.HasPrefix(status, "3") })
}

func (r *reader) offers(op *operation, response *tree.Node) []tree.Member {
	if !response.Has("schema", "examples") || response.Has("content") {
		return response.Get("content").Entries()
	}
	produces := stringList(cmp.Or(op.node.Get("produces"), r.root.Get("produces")))
	if len(produces) == 0 {
		produces = []string{"*/*"}
	}
	var offers []tree.Member
	for _, media := range produces {
		example := cmp.Or(response.At("examples", media), response.At("examples", mediaJSON))
		offers = append(offers, tree.Member{Key: media, Value: tree.NewObject().Add("schema", response.Get("schema")).Add("example", example)})
	}
	return offers
}

// sample returns the response's first example, or nil.
func (r *reader) sample(answer success) *tree.Node {
	sample := answer.offer.Value.Get("example")
	if examples := answer.offer.Value.Get("examples").Entries(); sample == nil && len(examples) > 0 {
		example, _ := r.doc.Deref(examples[0].Value)
		sample = cmp.Or(example.Get("value"), example.Get("dataValue"))
	}
	if sample.Is(tree.String) && httpsyntax.IsJSON(httpsyntax.Essence(answer.offer.Key)) {
		if parsed, err := tree.Parse(sample.Text, tree.ParseOptions{}); err == nil && !parsed.IsScalar() {
			sample = parsed
		}
	}
	if sample == nil || sample.Is(tree.Null) || sample.SizeUpTo(longestSample) > longestSample {
		return nil
	}
	return sample
}

// returns describes the success answer: in the spec's words if they say
// something, and by its shape otherwise.
func (r *reader) returns(t *model.Tool, answer success) string {
	stated := prose.Sentence(answer.source.Get("description").Str(), 200)
	if !prose.Repeats(stated, "ok success successful successfully response operation request done default result no content created 200 201 204") {
		return stated
	}
	switch t.Answer {
	case model.AnswerEmpty:
		return "No content, only the status."
	case model.AnswerText:
		return "Text (" + httpsyntax.Essence(answer.offer.Key) + ")."
	case model.AnswerBinary:
		return "A file, as {mime, size, base64}."
	}
	if t.Output == nil {
		return "The API's answer; the spec does not describe it."
	}
	return prose.Capital(r.schemas.Defs.Summary(t.Output)) + "."
}
