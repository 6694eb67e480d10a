// Package cli is the toolc command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/filter"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/runtime/version"
)

// The exit codes besides 0.
const (
	exitNegative = 1
	exitTrouble  = 2
)

// errNegative is a "no" that the command has already explained.
var errNegative = errors.New("negative answer")

// usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// answersOnly is the annotation of a command that keeps exit code 1 for its answer, so that scripts can rely on it.
const answersOnly = "answersOnly"

// app is one run of the command.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	verbose        bool
	// started is set once cobra has accepted the command line.
	started bool
}

const overview = `toolc compiles API specs into typed Go tools for agents, and runs them.

A SOURCE is an OpenAPI or Swagger spec (a path, an http(s) URL, or - for stdin),
a catalog YAML, a bare JSON Schema, a generated directory, or "agent-tools".

Exit codes: 0 success; 1 a negative answer (an invalid spec, a failed call, drift,
a breaking change); 2 wrong usage or a missing file.`

// Main runs the command and returns its exit code.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	return a.fail(command, err)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "toolc",
		Short:         "Compile API specs into typed Go tools for agents, and run them",
		Long:          overview,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRun: func(command *cobra.Command, _ []string) {
			// Cobra refuses flags that exclude each other only after this.
			a.started = command.ValidateFlagGroups() == nil
		},
	}
	root.PersistentFlags().BoolVar(&a.verbose, "verbose", false, "print every warning, not only the first few")
	root.SetUsageFunc(printUsage)
	root.AddCommand(a.initCommand(), a.generateCommand(), a.checkCommand(), a.diffCommand())
	root.AddCommand(a.convertCommand(), a.listCommand(), a.searchCommand(), a.validateCommand())
	root.AddCommand(a.callCommand(), a.serveCommand(), a.mcpCommand())
	return root
}

// fail reports a command's error, and returns the exit code for it.
func (a *app) fail(command *cobra.Command, err error) int {
	switch {
	case errors.Is(err, errNegative):
		return exitNegative
	case !a.started:
		fmt.Fprintf(a.stderr, "toolc: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
		return exitTrouble
	case is[diag.Diagnostic](err) || is[diag.List](err):
		fmt.Fprintln(a.stderr, err)
	default:
		fmt.Fprintln(a.stderr, "toolc:", diag.Printable(err.Error()))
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

// isTrouble reports whether an error is in how the command was used, as opposed to being its answer.
func isTrouble(err error) bool {
	isMisuse := is[usageError](err) || is[filter.HintError](err)
	return isMisuse || is[*document.UnreadableError](err) || is[*fs.PathError](err)
}

// anyNumber is the most arguments of a command that takes any number of them.
const anyNumber = -1

// arguments checks the number of a command's arguments, and shows its usage line if that is wrong.
func arguments(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most != anyNumber && len(args) > most {
			return fmt.Errorf("usage: %s", command.UseLine())
		}
		return nil
	}
}
