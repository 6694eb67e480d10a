package validate

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolc/toolc/internal/json/tree"
)

// everyFault is a limit that no value reaches, with room to add to it.
const everyFault = math.MaxInt / 2

// Check returns every fault of the value, in a fixed order. It is for values
// that the user trusts; CheckUpTo is for a caller's.
func (v *Validator) Check(value *tree.Node) []Fault {
	faults, err := v.CheckUpTo(context.Background(), value, everyFault)
	if err != nil {
		return []Fault{{Message: "could not be checked: " + err.Error()}}
	}
	return faults
}

// CheckUpTo returns the first faults of the value, and spends little on those
// beyond the limit. If the context ends first, it stops and returns the context's error.
func (v *Validator) CheckUpTo(ctx context.Context, value *tree.Node, limit int) (faults []Fault, err error) {
	if faults := absurdNumbers(value, limit); faults != nil {
		return faults, nil
	}
	if v.flat.surelyFits(value) {
		return nil, ctx.Err()
	}
	checker, err := v.borrow(ctx)
	if err != nil {
		return nil, err
	}
	defer v.giveBack(checker)
	checker.watch.begin(ctx, limit)

	defer func() {
		switch stop := recover().(type) {
		case nil:
		case contextEnded:
			err = ctx.Err()
		case slowMatch:
			faults = []Fault{stop.faultIn(value)}
		default:
			panic(stop)
		}
	}()
	return v.check(checker, value), nil
}

func (v *Validator) check(checker *checker, value *tree.Node) []Fault {
	if v.branching != nil {
		rehearsal := newRehearsal(value, checker.watch, v.branching.Get)
		if !rehearsal.finishes(v.documents[v.url], value) {
			const message = "nests the schema's alternatives too deeply to be checked; send a shallower value"
			return []Fault{{Message: message}}
		}
	}
	failure, failed := errors.AsType[*jsonschema.ValidationError](checker.compiled.Validate(value.Any()))
	if !failed {
		return nil
	}
	explainer := explainer{documents: v.documents, value: value, watch: checker.watch}
	return explainer.faults(failure)
}

// faultIn returns the fault at the string that the pattern could not be matched against.
func (m slowMatch) faultIn(value *tree.Node) Fault {
	const format = "could not be checked against the pattern %s: %v; send a shorter or simpler value"
	fault := Fault{Message: fmt.Sprintf(format, m.pattern, m.err)}
	value.Walk(func(steps []string, n *tree.Node) {
		if fault.Path == "" && n.Is(tree.String) && n.Text == m.text {
			fault.Path = tree.Pointer(steps...)
		}
	})
	return fault
}

// AbsurdNumbers finds the numbers, such as 1e9999999, that would take exact arithmetic too long.
func AbsurdNumbers(value *tree.Node) []Fault { return absurdNumbers(value, everyFault) }

func absurdNumbers(value *tree.Node, limit int) []Fault {
	if !value.Holds(isAbsurd) {
		return nil
	}
	const message = "is out of range: a number may have 1000 digits and an exponent from -400 to 400"
	var faults []Fault
	value.Walk(func(steps []string, n *tree.Node) {
		if len(faults) < limit && isAbsurd(n) {
			faults = append(faults, Fault{Path: tree.Pointer(steps...), Message: message})
		}
	})
	return faults
}

func isAbsurd(n *tree.Node) bool { return n.Is(tree.Number) && !tree.Reasonable(n.Text) }
