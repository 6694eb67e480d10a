package emit

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/naming"
)

// The roles of the fields by which an Output holds several answers.
const (
	usualAnswerRole = "answer"
	statusRole      = "status:"
)

// otherBody is a body that a tool may answer with besides its usual one.
type otherBody struct {
	statuses []string
	typ      *goType
}

// addOtherBodies gives a type to each of a tool's other successes and to each of
// its failures. It comes after the Inputs and Outputs, so that it changes none of their types.
func (t *typer) addOtherBodies(m *method) {
	var successes []otherBody
	for _, response := range m.tool.Responses {
		t.spent = effort{}
		typ := t.presentType(response.Schema, t.responseHome(m.tool, response)).standalone()
		body := otherBody{statuses: response.Statuses, typ: typ}
		if response.IsSuccess() {
			successes = append(successes, body)
		} else {
			m.failures = append(m.failures, body)
		}
	}
	// A string, a file and raw JSON hold whatever comes.
	if m.tool.Output != nil && m.out.builtin != anyType && m.out.builtin != rawJSONType {
		m.unheld = t.holdSuccesses(m, successes)
	}
}

// responseHome names a body after its first status, or after the one by which the lock knows it.
func (t *typer) responseHome(tool *Tool, response model.Response) home {
	isLocked := func(status string) bool { return t.locked[tool.GoName+"/"+status] != "" }
	status := response.Statuses[max(slices.IndexFunc(response.Statuses, isLocked), 0)]
	wanted := tool.GoName + statusName(status)
	if !response.IsSuccess() {
		wanted = strings.TrimSuffix(wanted, "Error") + "Error"
	}
	return newHome(tool.GoName+"/"+status, wanted)
}

// statusName returns "NotFound" for "404", "4XX" for a range, and nothing for "default".
func statusName(status string) string {
	code, _ := strconv.Atoi(status)
	switch {
	case status == "default":
		return ""
	case code == http.StatusOK:
		return "OK"
	case http.StatusText(code) != "":
		return naming.Go(http.StatusText(code))
	}
	return strings.ToUpper(status)
}

// holdSuccesses gives the Output a field for each other success, and returns those that it cannot hold.
func (t *typer) holdSuccesses(m *method, successes []otherBody) (unheld []otherBody) {
	var fields []*field
	for _, body := range successes {
		if body.typ.equals(m.out) {
			continue
		}
		for _, status := range body.statuses {
			if _, err := strconv.Atoi(status); err == nil {
				fields = append(fields, statusField(status, body.typ))
			} else {
				unheld = append(unheld, otherBody{statuses: []string{status}, typ: body.typ})
			}
		}
	}
	holder := t.holderOf(m, fields)
	for _, f := range fields {
		if holder != nil {
			holder.fields = append(holder.fields, f)
		} else {
			unheld = append(unheld, otherBody{statuses: []string{f.property}, typ: underPointer(f.typ)})
		}
	}
	return unheld
}

func statusField(status string, typ *goType) *field {
	return &field{
		wanted:   naming.Exported(statusName(status)),
		property: status,
		typ:      nilable(typ),
		role:     statusRole + status,
		note:     "holds an answer with the status " + status + ".",
	}
}

// holderOf returns the struct that is to get the fields for other successes, or nil.
//
// An Output that only this tool has can simply gain them. Any other type needs
// a struct around it. That changes what the method returns, so a tool that
// the lock knows gets one only if it has had one, or if the config asks.
func (t *typer) holderOf(m *method, fields []*field) *decl {
	at := newHome(m.tool.GoName+"/answers", m.tool.GoName+"Output")
	at.about = "the result of " + m.tool.GoName + ", with a field for each answer that it can give"
	wasWrapped := t.locked[at.key] != ""
	if own := m.out.decl; !wasWrapped && own.canGain(m.tool, fields) {
		return own
	}
	wraps := wasWrapped || len(fields) > 0 && !m.tool.Locked
	if asked := t.style.Answers; asked != nil {
		wraps = *asked && (wasWrapped || len(fields) > 0)
	}
	if !wraps {
		return nil
	}
	if t.decls[outputHome(m.tool).key] != nil {
		at.wanted = m.tool.GoName + "Answer"
	}
	m.wrapped = t.declare(structDecl, at, nil)
	m.wrapped.decl.fields = []*field{{
		property: "result",
		typ:      nilable(m.out),
		role:     usualAnswerRole,
		note:     "holds any answer that has no field below.",
	}}
	return m.wrapped.decl
}

// canGain reports whether d is a struct that only this tool returns, with no property in the way of the fields.
func (d *decl) canGain(tool *Tool, fields []*field) bool {
	if d == nil || d.kind != structDecl || d.key != outputHome(tool).key {
		return false
	}
	isTaken := func(f *field) bool {
		return slices.ContainsFunc(d.fields, func(own *field) bool { return own.property == f.property })
	}
	return !slices.ContainsFunc(fields, isTaken)
}

// holdsAnswer reports whether the field is for a whole answer, as opposed to a property.
func (f *field) holdsAnswer() bool {
	return f.role == usualAnswerRole || strings.HasPrefix(f.role, statusRole)
}

// nilable returns a type whose zero value can stand for "did not come".
func nilable(typ *goType) *goType {
	if typ.isCollection() || typ.builtin == anyType || typ.wrapper != 0 {
		return typ
	}
	return wrap(pointerTo, typ)
}

func underPointer(typ *goType) *goType {
	if typ.wrapper == pointerTo {
		return typ.elem
	}
	return typ
}

// result returns the type that the tool's own method returns.
func (m *method) result() *goType { return cmp.Or(m.wrapped, m.out) }

// The starts of the paragraphs that name the types of a method's other bodies.
const (
	unheldNote   = "The result cannot hold "
	failuresNote = "If it fails, toolc.Error.Decode reads "
)

// bodyNotesIn returns the rest of those paragraphs of a comment. Nothing else ties their types to the tool.
func bodyNotesIn(comment string) string {
	var notes []string
	for paragraph := range strings.SplitSeq(comment, "\n\n") {
		for _, start := range []string{unheldNote, failuresNote} {
			if rest, isNote := strings.CutPrefix(paragraph, start); isNote {
				notes = append(notes, rest[:max(strings.LastIndexByte(rest, ')'), 0)])
			}
		}
	}
	return strings.Join(notes, " ")
}

// bodyNotes returns the paragraphs of a method's comment that name the types of its other bodies.
func (m *method) bodyNotes() []string {
	var notes []string
	if len(m.unheld) > 0 {
		notes = append(notes, unheldNote+listBodies(m.unheld)+". "+
			"Read such an answer with toolc.Capture and toolc.Response.Decode.")
	}
	if len(m.failures) > 0 {
		notes = append(notes, failuresNote+listBodies(m.failures)+".")
	}
	return notes
}

// listBodies words types with their statuses, as in "[Problem] (403, 404) or [Refusal] (422)".
func listBodies(bodies []otherBody) string {
	var types []string
	statuses := map[string][]string{}
	for _, body := range bodies {
		name := body.typ.text()
		if body.typ.decl != nil {
			name = "[" + name + "]"
		}
		if statuses[name] == nil {
			types = append(types, name)
		}
		statuses[name] = append(statuses[name], body.statuses...)
	}
	for i, name := range types {
		slices.Sort(statuses[name])
		types[i] = name + " (" + strings.Join(statuses[name], ", ") + ")"
	}
	return strings.Join(types, " or ")
}
