// Package normalize brings schemas of any OpenAPI or JSON Schema dialect into
// the normal form of package schema. Only what a given schema reaches is read.
package normalize

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// Dialect says how to read the keywords whose meaning has changed over time.
type Dialect uint8

// The dialects.
const (
	// Legacy is Swagger 2.0 and OpenAPI 3.0, where constraints beside a $ref do not count.
	Legacy Dialect = iota
	// Modern is OpenAPI 3.1 and later, and JSON Schema.
	Modern
	// Strict is Modern for our own format: what would be repaired is an error.
	Strict
)

// Normalizer reads the schemas of one document.
type Normalizer struct {
	doc     *document.Document
	dialect Dialect
	// components are the document's named schemas, which have first claim to their names.
	components []tree.Member

	// Defs holds the definitions that the schemas returned so far refer to.
	Defs *schema.Defs
	// Names lists them in the order they were met.
	Names []string

	defs     map[string]*tree.Node
	named    map[variant]string
	forwards map[*tree.Node]*tree.Node
	taken    map[string]bool
	pending  []job
	scope    *scope
	patterns map[string]error

	children map[*tree.Node][]tree.Member
	closed   map[*tree.Node]bool

	// broken and hasReadOnly hold for a definition if they do for any that it leads to.
	broken      map[string]error
	hasReadOnly map[string]bool
	inputNames  map[string]string
}

// variant is a source schema as it is used: on its own, or as the base of another.
type variant struct {
	source *tree.Node
	base   bool
}

type job struct {
	variant
	name  string
	scope *scope
}

// scope is a schema whose own $defs a "#/$defs/…" inside it may mean.
type scope struct {
	root  *tree.Node
	outer *scope
}

// New returns a Normalizer for a document whose named schemas are the members of components.
func New(doc *document.Document, dialect Dialect, components *tree.Node) *Normalizer {
	n := &Normalizer{
		doc: doc, dialect: dialect, components: slices.Clone(components.Entries()),
		defs: map[string]*tree.Node{}, named: map[variant]string{}, taken: map[string]bool{}, patterns: map[string]error{},
		forwards: map[*tree.Node]*tree.Node{}, closed: map[*tree.Node]bool{}, broken: map[string]error{}, hasReadOnly: map[string]bool{}, inputNames: map[string]string{},
	}
	n.Defs = schema.NewDefs(func(name string) *tree.Node { return n.defs[name] })
	for i, m := range n.components {
		// In a spec of several files, a component that points at a file gives that file's schema its name.
		if ref := m.Value.Get("$ref").Str(); ref != "" && ref[0] != '#' && len(m.Value.Members) == 1 {
			if target := n.target(m.Value); target != nil {
				n.forwards[m.Value], m.Value = target, target
				n.components[i] = m
			}
		}
		if safeName(m.Key) == m.Key {
			n.taken[m.Key] = true
			if _, aliased := n.named[variant{source: m.Value}]; !aliased {
				n.named[variant{source: m.Value}] = m.Key
			}
		}
	}
	return n
}

// Schema returns the normal form of a source schema; nil allows anything. If it
// reaches a $ref that cannot be followed, that part allows anything, and the error says where.
func (n *Normalizer) Schema(source *tree.Node) (*tree.Node, error) {
	return n.finish(n.convert(source, position{}))
}

// Shared is Schema for a schema that several operations use through one
// parameter, body or response. It becomes a definition if it needs a type of its own.
func (n *Normalizer) Shared(name, role string, source *tree.Node) (*tree.Node, error) {
	if name == "" || !source.Has("enum", "properties", "oneOf", "anyOf", "allOf") && !source.Get("items").Has("enum", "properties") {
		return n.Schema(source)
	}
	return n.finish(schema.Ref(n.define(variant{source: source}, name, role)))
}

func (n *Normalizer) finish(s *tree.Node) (*tree.Node, error) {
	first := len(n.Names) - len(n.pending)
	for len(n.pending) > 0 {
		next := n.pending[0]
		n.pending, n.scope = n.pending[1:], next.scope
		n.defs[next.name] = n.convert(next.source, position{root: true, base: next.base})
	}
	n.scope = nil
	if fresh := n.Names[first:]; len(fresh) > 0 {
		n.breakLoops(fresh)
		n.propagate(fresh)
	}
	for _, name := range schema.Refs(s) {
		if err := n.broken[name]; err != nil {
			return s, err
		}
	}
	return s, nil
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// safeName gives a name that needs no escaping in a $ref.
func safeName(name string) string {
	if name = unsafeInName.ReplaceAllString(name, "_"); name == "" || name == "__proto__" {
		return "schema"
	}
	return name
}

// define returns the definition's name for a variant, and queues it the first time.
func (n *Normalizer) define(v variant, wanted, qualifier string) string {
	name, known := n.named[v]
	if !known {
		if v.base {
			wanted += ".base"
		}
		name = n.claim(wanted, qualifier)
		n.named[v] = name
	}
	if _, queued := n.defs[name]; !queued {
		n.defs[name], n.Names = nil, append(n.Names, name)
		n.pending = append(n.pending, job{v, name, n.scope})
	}
	return name
}

// claim takes a free name. A clash is settled by what the schema is, not by when it was met.
func (n *Normalizer) claim(wanted, qualifier string) string {
	name := safeName(wanted)
	if n.taken[name] && qualifier != "" {
		name = safeName(wanted + "-" + qualifier)
	}
	for salt := wanted + qualifier; n.taken[name]; salt += "+" {
		sum := sha256.Sum256([]byte(salt))
		name = fmt.Sprintf("%s-%x", safeName(wanted), sum[:2])
	}
	n.taken[name] = true
	return name
}

// resolve follows a $ref, trying the $defs of the schemas around it as well as the document.
func (n *Normalizer) resolve(ref *tree.Node) (document.Target, error) {
	if pointer, local := strings.CutPrefix(ref.Text, "#"); local && (pointer == "" || pointer[0] == '/') {
		for s := n.scope; s != nil; s = s.outer {
			steps := tree.Steps(pointer)
			if found := s.root.At(steps...); found != nil && s.root.File == ref.File && s.root != n.doc.Root {
				return document.Target{Node: found, Steps: steps, Stem: "root"}, nil
			}
		}
	}
	target, err := n.doc.Resolve(ref)
	target.Node = cmp.Or(n.forwards[target.Node], target.Node)
	return target, err
}

// reference returns the definition's name for what a $ref names.
func (n *Normalizer) reference(ref *tree.Node, base func(*tree.Node) bool) string {
	target, err := n.resolve(ref)
	if err == nil && !target.Node.Is(tree.Object) && !target.Node.Is(tree.Bool) && !target.Node.Is(tree.Null) {
		err = diag.Errorf(n.doc.Place(ref), "$ref %q names %s, not a schema; correct the $ref", ref.Text, target.Node.Kind.Phrase())
	}
	if err != nil {
		name := n.define(variant{source: tree.NewObject()}, "unresolved", ref.Text)
		n.broken[name] = err
		return name
	}
	return n.define(variant{target.Node, base != nil && base(target.Node)}, targetName(target), target.Stem)
}

// targetName names a schema after its place, without the words of OpenAPI's structure.
func targetName(target document.Target) string {
	steps := target.Steps
	if len(steps) == 2 || len(steps) == 3 && steps[0] == "components" {
		return steps[len(steps)-1]
	}
	structural := []string{"components", "schemas", "definitions", "$defs", "properties", "paths", "content", "schema", "application/json"}
	steps = slices.DeleteFunc(slices.Clone(steps), func(step string) bool { return slices.Contains(structural, step) })
	if len(steps) == 0 {
		return target.Stem
	}
	return strings.Trim(safeName(strings.Join(steps, ".")), "_")
}

// breakLoops removes each $ref by which a definition would apply to the very
// value it is already checking. No validator ends on one, and it constrains nothing.
func (n *Normalizer) breakLoops(fresh []string) {
	const unseen, active = 1, 2
	state := make(map[string]int, len(fresh))
	for _, name := range fresh {
		state[name] = unseen
	}
	var visit func(name string)
	var cut func(s *tree.Node) *tree.Node
	cut = func(s *tree.Node) *tree.Node {
		if name := schema.RefName(s); state[name] == active {
			s = s.Without("$ref")
		} else {
			visit(name)
		}
		return schema.Map(s, func(keyword string, sub *tree.Node) *tree.Node {
			if schema.InPlace(keyword) {
				return cut(sub)
			}
			return sub
		})
	}
	visit = func(name string) {
		if state[name] != unseen {
			return
		}
		state[name] = active
		if mended := cut(n.defs[name]); mended != n.defs[name] {
			n.repaired(n.defs[name], "the schema %q is defined as itself; that $ref is ignored", name)
			n.defs[name] = mended
		}
		delete(state, name)
	}
	for _, name := range fresh {
		visit(name)
	}
}

// propagate carries broken and hasReadOnly from each fresh definition to those that refer to it.
func (n *Normalizer) propagate(fresh []string) {
	users := map[string][]string{}
	queue := slices.Clone(fresh)
	for _, name := range fresh {
		n.hasReadOnly[name] = n.declaresReadOnly(n.defs[name])
		for _, used := range n.Defs.RefsOf(name) {
			if users[used] == nil {
				queue = append(queue, used)
			}
			users[used] = append(users[used], name)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		used := queue[0]
		for _, user := range users[used] {
			readOnly, broken := n.hasReadOnly[used] && !n.hasReadOnly[user], n.broken[used] != nil && n.broken[user] == nil
			if readOnly {
				n.hasReadOnly[user] = true
			}
			if broken {
				n.broken[user] = n.broken[used]
			}
			if readOnly || broken {
				queue = append(queue, user)
			}
		}
	}
}

// repaired reports a fault that reading goes on after. The message says what
// was wrong, then after "; " what became of it, which Strict leaves out.
func (n *Normalizer) repaired(at *tree.Node, format string, args ...any) {
	if n.dialect != Strict {
		n.doc.Warn(at, format, args...)
		return
	}
	message := fmt.Sprintf(format, args...)
	n.doc.Fail(at, "%s", message[:strings.LastIndex(message, "; ")])
}
