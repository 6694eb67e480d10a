// Package problem has the codes of toolc's errors, and the form in which the
// stages of a call fail. Package toolc turns that form into its own Error.
package problem

import "net/http"

// The codes that a call can give. Package toolc exports and documents them.
const (
	NotFound        = "tools.tool.not_found"
	NotRunnable     = "tools.tool.not_runnable"
	ToolUnavailable = "tools.tool.unavailable"
	Unavailable     = "tools.unavailable"
	InvalidInput    = "tools.input.invalid"
	InputTooLarge   = "tools.input.too_large"
	RunFailed       = "tools.run.failed"
	Timeout         = "tools.run.timeout"
	UpstreamFailed  = "tools.upstream.failed"
)

// The codes that only the REST registry and its gate give.
const (
	QueryInvalid        = "tools.query.invalid"
	RunInvalid          = "tools.run.invalid"
	TokenMissing        = "token.missing"
	TokenInvalid        = "token.invalid"
	CapabilityDenied    = "capability.denied"
	OriginRefused       = "tools.origin.refused"
	IdempotencyConflict = "tools.job.idempotency_conflict"
	QuotaExceeded       = "tools.quota.exceeded"
	Busy                = "tools.busy"
	RouteNotFound       = "tools.route.not_found"
	MethodNotAllowed    = "tools.method.not_allowed"
)

// The codes of a write that a person has not approved.
const (
	ApprovalRequired = "tools.approval.required"
	ApprovalDeclined = "tools.approval.declined"
	ApprovalInvalid  = "tools.approval.invalid"
	CannotAsk        = "tools.approval.unavailable"
)

// The codes of jobs and files.
const (
	FileTooLarge    = "tools.file.too_large"
	FileUnsupported = "tools.file.unsupported_type"
	FileNotFound    = "tools.run.file_not_found"
	JobNotFound     = "tools.job.not_found"
	JobFinished     = "tools.job.already_finished"
	JobNotFailed    = "tools.job.not_failed"
	JobCancelled    = "tools.job.cancelled"
	JobInterrupted  = "tools.job.interrupted"
)

type description struct {
	status int
	title  string
}

var descriptions = map[string]description{
	QueryInvalid:        {http.StatusBadRequest, "Invalid query"},
	RunInvalid:          {http.StatusBadRequest, "Invalid run request"},
	TokenMissing:        {http.StatusUnauthorized, "Token missing"},
	TokenInvalid:        {http.StatusUnauthorized, "Token invalid"},
	CapabilityDenied:    {http.StatusForbidden, "Capability denied"},
	OriginRefused:       {http.StatusForbidden, "Origin refused"},
	ApprovalRequired:    {http.StatusForbidden, "Approval required"},
	ApprovalDeclined:    {http.StatusForbidden, "Not approved"},
	ApprovalInvalid:     {http.StatusForbidden, "Approval invalid"},
	CannotAsk:           {http.StatusForbidden, "Approval cannot be asked for"},
	RouteNotFound:       {http.StatusNotFound, "No such route"},
	NotFound:            {http.StatusNotFound, "No such tool"},
	NotRunnable:         {http.StatusNotFound, "Tool has no API"},
	MethodNotAllowed:    {http.StatusMethodNotAllowed, "Method not allowed"},
	IdempotencyConflict: {http.StatusConflict, "Idempotency key reused"},
	InputTooLarge:       {http.StatusRequestEntityTooLarge, "Arguments too large"},
	InvalidInput:        {http.StatusUnprocessableEntity, "Invalid arguments"},
	QuotaExceeded:       {http.StatusTooManyRequests, "Quota exceeded"},
	UpstreamFailed:      {http.StatusBadGateway, "Upstream failed"},
	ToolUnavailable:     {http.StatusServiceUnavailable, "Tool unavailable"},
	Unavailable:         {http.StatusServiceUnavailable, "Tool unavailable"},
	Busy:                {http.StatusServiceUnavailable, "Busy"},
	Timeout:             {http.StatusGatewayTimeout, "Tool timed out"},

	FileNotFound:    {http.StatusNotFound, "No such file"},
	JobNotFound:     {http.StatusNotFound, "No such job"},
	JobFinished:     {http.StatusConflict, "Job already finished"},
	JobNotFailed:    {http.StatusConflict, "Job has not failed"},
	JobCancelled:    {http.StatusConflict, "Job cancelled"},
	FileTooLarge:    {http.StatusRequestEntityTooLarge, "File too large"},
	FileUnsupported: {http.StatusUnsupportedMediaType, "Unsupported type of file"},
	JobInterrupted:  {http.StatusServiceUnavailable, "Job interrupted"},
}

// Describe returns the HTTP status and the title of a code. A code that is not
// listed here is a tool's own failure.
func Describe(code string) (status int, title string) {
	if known, ok := descriptions[code]; ok {
		return known.status, known.title
	}
	return http.StatusInternalServerError, "Tool failed"
}
