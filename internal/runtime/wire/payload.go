package wire

import (
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
)

// payload is the body that a call's arguments make, in the form that they call for.
type payload struct {
	plan *model.Body
	// value has the names that the caller used. It is nil if nothing was given.
	value *tree.Node
	// arg is the argument that holds the value, or "" if its members are arguments.
	arg string
	// isOther is set for a form other than the usual one.
	isOther bool
	// displaced is set if the usual body was given beside a form that has no room for it.
	displaced bool
}

// BodyValue returns the usual form of the body, under its names on the wire. It
// is nil if there is no body to send, or if the arguments call for another form.
func BodyValue(plan *model.HTTP, args *tree.Node) *tree.Node {
	body := payloadOf(plan, args)
	if body.isOther {
		return nil
	}
	return withWireNames(body.plan, body.value)
}

func payloadOf(plan *model.HTTP, args *tree.Node) payload {
	usual := plan.Body
	given := givenBody(plan, args)
	if whole := args.Get(usual.WholeArg); usual.WholeArg != "" && whole != nil {
		// The usual form's fields say nothing about the members of this one.
		other := *usual
		other.Fields = nil
		displaced := given != nil || callsForUpload(usual.Upload, nil, args)
		return payload{plan: &other, value: whole, arg: usual.WholeArg, isOther: true, displaced: displaced}
	}
	if callsForUpload(usual.Upload, given, args) {
		return uploadOf(usual, given, args)
	}
	if given == nil && usual.Always {
		given = tree.NewObject()
	}
	if given.Is(tree.Object) {
		given = withDefaults(usual.Fields, withEchoes(usual.Echoes, given, args))
	}
	return payload{plan: usual, value: given, arg: usual.Arg}
}

func callsForUpload(upload *model.Upload, given, args *tree.Node) bool {
	return upload != nil && (hasAny(args, upload.Args) || hasAny(given, upload.Files))
}

// hasAny reports whether an object has something other than null or an empty list under any of the names.
func hasAny(object *tree.Node, names []string) bool {
	members := schema.IndexOf(object)
	return slices.ContainsFunc(names, func(name string) bool {
		value := members.Get(name)
		return value != nil && (value.Is(tree.Object) || len(partsOf(value)) > 0)
	})
}

// uploadOf returns the multipart form of a body.
func uploadOf(usual *model.Body, given, args *tree.Node) payload {
	upload := usual.Upload
	value := tree.NewObject()
	value.Members = slices.Clone(given.Entries())
	members := schema.IndexOf(args)
	for _, arg := range upload.Args {
		value.Add(arg, members.Get(arg))
	}
	return payload{
		plan:      &model.Body{Media: upload.Media, Encoding: model.EncodeMultipart, Fields: upload.Fields},
		value:     value,
		arg:       usual.Arg,
		isOther:   true,
		displaced: given.IsScalar() || given.Is(tree.Array),
	}
}

// stepsTo returns where in the arguments a member of a body is.
func (b *builder) stepsTo(member string) []string {
	usual := b.plan.Body
	standsAlone := usual.Arg == "" || usual.Upload != nil && slices.Contains(usual.Upload.Args, member)
	if standsAlone {
		return []string{member}
	}
	return []string{usual.Arg, member}
}

// checkForm refuses arguments that mix two forms of a body, or that make none whole.
func (b *builder) checkForm(body payload) {
	usual := b.plan.Body
	isWhole := body.isOther && body.arg == usual.WholeArg && body.arg != ""
	isUpload := body.isOther && !isWhole
	switch {
	case isWhole && body.displaced:
		b.refuse("is the whole body, so no property of the body can be given beside it", body.arg)
	case body.displaced:
		b.refuse("cannot be sent together with a file", body.arg)
	case isUpload && b.namedMedia() != nil:
		b.refuse("cannot be given with a file, which is sent as "+body.plan.Media, usual.MediaArg)
	case !body.isOther:
		b.checkNeeds()
	}
}

func (b *builder) checkNeeds() {
	const mostNamed = 5
	others := b.plan.Body.OtherArgs()
	for _, arg := range b.plan.Body.Needs {
		if !b.args.Has(arg) && others != nil {
			b.refuse("is required, unless the call has one of "+phrase.List(others, mostNamed), arg)
		}
	}
}
