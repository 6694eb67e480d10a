package typed_test

import (
	"context"
	"fmt"
	"testing"

	"example.com/user/gitea"
	"github.com/toolc/toolc"
)

func TestEveryIssueIsReadOnce(t *testing.T) {
	const total = 65
	requests := 0
	count := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		requests++
		return next(ctx, call)
	}
	client := connect(t, toolc.WithMiddleware(count))
	repo := newRepo(t, client)
	for i := range total {
		create := gitea.IssueCreateIssueInput{Owner: owner, Repo: repo, Title: fmt.Sprint("Fault ", i)}
		_, err := client.IssueCreateIssue(t.Context(), create)
		check(t, err)
	}

	tests := []struct {
		name  string
		limit *int64
		pages int
	}{
		{name: "in pages of the usual size", pages: 3},
		{name: "in small pages", limit: new(int64(10)), pages: 7},
		{name: "in pages larger than the server gives", limit: new(int64(500)), pages: 2},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			requests = 0
			seen := map[int64]bool{}
			in := gitea.IssueListIssuesInput{Owner: owner, Repo: repo, Limit: test.limit}
			for issue, err := range client.IssueListIssuesAll(t.Context(), in) {
				check(t, err)
				if seen[*issue.Number] {
					t.Errorf("issue %d came twice", *issue.Number)
				}
				seen[*issue.Number] = true
			}
			if len(seen) != total || requests != test.pages {
				t.Errorf("got %d issues in %d requests", len(seen), requests)
			}
		})
	}
}
