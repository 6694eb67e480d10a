package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func helpOf(t *testing.T, command *cobra.Command) string {
	t.Helper()
	var out strings.Builder
	args := strings.Fields(command.CommandPath() + " --help")[1:]
	if code := Main(t.Context(), args, nil, &out, &out); code != 0 {
		t.Fatalf("exit %d: %s", code, &out)
	}
	return out.String()
}

func TestHelpShowsEveryCommandAndFlag(t *testing.T) {
	root := new(app).rootCommand()
	root.InitDefaultCompletionCmd()
	var check func(command *cobra.Command)
	check = func(command *cobra.Command) {
		help := helpOf(t, command)
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden && !strings.Contains(help, " --"+flag.Name+" ") {
				t.Errorf("%s does not show --%s; add it to flagGroups", command.CommandPath(), flag.Name)
			}
		})
		for _, child := range command.Commands() {
			if !strings.Contains(help, "\n  "+child.Name()+" ") {
				t.Errorf("%s is not shown; add it to commandGroups", child.CommandPath())
			}
			check(child)
		}
	}
	check(root)
}

func TestCommonFlagsComeFirst(t *testing.T) {
	serve, _, err := new(app).rootCommand().Find([]string{"serve"})
	if err != nil {
		t.Fatal(err)
	}
	_, flags, _ := strings.Cut(helpOf(t, serve), "\nCommon flags:\n")
	if !strings.HasPrefix(strings.TrimSpace(flags), "--addr ") {
		t.Errorf("the flags begin with %.80q", flags)
	}
}
