// Package eino shows how to give a toolc.Set to an agent of CloudWeGo's Eino, with any of its chat models.
package eino

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/flow/agent/react"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/toolc/toolc"
)

// Run lets a model solve a task with the tools, and returns what it then says.
func Run(ctx context.Context, chat model.ToolCallingChatModel, set *toolc.Set, task string) (string, error) {
	var tools []tool.BaseTool
	for _, t := range set.List() {
		tools = append(tools, adapter{set: set, tool: t})
	}
	agent, err := react.NewAgent(ctx, &react.AgentConfig{
		ToolCallingModel: chat,
		MaxStep:          40,
		ToolsConfig: compose.ToolsNodeConfig{
			Tools: tools,
			// The set answers a name that it does not have with the one that was probably meant.
			UnknownToolsHandler: func(ctx context.Context, name, arguments string) (string, error) {
				return call(ctx, set, name, arguments)
			},
		},
	})
	if err != nil {
		return "", err
	}
	answer, err := agent.Generate(ctx, []*schema.Message{schema.UserMessage(task)})
	if err != nil {
		return "", err
	}
	return answer.Content, nil
}

// adapter is one tool of a set as a tool.InvokableTool.
type adapter struct {
	set  *toolc.Set
	tool *toolc.Tool
}

func (a adapter) Info(context.Context) (*schema.ToolInfo, error) {
	var input jsonschema.Schema
	if err := json.Unmarshal(a.tool.InputSchema(), &input); err != nil {
		return nil, err
	}
	parameters := schema.NewParamsOneOfByJSONSchema(&input)
	return &schema.ToolInfo{Name: a.tool.Name(), Desc: a.tool.Description(), ParamsOneOf: parameters}, nil
}

func (a adapter) InvokableRun(ctx context.Context, arguments string, _ ...tool.Option) (string, error) {
	return call(ctx, a.set, a.tool.Name(), arguments)
}

// call gives a failure to the model, which can repair its call. To return it as an error would end the agent.
func call(ctx context.Context, set *toolc.Set, name, arguments string) (string, error) {
	result, failure := set.Call(ctx, name, []byte(arguments))
	if failure != nil {
		problem, err := json.Marshal(failure)
		return string(problem), err
	}
	shown := result.ForModel()
	return strings.TrimSpace(string(shown.Value) + "\n" + shown.Notes()), nil
}
