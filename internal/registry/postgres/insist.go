package postgres

import (
	"context"
	"time"
)

// mostOverdue bounds the statements that wait in memory for the database to come back.
const mostOverdue = 1024

// overdue is a statement that has failed so far. It is harmless to run twice.
type overdue struct {
	statement string
	args      []any
}

// insist runs a statement now, or else when the database is back.
func (s *State) insist(statement string, args ...any) {
	if err := s.exec(context.WithoutCancel(s.closing), statement, args...); err != nil {
		s.insistInBackground(statement, args...)
	}
}

// insistInBackground runs a statement when the database is back. If too many wait already, or
// the program ends first, the statement's key stays taken, and those who repeat it are told that its run was cut off.
func (s *State) insistInBackground(statement string, args ...any) {
	select {
	case s.overdue <- overdue{statement: statement, args: args}:
	default:
	}
}

func (s *State) catchUpUntilClosed() {
	for {
		select {
		case <-s.closing.Done():
			return
		case next := <-s.overdue:
			s.catchUp(next)
		}
	}
}

func (s *State) catchUp(next overdue) {
	for {
		err := s.exec(s.closing, next.statement, next.args...)
		if err == nil || !pause(s.closing, 250*time.Millisecond) {
			return
		}
	}
}
