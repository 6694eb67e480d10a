//go:build bootstrap

package cli

import "github.com/toolc/toolc"

// builtinTools is left out of the build that generates the package it would import.
func builtinTools([]byte, ...toolc.Option) (*toolc.Set, error) {
	return nil, usagef("this build has no agent-tools; build without the bootstrap tag")
}
