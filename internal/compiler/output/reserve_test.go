package output_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/toolc/toolc/internal/compiler/output"
)

// setHome moves the user's cache, on every system.
func setHome(t *testing.T, home string) {
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", filepath.Join(home, "cache"))
	t.Setenv("LocalAppData", filepath.Join(home, "cache"))
}

func setTemp(t *testing.T, folder string) {
	t.Setenv("TMPDIR", folder)
	t.Setenv("TMP", folder)
}

// checkTakeTurns has each list of folders reserved many times at once, and wants no two holders to overlap.
func checkTakeTurns(t *testing.T, lists ...[]string) {
	t.Helper()
	scratch := filepath.Join(t.TempDir(), "scratch")
	var holders atomic.Int32
	var runs sync.WaitGroup
	for _, folders := range lists {
		runs.Go(func() {
			for range 50 {
				release, err := output.Reserve(folders...)
				if err != nil {
					t.Error(err)
					return
				}
				holders.Add(1)
				_ = os.WriteFile(scratch, nil, 0o666) // This gives another holder time to show.
				if holders.Add(-1) != 0 {
					t.Error("two runs held one folder")
				}
				release()
			}
		})
	}
	runs.Wait()
}

func TestRunsThatShareAFolderTakeTurns(t *testing.T) {
	setHome(t, t.TempDir())
	project := t.TempDir()
	t.Chdir(project)
	tests := map[string][][]string{
		"one of several":        {{"a", "shared"}, {"b", "shared"}},
		"in opposite orders":    {{"a", "b"}, {"b", "a"}},
		"named twice":           {{"a", "./a"}, {"a"}},
		"relative and absolute": {{"gen/api"}, {filepath.Join(project, "gen", "api")}},
		"in another case":       {{"api"}, {"API"}},
	}
	for name, lists := range tests {
		t.Run(name, func(t *testing.T) { checkTakeTurns(t, lists...) })
	}
	t.Run("through a link, and not yet made", func(t *testing.T) {
		link := filepath.Join(t.TempDir(), "link")
		symlink(t, project, link)
		checkTakeTurns(t, []string{"gen/api"}, []string{filepath.Join(link, "gen", "api")})
	})
	if left := contents(t, project); len(left) > 0 {
		t.Errorf("the project now has %v", left)
	}
}

func TestReservingWithoutACache(t *testing.T) {
	parent := t.TempDir()
	setHome(t, filepath.Join(parent, "no-home"))
	t.Run("uses the temporary folder", func(t *testing.T) {
		setTemp(t, t.TempDir())
		checkTakeTurns(t, []string{"a"}, []string{"a"})
		if made := contents(t, parent); len(made) > 0 {
			t.Errorf("a home was made: %v", made)
		}
	})
	t.Run("fails without that too", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "file")
		writeFile(t, file, "")
		setTemp(t, file)
		if _, err := output.Reserve("a"); err == nil {
			t.Error("got no error")
		}
	})
}

func TestAKilledRunBlocksNoOther(t *testing.T) {
	const folderVariable = "TOOLC_TEST_RESERVE"
	if folder := os.Getenv(folderVariable); folder != "" {
		release, err := output.Reserve(folder)
		must(t, err)
		defer release()
		fmt.Println("reserved")
		_, _ = io.Copy(io.Discard, os.Stdin) // This lasts until the process is killed.
		return
	}

	setHome(t, t.TempDir())
	folder := t.TempDir()
	holder := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	holder.Env = append(os.Environ(), folderVariable+"="+folder)
	_, err := holder.StdinPipe()
	must(t, err)
	stdout, err := holder.StdoutPipe()
	must(t, err)
	must(t, holder.Start())
	if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "reserved\n" {
		t.Fatalf("the other run said %q: %v", line, err)
	}
	must(t, holder.Process.Kill())
	_ = holder.Wait() // It reports the kill.

	release, err := output.Reserve(folder)
	must(t, err)
	release()
	if left := contents(t, folder); len(left) > 0 {
		t.Errorf("the killed run left %v", left)
	}
}
