// Package config reads toolc.yaml.
package config

import (
	"path/filepath"
	"strings"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/json/tree"
)

// FileName is the config's usual name.
const FileName = "toolc.yaml"

// Builtin is the source that names the deterministic tools inside the command.
const Builtin = "agent-tools"

// Catalog says how one source becomes a catalog. Its paths are ready to open.
type Catalog struct {
	// Source is a path, a URL, "-" for standard input, or [Builtin].
	Source string
	// Out is the generated directory, and Package the name of its Go package.
	Out, Package string
	// Name is what flags and credentials call the catalog.
	Name string

	// Overlays lists the paths or URLs of the overlays to apply to the source, in order.
	Overlays         []string
	Document         document.Options
	FullDescriptions bool

	// Hint is a filter in words, from the command line.
	Hint             string
	Include, Exclude Selector
	// Prefix starts the name of every tool.
	Prefix string
	Tools  []Tool
	Go     Go

	// Exports lists the formats to freeze in the generated directory.
	Exports        []string
	PublicURL      string
	MaxSchemaBytes int
	// MaxTokens is the budget for the tools' definitions, or zero for none.
	MaxTokens int
	// MaxTokensPlace is where to report a catalog that outgrows the budget.
	MaxTokensPlace diag.Place
}

// Word is a string of the config with its place, so that a later stage can report a fault in it.
type Word struct {
	Text  string
	Place diag.Place
}

// Selector is an include or an exclude.
type Selector struct {
	Tags, Paths, Names, Methods []Word
	ReadOnly                    bool
}

// Setting is an argument's name with a value for it.
type Setting struct {
	Word
	Value *tree.Node
}

// Tool is an entry under tools: the changes to one tool, or to all that match a glob. A zero field changes nothing.
type Tool struct {
	// Key names the tool as it is called without these changes, or is a glob.
	Key Word

	Name               Word
	Title, Description string
	// Keywords are further words by which search finds the tool.
	Keywords []string
	// SideEffects is nil if it is not overridden, and empty for none.
	SideEffects *string
	// Capability is nil if it is not set.
	Capability *Capability

	// Arguments gives arguments new descriptions.
	Arguments []Setting
	// ShortArguments says whether only the first sentence about each argument is shown. It is nil if it is not set.
	ShortArguments *bool
	// Fixed lists the arguments that are hidden and always sent with these values.
	Fixed []Setting
	// Hide lists the arguments that are never sent, and Bound those that the program supplies.
	Hide, Bound []Word
	// AllowSlash lists the path parameters whose "/" is not escaped.
	AllowSlash []Word
	// Select lists the paths of the answer that a model is shown.
	Select []Word
	// Pagination is nil if it is not set.
	Pagination *Pagination
}

// A Capability is what a registry asks of a caller, by whether the tool has side effects. "" changes nothing.
type Capability struct{ Reads, Writes string }

// IsGlob reports whether the key is a pattern. No tool's name has a wildcard in it.
func (t *Tool) IsGlob() bool { return strings.ContainsAny(t.Key.Text, "*?") }

// DefaultPackage returns the Go package for a generated directory.
func DefaultPackage(out string) string { return naming.Package(filepath.Base(absolute(out))) }

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// SideEffects reads the key of that name, which catalog YAML has too. It gives "" for none.
func SideEffects(n *tree.Node) string {
	text := strings.TrimSpace(n.Str())
	word := strings.ToLower(strings.TrimSuffix(text, "."))
	switch word {
	case "none", "false", "no":
		return ""
	case "true", "yes":
		return "Changes data."
	default:
		return text
	}
}
