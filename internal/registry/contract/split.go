package contract

import (
	"sync"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

// checkListSchema checks a list against the contract's schema, and is quick about one that fits.
func checkListSchema(list *tree.Node) []validate.Fault {
	split := splitSchema()
	if split.fitsMembers(list) && split.fitsRules(list) {
		return nil
	}
	return listValidator().Check(list)
}

// listSchema is the schema of a list in two parts, each of which sees little that is new in most descriptors.
type listSchema struct {
	// members checks a list, and each member of its descriptors by itself.
	members *validate.Validator
	// rules checks what a descriptor's members must be together, such as "a tool that gives files is a job".
	rules *validate.Validator
	// named holds every string in the rules. They use no pattern and no
	// length, so they cannot tell any two other strings apart.
	named map[string]bool
}

// ruleKeywords are the keywords of a descriptor's schema that look at several members.
var ruleKeywords = []string{"required", "allOf"}

var splitSchema = sync.OnceValue(func() *listSchema {
	tool := readSchema("tool.v1.json")
	rules := tree.NewObject().Add("$schema", tool.Get("$schema")).Add("$id", tool.Get("$id"))
	for _, keyword := range ruleKeywords {
		rules.Add(keyword, tool.Get(keyword))
	}
	named := map[string]bool{}
	rules.Walk(func(_ []string, n *tree.Node) { named[n.Text] = true })
	return &listSchema{
		members: compile(readSchema("tool-list.v1.json"), tool.Without(ruleKeywords...)),
		rules:   compile(rules),
		named:   named,
	}
})

// fitsMembers leaves out of each descriptor the members that an earlier one has too.
func (s *listSchema) fitsMembers(list *tree.Node) bool {
	seen := seenTexts{}
	var text []byte
	dropIfSeen := func(key string, value *tree.Node) *tree.Node {
		text = value.Append(tree.AppendString(text[:0], key))
		if !seen.add(text) {
			return nil
		}
		return value
	}
	tools := list.Get("tools").Map(func(_ string, tool *tree.Node) *tree.Node { return tool.Map(dropIfSeen) })
	return tools != nil && len(s.members.Check(list.With("tools", tools))) == 0
}

// fitsRules checks only the first of the descriptors that look alike to the rules.
func (s *listSchema) fitsRules(list *tree.Node) bool {
	seen := seenTexts{}
	var look []byte
	for _, tool := range list.Get("tools").List() {
		look = s.appendLook(look[:0], tool)
		if seen.add(look) && len(s.rules.Check(tool)) > 0 {
			return false
		}
	}
	return true
}

// appendLook appends all that the rules can see of a value: its JSON, less the strings that they do not name.
func (s *listSchema) appendLook(out []byte, value *tree.Node) []byte {
	switch {
	case value.Is(tree.String) && !s.named[value.Text]:
		return append(out, '?')
	case !value.Is(tree.Object):
		return value.Append(out)
	}
	out = append(out, '{')
	for _, m := range value.Members {
		out = tree.AppendString(out, m.Key)
		out = s.appendLook(out, m.Value)
	}
	return append(out, '}')
}

type seenTexts map[string]bool

// add reports whether a text is new.
func (s seenTexts) add(text []byte) bool {
	if s[string(text)] {
		return false
	}
	s[string(text)] = true
	return true
}
