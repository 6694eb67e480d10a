package contract

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/text/charset"
)

// deepestList bounds the nesting of a file from elsewhere, since validation recurses.
const deepestList = 256

// CheckFile is CheckList for the bytes of a file.
func CheckFile(data []byte) []validate.Fault {
	var c checker
	onDuplicate := func(key string, at tree.Pos) {
		c.add("", "the key %q is repeated at line %d, column %d", key, at.Line, at.Column)
	}
	text, _ := charset.Decode(data)
	list, err := tree.Parse(text, tree.ParseOptions{MaxDepth: deepestList, OnDuplicate: onDuplicate})
	if err != nil {
		return []validate.Fault{{Message: "is not valid JSON: " + err.Error()}}
	}
	return append(c.faults, CheckList(list)...)
}

// CheckList checks a tool list against the contract's schemas and its further rules.
func CheckList(list *tree.Node) []validate.Fault {
	if faults := validate.AbsurdNumbers(list); faults != nil {
		return faults
	}
	c := checker{faults: checkListSchema(list)}
	tools := list.Get("tools").List()
	c.checkCount("/count", list.Get("count"), len(tools), "the number of tools")
	c.checkIDs(tools)
	for i, tool := range tools {
		c.checkTool("/tools/"+strconv.Itoa(i), tool)
	}
	if families := list.Get("families"); families.Is(tree.Array) {
		c.checkFamilies(families.Items, tools)
	}
	return validate.Sort(c.faults)
}

// CheckTool checks one descriptor.
func CheckTool(tool *tree.Node) []validate.Fault {
	c := checker{faults: toolValidator().Check(tool)}
	c.checkTool("", tool)
	return validate.Sort(c.faults)
}

// checker applies the rules that the contract's schemas cannot state. It passes
// over a value of the wrong type, which the schemas have reported already.
type checker struct {
	faults []validate.Fault
}

func (c *checker) add(path, format string, args ...any) {
	c.faults = append(c.faults, validate.Fault{Path: path, Message: fmt.Sprintf(format, args...)})
}

func (c *checker) checkCount(path string, count *tree.Node, want int, meaning string) {
	if count.IsInteger() && !tree.Equal(count, tree.NewInt(want)) {
		c.add(path, "must be %d, %s, got %s", want, meaning, count)
	}
}

func (c *checker) checkIDs(tools []*tree.Node) {
	firstWithID := map[string]int{}
	for i, tool := range tools {
		id := tool.Get("id").Str()
		first, repeated := firstWithID[id]
		if repeated && id != "" {
			c.add(fmt.Sprintf("/tools/%d/id", i), "repeats the id of /tools/%d", first)
			continue
		}
		firstWithID[id] = i
	}
}

func (c *checker) checkFamilies(families, tools []*tree.Node) {
	sizes := map[string]int{}
	for _, tool := range tools {
		sizes[tool.Get("family").Str()]++
	}
	listed := map[string]bool{}
	for i, family := range families {
		at, id := "/families/"+strconv.Itoa(i), family.Get("id").Str()
		if listed[id] {
			c.add(at+"/id", "repeats an earlier family")
			continue
		}
		listed[id] = true
		c.checkCount(at+"/count", family.Get("count"), sizes[id], "the number of tools in the family")
	}
	for id := range sizes {
		if id != "" && !listed[id] {
			c.add("/families", "must list the family %q, which has tools", id)
		}
	}
}

// checkTool is given the pointer to the descriptor.
func (c *checker) checkTool(at string, tool *tree.Node) {
	ownPath := ToolsPath + "/" + tool.Get("id").Str()
	if path := tool.At("run", "path"); path.Is(tree.String) && path.Text != ownPath+"/run" {
		c.add(at+"/run/path", "must be %q, with the tool's own id", ownPath+"/run")
	}
	c.checkRef(at+"/input", tool.Get("input"), ownPath+"/schema#/$defs/input")
	c.checkRef(at+"/output/schema", tool.At("output", "schema"), ownPath+"/schema#/$defs/output")

	least, most := tool.At("files", "min").Rat(), tool.At("files", "max").Rat()
	if least != nil && most != nil && least.Cmp(most) > 0 {
		c.add(at+"/files/min", "must not be above files.max")
	}
	// A schema behind a $ref is not fetched, so its examples can be checked only where it is made.
	if input := tool.Get("input"); input.Has("type") {
		c.checkExamples(at, input, tool.Get("examples").List())
	}
}

func (c *checker) checkRef(at string, s *tree.Node, ending string) {
	ref := s.Get("$ref")
	leadsElsewhere := ref.Is(tree.String) && !strings.HasPrefix(ref.Text, "#")
	if leadsElsewhere && !strings.HasSuffix(ref.Text, ending) {
		c.add(at+"/$ref", "must end in %q, with the tool's own id", ending)
	}
}

func (c *checker) checkExamples(at string, input *tree.Node, examples []*tree.Node) {
	validator, err := validate.CompileForeign(input)
	if err != nil {
		oneLine := strings.Join(strings.Fields(err.Error()), " ")
		c.add(at+"/input", "is not a schema that compiles: %s", oneLine)
		return
	}
	for i, example := range examples {
		given := example.Get("input")
		if given == nil {
			continue
		}
		for _, fault := range validator.Check(given) {
			c.add(fmt.Sprintf("%s/examples/%d/input%s", at, i, fault.Path), "%s", fault.Message)
		}
	}
}
