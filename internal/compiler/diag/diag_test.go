package diag

import (
	"testing"

	"github.com/toolc/toolc/internal/json/tree"
)

func at(file string, line, column int32) Place {
	return Place{File: file, Pos: tree.Pos{Line: line, Column: column}}
}

func TestDiagnosticReadsLikeACompilers(t *testing.T) {
	tests := []struct {
		name       string
		diagnostic Diagnostic
		want       string
	}{
		{"an error", Errorf(at("a.yaml", 2, 3), "no %q", "x"), `a.yaml:2:3: no "x"`},
		{"a warning", Diagnostic{Place: at("a", 2, 3), Severity: Warning, Message: "m"}, "a:2:3: warning: m"},
		{"left out", Diagnostic{Place: at("a", 2, 3), Severity: LeftOut, Message: "m"}, "a:2:3: left out: m"},
		{"a whole line", Errorf(at("a", 2, 0), "m"), "a:2:1: m"},
		{"a whole file", Errorf(at("a", 0, 0), "m"), "a: m"},
		{"no place", Errorf(Place{}, "m"), "m"},
		{"control characters", Errorf(at("a\n", 0, 0), "é\x1b[2J\u009b\r"), "a : é [2J  "},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := test.diagnostic.Error(); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestErrorsAreSortedAndListedOnce(t *testing.T) {
	var list List
	list.Add(Error, at("b", 1, 1), "last")
	list.Add(Error, at("a", 10, 1), "y")
	list.Add(Warning, at("a", 1, 1), "no error")
	list.Add(Error, at("a", 9, 20), "second")
	list.Add(Error, at("a", 10, 1), "x")
	list.Add(Error, at("a", 9, 3), "first")
	list.Add(Error, at("a", 10, 1), "y")

	const want = "a:9:3: first\na:9:20: second\na:10:1: x\na:10:1: y\nb:1:1: last"
	if got := list.Err().Error(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if list[0].Message != "last" {
		t.Error("the list itself was reordered")
	}
}

func TestMilderFaultsAreNoError(t *testing.T) {
	var list List
	list.Add(Warning, at("a", 1, 1), "repaired")
	list.Add(LeftOut, at("a", 2, 1), "skipped")
	if err := list.Err(); err != nil {
		t.Errorf("got %v", err)
	}
	if got := list.Of(LeftOut).Error(); got != "a:2:1: left out: skipped" {
		t.Errorf("got %q", got)
	}
}
