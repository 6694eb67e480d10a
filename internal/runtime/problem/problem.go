// Package problem lists the error codes, with the HTTP status and title of each.
package problem

import "net/http"

// The codes that only the REST registry and its gate give. Package toolc exports the others.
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

// Describe returns the status and title of a code. Any other code is a tool's own failure.
func Describe(code string) (status int, title string) {
	switch code {
	case QueryInvalid:
		return http.StatusBadRequest, "Invalid query"
	case RunInvalid:
		return http.StatusBadRequest, "Invalid run request"
	case TokenMissing:
		return http.StatusUnauthorized, "Token missing"
	case TokenInvalid:
		return http.StatusUnauthorized, "Token invalid"
	case CapabilityDenied:
		return http.StatusForbidden, "Capability denied"
	case OriginRefused:
		return http.StatusForbidden, "Origin refused"
	case RouteNotFound:
		return http.StatusNotFound, "No such route"
	case "tools.tool.not_found":
		return http.StatusNotFound, "No such tool"
	case "tools.tool.not_runnable":
		return http.StatusNotFound, "Tool has no API"
	case MethodNotAllowed:
		return http.StatusMethodNotAllowed, "Method not allowed"
	case IdempotencyConflict:
		return http.StatusConflict, "Idempotency key reused"
	case "tools.input.too_large":
		return http.StatusRequestEntityTooLarge, "Arguments too large"
	case "tools.input.invalid":
		return http.StatusUnprocessableEntity, "Invalid arguments"
	case QuotaExceeded:
		return http.StatusTooManyRequests, "Quota exceeded"
	case "tools.upstream.failed":
		return http.StatusBadGateway, "Upstream failed"
	case "tools.tool.unavailable", "tools.unavailable":
		return http.StatusServiceUnavailable, "Tool unavailable"
	case Busy:
		return http.StatusServiceUnavailable, "Busy"
	case "tools.run.timeout":
		return http.StatusGatewayTimeout, "Tool timed out"
	}
	return http.StatusInternalServerError, "Tool failed"
}
