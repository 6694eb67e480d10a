package toolc_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
)

type toolMessage struct {
	ID      string `json:"tool_call_id"`
	Content string `json:"content"`
}

// reply answers a turn in which the model calls these tools, each with arguments that echo takes or with none.
func reply(ctx context.Context, t *testing.T, set *toolc.Set, tools ...string) ([]toolMessage, error) {
	t.Helper()
	var calls []string
	for i, tool := range tools {
		arguments := "{}"
		if tool == "echo" {
			arguments = `{"size":1}`
		}
		calls = append(calls, fmt.Sprintf(`{"id":"%d","function":{"name":%q,"arguments":%q}}`, i, tool, arguments))
	}
	var messages []toolMessage
	count, err := set.Reply(ctx, toolc.OpenAIChat, `{"tool_calls":[`+strings.Join(calls, ",")+`]}`, &messages)
	if count != len(tools) || len(messages) != count {
		t.Fatalf("got %d calls, %d messages and %v", count, len(messages), err)
	}
	return messages, err
}

func TestReadsRunTogetherUnlessTheTurnHasAWrite(t *testing.T) {
	tests := map[string]struct {
		tools []string
		takes time.Duration
	}{
		"reads":           {tools: []string{"echo", "echo", "echo"}, takes: time.Second},
		"eight at a time": {tools: strings.Fields(strings.Repeat("echo ", 9)), takes: 2 * time.Second},
		"with a write":    {tools: []string{"echo", "erase", "echo"}, takes: 3 * time.Second},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				messages, err := reply(t.Context(), t, echoSet(t).Wrap(waiting(time.Second)), test.tools...)
				want := toolMessage{ID: "2", Content: `{"size":1}`}
				if err != nil || time.Since(start) != test.takes || messages[2] != want {
					t.Errorf("got %v, %v after %v", messages, err, time.Since(start))
				}
			})
		})
	}
}

func TestAPanicUnderReplyFailsOnlyItsCall(t *testing.T) {
	boom := func() { panic("a secret") }
	brokenGuard := func(context.Context, *toolc.Tool) (func(), error) { panic("a secret") }
	brokenRelease := func(context.Context, *toolc.Tool) (func(), error) { return boom, nil }
	tests := []struct {
		name, tool, want string
		set              *toolc.Set
	}{
		{name: "middleware", set: echoSet(t).Wrap(panicking), tool: "echo", want: "a middleware panicked"},
		{name: "middleware, for no tool", set: echoSet(t).Wrap(panicking), tool: "nope", want: "a middleware panicked"},
		{name: "a guard", set: echoSet(t).Guard(brokenGuard), tool: "echo", want: "a guard panicked"},
		{name: "its done", set: echoSet(t).Guard(brokenRelease), tool: "echo", want: "the call to echo panicked"},
		{name: "a bound value", set: validatingWith(t, boom), tool: "erase", want: "the call to erase panicked"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			messages, err := reply(t.Context(), t, test.set, test.tool, test.tool)
			if err != nil {
				t.Fatal(err)
			}
			for _, message := range messages {
				if !strings.Contains(message.Content, test.want) || strings.Contains(message.Content, "secret") {
					t.Errorf("got %s", message.Content)
				}
			}
		})
	}
}

func TestACancelledReplyStillSaysWhichCallsHadTheirEffect(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancelling := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		defer cancel()
		return next(ctx, call)
	}
	messages, err := reply(ctx, t, echoSet(t).Wrap(cancelling), "erase", "erase")
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	testkit.SameJSON(t, messages[0].Content, "{}")
	if !strings.Contains(messages[1].Content, `"effect":"none"`) {
		t.Errorf("the second call gave %s", messages[1].Content)
	}
}

func TestReplyRefusesWhatItCannotRead(t *testing.T) {
	tests := []struct {
		name   string
		format toolc.Format
		output any
		want   string
	}{
		{name: "an unknown format", format: "morse", output: "{}", want: "morse"},
		{name: "text", format: toolc.Anthropic, output: []byte("Hello"), want: "is not JSON"},
		{name: "a value without JSON", format: toolc.Anthropic, output: func() {}, want: "is not JSON"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := echoSet(t).Reply(t.Context(), test.format, test.output, new(any))
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestReplyRunsNothingThatItShouldNot(t *testing.T) {
	const use = `{"type": "tool_use", "id": "1", "name": "echo", "input": {"size": 1}}`
	tests := []struct {
		name, output string
		format       toolc.Format
		messages     any
		want         string
	}{
		{
			name: "a block that was cut off", format: toolc.Anthropic, messages: new(any), want: "was not run",
			output: `{"stop_reason": "max_tokens", "content": [` + use + `]}`,
		},
		{
			name: "a choice that was", format: toolc.OpenAIChat, messages: new(any), want: "was not run",
			output: `{"choices": [{"finish_reason": "length",
				"message": {"tool_calls": [{"id": "1", "function": {"name": "echo", "arguments": ""}}]}}]}`,
		},
		{
			name: "an item that was", format: toolc.OpenAIResponses, messages: new(any), want: "was not run",
			output: `[{"type": "function_call", "status": "incomplete", "call_id": "1", "name": "echo"}]`,
		},
		{
			name: "a call that a history answers", format: toolc.Anthropic, messages: new(any), want: "[]",
			output: `[{"content": [` + use + `]}, {"content": [{"type": "tool_result", "tool_use_id": "1"}]}]`,
		},
		{name: "no place for the reply", format: toolc.Anthropic, messages: []any{}, output: use, want: "cannot hold"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			set := echoSet(t).Wrap(func(context.Context, toolc.Call, toolc.Next) (*toolc.Result, error) {
				t.Error("the call was made")
				return nil, errors.New("no")
			})
			_, err := set.Reply(t.Context(), test.format, test.output, test.messages)
			replies, _ := json.Marshal(test.messages)
			if got := fmt.Sprintf("%s %v", replies, err); !strings.Contains(got, test.want) {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestReplyLeavesEarlierRepliesAlone(t *testing.T) {
	var history, replies []map[string]any
	for _, id := range []string{"1", "2"} {
		output := `{"id": "` + id + `", "function": {"name": "echo", "arguments": "{}"}}`
		if _, err := echoSet(t).Reply(t.Context(), toolc.OpenAIChat, output, &replies); err != nil {
			t.Fatal(err)
		}
		history = append(history, replies...)
	}
	if len(history) != 2 || history[0]["tool_call_id"] != "1" {
		t.Errorf("got %v", history)
	}
}
