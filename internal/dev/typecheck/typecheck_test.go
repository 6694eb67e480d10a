package typecheck_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/typecheck"
)

func TestCheck(t *testing.T) {
	checker, err := typecheck.New(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	const other = "package p\n\nimport \"github.com/toolc/toolc/bind\"\n\nvar raw bind.Raw\n"
	tests := []struct{ name, source, want string }{
		{name: "good", source: "package p\n\nvar _ = raw\n"},
		{name: "not formatted", source: "package  p\n", want: "a.go is not as gofmt would write it"},
		{name: "not Go", source: "package p\n\nvar\n", want: "a.go:3:5: expected"},
		{name: "wrong type", source: "package p\n\nvar _ int = raw\n", want: "a.go:3:13: cannot use raw"},
		{name: "other import", source: "package p\n\nimport _ \"go/ast\"\n", want: "does not link this package"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := map[string][]byte{"a.go": []byte(test.source), "b.go": []byte(other), "TOOLS.md": []byte("#")}
			err := checker.Check(files)
			if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}
