// Package typescript declares tools as a script sees them. For the same
// arguments and answer it takes a model far fewer tokens than JSON Schema does.
//
// The declarations are for reading: a call is still validated against the schema.
package typescript

import (
	"math"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// The sizes to which [Tool] keeps the two halves of a tool. In some APIs every type leads to every other.
const (
	mostArgumentBytes = 24 << 10
	mostAnswerBytes   = 6 << 10
)

// unlimited is the depth at which nothing is left out.
const unlimited = math.MaxInt

// Catalog declares all the tools, with every type that they lead to.
func Catalog(tools []*model.Tool) string {
	f := newFile()
	for _, t := range tools {
		f.declare(t, unlimited, unlimited)
	}
	// As a module, its types do not clash with those of a browser, such as Event and File.
	return "export " + f.String()
}

// Tool declares one tool. If its types are large, the objects that lie deepest are given only as object.
func Tool(t *model.Tool) string {
	argumentDepth := deepestWithin(mostArgumentBytes, func(f *file, depth int) string { return f.arguments(t, depth) })
	answerDepth := deepestWithin(mostAnswerBytes, func(f *file, depth int) string { return f.answer(t, depth) })
	f := newFile()
	f.declare(t, argumentDepth, answerDepth)
	return f.String()
}

// deepestWithin returns how many levels of objects fit in a size. The first is shown whatever its size.
func deepestWithin(size int, write func(f *file, depth int) string) int {
	const deepest = 8
	for depth := 2; depth <= deepest; depth++ {
		f := newFile()
		if len(write(f, depth))+len(f.namedTypes()) > size {
			return depth - 1
		}
	}
	return deepest
}

// declare adds a tool's member of the tools object.
func (f *file) declare(t *model.Tool, argumentDepth, answerDepth int) {
	parameter := "args"
	if len(t.Input.Get("required").List()) == 0 {
		parameter = "args?"
	}
	arguments, answer := f.arguments(t, argumentDepth), f.answer(t, answerDepth)
	f.members.WriteString(comment(about(t)) + "\n")
	if t.Paging() == nil {
		// Without quotes, a member called new would declare a constructor.
		name := key(t.Name)
		if name == "new" {
			name = quote(name)
		}
		f.members.WriteString(name + "(" + parameter + ": " + arguments + "): Promise<" + answer + ">;\n")
		return
	}
	signature := "(" + parameter + ": " + f.alias(t.Name+"_args", arguments) + "): Promise<"
	record := f.typeOf(reading{defs: t.Catalog.Defs, depth: answerDepth}, recordOf(t))
	f.members.WriteString(key(t.Name) + ": {" + signature + answer + ">; ")
	f.members.WriteString(comment("The records of every page.") + " all" + signature + record.inArray() + ">};\n")
}

func about(t *model.Tool) string {
	if t.ReadOnly() {
		return t.Description
	}
	return t.Description + " Side effects: " + t.SideEffects
}

func (f *file) arguments(t *model.Tool, depth int) string {
	defs, input := t.Catalog.ForArguments(t.Input)
	if len(input.Get("properties").Entries()) == 0 && !schema.IsOpen(input) {
		return "{}"
	}
	return f.typeOf(reading{defs: defs, depth: depth, forArguments: true, whole: wholeTexts(t)}, input).text
}

// wholeTexts returns what tells the descriptions of a tool's own arguments that are shown whole.
func wholeTexts(t *model.Tool) func(description string) bool {
	return func(description string) bool { return !t.Brief.On || slices.Contains(t.Brief.Except, description) }
}

func (f *file) answer(t *model.Tool, depth int) string {
	return f.typeOf(reading{defs: t.Catalog.Defs, depth: depth}, t.ResultSchema()).text
}

// recordOf returns the schema of one record of a tool that pages, or nil.
func recordOf(t *model.Tool) *tree.Node {
	s := t.ResultSchema()
	for _, step := range t.Paging().Records {
		s = t.Catalog.Defs.Part(s, tree.Object, step)
	}
	return t.Catalog.Defs.Part(s, tree.Array, "")
}

// String returns the declarations.
func (f *file) String() string {
	return "declare const tools: {\n" + f.members.String() + "};\n" + f.namedTypes()
}

// comment returns text as a comment on one line, which the text cannot end.
func comment(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	return "/** " + strings.ReplaceAll(text, "*/", `*\/`) + " */"
}
