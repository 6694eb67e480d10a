package mcpserve

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
)

const (
	// tasksExtension lets a call be answered with a task, which the client then polls. A task here is a job.
	tasksExtension = "io.modelcontextprotocol/tasks"
	// codeMissingCapability answers a client that uses an extension which it has not declared.
	codeMissingCapability = -32021
	pollInterval          = time.Second
)

// declaresTasks reports whether a request declares the extension. An earlier request's declaration does not count.
func declaresTasks(meta map[string]any) bool {
	capabilities, _ := meta[mcp.MetaKeyClientCapabilities].(map[string]any)
	extensions, _ := capabilities["extensions"].(map[string]any)
	return extensions[tasksExtension] != nil
}

// offerTasks declares the extension in the answers that list the server's capabilities, if there is an engine.
func offerTasks(ctx context.Context, result mcp.Result) {
	if job.ClientOf(ctx).Queue == nil {
		return
	}
	switch result := result.(type) {
	case *mcp.InitializeResult:
		result.Capabilities.AddExtension(tasksExtension, nil)
	case *mcp.DiscoverResult:
		result.Capabilities.AddExtension(tasksExtension, nil)
	}
}

type taskParams struct {
	mcp.ParamsBase
	TaskID string `json:"taskId"`
}

// acknowledgement is the whole answer to tasks/update and tasks/cancel.
type acknowledgement struct {
	mcp.ResultBase
	ResultType string `json:"resultType"`
}

type task struct {
	acknowledgement
	TaskID        string `json:"taskId"`
	Status        string `json:"status"`
	StatusMessage string `json:"statusMessage,omitempty"`
	CreatedAt     string `json:"createdAt"`
	LastUpdatedAt string `json:"lastUpdatedAt"`
	// TTL counts from the creation. It is null until the job has ended, since only then is it known.
	TTL          *int64              `json:"ttlMs"`
	PollInterval int64               `json:"pollIntervalMs"`
	Result       *mcp.CallToolResult `json:"result,omitempty"`
}

// newTask returns a job as a task that is still working.
func newTask(j *job.Job, resultType string) *task {
	latest := j.Latest()
	message := latest.Message
	if latest.Percent != nil {
		message = strings.TrimSpace(fmt.Sprintf("%.0f%% %s", *latest.Percent, message))
	}
	return &task{
		acknowledgement: acknowledgement{ResultType: resultType},
		TaskID:          j.ID,
		Status:          "working",
		StatusMessage:   cmp.Or(message, string(j.State())),
		CreatedAt:       j.History[0].At.Format(model.TimeLayout),
		LastUpdatedAt:   latest.At.Format(model.TimeLayout),
		PollInterval:    pollInterval.Milliseconds(),
	}
}

// tasks answers the methods of the extension.
type tasks struct{ set *toolc.Set }

func (t tasks) addTo(server *mcp.Server) {
	// These fail only for the name of a standard method.
	_ = mcp.AddReceivingCustomMethod(server, "tasks/get", t.get)
	_ = mcp.AddReceivingCustomMethod(server, "tasks/update", t.update)
	_ = mcp.AddReceivingCustomMethod(server, "tasks/cancel", t.cancel)
}

func (t tasks) get(ctx context.Context, _ *mcp.ServerSession, params *taskParams) (*task, error) {
	found, err := findTask(ctx, params)
	if err != nil {
		return nil, err
	}
	current := newTask(found, "complete")
	if !found.HasEnded() {
		return current, nil
	}
	current.TTL = new(found.ExpiresAt.Sub(found.History[0].At).Milliseconds())
	if found.State() == job.Cancelled {
		current.Status = "cancelled"
		return current, nil
	}
	// The status "failed" is for faults of the protocol. A tool's failure is a result, as it is without a task.
	current.Status = "completed"
	r := renderer{tool: model.Placeholder(found.Tool.Name, &model.Catalog{})}
	if tool, known := t.set.Lookup(found.Tool.Name); known {
		r.tool = handle.Model(tool)
	}
	result := &toolc.Result{Value: found.Value}
	for _, file := range found.Files {
		result.Files = append(result.Files, toolc.ResultFile(file))
	}
	current.Result = r.renderWithFiles(ctx, result, found.Failure)
	return current, nil
}

// update has nothing to pass on, because a job never asks for input.
func (tasks) update(ctx context.Context, _ *mcp.ServerSession, params *taskParams) (*acknowledgement, error) {
	if _, err := findTask(ctx, params); err != nil {
		return nil, err
	}
	return &acknowledgement{ResultType: "complete"}, nil
}

func (tasks) cancel(ctx context.Context, _ *mcp.ServerSession, params *taskParams) (*acknowledgement, error) {
	if _, err := findTask(ctx, params); err != nil {
		return nil, err
	}
	client := job.ClientOf(ctx)
	_, err := client.Queue.Cancel(ctx, client.Owner, params.TaskID)
	// A request to cancel is acknowledged even if it comes too late.
	if err != nil && !problem.Has(err, problem.JobFinished) {
		return nil, taskError(err)
	}
	return &acknowledgement{ResultType: "complete"}, nil
}

// findTask returns the job that a request names, if it is the caller's.
func findTask(ctx context.Context, params *taskParams) (*job.Job, error) {
	client := job.ClientOf(ctx)
	if client.Queue == nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "this server has no tasks"}
	}
	if params == nil || !declaresTasks(params.GetMeta()) {
		return nil, &jsonrpc.Error{
			Code:    codeMissingCapability,
			Message: "the request must declare the extension " + tasksExtension,
			Data:    json.RawMessage(`{"requiredCapabilities":{"extensions":{"` + tasksExtension + `":{}}}}`),
		}
	}
	found, err := client.Queue.Get(ctx, client.Owner, params.TaskID)
	if err != nil {
		return nil, taskError(err)
	}
	return found, nil
}

func taskError(err error) error {
	if problem.Has(err, problem.JobNotFound) {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
}
