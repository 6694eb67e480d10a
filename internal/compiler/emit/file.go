package emit

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/quickfmt"
)

// The packages that generated code imports.
const (
	runtimePath = "github.com/toolc/toolc"
	bindPath    = runtimePath + "/bind"
)

func (d *design) clientFile(c *model.Catalog, options Options) *file {
	f := d.newFile(clientFile, options)
	f.head.PackageComment("// Package " + options.Package + " holds the typed bindings of the tools in TOOLS.md.")
	f.head.Anon("embed")
	f.add(func(g *jen.Group) { d.writeClient(g, c) })
	return f
}

// toolsFile holds each tool's name, Input and method.
func (d *design) toolsFile(options Options) *file {
	f := d.newFile(toolsFile, options)
	for _, m := range d.methods {
		f.add(m.write)
	}
	return f
}

// typesFile holds every type that is not an Input.
func (d *design) typesFile(options Options) *file {
	f := d.newFile(typesFile, options)
	for _, declared := range d.declsByName() {
		if !declared.isInput() {
			f.add(declared.write)
		}
	}
	return f
}

func (d *design) declsByName() []*decl {
	byName := func(a, b *decl) int { return cmp.Compare(a.name, b.name) }
	return slices.SortedFunc(slices.Values(d.decls), byName)
}

// file is a Go file that is formatted a declaration at a time, so that a
// catalog of any size never has its whole syntax tree in memory.
type file struct {
	name string
	// head is the comments, the package clause, and the imports that the body has needed so far.
	head *jen.File
	// body holds the source that each call of add has made.
	body      [][]byte
	formatter quickfmt.Formatter
	// rendered and formatted are room that each call of add uses.
	rendered  bytes.Buffer
	formatted []byte
	// err is the first failure, after which nothing more is added.
	err error
}

func (d *design) newFile(name string, options Options) *file {
	head := jen.NewFile(options.Package)
	head.HeaderComment("// " + options.Header)
	head.ImportNames(map[string]string{runtimePath: "toolc", bindPath: "bind"})
	for path, alias := range importAliases(d.style.Formats) {
		head.ImportAlias(path, alias)
	}
	return &file{name: name, head: head}
}

// add appends the declarations that write makes, after one empty line.
func (f *file) add(write func(*jen.Group)) {
	if f.err != nil {
		return
	}
	var code string
	code, f.err = f.render(write)
	if f.err != nil {
		return
	}
	f.formatted, f.err = f.formatter.Append(f.formatted[:0], code)
	f.body = append(f.body, slices.Concat([]byte("\n"), f.formatted, []byte("\n")))
}

// render returns the declarations that write makes, not yet formatted, and adds their imports to the head.
func (f *file) render(write func(*jen.Group)) (string, error) {
	// jennifer leaves only a whole file unformatted, so a mark shows where its head ends.
	// The copy shares its imports with the head.
	const mark = "//toolc:body"
	whole := *f.head
	whole.NoFormat = true
	whole.Group = &jen.Group{}
	whole.CustomFunc(jen.Options{Multi: true}, func(g *jen.Group) {
		g.Comment(mark)
		write(g)
	})
	f.rendered.Reset()
	err := whole.Render(&f.rendered)
	_, code, _ := bytes.Cut(f.rendered.Bytes(), []byte("\n"+mark+"\n"))
	return string(code), err
}

// source returns the file, or nil if nothing was added to it.
func (f *file) source() ([]byte, error) {
	if len(f.body) == 0 {
		return nil, f.err
	}
	var head bytes.Buffer
	if err := errors.Join(f.err, f.head.Render(&head)); err != nil {
		return nil, err
	}
	return bytes.Join(slices.Insert(f.body, 0, groupImports(head.Bytes())), nil), nil
}

// groupImports puts the standard library before the other imports, and an empty line between, as goimports would.
func groupImports(head []byte) []byte {
	before, list, hasList := bytes.Cut(head, []byte("\nimport (\n"))
	if !hasList {
		return head
	}
	var standard, others []byte
	for line := range bytes.Lines(bytes.TrimSuffix(list, []byte(")\n"))) {
		_, path, _ := bytes.Cut(line, []byte(`"`))
		host, _, _ := bytes.Cut(path, []byte("/"))
		if bytes.Contains(host, []byte(".")) {
			others = append(others, line...)
		} else {
			standard = append(standard, line...)
		}
	}
	if standard != nil && others != nil {
		standard = append(standard, '\n')
	}
	return slices.Concat(before, []byte("\nimport (\n"), standard, others, []byte(")\n"))
}
