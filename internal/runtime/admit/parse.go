package admit

import (
	"bytes"
	"errors"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// mostRepeats bounds the repeated keys that are reported, as finding each one's path walks the whole value.
const mostRepeats = 8

// parse reads arguments that are within the limits and say each thing once.
func (a *Admitter) parse(text []byte) (Arguments, error) {
	if limit := a.maxBytes(); len(text) > limit {
		const format = "the arguments are %d bytes, and %s takes at most %d; send less"
		return Arguments{}, problem.Errorf(problem.InputTooLarge, format, len(text), a.tool.Name, limit)
	}
	trimmed := bytes.TrimSpace(text)
	if len(trimmed) == 0 || string(trimmed) == "null" {
		return Arguments{Object: tree.NewObject()}, nil
	}

	var args Arguments
	if a.config.Payload != "" {
		text, args.Payload = a.unpack(text)
		if err := a.checkEnvelope(text); err != nil {
			return Arguments{}, err
		}
	}
	var faults []validate.Fault
	args.Object, faults = parseStrictly(text, a.config.MaxDepth)
	if faults != nil {
		return Arguments{}, problem.Invalid(a.tool, faults)
	}
	return args, nil
}

func (a *Admitter) maxBytes() int {
	if own := a.tool.Listing.Limits.MaxInputBytes; own > 0 {
		return min(own, a.config.MaxBytes)
	}
	if a.config.MaxBytes == DefaultMaxBytes {
		return DefaultMaxBytes + a.extra.FileBytes
	}
	return a.config.MaxBytes
}

// parseStrictly refuses a repeated key, which would be read one way here and perhaps the other way upstream.
func parseStrictly(text []byte, maxDepth int) (*tree.Node, []validate.Fault) {
	var repeats []tree.Pos
	value, err := tree.Parse(string(text), tree.ParseOptions{
		MaxDepth: maxDepth,
		OnDuplicate: func(_ string, at tree.Pos) {
			if len(repeats) < mostRepeats {
				repeats = append(repeats, at)
			}
		},
	})
	if err != nil {
		return nil, []validate.Fault{syntaxFault(err)}
	}
	var faults []validate.Fault
	for _, at := range repeats {
		repeat := validate.Fault{Path: value.PointerAfter(at), Message: "is given more than once; give it once"}
		faults = append(faults, repeat)
	}
	return value, validate.Sort(faults)
}

func syntaxFault(err error) validate.Fault {
	if syntax, ok := errors.AsType[*tree.SyntaxError](err); ok && syntax.TooDeep {
		return validate.Fault{Message: syntax.Message + "; send a flatter value"}
	}
	return validate.Fault{Message: "is not valid JSON: " + err.Error()}
}
