package compile

import (
	"cmp"
	"slices"

	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/naming"
)

// longestName is the most characters that every provider takes in a tool's name.
const longestName = 64

// takenNames holds the names of each kind that a newly named tool cannot have.
type takenNames struct {
	names, ids, goNames map[string]bool
}

// name is the fourth stage. A tool keeps the names that the lock has for it,
// as long as the config asks for the same name as it did then.
func (c *compiler) name(tools []*candidate) {
	taken := takenNames{names: map[string]bool{}, ids: map[string]bool{}, goNames: naming.ReservedMethods()}
	for _, e := range c.heldEntries() {
		taken.names[e.Name] = true
		taken.ids[e.ID] = true
		taken.goNames[e.GoName] = true
	}
	for _, name := range c.section.Methods() {
		taken.goNames[name] = true
	}
	var unnamed []*candidate
	for _, o := range tools {
		o.entry = o.lockedAs(c.askedName(o))
		if o.entry == nil {
			unnamed = append(unnamed, o)
		}
	}
	c.checkRenames(unnamed, tools, taken)
	c.assignNames(unnamed, taken)
	c.assignIDs(unnamed, taken)

	c.redirectMirrors(tools)
	for _, o := range tools {
		o.Name = o.entry.Name
		o.ID = o.entry.ID
	}
	c.markMethodsOfLastRun(tools)
}

func (c *compiler) markMethodsOfLastRun(tools []*candidate) {
	if c.section == nil {
		return
	}
	methods := map[string]bool{}
	for _, e := range c.section.Tools {
		methods[e.GoName] = methods[e.GoName] || !e.Gone
	}
	for _, o := range tools {
		o.hadMethod = methods[o.entry.GoName]
	}
}

// askedName returns the name that the config asks for, before any shortening.
func (c *compiler) askedName(o *candidate) string {
	return c.spec.Prefix + cmp.Or(o.newName().Text, o.base)
}

// lockedAs returns the entry that the operation got when the config last asked for this name, or nil.
func (o *candidate) lockedAs(asked string) *lock.Entry {
	i := slices.IndexFunc(o.locked, func(e *lock.Entry) bool { return e.AskedName() == asked })
	if i < 0 {
		return nil
	}
	return o.locked[i]
}

// checkRenames reports each name that the config gives outright and that
// cannot be used as it is. A name that toolc chose is altered instead.
func (c *compiler) checkRenames(unnamed, tools []*candidate, taken takenNames) {
	askers := map[string]int{}
	for _, o := range tools {
		askers[c.askedName(o)]++
	}
	for _, o := range unnamed {
		if o.newName().Text == "" {
			continue
		}
		asked, place := c.askedName(o), o.newName().Place
		switch {
		case askers[asked] > 1:
			c.fail(place, "another tool is called %q too; choose another name", asked)
		case taken.names[asked]:
			c.fail(place, "%s keeps the name %q for another operation; "+
				"choose another, or delete that line of the lock to hand the name over", lock.FileName, asked)
		case len(asked) > longestName:
			c.fail(place, "with its prefix the name has %d characters, and providers take %d; shorten it",
				len(asked), longestName)
		}
	}
}

// assignNames gives each tool a new entry, with its name and its Go name.
func (c *compiler) assignNames(unnamed []*candidate, taken takenNames) {
	names := assign(naming.SnakeCase, unnamed, taken.names, c.askedName)
	for i, o := range unnamed {
		name := names[i]
		goName := naming.Exported(name)
		// A tool that is renamed from get_item to getItem may keep its own GetItem and get-item.
		for _, own := range o.locked {
			if own.GoName == goName {
				delete(taken.goNames, own.GoName)
			}
			if own.ID == naming.ID(name) {
				delete(taken.ids, own.ID)
			}
		}
		o.entry = &lock.Entry{Name: name, GoName: naming.Claim(goName, taken.goNames)}
		if asked := c.askedName(o); asked != name {
			o.entry.Asked = asked
		}
	}
}

// assignIDs completes the new entries. A source that states its ids keeps them, unless the config renames the tool.
func (c *compiler) assignIDs(unnamed []*candidate, taken takenNames) {
	var needID []*candidate
	for _, o := range unnamed {
		if c.namesAreOurs || o.entry.Name != o.base {
			needID = append(needID, o)
			continue
		}
		o.entry.ID = o.ID
		taken.ids[o.ID] = true
	}
	ids := assign(naming.Kebab, needID, taken.ids, func(o *candidate) string { return o.entry.Name })
	for i, o := range needID {
		o.entry.ID = ids[i]
	}
}

// redirectMirrors points each mirror at the new id of its tool.
func (c *compiler) redirectMirrors(tools []*candidate) {
	mirrors := c.draft.Model.Mirrors
	if len(mirrors) == 0 {
		return
	}
	newIDs := make(map[string]string, len(tools))
	for _, o := range tools {
		newIDs[o.ID] = o.entry.ID
	}
	for mirror, id := range mirrors {
		mirrors[mirror] = cmp.Or(newIDs[id], id)
	}
}

// assign returns a name for each tool that is as near to the wanted one as the convention and taken allow.
func assign(convention naming.Convention, tools []*candidate, taken map[string]bool,
	wanted func(*candidate) string,
) []string {
	requests := make([]naming.Request, len(tools))
	for i, o := range tools {
		method, path := o.Route()
		requests[i] = naming.Request{Wanted: wanted(o), Method: method, Path: path}
	}
	return convention.Assign(requests, taken)
}
