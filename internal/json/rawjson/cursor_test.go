package rawjson_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/rawjson"
)

func TestTake(t *testing.T) {
	tests := []struct{ name, text, want, compact string }{
		{name: "a number before a comma", text: " -1.5e3,2", want: "-1.5e3"},
		{name: "a literal before a bracket", text: "true]", want: "true"},
		{name: "an escaped quote", text: `"a\"b" 1`, want: `"a\"b"`},
		{name: "an escaped backslash before the quote", text: `"a\\" "b"`, want: `"a\\"`},
		{name: "brackets in a string", text: `["]}"],1`, want: `["]}"]`},
		{name: "white space", text: "{ \"a b\":\t[1]\r\n} ", want: "{ \"a b\":\t[1]\r\n}", compact: `{"a b":[1]}`},
		{name: "nothing", text: " "},
		{name: "a string that never ends", text: `"a\"`, want: `"a\"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			compact := test.compact
			if compact == "" {
				compact = test.want
			}
			value := rawjson.NewCursor([]byte(test.text)).Take()
			if string(value.Text) != test.want || value.Size != len(compact) {
				t.Errorf("got %q of size %d", value.Text, value.Size)
			}
			if got := value.Append([]byte("x")); string(got) != "x"+compact {
				t.Errorf("it appends as %q", got)
			}
		})
	}
}

func TestName(t *testing.T) {
	names := map[string]string{`""`: "", `"plain"`: "plain", `"a\/\u00e9\n"`: "a/é\n", `"\x"`: "", ``: ""}
	for key, want := range names {
		t.Run(key, func(t *testing.T) {
			if got := rawjson.Key(key).Name(); string(got) != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

// rebuild writes the next value again from its items, keys and scalars.
func rebuild(c *rawjson.Cursor) []byte {
	var parts [][]byte
	switch c.Peek() {
	case '[':
		for range c.Items() {
			parts = append(parts, rebuild(c))
		}
		return []byte("[" + string(bytes.Join(parts, []byte(","))) + "]")
	case '{':
		for key := range c.Keys() {
			parts = append(parts, []byte(string(key)+":"+string(rebuild(c))))
		}
		return []byte("{" + string(bytes.Join(parts, []byte(","))) + "}")
	}
	return c.Take().Text
}

// checkAgainstEncodingJSON holds both ways of reading a text to json.Compact. Of text that is not valid, they must end.
func checkAgainstEncodingJSON(t *testing.T, text []byte) {
	t.Helper()
	rebuilt := rebuild(rawjson.NewCursor(text))
	whole := rawjson.NewCursor(text).Take()
	var want bytes.Buffer
	if json.Compact(&want, text) != nil {
		return
	}
	if !bytes.Equal(rebuilt, want.Bytes()) {
		t.Fatalf("%s was walked as %s", text, rebuilt)
	}
	if got := whole.Append(nil); !bytes.Equal(got, want.Bytes()) || whole.Size != want.Len() {
		t.Fatalf("%s was taken as %s of size %d", text, got, whole.Size)
	}
}

func TestRandomValuesAreReadAsEncodingJSONReadsThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		value := testkit.Value(random, 4)
		pretty := value.Pretty()
		checkAgainstEncodingJSON(t, value.JSON())
		checkAgainstEncodingJSON(t, pretty)
		checkAgainstEncodingJSON(t, pretty[:random.IntN(len(pretty))])
	}
}

func FuzzCursor(f *testing.F) {
	for _, seed := range []string{` {"a\\" : [1, "\"", {}], "": null} `, `[[,]`, `{"a"`, `{,:}`, `"\`, `]`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(checkAgainstEncodingJSON)
}
