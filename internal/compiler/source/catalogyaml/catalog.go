// Package catalogyaml reads the sources whose tools are written in Go: catalog
// YAML, strictly, and a bare JSON Schema.
package catalogyaml

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/draft"
	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/normalize"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/text/prose"
	"github.com/toolc/toolc/internal/text/suggest"
	"github.com/toolc/toolc/templates"
)

// Detect reports whether a document means to be catalog YAML.
func Detect(root *tree.Node) bool {
	return root.Has("catalog") || root.At("tools", "0").Has("name") && !root.Has("count", "openapi", "swagger")
}

type reader struct {
	doc     *document.Document
	catalog *model.Catalog
	schemas *normalize.Normalizer
	// taken maps each name, id and Go name to where it was first given.
	taken map[string]diag.Place
}

// Read returns the catalog, or every fault of the file. name serves if the file gives none.
func Read(doc *document.Document, name string) (*draft.Catalog, error) {
	if doc.CheckShape(templates.Text("catalog.schema.json"), "catalog"); doc.Diagnostics.Err() != nil {
		return nil, doc.Diagnostics.Err()
	}
	root := doc.Root
	r := &reader{doc: doc, schemas: normalize.New(doc, normalize.Strict, root.Get("schemas")), taken: map[string]diag.Place{}}
	r.catalog = &model.Catalog{
		Name: cmp.Or(root.Get("name").Str(), name), Kind: model.Handled, Title: root.Get("title").Str(), Defs: r.schemas.Defs,
		PublicURL: strings.TrimRight(root.Get("publicUrl").Str(), "/"), Doubles: root.Get("numbers").Str() == "double",
		Families: map[string]string{}, Planned: root.Get("planned").Strings(),
	}
	for _, family := range root.Get("families").List() {
		r.claim("family", family.Get("id").Text, family.Get("id"))
		r.catalog.Families[family.Get("id").Text] = family.Get("name").Text
	}
	for _, shared := range root.Get("schemas").Entries() {
		r.schema(shared.Value) // so that a fault in one that no tool uses is found too
	}
	outlined := &draft.Catalog{Model: r.catalog}
	var ids []string
	for _, source := range root.Get("tools").Items {
		t := r.tool(withDefaults(source, root.Get("defaults")))
		outlined.Tools = append(outlined.Tools, &draft.Tool{Tool: t, Key: t.Name, Place: doc.Place(source), Doc: t.Description})
		ids = append(ids, t.ID)
	}
	for _, id := range root.Get("planned").List() {
		r.claim("id", id.Text, id)
	}
	for _, m := range root.Get("mirrors").Entries() {
		if r.claim("id", m.Key, m.Value); !slices.Contains(ids, m.Value.Text) {
			doc.Fail(m.Value, "no tool has the id %q; %s", m.Value.Text, suggest.Hint(m.Value.Text, ids))
		}
		if r.catalog.Mirrors == nil {
			r.catalog.Mirrors = map[string]string{}
		}
		r.catalog.Mirrors[m.Key] = m.Value.Text
	}
	outlined.DefNames = r.schemas.Names
	return outlined, doc.Diagnostics.Err()
}

func withDefaults(tool, defaults *tree.Node) *tree.Node {
	merged := tool.Copy()
	for _, m := range defaults.Entries() {
		if own := tool.Get(m.Key); own == nil {
			merged.Members = append(merged.Members, m)
		} else if m.Key == "limits" || m.Key == "auth" {
			merged.Set(m.Key, withDefaults(own, m.Value))
		}
	}
	return merged
}

// claim reports whether the name was free.
func (r *reader) claim(kind, name string, at *tree.Node) bool {
	first, taken := r.taken[kind+" "+name]
	if taken {
		r.doc.Fail(at, "the %s %q is already used at %s; choose another", kind, name, first)
	} else {
		r.taken[kind+" "+name] = r.doc.Place(at)
	}
	return !taken
}

func (r *reader) schema(source *tree.Node) *tree.Node {
	s, err := r.schemas.Schema(source)
	if d, ok := err.(diag.Diagnostic); ok { //nolint:errorlint // the normalizer does not wrap it
		r.doc.Diagnostics = append(r.doc.Diagnostics, d)
	}
	return s
}

func (r *reader) tool(n *tree.Node) *model.Tool {
	name := n.Get("name").Text
	t := &model.Tool{
		Name: name, ID: cmp.Or(n.Get("id").Str(), naming.ID(name)), Title: cmp.Or(n.Get("title").Str(), name),
		Description: strings.TrimSpace(n.Get("description").Text), SideEffects: config.SideEffects(n.Get("sideEffects")),
		Catalog: r.catalog, Listing: listing(n),
	}
	_ = r.claim("name", name, n.Get("name")) && r.claim("id", t.ID, cmp.Or(n.Get("id"), n.Get("name"))) &&
		r.claim("Go name", naming.Exported(name), n.Get("name"))
	r.family(t, n)

	faults := len(r.doc.Diagnostics)
	t.Input = noArguments()
	if source := n.Get("input"); source.Is(tree.Object) {
		if t.Input = asArguments(r.catalog.Defs, r.schema(source)); t.Input == nil {
			r.doc.Fail(source, "a tool's input must be an object; write type: object and list the arguments under properties")
			t.Input = noArguments()
		}
	}
	if source := n.At("output", "schema"); source != nil {
		t.Output = r.schema(source)
	}
	if t.Listing.OutputKind == "text" {
		if t.Answer, t.Listing.OutputKind = model.AnswerText, ""; !r.catalog.Defs.Types(t.Output).Has(schema.String) {
			r.doc.Fail(n.At("output", "schema"), "an output of kind text is a string; change the schema, or use kind json")
		}
	}
	t.Returns = cmp.Or(n.Get("returns").Str(), returns(t))
	arguments := t.Input.Get("properties").Keys()
	if target := n.Get("target"); target != nil && !slices.Contains(arguments, target.Text) {
		r.doc.Fail(target, "%s has no argument %q to be its target; %s", name, target.Text, suggest.Hint(target.Text, arguments))
	}
	for _, e := range n.Get("examples").List() {
		example := model.Example{Title: e.Get("title").Str(), Input: e.Get("input"), Files: e.Get("files")}
		if e.Has("output") {
			example.Output = e.Get("output").String()
		}
		t.Examples = append(t.Examples, example)
	}
	if len(r.doc.Diagnostics) == faults {
		r.checkExamples(t, n)
	}
	r.checkContract(t, n)
	return t
}

func (r *reader) family(t *model.Tool, n *tree.Node) {
	stated := n.Get("family")
	t.Family = cmp.Or(stated.Str(), naming.Family(r.catalog.Name))
	if r.catalog.Families[t.Family] == "" {
		if stated != nil && r.doc.Root.Has("families") {
			var ids []string
			for _, family := range r.doc.Root.Get("families").Items {
				ids = append(ids, family.Get("id").Text)
			}
			r.doc.Fail(stated, "the family %q is not under families; %s", t.Family, suggest.Hint(t.Family, ids))
			return
		}
		r.catalog.Families[t.Family] = prose.Title(t.Family)
	}
	t.Tags = []string{t.Family}
}

func listing(n *tree.Node) model.Listing {
	l := model.Listing{
		Summary: n.Get("summary").Str(), Keywords: n.Get("keywords").Strings(), Status: n.Get("status").Str(), StatusReason: n.Get("statusReason").Str(),
		Execution: n.Get("execution").Str(), NoAPI: n.Get("api").IsFalse(), Job: n.Get("job"), Legacy: n.Get("legacy").Strings(),
		OutputKind: n.At("output", "kind").Str(), OutputMIME: n.At("output", "mime").Strings(), Capability: n.At("auth", "capability").Str(),
		QuotaClass: n.Get("quotaClass").Str(), Egress: n.Get("egress").IsTrue(), Target: n.Get("target").Str(),
		Hosts: n.Get("hosts").Strings(), Docs: n.Get("docs").Str(),
	}
	l.Cost, _ = n.Get("cost").Int()
	if files := n.Get("files"); files.Is(tree.Object) {
		l.Files = files
	}
	if anonymous := n.At("auth", "anonymous"); anonymous != nil {
		l.Anonymous = new(anonymous.IsTrue())
	}
	if limits := n.Get("limits"); limits != nil {
		// The file's shape has been checked, so these are known keys with integers.
		_ = json.Unmarshal(limits.Map(func(_ string, v *tree.Node) *tree.Node { return tree.NewNumber(tree.Canonical(v.Text)) }).JSON(), &l.Limits)
	}
	return l
}

func returns(t *model.Tool) string {
	switch kind := contract.OutputKind(t); {
	case kind != "json":
		return map[string]string{"text": "Text.", "file": "A file.", "files": "Files."}[kind]
	case t.Catalog.Defs.Flatten(t.Output).Has("description"):
		return prose.Sentence(t.Catalog.Defs.Flatten(t.Output).Get("description").Text, 200)
	}
	return prose.Capital(t.Catalog.Defs.Summary(t.Output)) + "."
}

func (r *reader) checkExamples(t *model.Tool, n *tree.Node) {
	for key, s := range map[string]*tree.Node{"input": t.Input, "output": t.ResultSchema()} {
		if s == nil {
			continue
		}
		v, err := validate.Compile(r.catalog.Defs, s, 0)
		if err != nil {
			r.doc.Fail(cmp.Or(n.Get(key), n), "the %s schema does not compile: %s", key, prose.Line(err.Error()))
			continue
		}
		for i, example := range n.Get("examples").List() {
			if value := example.Get(key); value != nil {
				for _, fault := range v.Check(value) {
					r.doc.FailAt(n, validate.Fault{Path: tree.Pointer("examples", strconv.Itoa(i), key) + fault.Path, Message: fault.Message})
				}
			}
		}
	}
}

// checkContract holds the tool's descriptor to the contract, and reports each breach at the key that caused it.
func (r *reader) checkContract(t *model.Tool, n *tree.Node) {
	keys := strings.NewReplacer("/run/job", "/job", "/run/legacy", "/legacy")
	for _, fault := range contract.CheckTool(contract.Listed(t, contract.DefaultBase)) {
		if fault.Path = keys.Replace(fault.Path); fault.Path == "/name" {
			fault.Path = "/title"
		}
		fault.Message += ", by the rules of the tool contract"
		r.doc.FailAt(n, fault)
	}
}

func noArguments() *tree.Node {
	return schema.OfType("object").Add("properties", tree.NewObject()).Add("additionalProperties", tree.NewBool(false))
}

// asArguments returns a schema as the root of a tool's input, or nil if it is not one of objects.
func asArguments(defs *schema.Defs, s *tree.Node) *tree.Node {
	if len(s.Entries()) == 0 {
		return noArguments()
	}
	if defs.Types(s)&^schema.Null != schema.Object {
		return nil
	}
	flat := defs.Flatten(s).With("type", tree.NewString("object"))
	listed := !slices.ContainsFunc(flat.Get("required").Strings(), func(name string) bool { return flat.At("properties", name) == nil })
	if flat.Has("properties") && listed && !flat.Has("anyOf", "oneOf", "allOf", "then", "else", "dependentSchemas", "additionalProperties") && !schema.IsOpen(flat) {
		flat.Set("unevaluatedProperties", nil).Add("additionalProperties", tree.NewBool(false))
	}
	return flat
}
