package serve

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/text/phrase"
)

// descriptor renders one tool with its schemas in place.
func (s *server) descriptor(r *http.Request) (*document, *toolc.Error) {
	tool, refused := s.find(toolID(r, apiPrefix))
	if refused != nil {
		return nil, refused
	}
	return newDocument(jsonType, contract.Embedded(tool, s.base(r)).JSON()), nil
}

// schemas renders the document that the $refs of the list point into.
func (s *server) schemas(r *http.Request) (*document, *toolc.Error) {
	tool, refused := s.find(toolID(r, apiPrefix))
	if refused != nil {
		return nil, refused
	}
	return newDocument(jsonType, contract.SchemaDocument(tool, s.base(r)).JSON()), nil
}

// list renders the tools that the query asks for.
func (s *server) list(r *http.Request) (*document, *toolc.Error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, refusal(problem.QueryInvalid, "the query cannot be read: %v", err)
	}
	tools := slices.Clone(s.tools)
	for _, facet := range facets {
		wanted, refused := facet.wantedBy(query)
		if refused != nil {
			return nil, refused
		}
		if len(wanted) > 0 {
			tools = slices.DeleteFunc(tools, func(t *model.Tool) bool { return !slices.Contains(wanted, facet.of(t)) })
		}
	}
	words := strings.Fields(strings.ToLower(strings.Join(query["q"], " ")))
	if len(words) > 0 {
		tools = slices.DeleteFunc(tools, func(t *model.Tool) bool { return !mentionsAll(t, words) })
	}
	return newDocument(jsonType, contract.List(tools, s.base(r), s.updatedAt).JSON()), nil
}

// A facet is a query parameter that filters the list by one property of a tool.
type facet struct {
	name string
	// allowed is nil if any value may be asked for.
	allowed []string
	// single is set if the parameter takes only one value.
	single bool
	of     func(*model.Tool) string
}

var facets = []facet{
	{
		name: "family",
		of:   func(t *model.Tool) string { return t.Family },
	},
	{
		name:    "execution",
		allowed: []string{"client", "sync", "job"},
		of:      func(t *model.Tool) string { return contract.TermsOf(t).Execution },
	},
	{
		name:    "status",
		allowed: []string{"stable", "beta", "preview", "unavailable"},
		of:      func(t *model.Tool) string { return contract.TermsOf(t).Status },
	},
	{
		name:    "api",
		allowed: []string{"true", "false"},
		single:  true,
		of:      func(t *model.Tool) string { return strconv.FormatBool(!t.Listing.NoAPI) },
	},
}

// wantedBy returns the values that a query asks for, which may be repeated or listed with commas.
func (f facet) wantedBy(query url.Values) ([]string, *toolc.Error) {
	wanted := strings.FieldsFunc(strings.Join(query[f.name], ","), func(r rune) bool { return r == ',' || r == ' ' })
	for _, value := range wanted {
		isAllowed := f.allowed == nil || slices.Contains(f.allowed, value)
		if !isAllowed || f.single && value != wanted[0] {
			allowed := phrase.Quoted(f.allowed, len(f.allowed))
			got := phrase.Clip(strings.Join(wanted, ","), 60)
			return nil, refusal(problem.QueryInvalid, "%s must be one of %s, got %q", f.name, allowed, got)
		}
	}
	return wanted, nil
}

// mentionsAll reports whether each word, in lower case, occurs in a tool's id, name, summary or keywords.
func mentionsAll(t *model.Tool, words []string) bool {
	fields := append([]string{t.ID, t.Title, contract.Summary(t)}, t.Listing.Keywords...)
	text := strings.ToLower(strings.Join(fields, " "))
	for _, word := range words {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}
