package emit

import (
	"strconv"
	"unicode"
)

// scope holds identifiers that must all differ, such as a struct's fields.
type scope struct {
	taken map[string]bool
	// lastNumber has the number that each wanted name was last given. Without it,
	// a union of thousands of "Object" variants would count up from 2 for each.
	lastNumber map[string]int
}

func newScope(reserved ...string) *scope {
	s := &scope{taken: map[string]bool{}, lastNumber: map[string]int{}}
	for _, name := range reserved {
		s.take(name)
	}
	return s
}

// take takes a name, and reports whether it was free.
func (s *scope) take(name string) bool {
	wasFree := !s.taken[name]
	s.taken[name] = true
	return wasFree
}

// claim takes the first free of Name, Name2, Name3 and so on. After a digit it counts V1, V1_2, V1_3.
func (s *scope) claim(wanted string) string {
	if s.take(wanted) {
		return wanted
	}
	stem := wanted
	if unicode.IsDigit(rune(wanted[len(wanted)-1])) {
		stem += "_"
	}
	for number := max(s.lastNumber[wanted], 1) + 1; ; number++ {
		if name := stem + strconv.Itoa(number); s.take(name) {
			s.lastNumber[wanted] = number
			return name
		}
	}
}

// release frees a name.
func (s *scope) release(name string) { delete(s.taken, name) }
