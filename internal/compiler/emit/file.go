package emit

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolc/toolc/internal/catalog/model"
)

// The packages that generated code imports.
const (
	runtimePath = "github.com/toolc/toolc"
	bindPath    = runtimePath + "/bind"
)

func (d *design) clientFile(c *model.Catalog, options Options) *file {
	f := newFile(clientFile, options)
	f.head.PackageComment("// Package " + options.Package + " holds the typed bindings of the tools in TOOLS.md.")
	f.head.Anon("embed")
	f.add(func(g *jen.Group) { writeClient(g, c, d.methods) })
	return f
}

// toolsFile holds each tool's name, Input and method.
func (d *design) toolsFile(options Options) *file {
	f := newFile(toolsFile, options)
	for _, m := range d.methods {
		f.add(m.write)
	}
	return f
}

// typesFile holds every type that is not an Input.
func (d *design) typesFile(options Options) *file {
	f := newFile(typesFile, options)
	byName := func(a, b *decl) int { return cmp.Compare(a.name, b.name) }
	for _, declared := range slices.SortedFunc(slices.Values(d.decls), byName) {
		if !declared.isInput() {
			f.add(declared.write)
		}
	}
	return f
}

// file is a Go file that is formatted a declaration at a time, so that a
// catalog of any size never has its whole syntax tree in memory.
type file struct {
	name string
	// head is the comments, the package clause, and the imports that the body has needed so far.
	head *jen.File
	body bytes.Buffer
	// err is the first failure, after which nothing more is added.
	err error
}

func newFile(name string, options Options) *file {
	head := jen.NewFile(options.Package)
	head.HeaderComment("// " + options.Header)
	head.ImportNames(map[string]string{runtimePath: "toolc", bindPath: "bind"})
	return &file{name: name, head: head}
}

// add appends the declarations that write makes, after one empty line.
func (f *file) add(write func(*jen.Group)) {
	if f.err != nil {
		return
	}
	f.body.WriteByte('\n')
	f.err = jen.CustomFunc(jen.Options{Separator: "\n"}, write).RenderWithFile(&f.body, f.head)
	f.body.Truncate(len(bytes.TrimRight(f.body.Bytes(), "\n")))
	f.body.WriteByte('\n')
}

// source returns the file, or nil if nothing was added to it.
func (f *file) source() ([]byte, error) {
	if f.body.Len() == 0 {
		return nil, f.err
	}
	var head bytes.Buffer
	if err := errors.Join(f.err, f.head.Render(&head)); err != nil {
		return nil, err
	}
	return append(groupImports(head.Bytes()), f.body.Bytes()...), nil
}

// groupImports puts an empty line between the standard library and toolc, as goimports would.
func groupImports(head []byte) []byte {
	start := bytes.Index(head, []byte("\t\""+runtimePath))
	followsAnImport := start >= 0 && bytes.HasSuffix(head[:start], []byte("\"\n"))
	if !followsAnImport {
		return head
	}
	return slices.Insert(head, start, '\n')
}
