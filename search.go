package toolc

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolc/toolc/internal/runtime/search"
)

// Search returns up to limit tools for a task given in plain words, best
// first. The best three are followed by the tools that supply the ids which they need.
// It uses no model and no network, unless the set has a [Ranker].
func (s *Set) Search(query string, limit int) []*Tool {
	tools, _ := s.SearchContext(context.Background(), query, limit)
	return tools
}

// SearchContext is [Set.Search] with a context for the set's [Ranker]. If that
// fails, its error is returned together with the tools that are found without it.
func (s *Set) SearchContext(ctx context.Context, query string, limit int) ([]*Tool, error) {
	hits, err := s.search(ctx, query, limit)
	var tools []*Tool
	for _, hit := range hits {
		tools = append(tools, s.byName[hit.Tool.Name].tool)
	}
	return tools, err
}

// A Ranker finds tools in a way of its own, such as by embeddings. It returns the
// names of those among tools that suit the query, best first; a few dozen are enough.
// Any other name is ignored. It may be called concurrently.
type Ranker func(ctx context.Context, query string, tools []*Tool) (names []string, err error)

// RankedBy returns a set whose searches fuse the ranker's results with toolc's own,
// in place of any earlier ranker's. It holds for the sets that are made from that one,
// so call it before [Set.SearchMode].
func (s *Set) RankedBy(ranker Ranker) *Set {
	members := slices.Clone(s.members)
	for i := range members {
		members[i].ranker = &ranker
	}
	return newSet(members, s.layers)
}

func (s *Set) search(ctx context.Context, query string, limit int) ([]search.Hit, error) {
	// The sets that were merged into this one may each have had a ranker.
	var rankers []*Ranker
	toolsOf := map[*Ranker][]*Tool{}
	for _, m := range s.members {
		if m.ranker == nil || *m.ranker == nil {
			continue
		}
		if toolsOf[m.ranker] == nil {
			rankers = append(rankers, m.ranker)
		}
		toolsOf[m.ranker] = append(toolsOf[m.ranker], m.tool)
	}
	var rankings [][]string
	var failures error
	for _, ranker := range rankers {
		names, err := ranker.rank(ctx, query, toolsOf[ranker])
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("the ranker failed: %w", err))
			continue
		}
		rankings = append(rankings, names)
	}
	return s.index().Search(query, limit, rankings...), failures
}

func (r Ranker) rank(ctx context.Context, query string, tools []*Tool) (names []string, err error) {
	defer recoverPanic("a ranker", &err)
	return r(ctx, query, tools)
}
