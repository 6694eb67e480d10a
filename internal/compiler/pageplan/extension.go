package pageplan

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/pagename"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/lazyregexp"
)

// The extensions in which a spec declares how an operation pages.
const (
	speakeasy = "x-speakeasy-pagination"
	fern      = "x-fern-pagination"
	azure     = "x-ms-pageable"
)

// ForOperation returns the plan for an operation of a spec, or nil. An extension
// that cannot be followed gives an error and its key, and nothing is inferred in its place.
func ForOperation(tool *model.Tool, operation, root *tree.Node) (plan *model.Paging, key string, err error) {
	i := slices.IndexFunc(operation.Entries(), func(m tree.Member) bool {
		return m.Key == speakeasy || m.Key == fern || m.Key == azure
	})
	if i < 0 || tool.Answer != model.AnswerJSON {
		return Infer(tool), "", nil
	}
	key, extension := operation.Members[i].Key, operation.Members[i].Value
	if extension.IsFalse() {
		return &model.Paging{Style: model.PagingOff}, key, nil
	}
	if extension.IsTrue() {
		extension = root.Get(key)
	}

	r := extensionReader{guesser: newGuesser(tool)}
	switch key {
	case speakeasy:
		plan = r.speakeasy(extension)
	case fern:
		plan = r.fern(extension)
	default:
		plan = r.azure(extension)
	}
	if r.err == nil && plan != nil {
		r.err = complete(r.guesser, plan)
	}
	if r.err != nil {
		return nil, key, r.err
	}
	return plan, key, nil
}

// extensionReader reads one extension, and keeps its first fault.
type extensionReader struct {
	*guesser
	err error
}

func (r *extensionReader) speakeasy(extension *tree.Node) *model.Paging {
	outputs := extension.Get("outputs")
	plan := &model.Paging{Records: r.path(outputs.Get("results")), Pages: r.path(outputs.Get("numPages"))}
	for _, input := range extension.Get("inputs").List() {
		argument := r.argumentAt(model.Path{input.Get("name").Str()}, input.Get("in").Str() == "requestBody")
		switch kind := input.Get("type").Str(); kind {
		case "limit":
			plan.Size = argument
		case "page", "offset", "cursor":
			plan.Style, plan.Argument = model.PagingStyle(kind), argument
		}
	}
	cursor := outputs.Get("nextCursor")
	switch last := lastItem.FindStringSubmatch(cursor.Str()); {
	case extension.Get("type").Str() == "url":
		plan.Style, plan.Next = model.PageByURL, r.path(outputs.Get("nextUrl"))
	case last != nil:
		plan.Style = model.PageByLastID
		plan.Records, plan.Next = r.path(tree.NewString(last[1])), r.path(tree.NewString("$"+last[2]))
	default:
		plan.Next = r.path(cursor)
	}
	return plan
}

// lastItem matches a JSONPath into the last item of an array, such as $.data[-1].id.
var lastItem = lazyregexp.New(`^(.*)\[(?:-1:?|\(@\.length ?- ?1\))\](.+)$`)

func (r *extensionReader) fern(extension *tree.Node) *model.Paging {
	argument := func(key string) model.Path { return r.argumentAt(r.path(extension.Get(key)), false) }
	plan := &model.Paging{Records: r.path(extension.Get("results")), More: r.path(extension.Get("has-next-page"))}
	switch {
	case extension.Has("cursor"):
		plan.Style, plan.Argument = model.PageByCursor, argument("cursor")
		plan.Next = r.path(extension.Get("next_cursor"))
	case extension.Has("next_uri", "next_path"):
		plan.Style, plan.Next = model.PageByURL, r.path(cmp.Or(extension.Get("next_uri"), extension.Get("next_path")))
	case extension.Has("offset"):
		plan.Style, plan.Argument, plan.Size = model.PageByNumber, argument("offset"), argument("step")
		// Fern's "offset" is either. Its name tells best, and otherwise only a count of records has a step.
		role := r.argumentField(plan.Argument).role
		if role == pagename.Offset || role != pagename.Number && plan.Size != nil {
			plan.Style = model.PageByOffset
		}
	}
	return plan
}

func (r *extensionReader) azure(extension *tree.Node) *model.Paging {
	link := extension.Get("nextLinkName")
	// A null link says that there is one page. That of a POST is fetched by another operation, or with another method.
	if !link.Is(tree.String) || link.Text == "" || r.tool.HTTP.Method != http.MethodGet {
		return nil
	}
	plan := &model.Paging{Style: model.PageByURL, Next: model.Path{link.Text}}
	plan.Records = model.Path{cmp.Or(extension.Get("itemName").Str(), "value")}
	if !lists(r.guesser, plan.Records) {
		// Some name an array that their answer does not have, or answer with an array alone.
		plan.Records = nil
	}
	if !lists(r.guesser, plan.Next) && !extension.Has("itemName") && plan.Records == nil {
		return nil
	}
	return plan
}

// pathStep matches the next step of a JSONPath that only names members.
var pathStep = lazyregexp.New(`^(?:\.([^.\[\]*]+)|\['([^']*)'\]|\["([^"]*)"\])`)

// path reads an expression such as $.meta.next or $response.meta.next. It is nil for none.
func (r *extensionReader) path(expression *tree.Node) model.Path {
	if expression == nil {
		return nil
	}
	rest := strings.TrimSuffix(expression.Str(), "[*]")
	for _, root := range []string{"$response", "$request", "$"} {
		if after, isRooted := strings.CutPrefix(rest, root); isRooted {
			rest = after
			break
		}
	}
	path := model.Path{}
	for rest != "" {
		step := pathStep.FindStringSubmatch(rest)
		if step == nil {
			r.err = cmp.Or(r.err, fmt.Errorf("%q is not a path of plain names, such as $.meta.next", expression.Str()))
			return nil
		}
		path = append(path, strings.Join(step[1:], ""))
		rest = rest[len(step[0]):]
	}
	return path
}

// argumentAt returns the argument for what the API calls by a path, which toolc may have renamed or nested.
func (r *extensionReader) argumentAt(path model.Path, inBody bool) model.Path {
	if len(path) == 0 {
		return nil
	}
	plan := r.tool.Plan()
	for _, param := range plan.Params {
		if !inBody && param.WireName() == path[0] {
			return slices.Concat(model.Path{param.Arg}, path[1:])
		}
	}
	if plan.Body == nil {
		return path
	}
	if plan.Body.Arg != "" {
		return slices.Concat(model.Path{plan.Body.Arg}, path)
	}
	for _, property := range plan.Body.Fields {
		if property.WireName() == path[0] {
			return slices.Concat(model.Path{property.Arg}, path[1:])
		}
	}
	return path
}

func (g *guesser) argumentField(path model.Path) field {
	argument := g.fieldOf(path, g.tool.ArgumentSchema(path))
	argument.role = pagename.RoleOf(argument.name)
	return argument
}

// lists reports whether the answer's schema has a path.
func lists(g *guesser, path model.Path) bool {
	listed, _ := g.answerAt(path)
	return listed.flat != nil
}

// answerAt returns the field at a path of the answer. If the schema does not list it, others has what it lists instead.
func (g *guesser) answerAt(path model.Path) (found field, others []string) {
	at := g.fieldOf(model.Path{}, g.tool.Output)
	for _, step := range path {
		members := g.members(at)
		names := at.flat.Get("properties").Keys()
		i := slices.Index(names, step)
		if i < 0 && schema.IsOpen(at.flat) {
			return field{}, nil
		}
		if i < 0 {
			return field{}, names
		}
		at = members[i]
	}
	return at, nil
}
