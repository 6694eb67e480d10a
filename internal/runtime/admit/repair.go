package admit

import "context"

// A RepairCheck judges the final arguments of a call that was refused, and that middleware has then made valid.
// Middleware outside the repair has seen only the refusal, and may have let the call pass for that reason.
type RepairCheck func(arguments []byte) error

type repairCheckKey struct{}

// WithRepairCheck returns a context whose repaired calls run only if the check passes.
func WithRepairCheck(ctx context.Context, check RepairCheck) context.Context {
	return context.WithValue(ctx, repairCheckKey{}, check)
}

// CheckRepair runs the context's check, if it has one.
func CheckRepair(ctx context.Context, arguments []byte) error {
	check, found := ctx.Value(repairCheckKey{}).(RepairCheck)
	if !found {
		return nil
	}
	return check(arguments)
}
