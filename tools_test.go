package toolc_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func writes(tool *toolc.Tool) bool { return !tool.ReadOnly() }

func mustMerge(t *testing.T, sets ...*toolc.Set) *toolc.Set {
	t.Helper()
	merged, err := toolc.Merge(sets...)
	if err != nil {
		t.Fatal(err)
	}
	return merged
}

func TestNoCallReachesAToolThatWasFilteredOut(t *testing.T) {
	readers := echoSet(t).Filter((*toolc.Tool).ReadOnly)
	mustFail(t, readers, "erase", "", toolc.CodeNotFound)
	mustFail(t, readers.SearchMode(), "call_tool", `{"name":"erase"}`, toolc.CodeNotFound)
}

func TestMerge(t *testing.T) {
	set := echoSet(t)
	readers := set.Filter((*toolc.Tool).ReadOnly)
	t.Run("keeps the order", func(t *testing.T) {
		tools := mustMerge(t, set.Filter(writes), readers).List()
		if len(tools) != 2 || tools[0].Name() != "erase" {
			t.Errorf("got %d tools, from %s", len(tools), tools[0].Name())
		}
	})
	t.Run("suggests names from every set", func(t *testing.T) {
		detail := mustFail(t, mustMerge(t, set.Filter(writes), readers), "ecoh", "", toolc.CodeNotFound).Detail
		if !strings.Contains(detail, `did you mean "echo"?`) {
			t.Errorf("got %s", detail)
		}
	})
	t.Run("refuses two tools of one name", func(t *testing.T) {
		_, err := toolc.Merge(set, readers)
		if err == nil || !strings.Contains(err.Error(), "both have a tool called echo") {
			t.Errorf("got %v", err)
		}
	})
}

func TestMergeKeepsMiddleware(t *testing.T) {
	tests := map[string][]string{
		"erase": {"b sees erase {}", "shared sees erase {}"},
		"nope":  {"a sees refused nope {}", "shared sees refused nope {}", "b sees refused nope {}"},
	}
	for tool, want := range tests {
		t.Run(tool, func(t *testing.T) {
			var seen journal
			set := echoSet(t, toolc.WithMiddleware(seen.middleware("shared")))
			a := set.Filter((*toolc.Tool).ReadOnly).Wrap(seen.middleware("a"))
			b := set.Filter(writes).Wrap(seen.middleware("b"))
			_, _ = mustMerge(t, a, b).Call(t.Context(), tool, []byte("{}"))
			seen.expect(t, want...)
		})
	}
}

func TestManifestsThatCannotBeUsed(t *testing.T) {
	good := string(manifest.Encode(testkit.Catalog(t, echoCatalog)))
	tests := []struct{ name, text, want string }{
		{name: "newer", text: strings.Replace(good, `"toolcManifest": `, `"toolcManifest": 9`, 1), want: "upgrade"},
		{
			name: "in conflict", text: strings.Replace(good, "\n  \"tools\"", "\n<<<<<<< HEAD\n\"tools\"", 1),
			want: "merge conflict",
		},
		{name: "cut", text: good[:len(good)/2], want: "damaged"},
		{name: "other JSON", text: "{}", want: "not a manifest"},
		{name: "empty", want: "damaged"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if _, err := toolc.Load([]byte(test.text)); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}
