package serve

import (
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

const jsonType = "application/json"

func (s *server) describe(base, id string, schemaOnly bool) (*document, *toolc.Error) {
	t, err := s.find(id)
	if err != nil {
		return nil, err
	}
	if schemaOnly {
		return newDocument(jsonType, contract.SchemaDocument(t, base).JSON()), nil
	}
	return newDocument(jsonType, contract.Embedded(t, base).JSON()), nil
}

func (s *server) list(key documentKey) (*document, *toolc.Error) {
	query, err := url.ParseQuery(key.query)
	if err != nil {
		return nil, refusal(problem.QueryInvalid, "the query cannot be read: %v", err)
	}
	tools := slices.Clone(s.tools)
	for _, filter := range []struct {
		name    string
		allowed []string
		of      func(*model.Tool) string
	}{
		{"family", nil, func(t *model.Tool) string { return t.Family }},
		{"execution", []string{"client", "sync", "job"}, func(t *model.Tool) string { return contract.TermsOf(t).Execution }},
		{"status", []string{"stable", "beta", "preview", "unavailable"}, func(t *model.Tool) string { return contract.TermsOf(t).Status }},
		{"api", []string{"true", "false"}, func(t *model.Tool) string { return strconv.FormatBool(!t.Listing.NoAPI) }},
	} {
		wanted := strings.FieldsFunc(strings.Join(query[filter.name], ","), func(r rune) bool { return r == ',' || r == ' ' })
		for _, value := range wanted {
			if filter.allowed != nil && !slices.Contains(filter.allowed, value) || filter.name == "api" && value != wanted[0] {
				return nil, refusal(problem.QueryInvalid, "%s must be one of %s, got %q", filter.name, phrase.Quoted(filter.allowed, 4), phrase.Clip(strings.Join(wanted, ","), 60))
			}
		}
		tools = slices.DeleteFunc(tools, func(t *model.Tool) bool { return len(wanted) > 0 && !slices.Contains(wanted, filter.of(t)) })
	}
	if words := strings.Fields(strings.ToLower(strings.Join(query["q"], " "))); len(words) > 0 {
		tools = slices.DeleteFunc(tools, func(t *model.Tool) bool {
			text := strings.ToLower(strings.Join(append([]string{t.ID, t.Title, contract.Summary(t)}, t.Listing.Keywords...), " "))
			return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
		})
	}
	return newDocument(jsonType, contract.List(tools, key.base, s.updatedAt).JSON()), nil
}
