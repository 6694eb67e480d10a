package manifest

import (
	"bytes"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/json/rawjson"
	"github.com/toolc/toolc/internal/json/tree"
)

const (
	// fewestListed is the number of tools from which listing them takes long enough to be done beforehand.
	fewestListed = 100
	// mostListedBytes bounds what that adds to a manifest, which every program with bindings embeds.
	mostListedBytes = 2 << 20
)

// listedSize returns about the most that appendListed adds, so that a large manifest is not copied as it grows.
func listedSize(tools []*model.Tool) int {
	if len(tools) < fewestListed {
		return 0
	}
	const bytesPerTool = 4 << 10
	return min(len(tools)*bytesPerTool, mostListedBytes)
}

// appendListed writes the mcp section, unless the catalog is too small or too large for one.
// Each tool is on one line, as it is sent.
func appendListed(out []byte, tools []*model.Tool) []byte {
	if len(tools) < fewestListed {
		return out
	}
	start := len(out)
	out = append(out, ",\n  \"mcp\": {"...)
	empty := len(out)
	for _, t := range tools {
		// A server has more to say of a tool that takes files.
		if t.FileRules().Max > 0 {
			continue
		}
		if len(out) > empty {
			out = append(out, ',')
		}
		out = tree.AppendIndent(out, 2)
		out = tree.AppendString(out, t.Name)
		out = append(out, ": "...)
		out = provider.MCP(t).Append(out)
		if len(out)-start > mostListedBytes {
			return out[:start]
		}
	}
	return append(out, "\n  }"...)
}

// lookupListed returns a function that finds a tool in the mcp section. A member that is damaged,
// or that a formatter has spread over lines, counts as absent, and the tool is then listed from its record.
func lookupListed(section []byte) func(name string) []byte {
	textOf := lazyTexts(section)
	return func(name string) []byte {
		text := textOf(name)
		isOneLine := bytes.IndexByte(text, '\n') < 0
		if !isOneLine || !bytes.HasPrefix(text, []byte("{")) || !utf8.Valid(text) || !rawjson.Valid(text) {
			return nil
		}
		return text
	}
}
