// Package typed_test works on a real Gitea as a user's program would. The
// package gitea is generated from that server's spec before the tests run.
package typed_test

import (
	"os"
	"testing"

	"example.com/user/gitea"
	"github.com/toolc/toolc"
)

// owner is the user that gitea.sh makes.
const owner = "agent"

func connect(t *testing.T, options ...toolc.Option) *gitea.Client {
	t.Helper()
	access := []toolc.Option{
		toolc.WithBaseURL(os.Getenv("GITEA_URL")),
		toolc.WithCredential("AuthorizationHeaderToken", "token "+os.Getenv("GITEA_TOKEN")),
	}
	client, err := gitea.New(append(access, options...)...)
	check(t, err)
	return client
}

// newRepo makes a repository with one commit, and returns its name, which is the test's.
func newRepo(t *testing.T, client *gitea.Client) string {
	t.Helper()
	in := gitea.CreateCurrentUserRepoInput{Name: t.Name(), AutoInit: new(true)}
	repo, err := client.CreateCurrentUserRepo(t.Context(), in)
	check(t, err)
	return *repo.Name
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
