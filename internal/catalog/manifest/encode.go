package manifest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
)

// Encode returns a catalog's manifest. files names what toolc writes to the
// generated directory. Definitions and example answers are stored once and
// sorted by name, so that a change to one tool is a small diff.
func Encode(c *model.Catalog, files ...string) []byte {
	tools := tree.NewObject()
	samples := samples{}
	var sampleText []byte
	for _, t := range c.Tools {
		record := recordOfTool(t)
		if t.Sample != nil {
			sampleText = t.Sample().Append(sampleText[:0])
			record.Sample = samples.add(sampleText)
		}
		tools.Add(t.Name, tree.MustFrom(&record).Add("input", t.Input).Add("output", t.Output))
	}
	definitions := usedDefinitions(c)

	out := make([]byte, 0, tools.PrettySize()+definitions.PrettySize()+samples.size()+listedSize(c.Tools))
	out = fmt.Appendf(out, "{\n  %q: %d", FormatKey, Format)
	out = appendSection(out, "catalog", tree.MustFrom(recordOfCatalog(c, files)))
	out = appendSection(out, "tools", tools)
	out = appendSection(out, "schemas", definitions)
	out = samples.appendSection(out)
	out = appendListed(out, c.Tools)
	return append(out, "\n}\n"...)
}

func appendSection(out []byte, key string, section *tree.Node) []byte {
	out = fmt.Appendf(out, ",\n  %q: ", key)
	return section.AppendPretty(out, 1)
}

// usedDefinitions returns the definitions that some tool leads to.
func usedDefinitions(c *model.Catalog) *tree.Node {
	var roots []*tree.Node
	for _, t := range c.Tools {
		roots = append(roots, t.Schemas()...)
	}
	names := c.Defs.Closure(roots...)
	slices.Sort(names)
	definitions := tree.NewObject()
	for _, name := range names {
		definitions.Add(name, c.Defs.Get(name))
	}
	return definitions
}

// samples holds example answers as JSON, by a digest of their content, since many tools share one.
type samples map[string][]byte

// add keeps a copy of a sample's JSON.
func (s samples) add(text []byte) (key string) {
	digest := sha256.Sum256(text)
	key = hex.EncodeToString(digest[:6])
	if s[key] == nil {
		s[key] = slices.Clone(text)
	}
	return key
}

// size returns about the bytes of their section.
func (s samples) size() int {
	const layout = len(`,\n    "": `)
	size := 0
	for key, text := range s {
		size += layout + len(key) + len(text)
	}
	return size
}

// appendSection writes each sample on one line, because nobody reviews them and they are large.
func (s samples) appendSection(out []byte) []byte {
	out = append(out, ",\n  \"samples\": {"...)
	for i, key := range slices.Sorted(maps.Keys(s)) {
		if i > 0 {
			out = append(out, ',')
		}
		out = tree.AppendIndent(out, 2)
		out = fmt.Appendf(out, "%q: %s", key, s[key])
	}
	return append(out, "\n  }"...)
}
