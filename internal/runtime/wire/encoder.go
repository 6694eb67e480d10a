package wire

import (
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// An Encoder builds the requests of one tool. It holds what all of them have
// in common, so that no call works that out again. It is safe for concurrent use.
type Encoder struct {
	plan *model.HTTP
	// pathTemplate and queryTemplate are the two halves of the plan's path.
	pathTemplate, queryTemplate string
	// pathPieces is pathTemplate, cut after each parameter.
	pathPieces []pathPiece
	pathParams index[model.Param]
	// queryParams and headerParams are in the plan's order. Cookies count as headers.
	queryParams, headerParams []*model.Param
}

// A pathPiece is text that is already escaped, and then a parameter. That is nil in the last piece.
type pathPiece struct {
	literal string
	param   *model.Param
}

// NewEncoder returns the encoder of a plan, which must not change afterwards.
func NewEncoder(plan *model.HTTP) *Encoder {
	e := &Encoder{plan: plan, pathParams: indexOf(plan.Params, nameInPath)}
	e.pathTemplate, e.queryTemplate = httpsyntax.SplitPath(plan.Path)
	e.pathPieces = e.cutPath()
	for i := range plan.Params {
		switch p := &plan.Params[i]; p.In {
		case model.InQuery, model.InQueryString:
			e.queryParams = append(e.queryParams, p)
		case model.InHeader, model.InCookie:
			e.headerParams = append(e.headerParams, p)
		}
	}
	return e
}

func (e *Encoder) cutPath() []pathPiece {
	var params []*model.Param
	marked := httpsyntax.Fill(e.pathTemplate, escapeLiteralPath, func(name string) string {
		p, declared := e.pathParams.find(name)
		if !declared {
			return escapeLiteralPath("{" + name + "}")
		}
		params = append(params, &p)
		return valueMark
	})
	pieces := make([]pathPiece, len(params)+1)
	for i, literal := range strings.Split(marked, valueMark) {
		pieces[i].literal = literal
	}
	for i, p := range params {
		pieces[i].param = p
	}
	return pieces
}
