package toolc

import (
	"context"
	"slices"
	"sync"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/search"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// SearchMode returns three small tools that stand for all of s, for a set too
// big for a prompt: search_tools, describe_tool and call_tool. Guards and middleware,
// on either set, see a call through call_tool as a call of the tool it names.
func (s *Set) SearchMode() *Set { return s.searchMode(search.Extension{}) }

func (s *Set) searchMode(extension search.Extension) *Set {
	hasWrites := slices.ContainsFunc(s.members, func(m member) bool { return !m.tool.ReadOnly() })
	tools := search.MetaTools(len(s.members), !hasWrites)
	if extension.Change != nil {
		extension.Change(tools)
	}
	meta := &catalog{contents: tools.Contents(), settings: s.searchSettings()}
	members := meta.members(nil)
	for _, m := range members {
		name := m.tool.Name()
		switch {
		case extension.Runs[name] != nil:
			m.runBy(extension.Runs[name])
		case name == search.SearchTools:
			m.runBy(s.searchTools)
		case name == search.DescribeTool:
			m.runBy(s.describeBy(extension.Describe))
		case name == search.CallTool:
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

// runBy makes a function the executor of a new runner.
func (r *runner) runBy(run execute.Func) {
	r.stages = sync.OnceValues(func() (stages, error) {
		admitter, err := admit.New(r.model(), &r.settings.Admit)
		return stages{admitter: admitter, executor: run}, err
	})
}

func (s *Set) searchTools(ctx context.Context, args *tree.Node, _ execute.Call) (execute.Outcome, error) {
	limit, given := args.Get("limit").Int()
	if !given {
		limit = search.DefaultLimit
	}
	hits, err := s.search(ctx, args.Get("query").Str(), limit)
	outcome := execute.Outcome{Value: search.Describe(hits).JSON()}
	if err != nil {
		// The error stays here, since it may have a URL with a key in it.
		outcome.Warnings = []string{"These hits are by words alone, because the ranker failed."}
	}
	return outcome, nil
}

// describeBy returns what runs describe_tool. describe may be nil, for the catalog format.
func (s *Set) describeBy(describe func(*model.Tool) *tree.Node) execute.Func {
	if describe == nil {
		describe = (*model.Tool).CatalogEntry
	}
	return func(_ context.Context, args *tree.Node, _ execute.Call) (execute.Outcome, error) {
		name := args.Get("name").Str()
		m, found := s.byName[name]
		if !found {
			return execute.Outcome{}, s.notFound(name)
		}
		return execute.Outcome{Value: describe(m.model()).JSON()}, nil
	}
}

// Enclose lets a tool of search mode call the tools of a set as call_tool does: within
// the layers of its own call, and with that call's headers.
func (c *invocation) Enclose(target *Set) (*Set, CallOption) {
	if len(c.layers) > 0 {
		target = target.within(c.layers)
	}
	return target, func(inner *settings.Call) { inner.Header = c.options.Header }
}
