package toolc

import (
	"context"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/search"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// Search returns up to limit tools for a task given in plain words, best
// first. They include the tools that supply the ids which the best ones need.
// It uses no model and no network.
func (s *Set) Search(query string, limit int) []*Tool {
	var tools []*Tool
	for _, hit := range s.index().Search(query, limit) {
		tools = append(tools, s.byName[hit.Tool.Name].tool())
	}
	return tools
}

// SearchMode returns three small tools that stand for all of s, for a set too
// big for a prompt: search_tools, describe_tool and call_tool. Middleware, on
// either set, sees a call through call_tool as a call of the tool it names.
func (s *Set) SearchMode() *Set {
	catalog := search.MetaTools(len(s.members), !slices.ContainsFunc(s.members, func(m member) bool { return !m.tool().ReadOnly() }))
	shared, _ := newRuntime(catalog, nil) // with no options there is nothing to refuse
	for i, m := range s.members {
		if i == 0 || m.MaxTextBytes < shared.MaxTextBytes {
			shared.MaxTextBytes = m.MaxTextBytes
		}
		shared.MaxArgumentBytes, shared.MaxDepth = max(shared.MaxArgumentBytes, m.MaxArgumentBytes), max(shared.MaxDepth, m.MaxDepth+1)
		if m.Lenient {
			shared.Lenient, shared.Ignored = true, m.Ignored
		}
	}
	shared.Handlers = map[string]settings.Handler{
		search.SearchTools: func(_ context.Context, args *tree.Node) ([]byte, error) {
			limit, given := args.Get("limit").Int()
			if !given {
				limit = search.DefaultLimit
			}
			return search.Describe(s.index().Search(args.Get("query").Str(), limit)).JSON(), nil
		},
		search.DescribeTool: func(_ context.Context, args *tree.Node) ([]byte, error) {
			m, found := s.byName[args.Get("name").Str()]
			if !found {
				return nil, s.notFound(args.Get("name").Str())
			}
			return m.entry.Tool().CatalogEntry().JSON(), nil
		},
	}
	var members []member
	for _, t := range catalog.Tools {
		r := shared.runnerFor(model.NewEntry(t.Name, func() (*model.Tool, error) { return t, nil }))
		if t.Name == search.CallTool {
			r.forward = s
		}
		members = append(members, member{runner: r})
	}
	return newSet(members, nil)
}

func forwardedArguments(args *tree.Node) []byte { return args.Get("arguments").JSON() }
