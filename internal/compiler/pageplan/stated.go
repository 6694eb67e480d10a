package pageplan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/pagename"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/lazyregexp"
	"github.com/toolc/toolc/internal/text/suggest"
)

// Stated returns the plan that the config gives a tool, with what it leaves unsaid filled in.
func Stated(tool *model.Tool, stated model.Paging) (*model.Paging, error) {
	if !tool.IsUpstream() {
		return nil, errors.New("it is written in Go, and only the tools of an API have pages")
	}
	if stated.Style == model.PagingOff {
		return &stated, nil
	}
	if tool.Answer != model.AnswerJSON {
		return nil, errors.New("it does not answer with JSON")
	}
	g := newGuesser(tool)
	inAnswer := []model.Path{stated.Records, stated.More, stated.Total, stated.Pages}
	if stated.Style != model.PageByLastID {
		inAnswer = append(inAnswer, stated.Next)
	}
	for _, path := range inAnswer {
		if err := checkSteps(g, path); err != nil {
			return nil, err
		}
		// Specs leave much out of their answers, so only a name that is nearly another is taken for a slip.
		_, others := g.answerAt(path)
		if len(others) > 0 && len(suggest.Near(path[len(path)-1], others, 1)) > 0 {
			return nil, fmt.Errorf("its answer has no %q; %s", path, suggest.Hint(path[len(path)-1], others))
		}
	}
	return &stated, complete(g, &stated)
}

var endsInIndex = lazyregexp.New(`\[(-?\d+|\*)\]$`)

// checkSteps refuses a path that can find nothing in an answer, since the list would then seem to have one page.
func checkSteps(g *guesser, path model.Path) error {
	for i, step := range path {
		reached, _ := g.answerAt(path[:i+1])
		isLast := i == len(path)-1
		switch {
		case i == 0 && step == "$" && !reached.exists():
			return fmt.Errorf("%q is JSONPath; leave out the $", path)
		case reached.types == schema.Array && !isLast, endsInIndex.MatchString(step) && !reached.exists():
			const remedy = "to go on from a field of the last record, use the style last with that field as next"
			return fmt.Errorf("%q leads into an array; %s", path, remedy)
		}
	}
	return nil
}

// complete checks a plan that was declared, and infers what it does not say.
func complete(g *guesser, plan *model.Paging) error {
	err := cmp.Or(checkStyle(plan), checkArguments(g.tool, plan), completeRecords(g, plan))
	if err != nil {
		return err
	}
	if lists(g, plan.Records) {
		g.readAnswer(plan.Records)
	}
	if plan.Size == nil {
		plan.Size = g.size()
	}
	if plan.More == nil && !plan.Style.FollowsURLs() {
		plan.More = g.more()
	}
	switch plan.Style {
	case model.PageByOffset, model.PageByNumber:
		counter := g.argumentField(plan.Argument)
		plan.First = cmp.Or(plan.First, counter.first())
		if plan.Total == nil {
			plan.Total = g.count(totalCount)
		}
	case model.PageByLink, model.PageByURL:
		if plan.Argument == nil {
			g.withCounter(plan)
		}
	}
	return nil
}

func checkStyle(plan *model.Paging) error {
	needsNext := plan.Style == model.PageByURL || plan.Style == model.PageByCursor || plan.Style == model.PageByLastID
	hasNext := len(plan.Next) > 0 || plan.NextHeader != "" && plan.Style != model.PageByLastID
	switch {
	case plan.Style == "":
		return errors.New("it does not say by what the pages follow one another")
	case !plan.Style.FollowsURLs() && len(plan.Argument) == 0:
		return fmt.Errorf("the style %s needs the argument that takes the position", plan.Style)
	case needsNext && !hasNext:
		return fmt.Errorf("the style %s needs next, which says where the answer has the position", plan.Style)
	case !needsNext && hasNext:
		return fmt.Errorf("the style %s has no use for next", plan.Style)
	}
	return nil
}

func checkArguments(tool *model.Tool, plan *model.Paging) error {
	for _, path := range []model.Path{plan.Argument, plan.Before, plan.Size} {
		if len(path) > 0 && tool.ArgumentSchema(path) == nil {
			hint := suggest.Hint(path.String(), tool.Input.Get("properties").Keys())
			return fmt.Errorf("it has no argument %q that a caller may set; %s", path, hint)
		}
	}
	return nil
}

func completeRecords(g *guesser, plan *model.Paging) error {
	if plan.Records == nil && g.tool.Output != nil {
		var isList bool
		plan.Records, isList = g.findRecords()
		if !isList {
			return errors.New("it does not say which array of the answer has the records")
		}
	}
	if records, _ := g.answerAt(plan.Records); records.flat != nil && !records.types.Has(schema.Array) {
		return fmt.Errorf("the records must be an array, and %q is %s", plan.Records, records.types.Phrase())
	}
	return nil
}

// urlArgument is what toolc calls the argument for those parts of a next URL that are no parameter of the spec's.
const urlArgument = "next_page"

// Settle fits a tool's plan to the arguments that the config has left it.
func Settle(tool *model.Tool) {
	if tool.Paging() == nil {
		return
	}
	plan := *tool.Paging()
	for _, path := range []*model.Path{&plan.Argument, &plan.Before, &plan.Size} {
		if tool.ArgumentSchema(*path) == nil || tool.Refuses(*path) {
			*path = nil
		}
	}
	tool.HTTP.Paging = &plan
	switch {
	case plan.Argument == nil && !plan.Style.FollowsURLs():
		tool.HTTP.Paging = nil
	case plan.URLArgument != "":
		if tool.ArgumentSchema(model.Path{plan.URLArgument}) == nil {
			plan.URLArgument = ""
		}
	case needsURLArgument(tool, &plan):
		plan.URLArgument = urlArgument
		const description = "Leave it out for the first page. For the next, give what the notes of the last result say."
		s := schema.OfType("string").AddText("description", description)
		tool.Input = schema.WithProperties(tool.Input, []tree.Member{{Key: urlArgument, Value: s}})
	}
}

// needsURLArgument reports whether a model could not follow a tool's URLs with the arguments that the spec gives it.
func needsURLArgument(tool *model.Tool, plan *model.Paging) bool {
	isTaken := tool.Input.Get("properties").Has(urlArgument) || tool.HTTP.HasParam(urlArgument)
	if !plan.Style.FollowsURLs() || tool.HTTP.Body != nil || isTaken {
		return false
	}
	return !slices.ContainsFunc(tool.HTTP.Params, func(param model.Param) bool {
		// An OData server that takes $skip still links by $skiptoken.
		isPosition := pagename.RoleOf(param.WireName()).IsPosition() && param.WireName() != "$skip"
		return param.In == model.InQuery && isPosition
	})
}

// Replace gives a tool another plan, and takes away the argument that the one before had added.
func Replace(tool *model.Tool, plan *model.Paging) {
	if old := tool.Paging(); old != nil && old.URLArgument != "" {
		tool.Input = tool.Input.With("properties", tool.Input.Get("properties").Without(old.URLArgument))
	}
	tool.HTTP.Paging = plan
}
