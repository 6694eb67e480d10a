package document

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/toolc/toolc/internal/json/tree"
)

// Aliases may grow a document to aliasFactor times its size, or to aliasFloor
// bytes if that is more. yaml.v3 has no such guard when it decodes into nodes.
const (
	aliasFactor = 20
	aliasFloor  = 16 << 20
)

var (
	yamlErrorLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	yamlDecimal   = regexp.MustCompile(`^([-+]?)(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$`)
	yamlRadix     = regexp.MustCompile(`^0(x[0-9a-fA-F]{1,64}|o[0-7]{1,64})$`)
	yamlDirective = regexp.MustCompile(`(?m)^%YAML 1\.2`)
)

func parseYAML(text string, options tree.ParseOptions) (*tree.Node, error) {
	if strings.Contains(text, "%YAML") {
		// Scalars are read by 1.2's rules below, but yaml.v3 refuses to be told so.
		text = yamlDirective.ReplaceAllString(text, "%YAML 1.1")
	}
	c := converter{options: options, anchors: map[*yaml.Node]*converted{}, budget: max(aliasFloor, aliasFactor*len(text))}
	var root *tree.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, yamlError(text, err)
		}
		next := c.convert(doc.Content[0], 1).node
		switch {
		case c.err != nil:
			return nil, c.err
		case next.Is(tree.Null):
		case root != nil:
			return nil, &tree.SyntaxError{Pos: next.Pos, Message: "a second YAML document starts here; keep one in each file"}
		default:
			root = next
		}
	}
	if root == nil {
		return nil, &tree.SyntaxError{Message: "the file is empty but for comments"}
	}
	return root, nil
}

// yamlError moves the line out of yaml.v3's message, and names the usual causes.
func yamlError(text string, err error) error {
	message, line := err.Error(), 1
	if m := yamlErrorLine.FindStringSubmatch(message); m != nil {
		if n, err := strconv.Atoi(m[1]); err == nil {
			line = n
		}
		message = message[len(m[0]):]
	}
	if strings.Contains(message, "exceeded max depth") {
		return &tree.SyntaxError{Pos: tree.Pos{Line: int32(line)}, Message: "values nest too deeply"}
	}
	remedy := "check the indentation, quotes and brackets on and after this line"
	number := 0
	for current := range strings.Lines(text) {
		number++
		indent := current[:len(current)-len(strings.TrimLeft(current, " \t\u00a0"))]
		switch {
		case strings.HasPrefix(current, "<<<<<<< "):
			line, remedy = number, "resolve the merge conflict"
		case strings.HasPrefix(current, "```"):
			line, remedy = number, "remove the Markdown fence"
		case number <= line && (strings.Contains(current, ":\u00a0") || strings.Contains(current, "-\u00a0")):
			line, remedy = number, "replace the no-break space with a plain one"
		case strings.Contains(message, "control characters") && strings.ContainsFunc(current, isYAMLControl):
			line, remedy = number, "remove the control character"
		case number >= line-1 && number <= line+1 && strings.ContainsAny(indent, "\t\u00a0"):
			line, remedy = number, "indent with plain spaces, not tabs or no-break spaces"
		default:
			continue
		}
		break
	}
	return &tree.SyntaxError{Pos: tree.Pos{Line: int32(line)}, Message: "not valid YAML: " + message + "; " + remedy}
}

func isYAMLControl(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' || r >= 0x7f && r < 0xa0 && r != 0x85
}

type converter struct {
	options tree.ParseOptions
	anchors map[*yaml.Node]*converted
	budget  int
	err     *tree.SyntaxError
}

// converted is a value with the size and height it would have without aliases.
type converted struct {
	node         *tree.Node
	size, height int
}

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

func position(y *yaml.Node) tree.Pos { return tree.Pos{Line: int32(y.Line), Column: int32(y.Column)} }

func (c *converter) convert(y *yaml.Node, depth int) converted {
	out := converted{node: &tree.Node{Kind: tree.Null, File: c.options.File, Pos: position(y)}, size: 4 + len(y.Value)}
	if y.Kind == yaml.AliasNode {
		target := c.anchors[y.Alias]
		if target == nil {
			c.fail(y, "the alias *%s is inside the value it names; use $ref for recursion", y.Value)
			return out
		}
		c.checkDepth(y, depth+target.height-1)
		return *target
	}
	child := func(y *yaml.Node) *tree.Node {
		inner := c.convert(y, depth+1)
		out.size, out.height = out.size+inner.size, max(out.height, inner.height)
		if out.size > c.budget {
			c.fail(y, "aliases expand this value past %d MiB; use $ref in place of nested aliases", c.budget>>20)
		}
		return inner.node
	}
	if y.Kind == yaml.ScalarNode {
		out.node.Kind, out.node.Text = scalar(y)
	} else if c.checkDepth(y, depth); y.Kind == yaml.SequenceNode {
		out.node.Kind = tree.Array
		for i := 0; i < len(y.Content) && c.err == nil; i++ {
			out.node.Items = append(out.node.Items, child(y.Content[i]))
		}
		out.height++
	} else {
		out.node.Kind, out.node.Members = tree.Object, c.members(y, child)
		out.height++
	}
	if y.Anchor != "" {
		c.anchors[y] = &out
	}
	return out
}

func (c *converter) members(y *yaml.Node, child func(*yaml.Node) *tree.Node) []tree.Member {
	var own, merged []tree.Member
	for i := 0; i+1 < len(y.Content) && c.err == nil; i += 2 {
		key := y.Content[i]
		name := key.Value
		if key.Kind != yaml.ScalarNode || key.Anchor != "" {
			named := child(key)
			if !named.IsScalar() {
				c.fail(key, "a key must be text; put it in quotes")
			}
			name = named.Text
		}
		value := child(y.Content[i+1])
		if key.Tag != "!!merge" {
			own = append(own, tree.Member{Key: name, Value: value, Pos: position(key)})
			continue
		}
		merged = append(merged, value.Members...)
		for _, item := range value.Items {
			merged = append(merged, item.Members...)
		}
	}
	own = tree.Deduplicate(own, c.options.OnDuplicate)
	if merged == nil {
		return own
	}
	// The first merged value of a key wins among them, and the mapping's own over all.
	seen := map[string]bool{}
	var all []tree.Member
	for _, m := range merged {
		if !seen[m.Key] {
			seen[m.Key], all = true, append(all, m)
		}
	}
	return tree.Deduplicate(append(all, own...), nil)
}

// scalar applies YAML 1.2's core schema: NO and 2031-04-01 are strings, and 010 is ten.
func scalar(y *yaml.Node) (tree.Kind, string) {
	text := y.Value
	if tagged := y.Style&yaml.TaggedStyle != 0; tagged && y.Tag == "!!str" || !tagged && y.Style != 0 {
		return tree.String, text
	}
	switch text {
	case "", "~", "null", "Null", "NULL":
		return tree.Null, ""
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return tree.Bool, strings.ToLower(text)
	}
	if !strings.ContainsAny(text[:1], "+-.0123456789") {
		return tree.String, text
	}
	if tree.IsNumber(text) {
		return tree.Number, text
	}
	if m := yamlDecimal.FindStringSubmatch(text); m != nil && m[2]+m[3] != "" {
		digits := strings.TrimLeft(m[2], "0")
		if digits == "" {
			digits = "0"
		}
		if m[3] != "" {
			digits += "." + m[3]
		}
		return tree.Number, strings.TrimPrefix(m[1], "+") + digits + m[4]
	}
	if yamlRadix.MatchString(text) {
		n, _ := new(big.Int).SetString(text, 0)
		return tree.Number, n.String()
	}
	return tree.String, text
}
