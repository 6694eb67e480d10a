package toolc_test

import (
	"reflect"
	"testing"

	"github.com/toolc/toolc"
)

func TestExportWithDeferredTools(t *testing.T) {
	type definition struct {
		Name     string
		Deferred bool `json:"defer_loading"`
	}
	tests := []struct {
		name     string
		deferred func(*toolc.Tool) bool
		want     []definition
	}{
		{
			name:     "the provider's search tool comes with them",
			deferred: func(tool *toolc.Tool) bool { return !tool.ReadOnly() },
			want:     []definition{{Name: "echo"}, {Name: "erase", Deferred: true}, {Name: "tool_search_tool_bm25"}},
		},
		{
			name:     "and not without",
			deferred: func(*toolc.Tool) bool { return false },
			want:     []definition{{Name: "echo"}, {Name: "erase"}},
		},
	}
	set := echoSet(t).Filter(func(tool *toolc.Tool) bool { return tool.Name() == "echo" || tool.Name() == "erase" })
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []definition
			_, err := set.ExportWith(toolc.Anthropic, &got, toolc.ExportOptions{Defer: test.deferred})
			if err != nil || !reflect.DeepEqual(got, test.want) {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
	t.Run("a format that cannot defer says so", func(t *testing.T) {
		var got []definition
		if _, err := set.ExportWith(toolc.Gemini, &got, toolc.ExportOptions{Defer: tests[0].deferred}); err == nil {
			t.Errorf("got %v", got)
		}
	})
}
