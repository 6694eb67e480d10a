package cli_test

import (
	"strings"
	"testing"
)

func TestWhichNamesANewDirectoryInherits(t *testing.T) {
	// The newcomer comes first, so it gets the name x unless a lock holds that for /a.
	grown := specOfPaths("/b: {get: {operationId: X}}, /a: {get: {operationId: x}}")
	const other = ", {source: other.json, out: other}"
	tests := []struct {
		name, catalogs                       string
		removeOld, wantInherits, wantOldKept bool
	}{
		{name: "moved", catalogs: "{source: a.json, out: new}", removeOld: true, wantInherits: true},
		{name: "copied", catalogs: "{source: a.json, out: new}", wantInherits: true, wantOldKept: true},
		{name: "only catalog", catalogs: "{source: b.json, out: new}", removeOld: true, wantInherits: true},
		{name: "another source", catalogs: "{source: b.json, out: new}", wantOldKept: true},
		{name: "one of several", catalogs: "{source: b.json, out: new}" + other, removeOld: true, wantOldKept: true},
		{name: "old one in use", catalogs: "{source: a.json, out: new}, {source: a.json, out: old}", wantOldKept: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			w := newWorkspace(t, map[string]string{
				"a.json":     specOfPaths("/a: {get: {operationId: x}}"),
				"b.json":     grown,
				"other.json": specOfPaths(""),
				"toolc.yaml": configOfCatalogs("{source: a.json, out: old}"),
			})
			w.exits(0, "generate")
			w.write("a.json", grown)
			w.write("toolc.yaml", configOfCatalogs(test.catalogs))
			if test.removeOld {
				w.remove("old")
			}
			w.exits(0, "generate")

			inherits := strings.Contains(w.read("new/tools.gen.go"), "// X calls GET /a.")
			isOldKept := strings.Contains(w.read("toolc.lock"), "catalog old\n")
			if inherits != test.wantInherits || isOldKept != test.wantOldKept {
				t.Errorf("got the lock\n%s", w.read("toolc.lock"))
			}
		})
	}
}
