package servers_test

import (
	"os"
	"testing"

	"github.com/toolc/toolc/internal/dev/scratch"
)

// TestGiteaThroughTypedBindings runs the tests in testdata/typed as a user's
// module, beside the bindings that the running server's own spec gives.
func TestGiteaThroughTypedBindings(t *testing.T) {
	spec := os.Getenv("GITEA_SPEC")
	if spec == "" {
		t.Skip("no Gitea is running; make servers starts one")
	}
	module, err := scratch.New(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(module.Join("."), os.DirFS("testdata/typed")); err != nil {
		t.Fatal(err)
	}
	mustRun(t, "generate", spec, "--out", module.Join("gitea"))

	output, err := module.Go(t.Context(), "test", "-count=1", "-v", ".").CombinedOutput()
	t.Logf("%s", output)
	if err != nil {
		t.Fatal(err)
	}
}
