package openapi

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/tree"
)

// decodedKeys lists the keys of an object that one of kin's types is given.
type decodedKeys struct {
	texts []string
	flags []string
}

// decode fills one of kin's types from an object. A value of the wrong type
// would fail the whole decoding, so each is mended or dropped first.
func (r *reader) decode(source *tree.Node, into json.Unmarshaler, keys decodedKeys) error {
	clean := tree.NewObject()
	for _, m := range source.Entries() {
		switch {
		case slices.Contains(keys.texts, m.Key) && m.Value.IsScalar():
			clean.Add(m.Key, tree.NewString(m.Value.Text))
		case slices.Contains(keys.flags, m.Key):
			clean.Add(m.Key, r.lenientFlag(m))
		}
	}
	if err := into.UnmarshalJSON(clean.JSON()); err != nil {
		return diag.Errorf(r.doc.Place(source), "%v", err)
	}
	return nil
}

// lenientFlag reads a boolean that may be quoted, or written as in YAML 1.1. It gives nil for anything else.
func (r *reader) lenientFlag(m tree.Member) *tree.Node {
	switch strings.ToLower(m.Value.Text) {
	case "true", "yes":
		return tree.NewBool(true)
	case "false", "no":
		return tree.NewBool(false)
	}
	r.doc.Warn(m.Value, "%s must be true or false; it is ignored", m.Key)
	return nil
}

// statedFlag returns the value of a boolean, or nil if the spec gives none.
func statedFlag(flag *tree.Node) *bool {
	if !flag.Is(tree.Bool) {
		return nil
	}
	return new(flag.IsTrue())
}

// stringList reads a list of names, or one name where a list belongs.
func stringList(n *tree.Node) []string {
	if n.IsScalar() {
		return []string{n.Text}
	}
	return n.Strings()
}

// isObjectOrBlank accepts null too, which is what YAML makes of a key with nothing under it.
func isObjectOrBlank(n *tree.Node) bool { return n.Is(tree.Object) || n.Is(tree.Null) }

// descriptionOf returns the description of a parameter or body, or "".
func descriptionOf(source *tree.Node) string {
	return strings.TrimSpace(source.Get("description").Str())
}

// sharedName returns the name of the component that an object refers to, or "".
func sharedName(source *tree.Node) string {
	_, pointer, _ := strings.Cut(source.Get("$ref").Str(), "#")
	steps := tree.Steps(pointer)
	if len(steps) == 0 || steps[0] == "paths" {
		return ""
	}
	return steps[len(steps)-1]
}
