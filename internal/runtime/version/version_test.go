package version

import (
	"runtime/debug"
	"testing"
)

func TestVersionIn(t *testing.T) {
	app := debug.Module{Path: "example.com/app", Version: "v9.0.0"}
	released := debug.Module{Path: Module, Version: "v1.2.3"}
	replaced := debug.Module{Path: Module, Version: "v1.2.3", Replace: &debug.Module{Path: "../toolc"}}
	tests := []struct {
		name, want string
		build      debug.BuildInfo
	}{
		{name: "installed command", build: debug.BuildInfo{Main: released}, want: "v1.2.3"},
		{name: "dependency", build: debug.BuildInfo{Main: app, Deps: []*debug.Module{&released}}, want: "v1.2.3"},
		{name: "replaced", build: debug.BuildInfo{Main: app, Deps: []*debug.Module{&replaced}}, want: "(devel)"},
		{name: "no version", build: debug.BuildInfo{Main: debug.Module{Path: Module}}, want: "(devel)"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := versionIn(&test.build); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}
