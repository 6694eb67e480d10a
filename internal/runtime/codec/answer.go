package codec

import (
	"reflect"
	"slices"
)

// Places are where in an Output an answer is read to. Each is a pointer.
type Places struct {
	// Whole is to hold all of the answer.
	Whole any
	// Also is nil, or a struct that takes what fits it. A program from before the
	// Output had a field for this status reads the answer there.
	Also any
}

// PlacesIn returns the places for an answer of this status in the Output that out points to.
func PlacesIn(out any, status int) Places {
	v := reflect.ValueOf(out).Elem()
	if v.Kind() != reflect.Struct {
		return Places{Whole: out}
	}
	l := layoutOf(v.Type())
	i := slices.IndexFunc(l.answers, func(a answer) bool { return slices.Contains(a.statuses, status) })
	fieldAt := func(index int) any { return v.Field(index).Addr().Interface() }
	switch {
	case i >= 0 && l.usualAnswer == noField:
		return Places{Whole: fieldAt(l.answers[i].index), Also: out}
	case i >= 0:
		return Places{Whole: fieldAt(l.answers[i].index)}
	case l.usualAnswer != noField:
		return Places{Whole: fieldAt(l.usualAnswer)}
	}
	return Places{Whole: out}
}
