package tree_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

func TestEveryEncodingReadsBackTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		value := testkit.Value(random, 4)
		for _, text := range [][]byte{value.JSON(), value.Pretty()} {
			back, err := tree.ParseBytes(text)
			if err != nil || back.String() != value.String() {
				t.Fatalf("%s came back as %s (%v)", text, back, err)
			}
		}
		members, err := tree.Split(value.Pretty())
		if (err == nil) != value.Is(tree.Object) || len(members) != len(value.Members) {
			t.Fatalf("Split(%s) gave %d members, %v", value, len(members), err)
		}
		for _, m := range members {
			testkit.SameJSON(t, m.Value, value.Get(m.Key).String())
		}
	}
}

func TestAppendString(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{name: "short escapes", text: "\"\\\b\f\n\r\t", want: `"\"\\\b\f\n\r\t"`},
		{name: "other control characters", text: "\x00\x1f", want: `"\u0000\u001f"`},
		{name: "nothing else is escaped", text: "</a>&\x7f\u2028😀", want: "\"</a>&\x7f\u2028😀\""},
		{name: "bytes that are not UTF-8", text: "a\xffb\xc3", want: "\"a\ufffdb\ufffd\""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := string(tree.AppendString(nil, test.text)); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestPrettyBreaksOnlyWhatIsLong(t *testing.T) {
	long := strings.Repeat("x", 100)
	value := tree.MustParse(`{"short":{"a":[1,2],"b":{}},"long":["` + long + `",[]]}`)
	want := `{
  "short": {"a": [1, 2], "b": {}},
  "long": [
    "` + long + `",
    []
  ]
}
`
	if got := string(value.Pretty()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestPrettyStaysSmallForADeepValue(t *testing.T) {
	text := strings.Repeat("[", 5000) + strings.Repeat("]", 5000)
	if size := len(tree.MustParse(text).Pretty()); size > 2*len(text) {
		t.Errorf("%d bytes became %d", len(text), size)
	}
}

func TestSizeUpTo(t *testing.T) {
	for _, text := range []string{`null`, `1.50`, `"é"`, `[]`, `{}`, `[true,[1]]`, `{"a":{"b":""},"c":0}`} {
		t.Run(text, func(t *testing.T) {
			if got := tree.MustParse(text).SizeUpTo(math.MaxInt32); got != len(text) {
				t.Errorf("got %d, want %d", got, len(text))
			}
		})
	}
	t.Run("stops soon after the limit", func(t *testing.T) {
		if got := wideObject(1000).SizeUpTo(50); got <= 50 || got > 60 {
			t.Errorf("got %d", got)
		}
	})
}

func TestNodesPassThroughEncodingJSONUnchanged(t *testing.T) {
	const text = `{"value":{"z":1.50,"a":"<b>"}}`
	var record struct {
		Value *tree.Node `json:"value"`
	}
	if err := json.Unmarshal([]byte(text), &record); err != nil {
		t.Fatal(err)
	}
	if got := tree.MustFrom(record).String(); got != text {
		t.Errorf("got %s, want %s", got, text)
	}
}

func TestFromRefusesWhatHasNoJSON(t *testing.T) {
	if n, err := tree.From(math.NaN()); err == nil {
		t.Errorf("got %s", n)
	}
}
