// Package version tells which toolc a program was built with.
package version

import "runtime/debug"

// Module is toolc's module path.
const Module = "github.com/toolc/toolc"

// String returns the module's version, or "(devel)" for a build from a checkout.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == Module && m.Version != "" && m.Replace == nil {
				return m.Version
			}
		}
	}
	return "(devel)"
}
