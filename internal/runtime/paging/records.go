package paging

import (
	"encoding/json"
	"sync"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/pagename"
	"github.com/toolc/toolc/internal/json/rawjson"
	"github.com/toolc/toolc/internal/json/tree"
)

// longestPointer bounds what is parsed as a cursor, since a tree costs many times its text.
const longestPointer = 256 << 10

// A list is the records of an answer. They are found when first
// needed, since a page that has a link or a cursor seldom needs them.
type list struct {
	once   sync.Once
	answer []byte

	isList  bool
	records []json.RawMessage
}

func (p *Page) listed() *list {
	l := &p.list
	l.once.Do(func() {
		l.records, l.isList = recordsIn(l.answer, p.plan.Records)
	})
	return l
}

func (p *Page) count() int { return len(p.listed().records) }

// descend returns the text at a path of a JSON value. If a member is missing,
// it returns the value that lacks it, and false.
func descend(text []byte, path model.Path) (reached []byte, found bool) {
	for _, name := range path {
		member := memberOf(text, name)
		if member == nil {
			return text, false
		}
		text = member
	}
	return text, true
}

func memberOf(object []byte, name string) []byte {
	in := rawjson.NewCursor(object)
	for key := range in.Keys() {
		if value := in.Take(); string(key.Name()) == name {
			return value.Text
		}
	}
	return nil
}

// valueAt returns the small value at a path, or nil. The empty path is one that the plan does not have.
func valueAt(text []byte, path model.Path) *tree.Node {
	reached, found := descend(text, path)
	if len(path) == 0 || !found || len(reached) > longestPointer {
		return nil
	}
	value, _ := tree.ParseBytes(reached)
	return value
}

// scalarAt is valueAt for a value that must be no array or object.
func scalarAt(text []byte, path model.Path) *tree.Node {
	value := valueAt(text, path)
	if value.Is(tree.Array) || value.Is(tree.Object) {
		return nil
	}
	return value
}

// recordsIn returns the items of the array at a path. Many APIs leave an empty
// array out, or write null for it, but one with another list in its place is not what the plan expects.
func recordsIn(value []byte, path model.Path) (records []json.RawMessage, isList bool) {
	reached, found := descend(value, path)
	in := rawjson.NewCursor(reached)
	switch first := in.Peek(); {
	case first == 'n':
		return nil, true
	case !found:
		return nil, first == '{' && len(listsIn(reached)) == 0
	case first != '[':
		return nil, false
	}
	for range in.Items() {
		text := in.Take().Text
		// Whoever appends to a record must not write over the next.
		records = append(records, text[:len(text):len(text)])
	}
	return records, true
}

// listsIn names the members of an object that are arrays with something in them.
func listsIn(object []byte) []string {
	var names []string
	in := rawjson.NewCursor(object)
	for key := range in.Keys() {
		isArray := in.Peek() == '['
		if in.Take().Size > len("[]") && isArray {
			names = append(names, string(key.Name()))
		}
	}
	return names
}

// impliedPlan returns the plan for an answer that has a Link header, though its spec promised none.
func impliedPlan(tool *model.Tool, value []byte) *model.Paging {
	plan := &model.Paging{Style: model.PageByLink}
	if lists := listsIn(value); len(lists) == 1 {
		plan.Records = lists
	}
	for _, param := range tool.HTTP.Params {
		argument := model.Path{param.Arg}
		if param.In != model.InQuery || tool.ArgumentSchema(argument) == nil {
			continue
		}
		if role := pagename.RoleOf(param.WireName()); role == pagename.Size {
			plan.Size = argument
		} else if role == pagename.Number {
			plan.Argument = argument
		}
	}
	return plan
}
