//go:build !bootstrap

package cli

import (
	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
)

// builtinTools returns agent-tools, with the built-in values if values is nil.
func builtinTools(values []byte, options ...toolc.Option) (*toolc.Set, error) {
	client, err := fixtures.New(values, options...)
	if err != nil {
		return nil, err
	}
	return client.Tools(), nil
}
