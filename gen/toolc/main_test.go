package main

import (
	"errors"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"toolc": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/scripts", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// "exits CODE ARGS…" runs toolc and wants just that exit code.
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			code := 0
			if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("toolc", args[1:]...)); ok {
				code = exit.ExitCode()
			}
			if strconv.Itoa(code) != args[0] {
				ts.Fatalf("exit code %d, want %s", code, args[0])
			}
		},
	}})
}
