package typed_test

import (
	"encoding/base64"
	"errors"
	"net/http"
	"testing"

	"example.com/user/gitea"
	"github.com/toolc/toolc"
)

func TestAFileIsWrittenAndReadBack(t *testing.T) {
	const path, content = "docs/a b.md", "hello"
	client := connect(t)
	repo := newRepo(t, client)

	encoded := base64.StdEncoding.EncodeToString([]byte(content))
	create := gitea.RepoCreateFileInput{Owner: owner, Repo: repo, Filepath: path, Content: encoded}
	_, err := client.RepoCreateFile(t.Context(), create)
	check(t, err)

	file, err := client.RepoGetRawFile(t.Context(), gitea.RepoGetRawFileInput{Owner: owner, Repo: repo, Filepath: path})
	check(t, err)
	if string(file.Content) != content {
		t.Errorf("the file holds %q", file.Content)
	}
}

func TestAnIssueIsOpenedClosedAndDeleted(t *testing.T) {
	client := connect(t)
	repo := newRepo(t, client)

	create := gitea.IssueCreateIssueInput{Owner: owner, Repo: repo, Title: "A"}
	opened, err := client.IssueCreateIssue(t.Context(), create)
	check(t, err)
	edit := gitea.IssueEditIssueInput{Owner: owner, Repo: repo, Index: *opened.Number, State: new("closed")}
	closed, err := client.IssueEditIssue(t.Context(), edit)
	check(t, err)
	if *closed.State != "closed" || *closed.Title != "A" {
		t.Errorf("the issue %q is %s", *closed.Title, *closed.State)
	}

	remove := gitea.IssueDeleteInput{Owner: owner, Repo: repo, Index: *opened.Number}
	_, err = client.IssueDelete(t.Context(), remove)
	check(t, err)
	_, err = client.IssueDelete(t.Context(), remove)
	failure, failed := errors.AsType[*toolc.Error](err)
	if !failed || failure.UpstreamStatus != http.StatusNotFound || failure.Effect != toolc.EffectNone {
		t.Errorf("deleting it again gives %v", err)
	}
}
