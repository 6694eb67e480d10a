package emit

// bodyArguments is what a request plan adds to the schema of an Input. It is zero for any other struct.
type bodyArguments struct {
	params map[string]bool
	// needs has the arguments that are values in Go although a call may leave them out.
	needs map[string]bool
}

func (d *decl) bodyArguments(params map[string]bool) bodyArguments {
	if !d.isInput() || d.tool.Plan().Body == nil {
		return bodyArguments{}
	}
	return bodyArguments{params: params, needs: setOf(d.tool.Plan().Body.Needs)}
}

// role returns the toolc tag by which the zero values of needed arguments are kept out of a call, or "".
func (b bodyArguments) role(argument string) string {
	if len(b.needs) == 0 || b.params[argument] {
		return ""
	}
	return "body"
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
