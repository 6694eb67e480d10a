package shape_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/shape"
)

func TestKeepsWholeRecordsAndSmallMembers(t *testing.T) {
	for _, c := range []struct {
		value string
		limit int
		want  string
		note  string
	}{
		{`{"rows":[{"id":1},{"id":2},{"id":3},{"id":4}],"total":4}`, 45, `{"rows":[{"id":1},{"id":2}],"total":4}`, "/rows has the first 2 of 4 items"},
		{`"a,b\n1,2\n3,4\n5,6\n"`, 21, `"a,b\n1,2\n3,4\n…"`, "the value has the first 12 of 16 characters"},
		{`{"size":30,"base64":"` + strings.Repeat("QUJD", 10) + `"}`, 40, `{"size":30,"base64":""}`, "/base64 is empty in place of 40 characters"},
		{`{"a":[1,2,3],"b":[1,2,3],"c":[1,2,3],"d":[1,2,3],"e":[1,2,3],"f":[1,2,3],"g":[1,2,3],"h":[1,2,3],"i":[1,2,3]}`, 30, `{"a":[1,2,3],"b":[1,2,3]}`, "the value has 2 of 9 members"},
		{`[   1,   2   ]`, 8, `[1,2]`, ""},
	} {
		if got, note := shape.Truncate([]byte(c.value), c.limit); string(got) != c.want || !strings.HasPrefix(note, c.note) {
			t.Errorf("%s: got %s (%s), want %s (%s)", c.value, got, note, c.want, c.note)
		}
	}
}

func TestAlwaysValidAndWithinTheLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 3000 {
		value, limit := testkit.Value(random, 5).JSON(), 8+random.IntN(600)
		got, note := shape.Truncate(value, limit)
		if !json.Valid(got) || len(got) > limit || (note == "") != (len(value) <= limit) {
			t.Fatalf("%s within %d gave %s (%s)", value, limit, got, note)
		}
	}
}
