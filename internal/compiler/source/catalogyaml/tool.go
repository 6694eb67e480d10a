package catalogyaml

import (
	"cmp"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/text/prose"
	"github.com/toolc/toolc/internal/text/suggest"
)

// longestReturns bounds the sentence that is taken from an output's description.
const longestReturns = 200

// tool reads one entry of tools. It gives a tool even if there are faults, so that reading can go on.
func (r *reader) tool(source *tree.Node) *model.Tool {
	name := source.Get("name").Text
	t := &model.Tool{
		Catalog:     r.catalog,
		Name:        name,
		ID:          cmp.Or(source.Get("id").Str(), naming.ID(name)),
		Title:       cmp.Or(source.Get("title").Str(), name),
		Description: strings.TrimSpace(source.Get("description").Text),
		SideEffects: config.SideEffects(source.Get("sideEffects")),
		Examples:    examples(source),
		Listing:     listing(source),
	}
	r.claimNames(t, source)
	r.joinFamily(t, source.Get("family"))

	faultsBefore := len(r.doc.Diagnostics)
	t.Input = r.input(source.Get("input"))
	r.readOutput(t, source.At("output", "schema"))
	t.Returns = cmp.Or(source.Get("returns").Str(), describeResult(t))
	r.checkTarget(t, source.Get("target"))
	// Against a faulty schema, good examples would show as further faults.
	if len(r.doc.Diagnostics) == faultsBefore {
		r.checkExamples(source, "input", t.Input)
		r.checkExamples(source, "output", t.ResultSchema())
	}
	r.checkContract(t, source)
	return t
}

// claimNames stops at the first clash, since the id and the Go name follow from the name and would clash too.
func (r *reader) claimNames(t *model.Tool, source *tree.Node) {
	name := source.Get("name")
	if !r.claim(toolName, t.Name, name) {
		return
	}
	if !r.claim(toolID, t.ID, cmp.Or(source.Get("id"), name)) {
		return
	}
	r.claim(goName, naming.Exported(t.Name), name)
}

// joinFamily puts the tool in the family that it states, or else in one named
// after the catalog. Only a file that lists no families may make them up.
func (r *reader) joinFamily(t *model.Tool, stated *tree.Node) {
	t.Family = cmp.Or(stated.Str(), naming.Family(r.catalog.Name))
	if r.catalog.Families[t.Family] == "" {
		if stated != nil && r.root.Has("families") {
			hint := suggest.Hint(t.Family, r.listedFamilies())
			r.doc.Fail(stated, "the family %q is not under families; %s", t.Family, hint)
			return
		}
		r.catalog.Families[t.Family] = prose.Title(t.Family)
	}
	t.Tags = []string{t.Family}
}

func (r *reader) listedFamilies() []string {
	var ids []string
	for _, family := range r.root.Get("families").Items {
		ids = append(ids, family.Get("id").Text)
	}
	return ids
}

func (r *reader) input(source *tree.Node) *tree.Node {
	if !source.Is(tree.Object) {
		return noArguments()
	}
	input := asArguments(r.catalog.Defs, r.schema(source))
	if input == nil {
		r.doc.Fail(source,
			"a tool's input must be an object; write type: object and list the arguments under properties")
		return noArguments()
	}
	return input
}

func (r *reader) readOutput(t *model.Tool, source *tree.Node) {
	if source != nil {
		t.Output = r.schema(source)
	}
	if t.Listing.OutputKind != "text" {
		return
	}
	// The model says this with the form of the answer, as it does for an upstream's text.
	t.Answer = model.AnswerText
	t.Listing.OutputKind = ""
	if !r.catalog.Defs.Types(t.Output).Has(schema.String) {
		r.doc.Fail(source, "an output of kind text is a string; change the schema, or use kind json")
	}
}

// describeResult says what a tool returns, for an entry that does not say so itself.
func describeResult(t *model.Tool) string {
	switch contract.OutputKind(t) {
	case "text":
		return "Text."
	case "file":
		return "A file."
	case "files":
		return "Files."
	}
	defs := t.Catalog.Defs
	if description := defs.Flatten(t.Output).Get("description"); description != nil {
		return prose.Sentence(description.Text, longestReturns)
	}
	return prose.Capital(defs.Summary(t.Output)) + "."
}

func examples(tool *tree.Node) []model.Example {
	var examples []model.Example
	for _, source := range tool.Get("examples").List() {
		example := model.Example{
			Title: source.Get("title").Str(),
			Input: source.Get("input"),
			Files: source.Get("files"),
		}
		if output := source.Get("output"); output != nil {
			example.Output = output.String()
		}
		examples = append(examples, example)
	}
	return examples
}

// listing reads the keys of a tool that the registry's descriptor has.
func listing(tool *tree.Node) model.Listing {
	l := model.Listing{
		Summary:      tool.Get("summary").Str(),
		Keywords:     tool.Get("keywords").Strings(),
		Status:       tool.Get("status").Str(),
		StatusReason: tool.Get("statusReason").Str(),
		Execution:    tool.Get("execution").Str(),
		NoAPI:        tool.Get("api").IsFalse(),
		Job:          tool.Get("job"),
		Legacy:       tool.Get("legacy").Strings(),
		OutputKind:   tool.At("output", "kind").Str(),
		OutputMIME:   tool.At("output", "mime").Strings(),
		Limits:       limits(tool.Get("limits")),
		Capability:   tool.At("auth", "capability").Str(),
		QuotaClass:   tool.Get("quotaClass").Str(),
		Cost:         intOrZero(tool.Get("cost")),
		Egress:       tool.Get("egress").IsTrue(),
		Target:       tool.Get("target").Str(),
		Hosts:        tool.Get("hosts").Strings(),
		Docs:         tool.Get("docs").Str(),
	}
	// A tool may write files: null to override a default.
	if files := tool.Get("files"); files.Is(tree.Object) {
		l.Files = files
	}
	if anonymous := tool.At("auth", "anonymous"); anonymous != nil {
		l.Anonymous = new(anonymous.IsTrue())
	}
	return l
}

func limits(source *tree.Node) model.Limits {
	return model.Limits{
		TimeoutMs:          intOrZero(source.Get("timeoutMs")),
		MaxDurationSec:     intOrZero(source.Get("maxDurationSec")),
		MaxPixels:          intOrZero(source.Get("maxPixels")),
		MaxPages:           intOrZero(source.Get("maxPages")),
		MaxInputBytes:      intOrZero(source.Get("maxInputBytes")),
		PerTargetPerMinute: intOrZero(source.Get("perTargetPerMinute")),
	}
}

func intOrZero(n *tree.Node) int {
	if value, ok := n.Int(); ok {
		return value
	}
	return 0
}
