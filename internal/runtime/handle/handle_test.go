package handle_test

import (
	"errors"
	"io"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/handle"
)

// holder embeds a handle, as toolc.Tool does.
type holder struct{ handle.Tool }

func TestAHolderGivesItsModelAndReadsItOnlyThen(t *testing.T) {
	want := &model.Tool{Name: "pay"}
	reads := 0
	entry := model.NewEntry("pay", func() (*model.Tool, error) {
		reads++
		return want, io.ErrUnexpectedEOF
	})
	tool := holder{Tool: handle.New(entry)}
	if name := handle.Entry(tool).Name(); name != "pay" || reads != 0 {
		t.Errorf("got the name %q after %d reads", name, reads)
	}
	got := handle.Models([]holder{tool, tool})
	if len(got) != 2 || got[1] != want || reads != 1 {
		t.Errorf("got %v after %d reads", got, reads)
	}
	if _, err := handle.Entry(tool).Decode(); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got the error %v", err)
	}
}
