package naming_test

import (
	"go/token"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/naming"
)

// checkNames runs a subtest for each given name, which maps to the wanted one.
func checkNames(t *testing.T, convert func(string) string, names map[string]string) {
	for given, want := range names {
		t.Run(given, func(t *testing.T) {
			if got := convert(given); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestOperation(t *testing.T) {
	tests := []struct{ id, method, path, want string }{
		{id: "getHTTPStatusForIDs", method: "GET", path: "/", want: "get_http_status_for_ids"},
		{id: "2fa/enable", method: "POST", path: "/", want: "post_2fa_enable"},
		{id: "créerÉté", method: "POST", path: "/", want: "creer_ete"},
		{id: "获取", method: "GET", path: "/api/v2/categories", want: "list_categories"},
		{method: "GET", path: "/status", want: "get_status"},
		{method: "GET", path: "/", want: "get_root"},
		{method: "GET", path: "/{id}", want: "get_by_id"},
		{method: "GET", path: "/users/{id}/addresses", want: "list_user_addresses"},
		{method: "POST", path: "/users/{id}/addresses", want: "create_user_address"},
		{method: "POST", path: "/users/{userId}", want: "post_user_by_user_id"},
		{method: "PUT", path: "/repos/{owner}/{repo}", want: "update_repo_by_owner_and_repo"},
		{method: "DELETE", path: "/files/{name}.json", want: "delete_file_json_by_name"},
	}
	for _, test := range tests {
		t.Run(test.want, func(t *testing.T) {
			if got := naming.Operation(test.id, test.method, test.path); got != test.want {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestSegments(t *testing.T) {
	joined := func(path string) string { return strings.Join(naming.Segments(path), " ") }
	checkNames(t, joined, map[string]string{
		"/API/v1beta1/2020-01-01/users/{id}": "users {id}",
		"/rest/v2":                           "v2",
		"/users//v2/?a=/b#/c":                "users v2",
		"/":                                  "",
	})
}

func TestUnaccent(t *testing.T) {
	checkNames(t, naming.Unaccent, map[string]string{
		"Crème brûlée": "Creme brulee",
		"Straße Łódź":  "Strasse Lodz",
		"한글 が":         "한글 が",
	})
}

func TestArgument(t *testing.T) {
	checkNames(t, naming.Argument, map[string]string{
		"user_ids": "user_ids", "v1.5": "v1.5", "$top": "top", "+1": "1", "a__[b]": "a_b", "año": "ano",
		"date<=": "date_lte", "date<": "date_lt", "date>=": "date_gte", "date>": "date_gt", "色": "", "*": "",
		strings.Repeat("a", 65): strings.Repeat("a", naming.MaxArgument),
	})
}

func TestExported(t *testing.T) {
	checkNames(t, naming.Exported, map[string]string{
		"user_ids": "UserIDs", "html_url": "HTMLURL", "https": "HTTPS", "date<=": "Date", "$top": "Top", "a__[b]": "AB",
		"+1": "Plus1", "-name": "MinusName", "*": "Star", "<=": "LtEq",
		"v1.5": "V1_5", "2fa": "X2fa", "色": "X色", "": "X",
	})
}

func TestPackage(t *testing.T) {
	checkNames(t, naming.Package, map[string]string{
		"Pet Store": "petstore", "1password": "api1password", "色": "api",
		"type": "typeapi", "main": "mainapi", "init": "initapi",
	})
}

func TestFamilyAndID(t *testing.T) {
	checkNames(t, naming.Family, map[string]string{
		"Back Office": "back-office", "x": "api-x", "3D": "api-3d", "": "api", "色": "family-2b3611",
	})
	checkNames(t, naming.ID, map[string]string{
		"GET_ALPHA": "get-alpha",
		"list_the_members_of_the_team_of_an_organization": "list-the-members-of-team-an-organization",
	})
}

func TestClaim(t *testing.T) {
	taken := naming.ReservedMethods()
	var got []string
	for _, name := range []string{"Pet", "Pet", "Pet", "V1", "V1", "Tools"} {
		got = append(got, naming.Claim(name, taken))
	}
	if want := []string{"Pet", "Pet2", "Pet3", "V1", "V1_2", "Tools2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAssign(t *testing.T) {
	get := func(wanted, path string) naming.Request {
		return naming.Request{Wanted: wanted, Method: "GET", Path: path}
	}
	join := func(parts ...string) string { return strings.Join(parts, "_") }
	one := func(parts ...string) []naming.Request { return []naming.Request{get(join(parts...), "/")} }
	// Three of these words fit in a name, and four do not.
	const a, b = "aaaaaaaaaaaaaaaaaaaa", "bbbbbbbbbbbbbbbbbbbb"
	const c, d = "cccccccccccccccccccc", "dddddddddddddddddddd"
	tests := []struct {
		name     string
		requests []naming.Request
		want     []string
	}{
		{
			name: "clashes take a word of the path, or the method",
			requests: []naming.Request{
				get("list", "/pets"), get("list", "/toys/{id}"), get("list", "/cats"), get("list_cats", "/x"),
			},
			want: []string{"list", "list_toys", "list_get", "list_cats"},
		},
		{
			name:     "at last a hash",
			requests: slices.Repeat([]naming.Request{get("get", "/")}, 3),
			want:     []string{"get", "get_8b44f0", "get_c5c40d"},
		},
		{name: "repeats go first", requests: one(a, "of", a, b, "c"), want: []string{join(a, "of", b, "c")}},
		{name: "then filler", requests: one(a, "of", b, c), want: []string{join(a, b, c)}},
		{name: "then the middle", requests: one(a, b, c, d), want: []string{join(a, c, d)}},
		{name: "then the end", requests: one(a + b + c + d), want: []string{a + b + c + "dddd"}},
		{
			name:     "a name that fits is not lost to a shortened one",
			requests: []naming.Request{get(join(a, "of", b, c), "/"), get(join(a, b, c), "/")},
			want:     []string{join(a, c, "of"), join(a, b, c)},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := naming.SnakeCase.Assign(test.requests, map[string]bool{})
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAssignedNamesAreUniqueAndFit(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	vocabulary := []string{"get", "the", "organization", "a", "x9", strings.Repeat("long", 20)}
	var requests []naming.Request
	for range 2000 {
		words := make([]string, 1+random.IntN(14))
		for i := range words {
			words[i] = vocabulary[random.IntN(len(vocabulary))]
		}
		request := naming.Request{Wanted: strings.Join(words, "_"), Method: "GET", Path: "/" + words[0]}
		requests = append(requests, request)
	}
	tests := []struct {
		name       string
		convention naming.Convention
		valid      *regexp.Regexp
	}{
		{name: "snake case", convention: naming.SnakeCase, valid: regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)},
		{name: "kebab", convention: naming.Kebab, valid: regexp.MustCompile(`^[a-z][a-z0-9-]{0,39}$`)},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			seen := map[string]bool{}
			for _, name := range test.convention.Assign(requests, map[string]bool{}) {
				if seen[name] || !test.valid.MatchString(name) {
					t.Fatalf("%q is repeated or invalid", name)
				}
				seen[name] = true
			}
		})
	}
}

func FuzzNamesAreValid(f *testing.F) {
	validArgument := regexp.MustCompile(`^[a-zA-Z0-9_.-]{0,64}$`)
	validFamily := regexp.MustCompile(`^[a-z][a-z0-9-]{0,39}$`)
	for _, seed := range []string{"", "func", "-1.5", "ǆ٣", "\xff<=", strings.Repeat("é", 100)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if id := naming.Exported(name); !token.IsIdentifier(id) || !token.IsExported(id) {
			t.Errorf("%q gave the identifier %q", name, id)
		}
		if pkg := naming.Package(name); !naming.ValidPackage(pkg) {
			t.Errorf("%q gave the package %q", name, pkg)
		}
		if argument := naming.Argument(name); !validArgument.MatchString(argument) {
			t.Errorf("%q gave the argument %q", name, argument)
		}
		if family := naming.Family(name); !validFamily.MatchString(family) {
			t.Errorf("%q gave the family %q", name, family)
		}
	})
}
