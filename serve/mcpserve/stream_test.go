package mcpserve_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/serve/mcpserve"
)

// handshake returns the line with which a client starts. In the newest revision, any request will do.
func handshake(revision string) string {
	if revision == newestRevision {
		return message(`"hello"`, "server/discover", newestMeta)
	}
	params := fmt.Sprintf(`"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"test"}`, revision)
	return message(`"hello"`, "initialize", params)
}

// pacedInput gives each line only when the server has done all that it can with the last. It needs a synctest bubble.
type pacedInput struct {
	lines []string
	rest  strings.Reader
}

func (p *pacedInput) Read(buffer []byte) (int, error) {
	if p.rest.Len() == 0 && len(p.lines) > 0 {
		synctest.Wait()
		p.rest.Reset(p.lines[0] + "\r\n")
		p.lines = p.lines[1:]
	}
	return p.rest.Read(buffer)
}

// converse sends a handshake and then the lines, and returns what the server wrote in answer to the lines.
func converse(t *testing.T, set *toolc.Set, revision string, lines ...string) []*tree.Node {
	t.Helper()
	var out bytes.Buffer
	in := &pacedInput{lines: append([]string{handshake(revision)}, lines...)}
	if err := mcpserve.Serve(t.Context(), set, in, &out); err != nil {
		t.Fatal(err)
	}
	var replies []*tree.Node
	for line := range strings.Lines(out.String()) {
		replies = append(replies, tree.MustParse(line))
	}
	return replies[1:]
}

// outline shortens replies to their ids and error codes, as in `1 [2 null:-32600]`.
func outline(replies []*tree.Node) string {
	var parts []string
	for _, reply := range replies {
		switch {
		case reply.Is(tree.Array):
			parts = append(parts, "["+outline(reply.Items)+"]")
		case reply.Has("error"):
			parts = append(parts, reply.Get("id").String()+":"+reply.At("error", "code").String())
		case reply.Has("id"):
			parts = append(parts, reply.Get("id").String())
		}
	}
	return strings.Join(parts, " ")
}

// A conversation is what a client sends, the outline of what it gets, and how many tools run.
type conversation struct {
	lines []string
	want  string
	runs  int32
}

func checkConversations(t *testing.T, conversations map[string]conversation) {
	for name, c := range conversations {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				tools := newWorkshop(t)
				start := time.Now()
				wantEqual(t, "replies", outline(converse(t, tools.Set, batchRevision, c.lines...)), c.want)
				wantEqual(t, "time spent waiting for tools", time.Since(start), 0)
				tools.wantRuns(t, c.runs)
			})
		})
	}
}

func TestBadLinesAreAnsweredAndTheSessionGoesOn(t *testing.T) {
	tooDeep := callMessage(batchRevision, 2, "echo", strings.Repeat("[", 20000)+strings.Repeat("]", 20000))
	cutOff := strings.TrimSuffix(echoMessage(2), "}")
	conversations := map[string]conversation{}
	for name, c := range map[string]struct{ line, want string }{
		"not JSON":           {line: `{bad`, want: "null:-32700"},
		"not JSON-RPC":       {line: `{"id":2}`, want: "2:-32600"},
		"cut off":            {line: cutOff, want: "2:-32700"},
		"a batch cut off":    {line: "[" + echoMessage(2), want: "null:-32700"},
		"nested too deeply":  {line: tooDeep, want: "2:-32700"},
		"two on a line":      {line: echoMessage(2) + echoMessage(3), want: "2:-32700"},
		"an unknown method":  {line: message(2, "nope", ""), want: "2:-32601"},
		"a batch of numbers": {line: `[1,2]`, want: "[null:-32600 null:-32600]"},
	} {
		conversations[name] = conversation{lines: []string{c.line, echoMessage(9)}, want: c.want + " 9", runs: 1}
	}
	conversations["blank lines and a byte order mark"] = conversation{
		lines: []string{"", " ", "\ufeff" + echoMessage(9)},
		want:  "9",
		runs:  1,
	}
	checkConversations(t, conversations)
}

func TestABatchGetsOneReply(t *testing.T) {
	const notification = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	subscription := message(1, "subscriptions/listen", `"notifications":{"toolsListChanged":true}`)
	checkConversations(t, map[string]conversation{
		"in order":            {lines: []string{batch(echoMessage(2), echoMessage(`"2"`))}, want: `[2 "2"]`, runs: 2},
		"with a bad message":  {lines: []string{batch(echoMessage(1), `{"id":2}`)}, want: "[1 2:-32600]", runs: 1},
		"with a notification": {lines: []string{batch(notification, echoMessage(1))}, want: "[1]", runs: 1},
		"with a subscription": {lines: []string{batch(subscription, echoMessage(2))}, want: "[1 2]", runs: 1},
		"or none at all":      {lines: []string{batch(notification, notification)}},
	})
}

func TestOnStdioABadBatchRunsNothingAndIsAnswered(t *testing.T) {
	for name, bad := range badBatches() {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				tools := newWorkshop(t)
				replies := converse(t, tools.Set, batchRevision, bad.text)
				if outline(replies) != "null:-32600" || !strings.Contains(replies[0].String(), bad.reason) {
					t.Errorf("got %v, want one error with %q", replies, bad.reason)
				}
				tools.wantRuns(t, 0)
			})
		})
	}
}

func TestAnIDIsTakenUntilItsReplyHasGone(t *testing.T) {
	checkConversations(t, map[string]conversation{
		"afterwards": {lines: []string{echoMessage(1), echoMessage(1)}, want: "1 1", runs: 2},
		"while it runs": {
			lines: []string{waitMessage(1), echoMessage(1), cancellation(1)},
			want:  "null:-32600",
			runs:  1,
		},
		"while its batch runs": {
			lines: []string{batch(echoMessage(1), waitMessage(2)), echoMessage(1), cancellation(2)},
			want:  "null:-32600 [1]",
			runs:  2,
		},
	})
}

func TestACancelledRequestIsNotAnswered(t *testing.T) {
	forEachRevisionAndMode(t, func(t *testing.T, revision string, m mode) {
		synctest.Test(t, func(t *testing.T) {
			tools := newWorkshop(t)
			request := func(id int, tool string) string {
				name, arguments := m.route(tool, `{}`)
				return callMessage(revision, id, name, arguments)
			}
			lines := []string{request(1, "wait"), cancellation(1), request(2, "echo")}
			replies := converse(t, m.offer(tools.Set), revision, lines...)
			wantEqual(t, "replies", outline(replies), "2")
			tools.wantRuns(t, 2)
		})
	})
}

func TestWhatACancellationDrops(t *testing.T) {
	// A float64 cannot tell these two apart.
	const large, neighbour = "9007199254740993", "9007199254740992"
	checkConversations(t, map[string]conversation{
		"one answer of a batch": {
			lines: []string{batch(waitMessage(1), echoMessage(2)), cancellation(1)},
			want:  "[2]",
			runs:  2,
		},
		"an answer that waits for its batch": {
			lines: []string{batch(echoMessage(1), echoMessage(2), waitMessage(3)), cancellation(1), cancellation(3)},
			want:  "[2]",
			runs:  3,
		},
		"a whole batch": {
			lines: []string{batch(waitMessage(1), waitMessage(2)), batch(cancellation(1), cancellation(2))},
			runs:  2,
		},
		"the request with just that id": {
			lines: []string{batch(waitMessage(large), echoMessage(neighbour)), cancellation(large)},
			want:  "[" + neighbour + "]",
			runs:  2,
		},
		"a request with a string for its id": {lines: []string{waitMessage(`"a"`), cancellation(`"a"`)}, runs: 1},
		"nothing that comes later":           {lines: []string{cancellation(1), echoMessage(1)}, want: "1", runs: 1},
	})
}

func TestAtTheEndOfInputTheCallsUnderWayAreAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		replies := converse(t, newWorkshop(t).Set, batchRevision, waitMessage(1))
		wantEqual(t, "code", problemOf(t, replies[0].Get("result")).Get("code").Str(), toolc.CodeTimeout)
	})
}

func TestAtTheEndOfTheContextTheyAreCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in, client := io.Pipe()
		defer func() { _ = client.Close() }()
		go fmt.Fprintf(client, "%s\n%s\n", handshake(batchRevision), waitMessage(1))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()

		var out bytes.Buffer
		start := time.Now()
		wantEqual(t, "error", mcpserve.Serve(ctx, newWorkshop(t).Set, in, &out), nil)
		wantEqual(t, "time served", time.Since(start), time.Second)

		out.Reset()
		fmt.Fprintln(client, "{too late")
		synctest.Wait()
		wantEqual(t, "written after the end", out.String(), "")
	})
}

func TestABrokenStreamIsAnError(t *testing.T) {
	broken := errors.New("the stream is broken")
	hello := handshake(batchRevision) + "\n"
	t.Run("input", func(t *testing.T) {
		var out bytes.Buffer
		in := io.MultiReader(strings.NewReader(hello), iotest.ErrReader(broken))
		if err := mcpserve.Serve(t.Context(), newWorkshop(t).Set, in, &out); !errors.Is(err, broken) {
			t.Errorf("got %v", err)
		}
		wantEqual(t, "lines written", strings.Count(out.String(), "\n"), 1)
	})
	t.Run("output", func(t *testing.T) {
		client, out := io.Pipe()
		client.CloseWithError(broken)
		err := mcpserve.Serve(t.Context(), newWorkshop(t).Set, strings.NewReader(hello), out)
		if !errors.Is(err, broken) {
			t.Errorf("got %v", err)
		}
	})
}

// answersTo serves an input at full speed, and returns the answers in what came back, taken out of their batches.
func answersTo(t *testing.T, input string) []*tree.Node {
	t.Helper()
	var out bytes.Buffer
	// In a bubble, a server that would hang fails the test at once.
	synctest.Test(t, func(t *testing.T) {
		in := strings.NewReader(handshake(batchRevision) + "\n" + input)
		if err := mcpserve.Serve(t.Context(), newWorkshop(t).Set, in, &out); err != nil {
			t.Fatal(err)
		}
	})
	var answers []*tree.Node
	for line := range bytes.Lines(out.Bytes()) {
		reply, err := tree.ParseBytes(line)
		if err != nil || !json.Valid(line) {
			t.Fatalf("the server wrote %q: %v", line, err)
		}
		if reply.Is(tree.Array) {
			answers = append(answers, reply.Items...)
		} else {
			answers = append(answers, reply)
		}
	}
	return answers
}

func TestEachRequestIsAnsweredOnceUnlessItIsCancelled(t *testing.T) {
	for seed := range uint64(30) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			var messages, cancellations []string
			want := []string{`"hello"`}
			for id := range 30 {
				if random.IntN(3) == 0 {
					messages = append(messages, waitMessage(id))
					cancellations = append(cancellations, cancellation(id))
				} else {
					messages = append(messages, echoMessage(id))
					want = append(want, fmt.Sprint(id))
				}
			}
			got := strings.Fields(outline(answersTo(t, inRandomBatches(random, append(messages, cancellations...)))))
			slices.Sort(got)
			slices.Sort(want)
			wantEqual(t, "answered", strings.Join(got, " "), strings.Join(want, " "))
		})
	}
}

func inRandomBatches(random *rand.Rand, messages []string) string {
	var lines []string
	for len(messages) > 0 {
		length := min(1+random.IntN(4), len(messages))
		if length == 1 {
			lines = append(lines, messages[0])
		} else {
			lines = append(lines, batch(messages[:length]...))
		}
		messages = messages[length:]
	}
	return strings.Join(lines, "\n")
}

// FuzzServe holds that any input is served to its end, with only JSON-RPC in
// answer, and that a request which comes after it is still answered.
func FuzzServe(f *testing.F) {
	for _, bad := range badBatches() {
		f.Add(bad.text)
	}
	f.Add(waitMessage(1) + "\n" + cancellation(1))
	f.Add(batch(waitMessage(1), echoMessage(2), cancellation(1), `{"id":3}`, `4`))
	f.Add(callMessage(newestRevision, 1, "order", `{"lines":[{}]}`) + "\n" + message(1, "tools/list", `"cursor":"1"`))
	f.Add(message(1, "subscriptions/listen", `"notifications":{},`+newestMeta) + "\n" + echoMessage(1))
	f.Add(message(1, "notifications/cancelled", `"requestId":1`) + "\n" + `{"jsonrpc":"2.0","id":1,"result":{}}`)
	f.Add("\ufeff{\"id\":\"\\\r\n[[\x00")
	f.Fuzz(func(t *testing.T, input string) {
		// The input is too short to hold this id.
		last := tree.NewString(strings.Repeat("z", len(input)+1))
		lastAnswers := 0
		for _, answer := range answersTo(t, input+"\n"+message(last, "ping", "")) {
			_, err := jsonrpc.DecodeMessage(answer.JSON())
			if err != nil && !answer.Has("error") {
				t.Errorf("%s is no message: %v", answer, err)
			}
			if answer.Get("id").Str() == last.Text {
				lastAnswers++
			}
		}
		wantEqual(t, "answers to the last request", lastAnswers, 1)
	})
}
