package mcpserve_test

import (
	"fmt"
	"strings"
)

// newestMeta is what each request of the newest revision has in its params.
const newestMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + newestRevision + `",` +
	`"io.modelcontextprotocol/clientCapabilities":{}}`

// message returns a request. id is its JSON, and params has no braces.
func message(id any, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":%q,"params":{%s}}`, id, method, params)
}

func callMessage(revision string, id any, tool, arguments string) string {
	params := fmt.Sprintf(`"name":%q,"arguments":%s`, tool, arguments)
	if revision == newestRevision {
		params += "," + newestMeta
	}
	return message(id, "tools/call", params)
}

func echoMessage(id any) string { return callMessage(batchRevision, id, "echo", `{"say":"hello"}`) }
func waitMessage(id any) string { return callMessage(batchRevision, id, "wait", `{}`) }

func cancellation(id any) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%v}}`, id)
}

func batch(messages ...string) string { return "[" + strings.Join(messages, ",") + "]" }

func batchOfEchoes(length int) string {
	var messages []string
	for id := range length {
		messages = append(messages, echoMessage(id))
	}
	return batch(messages...)
}

// badBatch is a batch of which nothing may run. reason is a part of its answer.
type badBatch struct{ text, reason string }

func badBatches() map[string]badBatch {
	twice := func(first, second string) badBatch {
		return badBatch{text: batch(echoMessage(first), echoMessage(second)), reason: "twice"}
	}
	lists := []string{echoMessage(`"call"`)}
	for id := range 5 {
		lists = append(lists, message(id, "tools/list", ""))
	}
	return map[string]badBatch{
		"too many lists":              {text: batch(lists...), reason: "list the tools 4 times"},
		"empty":                       {text: " [ ] ", reason: "empty"},
		"too long":                    {text: batchOfEchoes(65), reason: "64 messages"},
		"an id twice":                 twice(`1`, `1`),
		"a string spelt two ways":     twice(`"a"`, `"\u0061"`),
		"a number spelt two ways":     twice(`10`, `1e1`),
		"numbers that the SDK rounds": twice(`1`, `1.5`),
		"the last of two ids":         twice(`1`, `2,"id":1`),
	}
}
