package emit

import (
	"cmp"
	"net/http"

	"github.com/toolc/toolc/internal/json/tree"
)

// bodyArguments is what a request plan adds to the schema of an Input. It is zero for any other struct.
type bodyArguments struct {
	params map[string]bool
	// needs has the arguments that are values in Go although a call may leave them out.
	needs map[string]bool
	// others has those that call for another form of the body, which does without the needed ones.
	others map[string]bool
	// mayBeAbsent is set if a call may send no body at all.
	mayBeAbsent bool
	// widened is the argument whose schema has other shapes beside its usual one, or "".
	widened string
}

func (d *decl) bodyArguments(params map[string]bool) bodyArguments {
	if !d.isInput() || d.tool.Plan().Body == nil {
		return bodyArguments{}
	}
	plan := d.tool.Plan()
	body := plan.Body
	others := body.OtherArgs()
	if body.Upload != nil && body.Arg == "" {
		others = append(others, body.Upload.Files...)
	}
	arguments := bodyArguments{
		params:      params,
		needs:       setOf(body.Needs),
		others:      setOf(others),
		mayBeAbsent: plan.Method == http.MethodDelete && !body.Always,
	}
	if body.Widened {
		arguments.widened = body.Arg
	}
	return arguments
}

// typedSchema returns the schema that gives an argument its Go type.
func (b bodyArguments) typedSchema(argument tree.Member) *tree.Node {
	if b.widened == "" || argument.Key != b.widened {
		return argument.Value
	}
	return cmp.Or(argument.Value.At("anyOf", "0"), argument.Value)
}

// role returns the toolc tag by which the zero values of needed arguments are kept out of a call, or "".
func (b bodyArguments) role(argument string) string {
	switch {
	case len(b.needs) == 0 || b.params[argument]:
		return ""
	case b.mayBeAbsent:
		return "body"
	case b.needs[argument]:
		return "usual"
	case b.others[argument]:
		return "instead"
	}
	return ""
}

func setOf(names []string) map[string]bool {
	if len(names) == 0 {
		return nil
	}
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
