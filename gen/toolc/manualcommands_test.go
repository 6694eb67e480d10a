package main

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/scratch"
)

var (
	// namesFile matches a block whose first line is a comment with a file's name.
	namesFile = regexp.MustCompile(`^(?:#|//) (\S+\.(?:yaml|go))\n`)
	// startsToolc matches the ways in which the manual starts the command, and the variables before them.
	startsToolc = regexp.MustCompile(`^(?:\w+=\S+ )*(?:toolc|go tool toolc|go run \./gen/toolc) `)
	shellWord   = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
	prompt      = regexp.MustCompile(`(?m)^\$ `)
)

// TestManualCommandsWork follows each page from top to bottom, in a module that has the shop's files.
//
//   - A block that names a file in its first line is saved as that file.
//   - The commands of a console block are run, and must print what it shows. "…" stands for any text.
//     A command that is to fail ends in "# exits 1".
//   - An sh block has commands that need a network or do not end, so only their flags are checked.
func TestManualCommandsWork(t *testing.T) {
	forEachPage(t, func(t *testing.T, _, page string) {
		module := readersModule(t)
		for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
			language, text := block[1], strings.ReplaceAll(block[2], "example.com/app", scratch.Path)
			file := namesFile.FindStringSubmatch(text)
			switch {
			case file != nil:
				if err := module.Write(file[1], text); err != nil {
					t.Fatal(err)
				}
			case language == "console":
				runSession(t, module, text)
			case language == "sh":
				checkFlags(t, module, text)
			}
		}
	})
}

// readersModule makes a module with the files that the manual's commands read.
func readersModule(t *testing.T) scratch.Module {
	module, err := scratch.New(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	err = errors.Join(
		os.CopyFS(module.Join("specs"), os.DirFS(checkout+"/specs")),
		os.CopyFS(module.Join("generated/shop"), os.DirFS(checkout+"/generated/shop")),
		os.CopyFS(module.Join("."), os.DirFS("testdata/manual")),
		os.CopyFS(module.Join("docs"), os.DirFS(checkout+"/docs")),
	)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func runSession(t *testing.T, module scratch.Module, session string) {
	for _, step := range prompt.Split(session, -1)[1:] {
		line, shown, _ := strings.Cut(step, "\n")
		wantedCode := 0
		if strings.HasSuffix(line, "# exits 1") {
			wantedCode = 1
		}
		command := commandOf(t, module, line)
		printed, err := command.CombinedOutput()
		pattern := strings.NewReplacer("…\n", ".*", "…", ".*").Replace(regexp.QuoteMeta(shown))
		if command.ProcessState.ExitCode() != wantedCode || !regexp.MustCompile("(?s)^"+pattern+"$").Match(printed) {
			t.Errorf("%s: got the error %v and\n%s\nwant\n%s", line, err, printed, shown)
		}
	}
}

func checkFlags(t *testing.T, module scratch.Module, script string) {
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", "")) {
		if !startsToolc.MatchString(line) {
			continue
		}
		command := commandOf(t, module, line)
		command.Args = append(command.Args, "--help")
		if printed, err := command.CombinedOutput(); err != nil {
			t.Errorf("%s%s", line, printed)
		}
	}
}

// commandOf reads a line that starts toolc or go, as a shell would.
func commandOf(t *testing.T, module scratch.Module, line string) *exec.Cmd {
	line, _, _ = strings.Cut(line, " # ")
	// This is what the go:generate line runs, and it saves building the command again.
	line = strings.Replace(line, "go generate ./...", "toolc generate", 1)
	words := shellWord.FindAllString(startsToolc.ReplaceAllString(line, "toolc "), -1)
	for i, word := range words {
		words[i] = strings.Trim(word, `'"`)
	}
	if words[0] == "go" {
		return module.Go(t.Context(), words[1:]...)
	}
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Dir = module.Join(".")
	return command
}
