package frame_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/frame"
)

// reading is all that a reader gives for a stream. An event reads "NAME#ID=DATA", or just "DATA".
type reading struct {
	events []string
	whole  int64
	err    error
}

func read(source io.Reader, framing model.Framing, limit int) reading {
	reader := frame.NewReader(source, framing, limit)
	reader.Sentinel = "[DONE]"
	var got reading
	for {
		event, err := reader.Next()
		if err != nil {
			got.whole = reader.Whole()
			if !frame.IsEnd(err) {
				got.err = err
			}
			return got
		}
		text := string(event.Data)
		if event.Name != "" || event.ID != "" {
			text = event.Name + "#" + event.ID + "=" + text
		}
		got.events = append(got.events, text)
	}
}

type example struct {
	name, stream string
	want         []string
	wantErr      error
}

const smallLimit = 24

var tooLarge = frame.TooLargeError{Limit: smallLimit}

var examples = map[model.Framing][]example{
	model.ServerSent: {
		{name: "nothing"},
		{name: "two events", stream: "data: 1\n\ndata: 2\n\n", want: []string{"1", "2"}},
		{name: "several lines", stream: "data: a\ndata\ndata:  b\n\n", want: []string{"a\n\n b"}},
		{name: "CRLF", stream: "data: a\r\ndata: b\r\n\r\ndata:c\r\n\r\n", want: []string{"a\nb", "c"}},
		{name: "CR", stream: "data: a\rdata: b\r\rdata: c\r\r", want: []string{"a\nb", "c"}},
		{name: "a byte order mark", stream: "\ufeffdata: a\n\n", want: []string{"a"}},
		{name: "a name lasts for one event", stream: "event: x\ndata: a\n\ndata: b\n\n", want: []string{"x#=a", "b"}},
		{name: "an id lasts", stream: "id: 7\n\ndata: a\n\nid: 8\x00\ndata: b\n\n", want: []string{"#7=a", "#7=b"}},
		{name: "heartbeats", stream: ": hi\n\ndata:\n\nevent: x\n\nretry: 5\n\ndata: a\n: hi\n\n", want: []string{"a"}},
		{name: "a name with empty data", stream: "event: done\ndata:\n\n", want: []string{"done#="}},
		{name: "comments do not add up", stream: strings.Repeat(": hi\n", 50) + "data: a\n\n", want: []string{"a"}},
		{name: "an unknown field", stream: "colour: red\ndata: a\n\n", want: []string{"a"}},
		{name: "a last object without its empty line", stream: "data: {}\n", want: []string{"{}"}},
		{name: "a last sentinel without an end", stream: "data: [DONE]", want: []string{"[DONE]"}},
		{name: "an end inside a comment", stream: "data: a\n\n: h", want: []string{"a"}},
		{name: "an end in the data", stream: "data: a\n\ndata: {", want: []string{"a"}, wantErr: frame.ErrUnfinished},
		{name: "an end in a number", stream: "data: 12", wantErr: frame.ErrUnfinished},
		{name: "an end after the name", stream: "event: x\n", wantErr: frame.ErrUnfinished},
		{name: "an end in a field's name", stream: "data: a\n\nda", want: []string{"a"}, wantErr: frame.ErrUnfinished},
		{name: "plain JSON instead", stream: "{\n\"a\": 1}", want: []string{"{\n\"a\": 1}"}},
		{name: "a page instead", stream: "<p>Sign in</p>\n", wantErr: frame.ErrNoEvents},
		{name: "at the limit", stream: "data: " + letters(smallLimit) + "\n\n", want: []string{letters(smallLimit)}},
		{name: "a long line", stream: "data: " + letters(smallLimit+1) + "\n\n", wantErr: tooLarge},
		{name: "many lines", stream: strings.Repeat("data\n", 2*smallLimit) + "\n", wantErr: tooLarge},
	},
	model.JSONLines: {
		{name: "blank lines", stream: "{}\r\n\r\n  \n[1]\n", want: []string{"{}", "[1]"}},
		{name: "lines that are not JSON", stream: "{oops\n[INFO] up\n", want: []string{"{oops", "[INFO] up"}},
		{name: "a last line without an end", stream: "1\n{}", want: []string{"1", "{}"}},
		{name: "an end inside a line", stream: "1\n{\"a\"", want: []string{"1"}, wantErr: frame.ErrUnfinished},
		{name: "a long line", stream: "1\n" + letters(smallLimit+1), want: []string{"1"}, wantErr: tooLarge},
	},
	model.JSONValues: {
		{name: "nothing between", stream: `{"a":1}[2]{}`, want: []string{`{"a":1}`, "[2]", "{}"}},
		{name: "brackets in strings", stream: `{"}":"\"]\\"} {}`, want: []string{`{"}":"\"]\\"}`, "{}"}},
		{name: "a sequence", stream: "\x1e{\n}\n\x1e7\n\x1e\"a\"\n", want: []string{"{\n}", "7", `"a"`}},
		{name: "a cut record", stream: "\x1e{}\n\x1e{\"a\x1e{}\n", want: []string{"{}"}, wantErr: frame.ErrUnfinished},
		{name: "an end inside a value", stream: "{}\n[[1]", want: []string{"{}"}, wantErr: frame.ErrUnfinished},
		{name: "a large value", stream: strings.Repeat("[", smallLimit+1), wantErr: tooLarge},
	},
}

func letters(count int) string { return strings.Repeat("a", count) }

func TestFraming(t *testing.T) {
	for framing, tests := range examples {
		for _, test := range tests {
			t.Run(string(framing)+"/"+test.name, func(t *testing.T) {
				atOnce := strings.NewReader(test.stream)
				byByte := iotest.OneByteReader(strings.NewReader(test.stream))
				for _, source := range []io.Reader{atOnce, byByte} {
					got := read(source, framing, smallLimit)
					if !slices.Equal(got.events, test.want) || !errors.Is(got.err, test.wantErr) {
						t.Errorf("got %q and %v, want %q and %v", got.events, got.err, test.want, test.wantErr)
					}
				}
			})
		}
	}
}

// written is a random stream, with each event's data and the length of the stream at which it is complete.
type written struct {
	text   []byte
	events []string
	ends   []int
}

func randomStream(random *rand.Rand, framing model.Framing) written {
	var w written
	lineEnd := testkit.Pick(random, "\n", "\r\n", "\r")
	for range 1 + random.IntN(5) {
		value := tree.NewArray(testkit.Value(random, 2))
		data := value.String()
		if framing != model.JSONLines && random.IntN(2) == 0 {
			data = strings.TrimSpace(string(value.Pretty()))
		}
		// The LF of a CRLF, and whatever follows a value, come after the event is complete.
		var after string
		switch framing {
		case model.ServerSent:
			lines := strings.ReplaceAll(data, "\n", lineEnd+"data: ")
			w.text = fmt.Append(w.text, ": hi", lineEnd, "data: ", lines, lineEnd, lineEnd[:1])
			after = lineEnd[1:]
		case model.JSONLines:
			w.text = fmt.Append(w.text, data, lineEnd[:1])
			after = lineEnd[1:]
		default:
			w.text = fmt.Append(w.text, testkit.Pick(random, "", "\x1e"), data)
			after = testkit.Pick(random, "", lineEnd)
		}
		w.events = append(w.events, data)
		w.ends = append(w.ends, len(w.text))
		w.text = append(w.text, after...)
	}
	return w
}

// A source that fails at some byte stands for one that has sent no more yet, so this also shows that no event is late.
func TestAStreamThatIsCutAnywhereGivesExactlyItsWholeEvents(t *testing.T) {
	broken := errors.New("broken")
	for framing := range examples {
		t.Run(string(framing), func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			for range 500 {
				stream := randomStream(random, framing)
				cut := testkit.Pick(random, random.IntN(len(stream.text)+1), testkit.Pick(random, stream.ends...))
				complete, _ := slices.BinarySearch(stream.ends, cut+1)
				want := stream.events[:complete]

				source := io.MultiReader(bytes.NewReader(stream.text[:cut]), iotest.ErrReader(broken))
				got := read(source, framing, len(stream.text))
				if !slices.Equal(got.events, want) || !errors.Is(got.err, broken) {
					t.Fatalf("%q gives %q and %v, want %q", stream.text[:cut], got.events, got.err, want)
				}
				again := read(bytes.NewReader(stream.text[:got.whole]), framing, len(stream.text))
				if !slices.Equal(again.events, want) || again.err != nil {
					t.Fatalf("its whole part %q gives %q and %v", stream.text[:got.whole], again.events, again.err)
				}
			}
		})
	}
}

func TestMemoryDoesNotGrowWithTheStream(t *testing.T) {
	const count = 50_000
	events := map[model.Framing]string{
		model.ServerSent: "data: {\"a\": 1}\n\n",
		model.JSONLines:  "{\"a\": 1}\n",
		model.JSONValues: "\x1e{\"a\": 1}\n",
	}
	for framing, event := range events {
		t.Run(string(framing), func(t *testing.T) {
			source := strings.NewReader(strings.Repeat(event, count))
			seen := 0
			allocated := testkit.Allocated(func() {
				reader := frame.NewReader(source, framing, smallLimit)
				for _, err := reader.Next(); err == nil; _, err = reader.Next() {
					seen++
				}
			})
			if seen != count || allocated > 64<<10 {
				t.Errorf("%d events took %d bytes", seen, allocated)
			}
		})
	}
}

func FuzzFraming(f *testing.F) {
	for _, tests := range examples {
		for _, test := range tests {
			f.Add([]byte(test.stream))
		}
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		for framing := range examples {
			got := read(bytes.NewReader(stream), framing, smallLimit)
			byByte := read(iotest.OneByteReader(bytes.NewReader(stream)), framing, smallLimit)
			sameEnd := (got.err == nil) == (byByte.err == nil) && got.whole == byByte.whole
			if !slices.Equal(got.events, byByte.events) || !sameEnd {
				t.Fatalf("%s: at once %v, but a byte at a time %v", framing, got, byByte)
			}
			whole := read(bytes.NewReader(stream[:got.whole]), framing, smallLimit)
			if !slices.Equal(whole.events, got.events) {
				t.Fatalf("%s: the stream gives %q, but its whole part %q", framing, got.events, whole.events)
			}
		}
	})
}
