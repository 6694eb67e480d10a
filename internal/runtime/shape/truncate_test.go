package shape_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/shape"
)

func TestTruncate(t *testing.T) {
	tests := []struct {
		name, value string
		limit       int
		want, note  string
	}{
		{name: "what fits is unchanged", value: `[ 1, 2 ]`, limit: 8, want: `[ 1, 2 ]`},
		{name: "white space goes first", value: `[   1,   2   ]`, limit: 8, want: `[1,2]`},
		{
			name: "whole records and small members", limit: 45,
			value: `{"rows":[{"id":1},{"id":2},{"id":3},{"id":4}],"total":4}`,
			want:  `{"rows":[{"id":1},{"id":2}],"total":4}`, note: "/rows has the first 2 of 4 items",
		},
		{
			name: "whole lines", value: `"a,b\n1,2\n3,4\n5,6\n"`, limit: 21,
			want: `"a,b\n1,2\n3,4\n…"`, note: "the value has the first 12 of 16 characters",
		},
		{
			name: "whole characters", value: `"\ud83d\ude00\ud83d\ude00\ud83d\ude00"`, limit: 25,
			want: `"\ud83d\ude00…"`, note: "the value has the first 1 of 3 characters",
		},
		{
			name: "no part of a file", value: `{"size":30,"base64":"` + strings.Repeat("QUJD", 10) + `"}`, limit: 40,
			want: `{"size":30,"base64":""}`,
			note: "/base64 is empty in place of 40 characters, since a part of a file is of no use",
		},
		{
			name: "some records of a map", limit: 30,
			value: `{"a":[1,2,3],"b":[1,2,3],"c":[1,2,3],"d":[1,2,3],"e":[1,2,3],` +
				`"f":[1,2,3],"g":[1,2,3],"h":[1,2,3],"i":[1,2,3]}`,
			want: `{"a":[1,2,3],"b":[1,2,3]}`, note: "the value has 2 of 9 members",
		},
		{
			name: "a part of a record that is too large", value: `["abcdefghijklmnop",2]`, limit: 12,
			want: `["abcde…"]`, note: "the value has the first 1 of 2 items, /0 has the first 5 of 16 characters",
		},
		{
			name: "a long number", value: "12345678901234567890", limit: 10,
			want: `"12345…"`, note: "the value has the first 5 of 20 characters",
		},
		{
			name: "what is not JSON", value: `<p>"ééééééééé"</p>`, limit: 13,
			want: `"<p>\"é…"`, note: "the value has the first 5 of 18 characters",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, note := shape.Truncate([]byte(test.value), test.limit)
			if string(got) != test.want || note != test.note {
				t.Errorf("got  %s (%s)\nwant %s (%s)", got, note, test.want, test.note)
			}
		})
	}
}

// isPartOf reports whether a value says nothing that the whole does not.
func isPartOf(part, whole *tree.Node) bool {
	switch {
	case whole == nil:
		return false
	case part.String() == whole.String():
		return true
	case part.Is(tree.String):
		start, isMarked := strings.CutSuffix(part.Text, "…")
		return part.Text == "" || isMarked && strings.HasPrefix(whole.Text, start)
	case part.Kind != whole.Kind || part.IsScalar() || len(part.Items) > len(whole.Items):
		return false
	}
	for i, item := range part.Items {
		// Only an item that stands alone may itself be cut.
		if !isPartOf(item, whole.Items[i]) || len(part.Items) > 1 && item.String() != whole.Items[i].String() {
			return false
		}
	}
	for _, m := range part.Members {
		if !isPartOf(m.Value, whole.Get(m.Key)) {
			return false
		}
	}
	return true
}

// checkTruncate holds what is cut from a text to the text's tree.
func checkTruncate(t *testing.T, text []byte, limit int) {
	t.Helper()
	got, note := shape.Truncate(text, limit)
	if len(got) > limit || len(text) > limit && !json.Valid(got) {
		t.Fatalf("%s within %d gave %s", text, limit, got)
	}
	whole := parsed(text)
	if whole == nil {
		return
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, text)
	if !utf8.Valid(got) || !isPartOf(parsed(got), whole) || (note == "") != (compact.Len() <= limit) {
		t.Fatalf("%s within %d gave %s (%s)", text, limit, got, note)
	}
}

func TestWhatIsKeptIsAPartOfTheTreeAndWithinTheLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 3000 {
		value := testkit.Value(random, 5)
		checkTruncate(t, testkit.Pick(random, value.JSON(), value.Pretty()), 8+random.IntN(600))
	}
}

func TestAListKeepsEveryRecordThatFits(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 300 {
		list := tree.NewArray()
		for range 20 {
			list.Items = append(list.Items, testkit.Value(random, 2))
		}
		want := tree.NewArray(list.Items[:1+random.IntN(19)]...).JSON()
		if len(want) < 8 {
			continue
		}
		if got, _ := shape.Truncate(list.Pretty(), len(want)); !bytes.Equal(got, want) {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
	}
}

func FuzzTruncate(f *testing.F) {
	f.Add([]byte(`{"rows": [{"a":"x\ny\ud83d\ude00"}, 12345678901234], "base64":"QUJDQUJD"}`), uint8(30))
	f.Add([]byte("not \xff JSON at all"), uint8(0))
	f.Fuzz(func(t *testing.T, text []byte, room uint8) { checkTruncate(t, text, 8+int(room)) })
}

func TestCuttingTakesLittleMemory(t *testing.T) {
	const size, limit = 1 << 20, 12_000
	numbers := "[" + strings.Repeat("1,", size/2) + "1]"
	values := map[string]string{
		"numbers":               numbers,
		"members":               "{" + strings.Repeat(`"a":1,`, size/6) + `"a":1}`,
		"text":                  `"` + strings.Repeat(`a\n`, size/3) + `"`,
		"one number":            strings.Repeat("1", size),
		"no JSON":               strings.Repeat("\x01", size),
		"nested thousands deep": strings.Repeat("[", 5000) + numbers + strings.Repeat("]", 5000),
	}
	for name, value := range values {
		t.Run(name, func(t *testing.T) {
			text := []byte(value)
			var got []byte
			allocated := testkit.Allocated(func() { got, _ = shape.Truncate(text, limit) })
			if allocated > size || len(got) > limit || !json.Valid(got) {
				t.Errorf("it took %d bytes, and gave %d", allocated, len(got))
			}
		})
	}
}

func TestALargeFailureKeepsItsCodeAndEffect(t *testing.T) {
	err := &toolc.Error{Code: "own.code", Detail: strings.Repeat("x", 1<<20), Effect: toolc.EffectDone}
	object := shape.Failure(err)
	var read toolc.Error
	if json.Unmarshal(object, &read) != nil || len(object) > shape.DefaultLimit {
		t.Fatalf("got %d bytes: %.100s", len(object), object)
	}
	if read.Code != err.Code || read.Effect != err.Effect {
		t.Errorf("got the code %s and the effect %v", read.Code, read.Effect)
	}
}
