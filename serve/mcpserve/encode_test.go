package mcpserve

import (
	"errors"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

func TestAnAnswerIsEncodedAsTheSDKWould(t *testing.T) {
	number, text := parseID([]byte(`-9007199254740993`)), parseID([]byte(`"a\"<\n"`))
	tests := []struct {
		name  string
		given jsonrpc.Response
		tools []byte
		// result is that of the SDK's answer, if it differs from the given one.
		result string
	}{
		{name: "a number as id", given: jsonrpc.Response{ID: number, Result: []byte(`{"a":"<b>"}`)}},
		{name: "a string as id", given: jsonrpc.Response{ID: text, Result: []byte(`{}`)}},
		{name: "an error", given: jsonrpc.Response{ID: number, Error: errors.New("no")}},
		{
			name:   "attached tools",
			given:  jsonrpc.Response{ID: number, Result: []byte(`{"tools":[],"nextCursor":"1"}`)},
			tools:  []byte(`[{"name":"a"}]`),
			result: `{"nextCursor":"1","tools":[{"name":"a"}]}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			whole := test.given
			if test.result != "" {
				whole.Result = []byte(test.result)
			}
			want, _ := jsonrpc.EncodeMessage(&whole)
			got, err := encodeAnswer(&test.given, test.tools)
			if err != nil || string(got) != string(want) {
				t.Errorf("got %s and %v, want %s", got, err, want)
			}
		})
	}
}
