package naming_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/naming"
)

func TestOperation(t *testing.T) {
	for given, want := range map[[3]string]string{
		{"getHTTPStatusForIDs", "GET", "/"}: "get_http_status_for_ids", {"2fa/enable", "POST", "/"}: "post_2fa_enable", {"créerÉté", "POST", "/"}: "creer_ete",
		{"获取", "GET", "/api/v2/categories"}: "list_categories", {"", "GET", "/status"}: "get_status", {"", "GET", "/"}: "get_root",
		{"", "GET", "/users/{id}/addresses"}: "list_user_addresses", {"", "POST", "/users/{id}/addresses"}: "create_user_address",
		{"", "PUT", "/repos/{owner}/{repo}"}: "update_repo_by_owner_and_repo", {"", "GET", "/{id}"}: "get_by_id",
	} {
		if got := naming.Operation(given[0], given[1], given[2]); got != want {
			t.Errorf("%v: got %s, want %s", given, got, want)
		}
	}
}

func TestArgumentsAndGoNames(t *testing.T) {
	for given, want := range map[string][2]string{
		"user_ids": {"user_ids", "UserIDs"}, "date<=": {"date_lte", "Date"}, "$top": {"top", "Top"}, "+1": {"1", "Plus1"},
		"a__[b]": {"a_b", "AB"}, "色": {"", "X色"}, "v1.5": {"v1.5", "V1_5"}, "*": {"", "Star"},
	} {
		if got := [2]string{naming.Argument(given), naming.Exported(given)}; got != want {
			t.Errorf("%s: got %v, want %v", given, got, want)
		}
	}
}

func TestClashesTakeAWordOfThePath(t *testing.T) {
	got := naming.SnakeCase.Assign([]naming.Request{{"list", "GET", "/pets"}, {"list", "GET", "/toys/{id}"}, {"list", "GET", "/cats"}, {"list_cats", "GET", "/x"}}, map[string]bool{})
	if want := []string{"list", "list_toys", "list_get", "list_cats"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAssignedNamesAreUniqueAndFit(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	vocabulary := []string{"get", "the", "organization", "a", "x9", strings.Repeat("long", 20)}
	var requests []naming.Request
	for range 2000 {
		words := []string{vocabulary[random.IntN(len(vocabulary))]}
		for range random.IntN(14) {
			words = append(words, vocabulary[random.IntN(len(vocabulary))])
		}
		requests = append(requests, naming.Request{Wanted: strings.Join(words, "_"), Method: "GET", Path: "/" + words[0]})
	}
	for convention, valid := range map[naming.Convention]string{naming.SnakeCase: `^[a-z][a-z0-9_]{0,63}$`, naming.Kebab: `^[a-z][a-z0-9-]{0,39}$`} {
		seen, pattern := map[string]bool{}, regexp.MustCompile(valid)
		for _, name := range convention.Assign(requests, map[string]bool{}) {
			if seen[name] || !pattern.MatchString(name) {
				t.Fatalf("%q is repeated or invalid", name)
			}
			seen[name] = true
		}
	}
}
