package schema

import (
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
)

// Branches returns the alternatives of a oneOf or anyOf, less the one for null.
func Branches(s *tree.Node) []*tree.Node {
	branches := s.Get(unionKeyword(s)).List()
	if !slices.ContainsFunc(branches, isNullBranch) {
		return branches
	}
	return slices.DeleteFunc(slices.Clone(branches), isNullBranch)
}

// unionKeyword returns the keyword that Branches reads. If a schema has both, it is oneOf.
func unionKeyword(s *tree.Node) string {
	if s.Has("oneOf") {
		return "oneOf"
	}
	return "anyOf"
}

func isNullBranch(branch *tree.Node) bool { return branch.Get("type").Str() == "null" }

// Sole returns the branch of a union that has only one besides null, or nil.
func Sole(s *tree.Node) *tree.Node {
	branches := Branches(s)
	if len(branches) != 1 {
		return nil
	}
	if s.Has("oneOf") && s.Has("anyOf") {
		return nil
	}
	return branches[0]
}

// mostAlternatives bounds the work on unions of unions.
const mostAlternatives = 512

// Alternatives returns a flat schema for each way to fit s: one, unless s is a
// union. What a union says beside its branches is merged into each.
func (d *Defs) Alternatives(s *tree.Node) []*tree.Node { return d.appendAlternatives(nil, s) }

func (d *Defs) appendAlternatives(alternatives []*tree.Node, s *tree.Node) []*tree.Node {
	flat := d.Flatten(s)
	branches := Branches(flat)
	if len(branches) == 0 {
		return append(alternatives, flat)
	}
	shared := flat.Without(unionKeyword(flat), "allOf")
	for _, branch := range branches {
		if len(alternatives) >= mostAlternatives {
			break
		}
		alternatives = d.appendAlternatives(alternatives, Both(shared, branch))
	}
	return alternatives
}

// Discriminator finds a property whose string value tells object branches
// apart, and returns the values that choose each. The key is "" if there is none.
func (d *Defs) Discriminator(branches []*tree.Node) (key string, values [][]string) {
	if len(branches) < 2 {
		return "", nil
	}
	properties := make([]Index, len(branches))
	for i, branch := range branches {
		listed := d.Flatten(branch).Get("properties")
		if listed == nil {
			return "", nil
		}
		properties[i] = Index{object: listed}
	}
	tried := 0
	for _, candidate := range properties[0].object.Members {
		if Values(d.Flatten(candidate.Value)) == nil {
			continue
		}
		// The first candidate nearly always serves, so indexing waits until scans have proved costly.
		if tried == longestScan {
			for i := range properties {
				properties[i] = IndexOf(properties[i].object)
			}
		}
		tried++
		if values := d.choosingValues(properties, candidate.Key); values != nil {
			return candidate.Key, values
		}
	}
	return "", nil
}

// ValuesOf is [Defs.Discriminator] for a property that is known. It gives nil if that one does not tell them apart.
func (d *Defs) ValuesOf(branches []*tree.Node, key string) [][]string {
	properties := make([]Index, len(branches))
	for i, branch := range branches {
		properties[i] = Index{object: d.Flatten(branch).Get("properties")}
	}
	return d.choosingValues(properties, key)
}

// choosingValues returns the strings that each branch allows for a property.
// It is nil unless every branch lists some, and no two branches share one.
func (d *Defs) choosingValues(branches []Index, key string) [][]string {
	var values [][]string
	taken := map[string]bool{}
	for _, properties := range branches {
		var own []string
		for _, value := range Values(d.Flatten(properties.Get(key))) {
			if !value.Is(tree.String) || taken[value.Text] {
				return nil
			}
			taken[value.Text] = true
			own = append(own, value.Text)
		}
		if own == nil {
			return nil
		}
		values = append(values, own)
	}
	return values
}
