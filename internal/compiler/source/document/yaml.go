package document

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/lazyregexp"
)

// Aliases may grow a document to aliasFactor times its size, or to aliasFloor
// bytes if that is more. yaml.v3 has no such guard when it decodes into nodes.
const (
	aliasFactor = 20
	aliasFloor  = 16 << 20
	// nodeOverhead is what a value counts for besides its text, so that empty ones count too.
	nodeOverhead = 4
)

var yamlDirective = lazyregexp.New(`(?m)^%YAML 1\.2`)

// parseYAML reads the one document of a YAML file. Empty documents around it do not count.
func parseYAML(text string, options tree.ParseOptions) (*tree.Node, error) {
	if strings.Contains(text, "%YAML") {
		// Scalars are read by the rules of 1.2, but yaml.v3 refuses to be told so.
		text = yamlDirective.ReplaceAllString(text, "%YAML 1.1")
	}
	c := converter{
		options: options,
		anchors: map[*yaml.Node]converted{},
		budget:  max(aliasFloor, aliasFactor*int64(len(text))),
	}
	masked, mask := maskEscapes(text)
	decoder := yaml.NewDecoder(strings.NewReader(masked))
	var root *tree.Node
	for {
		var doc yaml.Node
		err := decoder.Decode(&doc)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, explainYAMLError(text, err)
		}
		mask.lift(&doc)
		next := c.convert(doc.Content[0], 1).node
		if c.err != nil {
			return nil, c.err
		}
		if next.Is(tree.Null) {
			continue
		}
		if root != nil {
			const message = "a second YAML document starts here; keep one in each file"
			return nil, &tree.SyntaxError{Pos: next.Pos, Message: message}
		}
		root = next
	}
	if root == nil {
		return nil, &tree.SyntaxError{Message: "the file is empty but for comments"}
	}
	return root, nil
}

// converter makes a tree of yaml.v3's nodes. An alias shares the node of its anchor.
type converter struct {
	options tree.ParseOptions
	// anchors holds the anchored values that have been converted to their end.
	anchors map[*yaml.Node]converted
	// budget is the largest size that any value may have.
	budget int64
	// err is the first fault. Converting stops soon after it is set.
	err *tree.SyntaxError
}

// converted is a value with the size and height that it would have without aliases.
type converted struct {
	node *tree.Node
	size int64
	// height counts the levels of lists and mappings, so it is 0 for a scalar.
	height int
}

func position(y *yaml.Node) tree.Pos { return tree.Pos{Line: int32(y.Line), Column: int32(y.Column)} }

func (c *converter) fail(y *yaml.Node, format string, args ...any) {
	if c.err == nil {
		c.err = &tree.SyntaxError{Pos: position(y), Message: fmt.Sprintf(format, args...)}
	}
}

func (c *converter) checkDepth(y *yaml.Node, depth int) {
	if c.err == nil && depth > c.options.MaxDepth {
		c.fail(y, "values nest more than %d levels deep", c.options.MaxDepth)
		c.err.TooDeep = true
	}
}

func (c *converter) convert(y *yaml.Node, depth int) converted {
	if y.Kind == yaml.AliasNode {
		return c.alias(y, depth)
	}
	out := converted{
		node: &tree.Node{File: c.options.File, Pos: position(y)},
		size: nodeOverhead + int64(len(y.Value)),
	}
	switch y.Kind {
	case yaml.ScalarNode:
		out.node.Kind, out.node.Text = scalar(y)
	case yaml.SequenceNode:
		c.sequence(&out, y, depth)
	default:
		c.mapping(&out, y, depth)
	}
	if y.Anchor != "" {
		c.anchors[y] = out
	}
	return out
}

func (c *converter) alias(y *yaml.Node, depth int) converted {
	target, ended := c.anchors[y.Alias]
	if !ended {
		c.fail(y, "the alias *%s is inside the value it names; use $ref for recursion", y.Value)
		return converted{node: tree.NewNull()}
	}
	c.checkDepth(y, depth+target.height-1)
	return target
}

// child converts a value inside parent, which stands at depth, and adds it to the parent's size and height.
func (c *converter) child(parent *converted, y *yaml.Node, depth int) *tree.Node {
	child := c.convert(y, depth+1)
	parent.size += child.size
	parent.height = max(parent.height, child.height+1)
	if parent.size > c.budget {
		c.fail(y, "aliases expand this value past %d MiB; use $ref in place of nested aliases", c.budget>>20)
	}
	return child.node
}

func (c *converter) sequence(out *converted, y *yaml.Node, depth int) {
	c.checkDepth(y, depth)
	out.node.Kind = tree.Array
	out.height = 1
	for _, item := range y.Content {
		if c.err != nil {
			return
		}
		out.node.Items = append(out.node.Items, c.child(out, item, depth))
	}
}

func (c *converter) mapping(out *converted, y *yaml.Node, depth int) {
	c.checkDepth(y, depth)
	out.node.Kind = tree.Object
	out.height = 1
	own := make([]tree.Member, 0, len(y.Content)/2)
	var merged []tree.Member
	for i := 0; i+1 < len(y.Content) && c.err == nil; i += 2 {
		key := y.Content[i]
		name := c.keyText(out, key, depth)
		value := c.child(out, y.Content[i+1], depth)
		if key.Tag == "!!merge" {
			merged = appendMerged(merged, value)
		} else {
			own = append(own, tree.Member{Key: name, Value: value, Pos: position(key)})
		}
	}
	own = tree.Deduplicate(own, c.options.OnDuplicate)
	out.node.Members = withMerged(own, merged)
}

// keyText returns a key as it is written, so 010 stays "010". Only a key that
// is an alias, has an anchor or is no scalar needs converting.
func (c *converter) keyText(parent *converted, key *yaml.Node, depth int) string {
	if key.Kind == yaml.ScalarNode && key.Anchor == "" {
		return key.Value
	}
	name := c.child(parent, key, depth)
	if !name.IsScalar() {
		c.fail(key, "a key must be text; put it in quotes")
	}
	return name.Text
}

// appendMerged appends the members that a merge key brings, as in `<<: *a` or `<<: [*a, *b]`.
func appendMerged(merged []tree.Member, value *tree.Node) []tree.Member {
	merged = append(merged, value.Members...)
	for _, item := range value.Items {
		merged = append(merged, item.Members...)
	}
	return merged
}

// withMerged returns a mapping's members after those merged into it. Among the
// merged values of a key the first wins, and the mapping's own wins over all.
func withMerged(own, merged []tree.Member) []tree.Member {
	if len(merged) == 0 {
		return own
	}
	seen := map[string]bool{}
	var all []tree.Member
	for _, m := range merged {
		if !seen[m.Key] {
			seen[m.Key] = true
			all = append(all, m)
		}
	}
	return tree.Deduplicate(append(all, own...), nil)
}
