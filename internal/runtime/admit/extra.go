package admit

import (
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// Extra is what a Go program adds to the arguments of one call.
type Extra struct {
	// Amend changes the arguments before they are checked. It may be nil.
	Amend func(*tree.Node) (*tree.Node, []validate.Fault)
	// FileBytes is how much of them is the base64 of files that the program had in memory anyway.
	// The default limit does not count it; a limit that the program has set does.
	FileBytes int
}

// With returns an admitter for one call.
func (a *Admitter) With(extra Extra) *Admitter {
	own := *a
	own.extra = extra
	return &own
}

func (a *Admitter) amend(args *tree.Node) (*tree.Node, error) {
	if a.extra.Amend == nil {
		return args, nil
	}
	args, faults := a.extra.Amend(args)
	if faults != nil {
		return nil, problem.Invalid(a.tool, faults)
	}
	return args, nil
}
