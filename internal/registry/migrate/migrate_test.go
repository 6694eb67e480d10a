package migrate_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/registry/migrate"
)

// A recorder is a database of some format, which notes the steps that it is given and refuses one called "bad".
type recorder struct {
	format int
	log    []string
}

func (r *recorder) Number(context.Context, string) (int, error) { return r.format, nil }

func (r *recorder) Exec(_ context.Context, statement string, args ...any) error {
	switch {
	case statement == "bad":
		return errors.New("syntax error")
	case strings.HasPrefix(statement, "INSERT INTO history"):
		r.log = append(r.log, fmt.Sprint("format ", args[0]))
	case !strings.HasPrefix(statement, "CREATE TABLE IF NOT EXISTS history"):
		r.log = append(r.log, statement)
	}
	return nil
}

func TestApply(t *testing.T) {
	tests := []struct {
		name    string
		format  int
		steps   []string
		want    []string
		wantErr string
	}{
		{name: "an empty database", steps: []string{"a", "b"}, want: []string{"a", "format 1", "b", "format 2"}},
		{name: "an older one", format: 1, steps: []string{"a", "b"}, want: []string{"b", "format 2"}},
		{name: "a current one", format: 2, steps: []string{"a", "b"}},
		{
			name: "a newer one", format: 2, steps: []string{"a"},
			wantErr: "they have format 2, and this toolc knows only 1; upgrade toolc",
		},
		{name: "a step that fails", format: 1, steps: []string{"a", "bad", "c"}, wantErr: "step 2: syntax error"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			db := &recorder{format: test.format}
			gotErr := ""
			if err := migrate.Apply(t.Context(), db, "history", test.steps); err != nil {
				gotErr = err.Error()
			}
			if gotErr != test.wantErr || !slices.Equal(db.log, test.want) {
				t.Errorf("got %q and the error %q", db.log, gotErr)
			}
		})
	}
}
