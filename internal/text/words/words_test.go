package words_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/text/words"
)

func TestSplit(t *testing.T) {
	names := map[string]string{
		"":                   "",
		"__":                 "",
		"getHTTPResponse_v2": "get http response v2",
		"repos/list-for-org": "repos list for org",
		"SCREAMING_CASE":     "screaming case",
		"listIDs":            "list ids",
		"listIDsByName":      "list ids by name",
		"APIUsage":           "api usage",
		"ec2Instance":        "ec2 instance",
		"S3URL":              "s3url",
		"ÉtatCivil 茶":        "état civil 茶",
	}
	for name, want := range names {
		t.Run(name, func(t *testing.T) {
			if got := words.Split(name); !slices.Equal(got, strings.Fields(want)) {
				t.Errorf("got %q, want %s", got, want)
			}
		})
	}
}

func TestSingular(t *testing.T) {
	singulars := map[string]string{
		"orders": "order", "ids": "id", "ties": "tie", "policies": "policy", "cookies": "cookie", "caches": "cache",
		"boxes": "box", "branches": "branch", "addresses": "address", "statuses": "status", "aliases": "alias",
		"people": "person", "children": "child", "analysis": "analysis", "series": "series", "dns": "dns", "is": "is",
	}
	for plural, want := range singulars {
		t.Run(plural, func(t *testing.T) {
			if got := words.Singular(plural); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			if got := words.Singular(want); got != want {
				t.Errorf("the singular %q became %q", want, got)
			}
		})
	}
}

func TestSet(t *testing.T) {
	got := words.Set(" a b\n\ta ")
	if !maps.Equal(got, map[string]bool{"a": true, "b": true}) {
		t.Errorf("got %v", got)
	}
}
