package main

import (
	"context"
	_ "embed"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"github.com/toolc/toolc/internal/json/tree"
)

//go:embed testdata/typed.go
var typedProgram string

// compareTyped measures a typed call beside net/http and encoding/json on the same structs.
func (b bench) compareTyped(ctx context.Context) {
	program := b.module.Join("typed.exe")
	check(b.module.Write("typed/main.go", typedProgram))
	run(b.module.Go(ctx, "build", "-o", program, "./typed"))
	mock := []string{"call", b.module.Join("github"), "issues_list_for_repo", `{"owner":"o","repo":"r"}`, "--mock"}
	mocked := must(exec.CommandContext(ctx, b.toolc, mock...).Output())
	oneIssue := must(tree.ParseBytes(mocked)).Items[:1]

	for _, size := range []struct{ issues, calls int }{{issues: 0, calls: 100_000}, {issues: 100, calls: 100}} {
		answer := tree.NewArray(slices.Repeat(oneIssue, size.issues)...)
		check(b.module.Write("answer.json", answer.String()))
		ours := caller{program: program, answer: b.module.Join("answer.json"), calls: size.calls}
		peer := ours
		peer.isByHand = true
		// They take turns, so that a machine whose speed drifts favours neither.
		for range rounds {
			ours.measure(ctx)
			peer.measure(ctx)
		}
		subject := fmt.Sprintf("typed call, %d issues", size.issues)
		printComparison(subject, ours.perCall(), peer.perCall(), ratio(ours.perCall(), peer.perCall()))
		printComparison(subject+", bytes", ours.bytes, peer.bytes, ratio(ours.bytes, peer.bytes))
	}
}

// A caller is one way to run the typed program, with what its runs have cost.
type caller struct {
	program, answer string
	isByHand        bool
	calls           int

	// idle has the runs that end after their first call, and busy those that make all the others.
	idle, busy []cost
	// bytes is what one call allocates.
	bytes int
}

func (c *caller) measure(ctx context.Context) {
	c.idle = append(c.idle, run(c.command(ctx, 0)))
	busy := c.command(ctx, c.calls)
	c.bytes = must(strconv.Atoi(string(must(busy.Output()))))
	c.busy = append(c.busy, costOf(busy.ProcessState))
}

func (c *caller) command(ctx context.Context, calls int) *exec.Cmd {
	byHand := "-by-hand=" + strconv.FormatBool(c.isByHand)
	return exec.CommandContext(ctx, c.program, byHand, "-calls", strconv.Itoa(calls), c.answer)
}

func (c *caller) perCall() time.Duration {
	return (medianOf(c.busy).cpu - medianOf(c.idle).cpu) / time.Duration(c.calls)
}
