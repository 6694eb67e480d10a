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

// vendor keeps a spec whose operations and schemas all want the same few names.
type vendor struct {
	random     *rand.Rand
	operations []operation
}

type operation struct {
	id, schema string
	// version is the first segment of the path.
	version int
}

func (v *vendor) pick() *operation { return &v.operations[v.random.IntN(len(v.operations))] }

// add inserts an operation that differs from the others only in its separators, as "get--item" does from "get.item".
func (v *vendor) add() {
	separator := func() string {
		signs := []string{"-", "_", "."}
		return strings.Repeat(signs[v.random.IntN(len(signs))], len(v.operations)+1)
	}
	added := operation{id: "get" + separator() + "item", schema: "order" + separator() + "item"}
	v.operations = slices.Insert(v.operations, v.random.IntN(len(v.operations)+1), added)
}

// edit makes a random edit, and reports whether it only changed the order.
func (v *vendor) edit() (reordered bool) {
	switch v.random.IntN(3) {
	case 0:
		v.add()
	case 1:
		v.pick().version++
	default:
		a, b := v.pick(), v.pick()
		*a, *b = *b, *a
		return true
	}
	return false
}

func (v *vendor) spec() string {
	var paths, schemas strings.Builder
	for _, op := range v.operations {
		answer := fmt.Sprintf("{content: {application/json: {schema: {$ref: '#/components/schemas/%s'}}}}", op.schema)
		fmt.Fprintf(&paths, "  /v%d/%s: {get: {operationId: %[2]s, responses: {200: %s}}}\n", op.version, op.id, answer)
		fmt.Fprintf(&schemas, "    %s: {properties: {state: {enum: [open]}, state_open: {properties: {a: {}}}}}\n",
			op.schema)
	}
	return testkit.Spec("paths:\n" + paths.String() + "components:\n  schemas:\n" + schemas.String())
}

// generated is what one run leaves for the next.
type generated struct {
	section *lock.Section
	files   map[string][]byte
}

func (g generated) lockText() string { return string(lock.Lock{"test": g.section}.Encode()) }

// typeLines returns the lines of the types, without the spaces that align them.
func (g generated) typeLines() []string {
	var lines []string
	for line := range strings.Lines(string(g.files["types.gen.go"])) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

// next generates with the lock as the last run wrote it.
func (g generated) next(t *testing.T, source string, now time.Time) generated {
	t.Helper()
	section := reread(t, g.section)
	result := run{source: source, section: section, env: compile.Env{Now: now}}.mustCompile(t)
	directory, err := output.Build(result, &config.Catalog{Source: "-", Package: "test"}, section)
	if err != nil {
		t.Fatal(err)
	}
	return generated{section: section, files: directory.Files}
}

func checkNamesHold(t *testing.T, before, after generated) {
	t.Helper()
	for _, old := range before.section.Tools {
		isSame := func(e *lock.Entry) bool {
			sameNames := e.Name == old.Name && e.ID == old.ID && e.GoName == old.GoName
			return e.Operation == old.Operation && sameNames && !e.Gone
		}
		if !slices.ContainsFunc(after.section.Tools, isSame) {
			t.Fatalf("%s lost its names:\n%s", old.Operation, after.lockText())
		}
	}
	kept := after.typeLines()
	for _, line := range before.typeLines() {
		if !slices.Contains(kept, line) {
			t.Fatalf("the types lost the line %q", line)
		}
	}
}

func TestNamesHoldUnderVendorEdits(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			v := &vendor{random: rand.New(rand.NewPCG(seed, 0))}
			v.add()
			last := generated{section: &lock.Section{}}.next(t, v.spec(), time.Unix(1, 0))
			for step := range int64(10) {
				reordered := v.edit()
				next := last.next(t, v.spec(), time.Unix(step+2, 0))
				checkNamesHold(t, last, next)
				if reordered && next.lockText() != last.lockText() {
					t.Fatal("a reordering changed the lock")
				}
				again := next.next(t, v.spec(), time.Unix(99, 0))
				if again.lockText() != next.lockText() || !maps.EqualFunc(again.files, next.files, slices.Equal) {
					t.Fatal("a second run changed something")
				}
				last = next
			}
		})
	}
}
