package toolc

import (
	"context"
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/search"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// Search returns up to limit tools for a task given in plain words, best
// first. They include the tools that supply the ids which the best ones need.
// It uses no model and no network.
func (s *Set) Search(query string, limit int) []*Tool {
	var tools []*Tool
	for _, hit := range s.index().Search(query, limit) {
		tools = append(tools, s.byName[hit.Tool.Name].tool)
	}
	return tools
}

// SearchMode returns three small tools that stand for all of s, for a set too
// big for a prompt: search_tools, describe_tool and call_tool. Guards and middleware,
// on either set, see a call through call_tool as a call of the tool it names.
func (s *Set) SearchMode() *Set {
	hasWrites := slices.ContainsFunc(s.members, func(m member) bool { return !m.tool.ReadOnly() })
	meta := &catalog{contents: search.MetaTools(len(s.members), !hasWrites).Contents(), settings: s.searchSettings()}
	meta.settings.Execute.Handlers = map[string]execute.Handler{
		search.SearchTools:  s.searchTools,
		search.DescribeTool: s.describeTool,
	}
	members := meta.members(nil)
	for _, m := range members {
		if m.tool.Name() == search.CallTool {
			m.forwardTo(s)
		}
	}
	// A model often calls a tool of s by its own name, which the middleware of s sees as it does any unknown one.
	return newSet(members, s.layers)
}

// searchSettings returns settings under which search mode refuses nothing that
// a tool of s would take, and shows a model no more than any of them would.
func (s *Set) searchSettings() *settings.Catalog {
	merged := &settings.Apply([]Option{}).Catalog
	for i, m := range s.members {
		own := m.settings
		if i == 0 || own.MaxTextBytes < merged.MaxTextBytes {
			merged.MaxTextBytes = own.MaxTextBytes
		}
		merged.Admit.MaxBytes = max(merged.Admit.MaxBytes, own.Admit.MaxBytes)
		merged.Admit.MaxDepth = max(merged.Admit.MaxDepth, own.Admit.MaxDepth+1)
		if own.Admit.Lenient {
			merged.Admit.Lenient = true
			merged.Admit.Ignored = own.Admit.Ignored
		}
	}
	return merged
}

func (s *Set) searchTools(_ context.Context, args *tree.Node) ([]byte, error) {
	limit, given := args.Get("limit").Int()
	if !given {
		limit = search.DefaultLimit
	}
	hits := s.index().Search(args.Get("query").Str(), limit)
	return search.Describe(hits).JSON(), nil
}

func (s *Set) describeTool(_ context.Context, args *tree.Node) ([]byte, error) {
	name := args.Get("name").Str()
	m, found := s.byName[name]
	if !found {
		return nil, s.notFound(name)
	}
	return m.model().CatalogEntry().JSON(), nil
}
