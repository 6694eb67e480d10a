package handle

import (
	"context"

	"github.com/toolc/toolc/internal/catalog/model"
)

// A Previewer tells what the calls of a set would do, and runs none.
type Previewer interface {
	// Preview describes a call as --dry-run does, and also masks the bound
	// values that all callers share. Its error is a *toolc.Error.
	Preview(ctx context.Context, name string, arguments []byte) ([]byte, error)
	// Mocks reports whether a tool answers from its examples and runs nothing.
	Mocks(name string) bool
	// Unavailable says why no call to a tool can run, or returns "".
	Unavailable(name string) string
}

// Previews holds the previewer of a *toolc.Set, which embeds it as a Tool is embedded.
type Previews struct {
	previewer Previewer
}

// NewPreviews returns the handle of a previewer.
func NewPreviews(previewer Previewer) Previews { return Previews{previewer: previewer} }

func (p Previews) heldPreviewer() Previewer { return p.previewer }

// PreviewerOf returns the previewer of a *toolc.Set.
func PreviewerOf(set interface{ heldPreviewer() Previewer }) Previewer { return set.heldPreviewer() }

// A Describer is [Previewer].Preview for middleware, which has a call's final arguments and no set.
type Describer func(ctx context.Context, arguments []byte) ([]byte, error)

// NewDescribed is [New] for a tool that can be called.
func NewDescribed(entry *model.Entry, describe Describer) Tool {
	return Tool{entry: entry, describe: describe}
}

// DescriberOf returns the describer of a *toolc.Tool that can be called.
func DescriberOf(tool Holder) Describer { return tool.held().describe }
