package compile_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/output"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// vendor is a spec whose operations and schemas all want the same few names.
type vendor struct {
	operations, schemas []string
	moves               map[string]int
}

func (v *vendor) add(random *rand.Rand) {
	spell := func(words ...string) string {
		return strings.Join(words, strings.Repeat([]string{"-", "_", "."}[random.IntN(3)], len(v.schemas)+1))
	}
	at := random.IntN(len(v.operations) + 1)
	v.operations, v.schemas = slices.Insert(v.operations, at, spell("get", "item")), slices.Insert(v.schemas, at, spell("order", "item"))
}

func (v *vendor) spec() string {
	var paths, schemas strings.Builder
	for i, id := range v.operations {
		fmt.Fprintf(&paths, "  /v%d/%s: {get: {operationId: %[2]s, responses: {200: {content: {application/json: {schema: {$ref: '#/components/schemas/%s'}}}}}}}\n", v.moves[id], id, v.schemas[i])
		fmt.Fprintf(&schemas, "    %s: {properties: {state: {enum: [open]}, state_open: {properties: {a: {}}}}}\n", v.schemas[i])
	}
	return testkit.Spec("paths:\n" + paths.String() + "components:\n  schemas:\n" + schemas.String())
}

// generate runs with the lock as the last run wrote it.
func generate(t *testing.T, spec string, locked []byte, now time.Time) (lock.Lock, map[string][]byte) {
	t.Helper()
	l, err := lock.Parse("lock", locked)
	if err != nil {
		t.Fatal(err)
	}
	settings := &config.Catalog{Source: "-", Name: "test", Package: "test"}
	result, err := compile.Catalog(t.Context(), settings, l.Section("test"), compile.Env{Stdin: strings.NewReader(spec), Now: now})
	if err != nil {
		t.Fatal(err)
	}
	directory, err := output.Build(result, settings, l.Section("test"))
	if err != nil {
		t.Fatal(err)
	}
	return l, directory.Files
}

func lines(text []byte) []string {
	return slices.Collect(func(yield func(string) bool) {
		for line := range strings.Lines(string(text)) {
			yield(strings.Join(strings.Fields(line), " "))
		}
	})
}

func TestNamesHoldUnderVendorEdits(t *testing.T) {
	for seed := range uint64(8) {
		random, v := rand.New(rand.NewPCG(seed, 0)), &vendor{moves: map[string]int{}}
		v.add(random)
		locked, files := generate(t, v.spec(), lock.Lock{}.Encode(), time.Unix(1, 0))
		for step := range 10 {
			edit := random.IntN(3)
			switch i, j := random.IntN(len(v.operations)), random.IntN(len(v.operations)); edit {
			case 0:
				v.add(random)
			case 1:
				v.operations[i], v.operations[j], v.schemas[i], v.schemas[j] = v.operations[j], v.operations[i], v.schemas[j], v.schemas[i]
			default:
				v.moves[v.operations[i]]++
			}
			next, nextFiles := generate(t, v.spec(), locked.Encode(), time.Unix(int64(step+2), 0))
			for _, old := range locked["test"].Tools {
				if !slices.ContainsFunc(next["test"].Tools, func(e *lock.Entry) bool {
					return e.Operation == old.Operation && e.Name == old.Name && e.ID == old.ID && e.GoName == old.GoName && !e.Gone
				}) {
					t.Fatalf("seed %d: %s lost its names:\n%s", seed, old.Operation, next.Encode())
				}
			}
			// No edit takes a line of the types away, and a reordering changes nothing in the lock.
			for _, line := range lines(files["types.gen.go"]) {
				if !slices.Contains(lines(nextFiles["types.gen.go"]), line) {
					t.Fatalf("seed %d: the types lost the line %q", seed, line)
				}
			}
			if edit == 1 && string(next.Encode()) != string(locked.Encode()) {
				t.Fatalf("seed %d: a reordering changed the lock", seed)
			}
			again, againFiles := generate(t, v.spec(), next.Encode(), time.Unix(99, 0))
			if string(again.Encode()) != string(next.Encode()) || !maps.EqualFunc(againFiles, nextFiles, slices.Equal) {
				t.Fatalf("seed %d: a second run changed something", seed)
			}
			locked, files = next, nextFiles
		}
	}
}

func TestUpdatedAtMovesOnlyWithAChange(t *testing.T) {
	spec := testkit.Spec(`paths:
  /a: {get: {operationId: a, responses: {200: {content: {application/json: {schema: {$ref: '#/components/schemas/A'}}}}}}}
  /b: {get: {operationId: b}}
components: {schemas: {A: {items: {$ref: '#/components/schemas/B'}}, B: {maxItems: 1, items: {$ref: '#/components/schemas/A'}}, Unused: {type: string}}}`)
	first, _ := generate(t, spec, lock.Lock{}.Encode(), time.Unix(10, 0))
	for edit, moves := range map[[2]string]bool{
		{"maxItems: 1", "maxItems: 2"}: true, {"  /b: {get: {operationId: b}}\n", ""}: true, {"operationId: b", "operationId: b, summary: New"}: true,
		{"type: string", "type: integer"}: false, {"version: '1'", "version: '2'"}: false,
	} {
		// The second clock is behind the first.
		if next, _ := generate(t, strings.Replace(spec, edit[0], edit[1], 1), first.Encode(), time.Unix(5, 0)); next["test"].Latest().After(time.Unix(10, 0)) != moves {
			t.Errorf("%q: updated_at is %v", edit, next["test"].Latest())
		}
	}
}

func TestAGoneNameIsNotGivenAgain(t *testing.T) {
	locked := lock.Lock{}
	for _, step := range [][2]string{
		{"/users: {get: {}}", "list_users"}, {"/users: {get: {operationId: named}}", "list_users"},
		{"/people: {get: {operationId: listUsers}}", "list_users_people"}, {"/back: {get: {operationId: named}}", "list_users"},
	} {
		locked, _ = generate(t, testkit.Spec("paths: {"+step[0]+"}"), locked.Encode(), time.Unix(1, 0))
		if got := locked["test"].Tools[0].Name; got != step[1] {
			t.Errorf("%s: got %s, want %s", step[0], got, step[1])
		}
	}
}
