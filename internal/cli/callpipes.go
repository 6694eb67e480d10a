package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/text/phrase"
)

// pipeFlags are those with which call reads and writes more than fits in memory.
type pipeFlags struct {
	stream, eventNames bool
	files              []string
	output             string
}

func (f *pipeFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&f.stream, "stream", false,
		"print a line of JSON for each event as it comes; --timeout limits silence")
	flags.BoolVar(&f.eventNames, "event-names", false,
		`print each event as {"event", "id", "data"}, and not only its data; implies --stream`)
	flags.StringArrayVar(&f.files, "file", nil, "read an argument from a file, or from stdin for -: `NAME=FILE`")
	flags.StringVarP(&f.output, "output", "o", "", "write the answer's content to `FILE`, or to stdout for -")
}

// A request is one call, as the command line asks for it.
type request struct {
	set       *toolc.Set
	tool      string
	arguments []byte
	options   []toolc.CallOption
}

// callWithPipes makes the call that the flags ask for.
func (a *app) callWithPipes(ctx context.Context, flags *runFlags, pipes *pipeFlags, r request) error {
	streams := pipes.stream || pipes.eventNames
	switch {
	case streams && pipes.output != "":
		return usagef("--stream prints to stdout and takes no --output; redirect it with > FILE")
	case streams:
		return a.stream(ctx, flags, r, pipes.eventNames)
	case pipes.output == "" || flags.dryRun:
		return a.call(ctx, flags, r)
	case pipes.output == "-" || a.isStdout(pipes.output):
		return a.downloadToStdout(ctx, r)
	}
	return a.download(ctx, r, pipes.output)
}

// isStdout reports whether a name, such as /dev/stdout, stands for what standard output is written to.
func (a *app) isStdout(name string) bool {
	stdout, isFile := a.stdout.(*os.File)
	if !isFile {
		return false
	}
	opened, openedErr := stdout.Stat()
	named, namedErr := os.Stat(name)
	return openedErr == nil && namedErr == nil && os.SameFile(opened, named)
}

// download writes the answer to a file, and prints its type and size.
func (a *app) download(ctx context.Context, r request, name string) error {
	// An interrupt must not leave the unfinished file behind.
	ctx, stop := untilSignal(ctx)
	defer stop()
	file, err := createOutput(name)
	if err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	defer file.discard()

	done := a.progress("calling " + r.tool)
	result, err := r.set.Call(ctx, r.tool, r.arguments, append(r.options, toolc.Download(file))...)
	done()
	if err != nil {
		return a.printNegative(tree.MustFrom(err).Pretty())
	}
	if err := file.keep(); err != nil {
		return unwrapped("the call succeeded, but its answer could not be written", err)
	}
	a.printNotes(result)
	return a.printResult(result)
}

func (a *app) downloadToStdout(ctx context.Context, r request) error {
	result, err := r.set.Call(ctx, r.tool, r.arguments, append(r.options, toolc.Download(a.stdout))...)
	if err != nil {
		return a.printApart(err)
	}
	a.printNotes(result)
	return nil
}

// printApart prints a call's error object to standard error, where it cannot pass for a part of the answer.
func (a *app) printApart(err error) error {
	fmt.Fprintf(a.stderr, "%s", tree.MustFrom(err).Pretty())
	return errNegative
}

// stream prints a call's events.
func (a *app) stream(ctx context.Context, flags *runFlags, r request, withNames bool) error {
	var outcome error
	for event, err := range r.set.Stream(ctx, r.tool, r.arguments, r.options...) {
		if err != nil {
			return a.printApart(err)
		}
		var line []byte
		switch {
		case flags.dryRun:
			line = tree.MustFrom(event.Value).Pretty()
		case withNames:
			line = fmt.Appendf(nil, "%s\n", pipe.Event(event).JSON())
		default:
			line = fmt.Appendf(nil, "%s\n", event.Value)
		}
		if err := a.print(line); err != nil {
			return unwrapped("an event could not be printed", err)
		}
		// Without its name, the API's report of a failure would pass for data.
		if !withNames && strings.EqualFold(event.Name, "error") {
			fmt.Fprintf(a.stderr, "the API sent an event named error: %s\n", phrase.Clip(string(event.Value), 200))
			outcome = errNegative
		}
	}
	return outcome
}
