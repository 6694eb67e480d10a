package bind

import (
	"context"
	"encoding/json"
	"iter"
	"slices"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// All is [Call] for the records of every page. During the loop, toolc.Capture
// holds the present record's page, and the mismatches of that record.
func All[Record any](
	ctx context.Context, set *toolc.Set, name string, in any, options []toolc.CallOption,
) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		var record, zero Record
		typed := &typedCall{out: &record}
		arguments, err := typed.marshal(in)
		if err != nil {
			yield(zero, err)
			return
		}
		for _, err := range set.All(ctx, name, arguments, append(slices.Clip(options), typed.configureRecords)...) {
			if err != nil {
				record = zero
			}
			if !yield(record, err) {
				return
			}
			record = zero
		}
	}
}

// configureRecords is configure for a call whose Output is one record of its answer.
func (t *typedCall) configureRecords(c *settings.Call) {
	form := c.Form
	t.configure(c)
	c.Form = form
	c.Read = t.readRecord
}

func (t *typedCall) readRecord(record json.RawMessage) error {
	if t.onMismatch != nil {
		t.onMismatch(nil)
	}
	return t.tell(t.decode(record, t.out))
}
