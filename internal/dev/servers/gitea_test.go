package servers_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/cli"
	"github.com/toolc/toolc/internal/json/tree"
)

// gitea is the server that gitea.sh has started, with the tools of its own spec in the folder "api".
type gitea struct{ url, spec string }

func connectGitea(t *testing.T) gitea {
	t.Helper()
	server := gitea{url: os.Getenv("GITEA_URL"), spec: os.Getenv("GITEA_SPEC")}
	if server.url == "" {
		t.Skip("no Gitea is running; make servers starts one")
	}
	t.Setenv("GITEA_AUTH", "token "+os.Getenv("GITEA_TOKEN"))
	t.Chdir(t.TempDir())
	mustRun(t, "generate", server.spec, "--out", "api")
	return server
}

type outcome struct {
	code           int
	stdout, stderr string
}

func run(t *testing.T, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	code := cli.Main(t.Context(), args, nil, &stdout, &stderr)
	return outcome{code: code, stdout: stdout.String(), stderr: stderr.String()}
}

func mustRun(t *testing.T, args ...string) {
	t.Helper()
	done := run(t, args...)
	if done.code != 0 {
		t.Fatalf("toolc %s: exit %d\n%s%s", strings.Join(args, " "), done.code, done.stdout, done.stderr)
	}
}

func (g gitea) call(t *testing.T, source, tool, arguments string, flags ...string) outcome {
	args := []string{"call", source, tool, arguments, "--base-url", g.url}
	args = append(args, "--auth", "AuthorizationHeaderToken=GITEA_AUTH")
	return run(t, append(args, flags...)...)
}

// want checks the exit code, and the text at a JSON pointer into what was printed.
func (o outcome) want(t *testing.T, code int, pointer, text string) {
	t.Helper()
	printed, _ := tree.ParseBytes([]byte(o.stdout))
	if got := printed.At(tree.Steps(pointer)...).Str(); o.code != code || got != text {
		t.Fatalf("exit %d with %s = %q; want %d and %q\n%.500s%s", o.code, pointer, got, code, text, o.stdout, o.stderr)
	}
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func inBase64(content string) string { return base64.StdEncoding.EncodeToString([]byte(content)) }

func TestGiteaFromTheCommand(t *testing.T) {
	server := connectGitea(t)
	inRepo := func(more string) string { return `{"owner":"agent","repo":"command"` + more + `}` }
	created := server.call(t, "api", "create_current_user_repo", `{"name":"command","auto_init":true}`)
	created.want(t, 0, "/full_name", "agent/command")

	t.Run("a file in a folder is written and read back", func(t *testing.T) {
		file := `,"filepath":"docs/a b.md"`
		written := server.call(t, "api", "repo_create_file", inRepo(file+`,"content":"`+inBase64("hello")+`"`))
		written.want(t, 0, "/content/path", "docs/a b.md")
		server.call(t, "api", "repo_get_raw_file", inRepo(file)).want(t, 0, "", "hello")
	})
	t.Run("an issue gets an attachment, and is closed and deleted", func(t *testing.T) {
		const first = `,"index":1`
		server.call(t, "api", "issue_create_issue", inRepo(`,"title":"Leaks"`)).want(t, 0, "/number", "1")
		upload := fmt.Sprintf(`,"attachment":%q,"attachment_filename":"log.txt"`, inBase64("drip"))
		server.call(t, "api", "issue_create_issue_attachment", inRepo(first+upload)).want(t, 0, "/size", "4")
		server.call(t, "api", "issue_edit_issue", inRepo(first+`,"state":"closed"`)).want(t, 0, "/state", "closed")
		server.call(t, "api", "issue_delete", inRepo(first)).want(t, 0, "/status", "204")
		server.call(t, "api", "issue_get_issue", inRepo(first)).want(t, 1, "/upstream_status", "404")
	})
	t.Run("a write that is refused has had no effect", func(t *testing.T) {
		again := server.call(t, "api", "create_current_user_repo", `{"name":"command"}`)
		again.want(t, 1, "/upstream_status", "409")
		again.want(t, 1, "/effect", "none")
	})
	t.Run("a write whose answer is too large has had its effect", func(t *testing.T) {
		cut := server.call(t, "api", "create_current_user_repo", `{"name":"unseen"}`, "--max-response-bytes", "10")
		cut.want(t, 1, "/effect", "done")
		server.call(t, "api", "repo_get", `{"owner":"agent","repo":"unseen"}`).want(t, 0, "/name", "unseen")
	})
	t.Run("one rule pins every tool to a repository", func(t *testing.T) {
		write(t, "toolc.yaml", "version: 1\ncatalogs:\n- source: "+server.spec+
			"\n  out: pinned\n  tools: {'*': {bound: [owner, repo]}}\n")
		mustRun(t, "generate")
		pin := []string{"--bind", "owner=agent", "--bind", "repo=command"}
		server.call(t, "pinned", "repo_get", `{}`, pin...).want(t, 0, "/name", "command")
		server.call(t, "pinned", "repo_get", `{"repo":"unseen"}`, pin...).want(t, 1, "/code", "tools.input.invalid")
	})
	t.Run("an overlay mends the spec", func(t *testing.T) {
		write(t, "mend.yaml", "overlay: 1.0.0\ninfo: {title: Mends, version: '1'}\nactions:\n"+
			"- {target: \"$.paths['/user'].get\", update: {operationId: whoAmI}}\n")
		server.call(t, server.spec, "who_am_i", `{}`, "--overlay", "mend.yaml").want(t, 0, "/login", "agent")
	})
}
