package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// fileSchema stands for content that the caller gives in base64.
func fileSchema(flat *tree.Node, media string) *tree.Node {
	if strings.Contains(media, "*") {
		media = ""
	}
	return schema.OfType("string").AddText("contentEncoding", "base64").AddText("contentMediaType", cmp.Or(media, mediaBinary)).
		AddText("description", strings.TrimSpace(flat.Get("description").Str()+" The content, which JSON carries as base64."))
}

func isFile(flat *tree.Node) bool {
	media := httpsyntax.Essence(flat.Get("contentMediaType").Str())
	return flat.Get("format").Str() == "binary" || media != "" && !flat.Has("contentEncoding") && !httpsyntax.IsJSON(media) && !flat.Has("properties")
}

// files returns the flat schema of a property's file, and of each file of its
// list. A union can have both. They are nil unless every alternative is one of the two.
func (r *reader) files(property *tree.Node) (single, listed *tree.Node) {
	for _, flat := range r.schemas.Defs.Alternatives(property) {
		if items := r.schemas.Defs.Flatten(flat.Get("items")); isFile(items) {
			listed = flat.With("items", items)
		} else if single = flat; !isFile(flat) {
			return nil, nil
		}
	}
	return single, listed
}

func (r *reader) holdsFiles(property *tree.Node) bool { return cmp.Or(r.files(property)) != nil }

func (r *reader) hasFile(s *tree.Node) bool {
	return slices.ContainsFunc(r.schemas.Defs.Flatten(s).Get("properties").Entries(), func(m tree.Member) bool { return r.holdsFiles(m.Value) })
}

// deepestUnion is how far into a body's nested unions files are looked for.
const deepestUnion = 2

// withFiles marks a multipart body's files, and gives each an argument for its name.
func (r *reader) withFiles(plan *model.Body, s *tree.Node, depth int) *tree.Node {
	flat := r.schemas.Defs.Flatten(s)
	out := schema.Map(flat, func(keyword string, sub *tree.Node) *tree.Node {
		switch {
		case (keyword == "oneOf" || keyword == "anyOf") && depth < deepestUnion:
			return r.withFiles(plan, sub, depth+1)
		case keyword == "additionalProperties" && r.holdsFiles(sub) && !flat.Has("properties"):
			plan.OnlyFiles = true
			return fileSchema(r.schemas.Defs.Flatten(sub), "")
		}
		return sub
	})
	properties, found := tree.NewObject(), false
	for _, m := range flat.Get("properties").Entries() {
		i := slices.IndexFunc(plan.Fields, func(f model.Field) bool { return f.Arg == m.Key })
		single, listed := r.files(m.Value)
		// In OpenAPI 3.1 a file has no type, and may be known only by its part's media type.
		if i >= 0 && r.schemas.Defs.Types(m.Value) == schema.AnyType && plan.Fields[i].ContentType != "" && !httpsyntax.IsJSON(httpsyntax.Essence(plan.Fields[i].ContentType)) {
			single = r.schemas.Defs.Flatten(m.Value)
		}
		if single == nil && listed == nil {
			properties.Add(m.Key, m.Value)
			continue
		}
		if found = true; i < 0 {
			i, plan.Fields = len(plan.Fields), append(plan.Fields, model.Field{Slot: model.Slot{Arg: m.Key}})
		}
		field := &plan.Fields[i]
		field.File, field.FilenameArg = true, m.Key+"_filename"
		for flat.Get("properties").Has(field.FilenameArg) {
			field.FilenameArg += "_"
		}
		content, name := fileArguments(field, single, listed)
		if types := r.schemas.Defs.Types(m.Value); types.Has(schema.Null) && types != schema.AnyType {
			content = schema.OrNull(content)
		}
		properties.Add(m.Key, content).Add(field.FilenameArg, name)
	}
	if found {
		return out.With("properties", properties)
	} else if out != flat {
		return out
	}
	return s
}

// fileArguments returns the schemas of a file field's content and of its name.
func fileArguments(field *model.Field, single, listed *tree.Node) (content, name *tree.Node) {
	file := cmp.Or(single, listed.Get("items"))
	if media := httpsyntax.Essence(file.Get("contentMediaType").Str()); httpsyntax.ValidHeaderValue(media) && !strings.Contains(media, "*") {
		field.ContentType = cmp.Or(field.ContentType, media)
	}
	content, name = fileSchema(file, field.ContentType), schema.OfType("string").AddText("description", "The name of the file in "+field.Arg+".")
	if listed == nil {
		return content, name
	}
	contents := listed.With("items", content)
	names := schema.OfType("array").Add("items", schema.OfType("string")).AddText("description", "The names of the files in "+field.Arg+", in order.")
	if single == nil {
		return contents, names
	}
	return tree.NewObject().Add("anyOf", tree.NewArray(content, contents)), tree.NewObject().Add("anyOf", tree.NewArray(name, names))
}
