package codec

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

// UnmarshalWhole is Unmarshal whose Mismatches also list the keys that v has no place for.
func UnmarshalWhole(data []byte, v any) error {
	n, err := tree.ParseBytes(data)
	if err != nil {
		return err
	}
	var d decoder
	d.value(n, reflect.ValueOf(v).Elem())

	s := keySearch{repeats: map[unplacedKey]int{}}
	s.value(n, reflect.TypeOf(v).Elem())
	return append(d.mismatches, s.faults()...).orNil()
}

// keySearch finds the keys that decoding passes over. It is a walk of its own, over
// types and not values, so that it costs nothing unless it is asked for, and
// so that it can see into the types which decode themselves.
type keySearch struct {
	path []string
	// found holds each key where it was first met, and repeats counts how often it was met again.
	found   []foundKey
	repeats map[unplacedKey]int
	// hasMore is set if further keys were met once the list was full.
	hasMore bool
}

type unplacedKey struct {
	in   reflect.Type
	name string
}

type foundKey struct {
	unplacedKey
	pointer string
}

func (s *keySearch) value(n *tree.Node, t reflect.Type) {
	if len(n.Members) == 0 && len(n.Items) == 0 {
		return
	}
	switch {
	case t.Kind() == reflect.Struct:
		s.structure(n, t)
	case methodsOf(t).unmarshalsJSON:
	case t.Kind() == reflect.Pointer:
		s.value(n, t.Elem())
	case t.Kind() == reflect.Slice:
		for i, item := range n.Items {
			s.child(strconv.Itoa(i), item, t.Elem())
		}
	case t.Kind() == reflect.Map:
		for _, m := range n.Members {
			s.child(m.Key, m.Value, t.Elem())
		}
	}
}

func (s *keySearch) child(step string, n *tree.Node, t reflect.Type) {
	s.path = append(s.path, step)
	s.value(n, t)
	s.path = s.path[:len(s.path)-1]
}

func (s *keySearch) structure(n *tree.Node, t reflect.Type) {
	l := layoutOf(t)
	hasOwnRules := l.foreign || methodsOf(t).unmarshalsJSON && !l.tagged
	switch {
	case l.content != noField:
		s.value(n, t.Field(l.content).Type)
	case hasOwnRules:
	case l.isUnion():
		if chosen := l.variantFor(n); chosen != nil {
			s.value(n, t.Field(chosen.index).Type)
		}
	default:
		s.object(n, t, l)
	}
}

func (s *keySearch) object(n *tree.Node, t reflect.Type, l *layout) {
	for _, m := range n.Members {
		index, hasField := l.indexByName[m.Key]
		switch {
		case hasField:
			s.child(m.Key, m.Value, t.Field(index).Type)
		case l.rest != noField:
			s.child(m.Key, m.Value, t.Field(l.rest).Type.Elem())
		default:
			s.note(unplacedKey{in: t, name: m.Key})
		}
	}
}

// note lists a key once for each type, or else one new key in a list of records would fill the whole report.
func (s *keySearch) note(key unplacedKey) {
	_, isListed := s.repeats[key]
	switch {
	case isListed:
		s.repeats[key]++
	case len(s.found) == mostMismatches:
		s.hasMore = true
	default:
		s.repeats[key] = 0
		s.found = append(s.found, foundKey{unplacedKey: key, pointer: pointerTo(s.path...) + pointerTo(key.name)})
	}
}

func (s *keySearch) faults() Mismatches {
	var faults Mismatches
	for _, key := range s.found {
		message := "has no field in " + cmp.Or(key.in.Name(), "the Output")
		if repeats := s.repeats[key.unplacedKey]; repeats > 0 {
			message += fmt.Sprintf(", here and in %d more", repeats)
		}
		faults = append(faults, validate.Fault{Path: key.pointer, Message: message})
	}
	if s.hasMore {
		faults = append(faults, validate.Fault{Message: "has more keys without a field than are listed"})
	}
	return faults
}
