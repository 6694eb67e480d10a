// Package cli is the toolc command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/filter"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/runtime/version"
)

// The exit codes.
const (
	exitNegative = 1
	exitTrouble  = 2
)

// errNegative is a "no" that the command has already explained.
var errNegative = errors.New("negative answer")

// usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// answersOnly marks a command whose exit code 1 is kept for its answer alone.
const answersOnly = "answersOnly"

type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	verbose        bool
}

// Main runs the command and returns its exit code.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	started := false
	root := &cobra.Command{
		Use:   "toolc",
		Short: "Compile API specs into typed Go tools for agents, and run them",
		Long: `toolc compiles API specs into typed Go tools for agents, and runs them.

A SOURCE is an OpenAPI or Swagger spec (a path, an http(s) URL, or - for stdin),
a catalog YAML, a bare JSON Schema, a generated directory, or "agent-tools".

Exit codes: 0 success; 1 a negative answer (an invalid spec, a failed call, drift,
a breaking change); 2 wrong usage or a missing file.`,
		Version: version.String(), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(*cobra.Command, []string) { started = true },
	}
	root.PersistentFlags().BoolVar(&a.verbose, "verbose", false, "print every warning, not only the first few")
	root.AddCommand(a.initCommand(), a.generateCommand(), a.checkCommand(), a.convertCommand(), a.listCommand(), a.callCommand(),
		a.searchCommand(), a.diffCommand(), a.validateCommand(), a.serveCommand(), a.mcpCommand())
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errNegative):
		return exitNegative
	case !started:
		fmt.Fprintf(stderr, "toolc: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
		return exitTrouble
	case isDiagnostic(err):
		fmt.Fprintln(stderr, err)
	default:
		fmt.Fprintln(stderr, "toolc:", diag.Printable(err.Error()))
	}
	if isTrouble(err) || command.Annotations[answersOnly] != "" {
		return exitTrouble
	}
	return exitNegative
}

func is[T error](err error) bool {
	_, ok := errors.AsType[T](err)
	return ok
}

func isDiagnostic(err error) bool { return is[diag.Diagnostic](err) || is[diag.List](err) }

func isTrouble(err error) bool {
	return is[usageError](err) || is[filter.HintError](err) || is[*document.UnreadableError](err) || is[*fs.PathError](err)
}

// arguments checks the number of a command's arguments, and shows its usage line if that is wrong.
func arguments(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s", command.UseLine())
		}
		return nil
	}
}

// shownWarnings is how many warnings are printed without --verbose. A vendor's spec can have thousands.
const shownWarnings = 10

func (a *app) report(diagnostics diag.List) {
	warnings := diagnostics.Of(diag.Warning)
	for i, d := range warnings {
		if i == shownWarnings && !a.verbose {
			fmt.Fprintf(a.stderr, "and %d more warnings; --verbose shows them\n", len(warnings)-i)
			break
		}
		fmt.Fprintln(a.stderr, d.Error())
	}
	for _, d := range diagnostics.Of(diag.LeftOut) {
		fmt.Fprintln(a.stderr, d.Error())
	}
}

// progress shows what is going on, if it goes on for long and a person is watching. Call done at its end.
func (a *app) progress(activity string) (done func()) {
	terminal, ok := a.stderr.(*os.File)
	if !ok {
		return func() {}
	}
	if info, err := terminal.Stat(); err != nil || info.Mode()&fs.ModeCharDevice == 0 {
		return func() {}
	}
	stop, start := make(chan struct{}), time.Now()
	var drawing sync.WaitGroup
	drawing.Go(func() {
		ticker := time.NewTicker(300 * time.Millisecond)
		defer ticker.Stop()
		for erase := ""; ; erase = "\r\x1b[K" {
			select {
			case <-stop:
				fmt.Fprint(terminal, erase)
				return
			case <-ticker.C:
				fmt.Fprintf(terminal, "%s%s… %.0fs", erase, diag.Printable(activity), time.Since(start).Seconds())
			}
		}
	})
	return func() {
		close(stop)
		drawing.Wait()
	}
}

func (a *app) print(data []byte) error {
	_, err := a.stdout.Write(data)
	return err
}
