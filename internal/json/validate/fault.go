// Package validate checks values against schemas, and words each fault so that
// a model can repair its call. The checking itself is jsonschema's; this
// package bounds what it may cost and explains what it finds.
package validate

import (
	"cmp"
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
)

// Fault is one thing wrong with a value.
type Fault struct {
	// Path is a JSON pointer into the value.
	Path    string `json:"path"`
	Message string `json:"message"`
}

// publicFault is toolc.Fault, which this package cannot import.
type publicFault interface {
	~struct {
		Path    string `json:"path"`
		Message string `json:"message"`
	}
}

// Public returns faults as values of toolc.Fault.
func Public[F publicFault](faults []Fault) []F {
	var public []F
	for _, fault := range faults {
		public = append(public, F(fault))
	}
	return public
}

// Sort puts faults in their fixed order, and drops repeats.
func Sort(faults []Fault) []Fault {
	slices.SortFunc(faults, func(a, b Fault) int {
		byPath := compareSteps(tree.Steps(a.Path), tree.Steps(b.Path))
		return cmp.Or(byPath, cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(faults)
}

func compareSteps(a, b []string) int { return slices.CompareFunc(a, b, compareStep) }

// compareStep orders indices by their value, so that /2 comes before /10. They
// all come before names, or else "2", "10" and "1a" would each come before the next and after the last.
func compareStep(a, b string) int {
	aIsIndex, bIsIndex := isIndex(a), isIndex(b)
	switch {
	case aIsIndex && bIsIndex:
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	case aIsIndex:
		return -1
	case bIsIndex:
		return 1
	}
	return cmp.Compare(a, b)
}

func isIndex(step string) bool {
	for i := range len(step) {
		if step[i] < '0' || step[i] > '9' {
			return false
		}
	}
	return step != ""
}
