package toolc_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestLayersSeeAForwardedCallOnceAsOneOfItsTool(t *testing.T) {
	tests := []struct {
		name, tool, arguments string
		want                  []string
	}{
		{
			name: "one that runs", tool: "call_tool", arguments: `{"name":"echo","arguments":{"size":2.0}}`,
			want: []string{
				"gate is asked about echo", `outer sees echo {"size":2}`, `inner sees echo {"size":2}`, "gate is done",
			},
		},
		{
			name: "a refused one", tool: "call_tool", arguments: `{"name":"erase","arguments":{"x":1}}`,
			want: []string{
				"gate is asked about erase",
				`outer sees refused erase {"x":1}`, `inner sees refused erase {"x":1}`,
				"gate is done",
			},
		},
		{
			name: "one to no tool", tool: "call_tool", arguments: `{"name":"nope"}`,
			want: []string{"outer sees refused nope null", "inner sees refused nope null"},
		},
		{
			name: "one that names none", tool: "call_tool", arguments: `{}`,
			want: []string{"outer sees refused call_tool {}"},
		},
		{
			name: "one that goes past call_tool", tool: "erase", arguments: `{}`,
			want: []string{"outer sees refused erase {}", "inner sees refused erase {}"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var seen journal
			set := echoSet(t).Wrap(seen.middleware("inner")).
				SearchMode().Wrap(seen.middleware("outer")).Guard(seen.guard("gate", nil))
			_, _ = set.Call(t.Context(), test.tool, []byte(test.arguments))
			seen.expect(t, test.want...)
		})
	}
}

func TestAForwardedCallHasTheEffectOfItsTool(t *testing.T) {
	fails := eraseEnds(func(context.Context) error { return errInk })
	tests := []struct {
		name, arguments, code string
		set                   *toolc.Set
		want                  toolc.Effect
	}{
		{
			name: "refused", set: echoSet(t).SearchMode(), arguments: `{"name":"erase","arguments":{"x":1}}`,
			code: toolc.CodeInvalidInput, want: toolc.EffectNone,
		},
		{
			name: "failed", set: echoSet(t, fails).SearchMode(), arguments: `{"name":"erase"}`,
			code: toolc.CodeRunFailed, want: toolc.EffectPossible,
		},
		{
			name: "carried out", set: echoSet(t).SearchMode().Wrap(failingAfterNext), arguments: `{"name":"erase"}`,
			code: toolc.CodeRunFailed, want: toolc.EffectDone,
		},
		{
			name: "a read among writes", set: echoSet(t).SearchMode().Wrap(failingAfterNext),
			arguments: `{"name":"echo","arguments":{"size":1}}`, code: toolc.CodeRunFailed, want: toolc.EffectNone,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := mustFail(t, test.set, "call_tool", test.arguments, test.code).Effect; got != test.want {
				t.Errorf("got the effect %v, want %v", got, test.want)
			}
		})
	}
}

func TestAForwardedCallHasTheSettingsOfItsTool(t *testing.T) {
	t.Run("the time limit", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			set := echoSet(t, eraseEnds(whenDone), toolc.WithTimeout(time.Hour)).SearchMode()
			start := time.Now()
			detail := mustFail(t, set, "call_tool", `{"name":"erase"}`, toolc.CodeTimeout).Detail
			if time.Since(start) != time.Hour || strings.Count(detail, "may still have") != 1 {
				t.Errorf("after %v: %s", time.Since(start), detail)
			}
		})
	})
	t.Run("leniency", func(t *testing.T) {
		set := echoSet(t, toolc.WithLenientArguments("trace")).SearchMode()
		result := mustCall(t, set, "call_tool", `{"name":"echo","arguments":"{\"size\":\"1\"}","trace":1}`)
		testkit.SameJSON(t, result.Value, `{"size":1}`)
	})
	t.Run("the limit on text", func(t *testing.T) {
		set := echoSet(t, toolc.WithLimits(toolc.Limits{TextBytes: 30})).SearchMode()
		arguments := `{"name":"echo","arguments":{"size":1,"free":"` + strings.Repeat("x", 99) + `"}}`
		if shown := mustCall(t, set, "call_tool", arguments).ForModel().Value; len(shown) > 30 {
			t.Errorf("got %s", shown)
		}
	})
}

func TestAModelFindsAToolAndReadsAboutIt(t *testing.T) {
	set := echoSet(t).SearchMode()
	hits := mustCall(t, set, "search_tools", `{"query":"erases"}`)
	testkit.SameJSON(t, hits.Value, `[{"name":"erase","description":"Erases.","read_only":false}]`)
	entry := mustCall(t, set, "describe_tool", `{"name":"erase"}`)
	if !strings.Contains(string(entry.Value), "Erases everything.") {
		t.Errorf("got %s", entry.Value)
	}
	mustFail(t, set, "describe_tool", `{"name":"nope"}`, toolc.CodeNotFound)
}

func TestARankerIsFusedWithTheSetsOwn(t *testing.T) {
	var offered []*toolc.Tool
	set := echoSet(t).RankedBy(func(_ context.Context, query string, tools []*toolc.Tool) ([]string, error) {
		offered = tools
		switch query {
		case "erases badly":
			return nil, errInk
		case "erases wildly":
			panic("no embeddings")
		}
		return []string{"nope", "echo", "echo"}, nil
	})
	names := func(tools []*toolc.Tool) (names []string) {
		for _, tool := range tools {
			names = append(names, tool.Name())
		}
		return names
	}
	t.Run("it finds what words do not", func(t *testing.T) {
		if got := names(set.Search("parrot", 5)); !slices.Equal(got, []string{"echo"}) {
			t.Errorf("got %q", got)
		}
	})
	t.Run("it cannot bring back a tool that is filtered out", func(t *testing.T) {
		writes := set.Filter(func(tool *toolc.Tool) bool { return tool.Name() == "erase" })
		if got := writes.Search("parrot", 5); got != nil || !slices.Equal(names(offered), []string{"erase"}) {
			t.Errorf("got %q from %q", names(got), names(offered))
		}
	})
	for _, query := range []string{"erases badly", "erases wildly"} {
		t.Run("its failure is told: "+query, func(t *testing.T) {
			tools, err := set.SearchContext(t.Context(), query, 1)
			if err == nil || !slices.Equal(names(tools), []string{"erase"}) {
				t.Errorf("got %q, %v", names(tools), err)
			}
			result := mustCall(t, set.SearchMode(), "search_tools", `{"query":"`+query+`"}`)
			if !strings.Contains(result.Notes(), "the ranker failed") {
				t.Errorf("got the notes %q", result.Notes())
			}
		})
	}
}

func TestCallToolSelects(t *testing.T) {
	tests := []struct{ name, paths, want, warning string }{
		{name: "through arrays", paths: `["free.id"]`, want: `{"free":[{"id":1},{"id":2}]}`},
		{name: "a path that misses", paths: `["size","fre"]`, want: `{"size":1}`, warning: `"fre"; it has "size"`},
		{
			name: "nothing matches", paths: `["nope"]`, warning: "given whole",
			want: `{"size":1,"free":[{"id":1,"x":0},{"id":2}]}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			const call = `{"name":"echo","arguments":{"size":1,"free":[{"id":1,"x":0},{"id":2}]},"select":`
			result := mustCall(t, echoSet(t).SearchMode(), "call_tool", call+test.paths+"}")
			testkit.SameJSON(t, result.Value, test.want)
			if notes := result.Notes(); !strings.Contains(notes, test.warning) || test.warning == "" && notes != "" {
				t.Errorf("got the notes %q", notes)
			}
		})
	}
}

func TestSearchAndDescribeTakeLittle(t *testing.T) {
	set := echoSet(t).SearchMode()
	for _, tool := range []string{"search_tools", "describe_tool"} {
		mustFail(t, set, tool, `{"x":[`+strings.Repeat("0,", 20_000)+`0]}`, toolc.CodeInputTooLarge)
	}
	mustCall(t, set, "search_tools", `{"query":"`+strings.Repeat(`\ud83d\ude00`, 2000)+`"}`)
}
