package contract

import (
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/text/charset"
)

//go:embed schemas/*.json
var schemaFiles embed.FS

// Validator returns the validator for one of the contract's schemas, such as "run-request".
func Validator(name string) *validate.Validator {
	documents, id := map[string]*tree.Node{}, ""
	files, _ := schemaFiles.ReadDir("schemas")
	for _, file := range files {
		text, _ := schemaFiles.ReadFile("schemas/" + file.Name())
		document := tree.MustParse(string(text))
		if documents[document.Get("$id").Text] = document; file.Name() == name+".v1.json" {
			id = document.Get("$id").Text
		}
	}
	return validate.MustCompileDocuments(id, documents)
}

var (
	listValidator = sync.OnceValue(func() *validate.Validator { return Validator("tool-list") })
	toolValidator = sync.OnceValue(func() *validate.Validator { return Validator("tool") })
)

// CheckFile is CheckList for the bytes of a file.
func CheckFile(data []byte) []validate.Fault {
	text, _ := charset.Decode(data)
	var faults []validate.Fault
	list, err := tree.Parse(text, tree.ParseOptions{MaxDepth: 256, OnDuplicate: func(key string, at tree.Pos) {
		faults = append(faults, validate.Fault{Message: fmt.Sprintf("the key %q is repeated at line %d, column %d", key, at.Line, at.Column)})
	}})
	if err != nil {
		return []validate.Fault{{Message: "is not valid JSON: " + err.Error()}}
	}
	return append(faults, CheckList(list)...)
}

// CheckList checks a tool list against the contract's schemas and its further rules.
func CheckList(list *tree.Node) []validate.Fault {
	if faults := validate.AbsurdNumbers(list); faults != nil {
		return faults
	}
	faults := listValidator().Check(list)
	add := func(path, format string, args ...any) {
		faults = append(faults, validate.Fault{Path: path, Message: fmt.Sprintf(format, args...)})
	}
	tools := list.Get("tools").List()
	if count := list.Get("count"); count.IsInteger() && !tree.Equal(count, tree.NewInt(len(tools))) {
		add("/count", "must be %d, the number of tools, got %s", len(tools), count)
	}
	first, members := map[string]int{}, map[string]int{}
	for i, tool := range tools {
		at, id := "/tools/"+strconv.Itoa(i), tool.Get("id").Str()
		if earlier, seen := first[id]; seen && id != "" {
			add(at+"/id", "repeats the id of /tools/%d", earlier)
		} else {
			first[id] = i
		}
		members[tool.Get("family").Str()]++
		for _, fault := range furtherRules(tool) {
			add(at+fault.Path, "%s", fault.Message)
		}
	}
	if families := list.Get("families"); families.Is(tree.Array) {
		listed := map[string]bool{}
		for i, family := range families.Items {
			at, id := "/families/"+strconv.Itoa(i), family.Get("id").Str()
			if count := family.Get("count"); listed[id] {
				add(at+"/id", "repeats an earlier family")
			} else if count.IsInteger() && !tree.Equal(count, tree.NewInt(members[id])) {
				add(at+"/count", "must be %d, the number of tools in the family, got %s", members[id], count)
			}
			listed[id] = true
		}
		for id := range members {
			if !listed[id] && id != "" {
				add("/families", "must list the family %q, which has tools", id)
			}
		}
	}
	return validate.Sort(faults)
}

// CheckTool checks one descriptor.
func CheckTool(tool *tree.Node) []validate.Fault {
	return validate.Sort(slices.Concat(toolValidator().Check(tool), furtherRules(tool)))
}

func furtherRules(tool *tree.Node) (faults []validate.Fault) {
	add := func(path, format string, args ...any) {
		faults = append(faults, validate.Fault{Path: path, Message: fmt.Sprintf(format, args...)})
	}
	own := ToolsPath + "/" + tool.Get("id").Str()
	if path := tool.At("run", "path"); path.Is(tree.String) && path.Text != own+"/run" {
		add("/run/path", "must be %q, with the tool's own id", own+"/run")
	}
	for name, pointer := range map[string]string{"input": "/input/$ref", "output": "/output/schema/$ref"} {
		if ref, want := tool.At(tree.Steps(pointer)...), own+"/schema#/$defs/"+name; ref.Is(tree.String) && !strings.HasPrefix(ref.Text, "#") && !strings.HasSuffix(ref.Text, want) {
			add(pointer, "must end in %q, with the tool's own id", want)
		}
	}
	if least, most := tool.At("files", "min").Rat(), tool.At("files", "max").Rat(); least != nil && most != nil && least.Cmp(most) > 0 {
		add("/files/min", "must not be above files.max")
	}
	// A schema behind a $ref is not fetched, so its examples can be checked only where it is made.
	input := tool.Get("input")
	if !input.Has("type") {
		return faults
	}
	v, err := validate.CompileForeign(input)
	if err != nil {
		add("/input", "is not a schema that compiles: %s", strings.Join(strings.Fields(err.Error()), " "))
		return faults
	}
	for i, example := range tool.Get("examples").List() {
		if given := example.Get("input"); given != nil {
			for _, fault := range v.Check(given) {
				add("/examples/"+strconv.Itoa(i)+"/input"+fault.Path, "%s", fault.Message)
			}
		}
	}
	return faults
}
