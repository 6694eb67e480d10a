package document

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/lazyregexp"
)

const noBreakSpace = "\u00a0"

var yamlErrorPrefix = lazyregexp.New(`^yaml: (?:line (\d+): )?`)

// yamlFault is an error of yaml.v3's, which only comes as text.
type yamlFault struct {
	message string
	line    int
}

func readYAMLFault(err error) yamlFault {
	fault := yamlFault{message: err.Error(), line: 1}
	match := yamlErrorPrefix.FindStringSubmatch(fault.message)
	if match == nil {
		return fault
	}
	fault.message = fault.message[len(match[0]):]
	if line, err := strconv.Atoi(match[1]); err == nil {
		fault.line = line
	}
	return fault
}

// explainYAMLError gives yaml.v3's error a position and a remedy. The parser
// often stops some way from the cause, so the text is searched for the usual ones.
func explainYAMLError(text string, err error) error {
	fault := readYAMLFault(err)
	if strings.Contains(fault.message, "exceeded max depth") {
		return &tree.SyntaxError{Pos: tree.Pos{Line: int32(fault.line)}, Message: "values nest too deeply"}
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if remedy := fault.remedyOn(line, number); remedy != "" {
			return fault.at(number, remedy)
		}
	}
	return fault.at(fault.line, "check the indentation, quotes and brackets on and after this line")
}

func (f yamlFault) at(line int, remedy string) error {
	return &tree.SyntaxError{Pos: tree.Pos{Line: int32(line)}, Message: "not valid YAML: " + f.message + "; " + remedy}
}

// remedyOn returns what to do about a line that may have caused the fault, or "".
func (f yamlFault) remedyOn(line string, number int) string {
	content := strings.TrimLeft(line, " \t"+noBreakSpace)
	indent := strings.TrimSuffix(line, content)
	hasFalseSeparator := strings.Contains(line, ":"+noBreakSpace) || strings.Contains(line, "-"+noBreakSpace)
	isNearFault := f.line-1 <= number && number <= f.line+1
	switch {
	case strings.HasPrefix(line, "<<<<<<< "):
		return "resolve the merge conflict"
	case strings.HasPrefix(line, "```"):
		return "remove the Markdown fence"
	case number <= f.line && hasFalseSeparator:
		return "replace the no-break space with a plain one"
	case strings.Contains(f.message, "control characters") && strings.ContainsFunc(line, isYAMLControl):
		return "remove the control character"
	case isNearFault && strings.ContainsAny(indent, "\t"+noBreakSpace):
		return "indent with plain spaces, not tabs or no-break spaces"
	}
	return ""
}

// isYAMLControl reports whether a character is a control character that YAML forbids.
func isYAMLControl(r rune) bool {
	const nextLine = '\u0085'
	return unicode.IsControl(r) && r != '\t' && r != '\n' && r != nextLine
}
