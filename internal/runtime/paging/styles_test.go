package paging_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// listSpec returns a spec whose one tool, list, has these query parameters ("name:type") and this answer.
func listSpec(parameters, answer string) string {
	var declared []string
	for _, parameter := range strings.Fields(parameters) {
		name, kind, _ := strings.Cut(parameter, ":")
		declared = append(declared, "{in: query, name: "+name+", schema: {type: "+kind+"}}")
	}
	return testkit.Spec(`paths: {/things: {get: {operationId: list, parameters: [` + strings.Join(declared, ", ") + `],
	  responses: {200: {description: OK, content: {application/json: {schema: ` + answer + `}}}}}}}`)
}

const array = "{type: array, items: {properties: {id: {type: integer}}}}"

func envelope(more string) string {
	return "{type: object, properties: {data: " + array + ", " + more + "}}"
}

func setOf(t *testing.T, spec string, api http.HandlerFunc, options ...toolc.Option) *toolc.Set {
	t.Helper()
	return testkit.Set(t, spec, append(testkit.Through(testkit.Direct(api)), options...)...)
}

// A window is the part of a list that one request asks for.
type window struct {
	start, size int
	// more is set if records follow it.
	more  bool
	total int
}

func (w window) end() int { return w.start + w.size }

func (w window) ifMore(format string, args ...any) any {
	if !w.more {
		return nil
	}
	return fmt.Sprintf(format, args...)
}

// A style is one way in which an API pages.
type style struct {
	name, parameters, answer string
	// start is given a function that reads a number from the query.
	start func(query func(name string, otherwise int) int, size int) int
	// beside returns the members beside the records, or nil for a bare array.
	beside func(w window, header http.Header) map[string]any
}

func bare(window, http.Header) map[string]any { return nil }

func at(name string, first int) func(func(string, int) int, int) int {
	return func(query func(string, int) int, _ int) int { return max(0, query(name, first)-first) }
}

func numbered(first int) func(func(string, int) int, int) int {
	return func(query func(string, int) int, size int) int { return max(0, query("page", first)-first) * size }
}

func withTotal(w window, _ http.Header) map[string]any { return map[string]any{"total": w.total} }

func linked(w window, header http.Header) map[string]any {
	if w.more {
		header.Set("Link", fmt.Sprintf(`</things?page=%d&limit=%d>; rel="next"`, w.end()/w.size+1, w.size))
	}
	return nil
}

var styles = []style{
	{"pages from one", "page:integer", array, numbered(1), bare},
	{"pages from zero", "page:integer", array, numbered(0), bare},
	{"pages with a total", "page:integer", envelope("total: {type: integer}"), numbered(1), withTotal},
	{"links", "page:integer", array, numbered(1), linked},
	{"an offset", "offset:integer", envelope("total: {type: integer}"), at("offset", 0), withTotal},
	{"an index from one", "startIndex:integer", envelope("total: {type: integer}"), at("startIndex", 1), withTotal},
	{"an index from zero", "startIndex:integer", envelope("total: {type: integer}"), at("startIndex", 0), withTotal},
	{
		"a cursor", "cursor:string", envelope("next_cursor: {type: string}"), at("cursor", 0),
		func(w window, _ http.Header) map[string]any {
			return map[string]any{"next_cursor": w.ifMore("%d", w.end())}
		},
	},
	{
		"the last id", "starting_after:integer", envelope("has_more: {type: boolean}"), at("starting_after", 0),
		func(w window, _ http.Header) map[string]any { return map[string]any{"has_more": w.more} },
	},
	{
		"a URL with a cursor that the spec lacks", "", envelope("nextLink: {type: string}"), at("$skiptoken", 0),
		func(w window, _ http.Header) map[string]any {
			return map[string]any{"nextLink": w.ifMore("/things?$skiptoken=%d&limit=%d", w.end(), w.size)}
		},
	},
}

// serve answers with records of uneven length, whose ids count from 1. It gives no more than largest at a time.
func (s style) serve(total, largest int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		query := func(name string, otherwise int) int {
			if n, err := strconv.Atoi(r.URL.Query().Get(name)); err == nil {
				return n
			}
			return otherwise
		}
		asked := window{size: min(query("limit", 10), largest), total: total}
		asked.start = s.start(query, asked.size)
		asked.more = asked.end() < total
		records := []any{}
		for id := asked.start + 1; id <= min(asked.end(), total); id++ {
			records = append(records, map[string]any{"id": id, "text": strings.Repeat("x", id*id%47)})
		}
		var answer any = records
		if members := s.beside(asked, w.Header()); members != nil {
			members["data"] = records
			answer = members
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer)
	}
}

var idMember = regexp.MustCompile(`"id":(\d+)`)

func idsIn(text []byte) []int {
	var ids []int
	for _, match := range idMember.FindAllSubmatch(text, -1) {
		id, _ := strconv.Atoi(string(match[1]))
		ids = append(ids, id)
	}
	return ids
}

func upTo(total int) []int {
	var ids []int
	for id := range total {
		ids = append(ids, id+1)
	}
	return ids
}

// readAll returns the ids that Set.All gives, and its error.
func readAll(t *testing.T, set *toolc.Set, arguments string) (ids []int, err error) {
	t.Helper()
	for record, err := range set.All(t.Context(), "list", []byte(arguments)) {
		if err != nil {
			return ids, err
		}
		ids = append(ids, idsIn(record)...)
	}
	return ids, nil
}

// followNotes does as a model would, and returns each id that it was shown, in order.
func followNotes(t *testing.T, set *toolc.Set, arguments string) []int {
	t.Helper()
	var seen []int
	for calls := 0; arguments != ""; calls++ {
		result, err := set.Call(t.Context(), "list", []byte(arguments))
		if err != nil || calls > 500 {
			t.Fatalf("call %d with %s: %v", calls, arguments, err)
		}
		shown := result.ForModel()
		seen = append(seen, idsIn(shown.Value)...)
		_, arguments, _ = strings.Cut(shown.Notes(), "call again with: ")
	}
	slices.Sort(seen)
	return slices.Compact(seen)
}

func TestNoStyleSkipsARecord(t *testing.T) {
	for _, s := range styles {
		t.Run(s.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			spec := listSpec(s.parameters+" limit:integer", s.answer)
			for range 60 {
				total, largest, shownBytes := random.IntN(70), 1+random.IntN(25), 200+random.IntN(600)
				arguments := testkit.Pick(random, "{}", `{"limit": 7}`, `{"limit": 20}`, `{"limit": 100}`)
				set := setOf(t, spec, s.serve(total, largest), toolc.WithLimits(toolc.Limits{TextBytes: shownBytes}))
				what := fmt.Sprintf("%s for %d records, %d at most, in %d bytes", arguments, total, largest, shownBytes)

				if ids, err := readAll(t, set, arguments); err != nil || !slices.Equal(ids, upTo(total)) {
					t.Fatalf("%s: All gives %v, %v", what, ids, err)
				}
				if ids := followNotes(t, set, arguments); !slices.Equal(ids, upTo(total)) {
					t.Fatalf("%s: the notes lead to %v", what, ids)
				}
			}
		})
	}
}

func TestAfterACut(t *testing.T) {
	tests := []struct{ name, style, size, arguments, note, next string }{
		{"a page number goes on", "links", "limit:integer", `{}`, "skips no record", `{"page":2,"limit":4}`},
		{"an offset needs no size", "an offset", "", `{}`, "skips no record", `{"offset":4}`},
		{"a cursor is asked again", "a cursor", "limit:integer", `{}`, "again, in smaller pages", `{"limit":4}`},
		{"a loss is named", "a cursor", "", `{}`, "misses its last 6 of 10 records", `{"cursor":"10"}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := styles[slices.IndexFunc(styles, func(s style) bool { return s.name == test.style })]
			limits := toolc.WithLimits(toolc.Limits{TextBytes: 145})
			set := setOf(t, listSpec(s.parameters+" "+test.size, s.answer), s.serve(30, 10), limits)
			result, err := set.Call(t.Context(), "list", []byte(test.arguments))
			if err != nil {
				t.Fatal(err)
			}
			notes := result.ForModel().ForModel().Notes()
			if !strings.Contains(notes, test.note) || !strings.HasSuffix(notes, test.next) {
				t.Errorf("got the notes:\n%s", notes)
			}
		})
	}
}

func TestATotalThatIsOnlyThePagesLengthDoesNotEndTheList(t *testing.T) {
	const records = 23
	misleading := style{start: at("offset", 0), beside: func(w window, _ http.Header) map[string]any {
		return map[string]any{"total": min(w.end(), records) - w.start}
	}}
	spec := listSpec("offset:integer limit:integer", envelope("total: {type: integer}"))
	for _, arguments := range []string{"{}", `{"limit": 7}`, `{"limit": 100}`} {
		ids, err := readAll(t, setOf(t, spec, misleading.serve(records, 20)), arguments)
		if err != nil || !slices.Equal(ids, upTo(records)) {
			t.Errorf("%s gives %v, %v", arguments, ids, err)
		}
	}
}
