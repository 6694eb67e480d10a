package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
)

const (
	// mostWays is how many alternatives one fault describes.
	mostWays = 6
	// longestWay is how many characters it spends on each.
	longestWay = 300
)

func severalAlternativesFit(e *jsonschema.ValidationError, failed *kind.OneOf) finding {
	const format = "fits alternatives %d and %d, but must fit exactly one; give only what one of them takes"
	message := fmt.Sprintf(format, failed.Subschemas[0]+1, failed.Subschemas[1]+1)
	return finding{steps: e.InstanceLocation, message: message}
}

// noAlternativeFits returns the findings of the branch that the caller most
// likely meant, which is the one with the fewest. On a tie, it says what each branch wants.
func (x explainer) noAlternativeFits(e *jsonschema.ValidationError) []finding {
	depth := len(e.InstanceLocation)
	var otherTypes schema.TypeSet
	var branches [][]finding
	for _, cause := range e.Causes {
		if types := wantedTypes(cause, depth); types != 0 {
			otherTypes |= types
		} else {
			branches = append(branches, x.sortedFindings(cause))
		}
	}
	if len(branches) == 0 {
		return []finding{{steps: e.InstanceLocation, message: "must be " + otherTypes.Phrase() + ", got " + x.got(e)}}
	}
	slices.SortStableFunc(branches, func(a, b []finding) int { return cmp.Compare(len(a), len(b)) })
	if len(branches) == 1 || len(branches[0]) < len(branches[1]) {
		return branches[0]
	}
	return x.tie(e.InstanceLocation, branches)
}

func (x explainer) tie(steps []string, branches [][]finding) []finding {
	if !slices.ContainsFunc(branches, differsFrom(branches[0])) {
		return branches[0]
	}
	ways := func() string {
		var distinct []string
		for _, findings := range branches {
			if way := x.way(len(steps), findings); !slices.Contains(distinct, way) {
				distinct = append(distinct, way)
			}
		}
		return phrase.List(distinct, mostWays)
	}
	return []finding{{steps: steps, message: "fits none of the alternatives; fix one of these: ", ending: ways}}
}

func differsFrom(first []finding) func([]finding) bool {
	return func(other []finding) bool { return !slices.EqualFunc(first, other, sameFinding) }
}

// way words what one branch wants, with paths that start from the union, which is at depth.
func (x explainer) way(depth int, findings []finding) string {
	var needs []string
	length := 0
	for _, f := range findings {
		need := strings.TrimSpace(tree.Pointer(f.steps[depth:]...) + " " + x.wholeMessage(f))
		needs = append(needs, need)
		length += len([]rune(need))
		if length > longestWay {
			break
		}
	}
	return "(" + phrase.Clip(strings.Join(needs, "; "), longestWay) + ")"
}

// wantedTypes returns the types that a branch wants, if the type of the value
// at depth is all that it has against it. Otherwise it returns 0.
func wantedTypes(e *jsonschema.ValidationError, depth int) schema.TypeSet {
	var types schema.TypeSet
	wrongType, isTypeError := e.ErrorKind.(*kind.Type)
	if isTypeError && len(e.InstanceLocation) == depth {
		for _, name := range wrongType.Want {
			types |= schema.TypeNamed(name)
		}
	}
	for _, cause := range e.Causes {
		inner := wantedTypes(cause, depth)
		if inner == 0 {
			return 0
		}
		types |= inner
	}
	return types
}
