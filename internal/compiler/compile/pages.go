package compile

import (
	"fmt"

	"github.com/toolc/toolc/internal/compiler/pageplan"
)

// locatePlan reports why a plan from the config does not fit the tool. A glob passes over such tools.
func (u *curator) locatePlan(r *rule) *miss {
	_, err := pageplan.Stated(u.tool, r.entry.Pagination.Plan)
	if err == nil {
		return nil
	}
	return &miss{reason: fmt.Sprintf("this pagination does not fit %s: %v", u.key, err)}
}

// paginate gives the tool the config's plan. It runs last, to find a plan whose argument another rule has taken.
func (u *curator) paginate() {
	t := u.bySubject[subject{action: paginate}]
	if t == nil {
		return
	}
	plan, err := pageplan.Stated(u.tool, t.entry.Pagination.Plan)
	if err != nil {
		u.refuse(t.rule, "this pagination does not fit %s: %v", u.key, err)
		return
	}
	pageplan.Replace(u.tool, plan)
}
