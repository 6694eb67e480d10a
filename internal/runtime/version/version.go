// Package version tells which toolc a program was built with.
package version

import "runtime/debug"

// Module is toolc's module path.
const Module = "github.com/toolc/toolc"

const unreleased = "(devel)"

// String returns the module's version, or "(devel)" for a build from a checkout.
func String() string {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return unreleased
	}
	return versionIn(build)
}

// versionIn looks for toolc among a user's dependencies, and as the main module of its own command.
func versionIn(build *debug.BuildInfo) string {
	for _, module := range append(build.Deps, &build.Main) {
		// The version of a replaced module says nothing about the code that was built.
		if module.Path == Module && module.Version != "" && module.Replace == nil {
			return module.Version
		}
	}
	return unreleased
}
