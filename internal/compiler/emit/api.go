package emit

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
)

// API is what bindings export. It is read from their source, so it is as true
// of a directory that an earlier release generated as of what [Go] has just made.
type API struct {
	// Symbols are in the order of their declarations.
	Symbols []*Symbol
	byName  map[string]*Symbol
}

// Lookup returns the symbol of this name, or nil.
func (a *API) Lookup(name string) *Symbol { return a.byName[name] }

// SymbolKind is what a message calls a symbol.
type SymbolKind string

// The kinds of symbol.
const (
	Type            SymbolKind = "type"
	Field           SymbolKind = "field"
	Method          SymbolKind = "method"
	InterfaceMethod SymbolKind = "handler method"
	Constant        SymbolKind = "constant"
	Function        SymbolKind = "function"
)

// Symbol is one exported identifier.
type Symbol struct {
	Kind SymbolKind
	// Name has the type in front for a field or a method: "Order.ID".
	Name string
	// Owner is the type of which this is a field, a method, a constant or a constructor.
	Owner string
	// Type is as Go writes it, without the names of parameters. For a struct or an interface it is only that word.
	Type string
	// Tool names the first tool that leads to the symbol.
	Tool string

	// servesAll is set for what belongs to no one tool, such as New.
	servesAll bool
	// bodies is what a method's comment says of the types of its other answers.
	bodies string
}

const parseMode = parser.SkipObjectResolution | parser.ParseComments

// ReadAPI lists what Go files, given by name, export for the tools of a catalog.
// What they have only for other tools is left out.
func ReadAPI(files map[string][]byte, c *model.Catalog) (*API, error) {
	if files[clientFile] == nil {
		return nil, errors.New("there is no " + clientFile)
	}
	api := &API{byName: map[string]*Symbol{}}
	for _, name := range FileNames() {
		if files[name] == nil {
			continue
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), name, files[name], parseMode)
		if err != nil {
			return nil, err
		}
		r := apiReader{api: api, file: name, source: files[name], start: parsed.FileStart}
		for _, declaration := range parsed.Decls {
			r.declaration(declaration)
		}
	}
	api.keepOnlyFor(c)
	return api, nil
}

// apiReader adds the symbols of one file.
type apiReader struct {
	api    *API
	file   string
	source []byte
	// start is the position of the first byte of source.
	start token.Pos
	// tool is whose declarations are being read. In the tools file, those follow the constant of its name.
	tool string
}

func (r *apiReader) declaration(declaration ast.Decl) {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		r.function(d)
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch s := spec.(type) {
			case *ast.TypeSpec:
				r.typeSpec(s)
			case *ast.ValueSpec:
				r.constant(s)
			}
		}
	}
}

func (r *apiReader) add(name string, s Symbol) {
	if !token.IsExported(name) {
		return
	}
	s.Name = name
	if s.Kind == Field || s.Kind == Method || s.Kind == InterfaceMethod {
		s.Name = s.Owner + "." + name
	}
	s.Tool = r.tool
	s.servesAll = r.file == clientFile && s.Kind != InterfaceMethod
	if r.file == jobsFile && (s.Type == "interface" || s.Kind == Function) {
		s.Tool, s.servesAll = "", true
	}
	r.api.Symbols = append(r.api.Symbols, &s)
	r.api.byName[s.Name] = &s
}

// text returns an expression as it is written, or "" for none.
func (r *apiReader) text(e ast.Expr) string {
	if e == nil {
		return ""
	}
	return string(r.source[e.Pos()-r.start : e.End()-r.start])
}

func (r *apiReader) constant(spec *ast.ValueSpec) {
	if (r.file == toolsFile || r.file == jobsFile) && len(spec.Values) > 0 {
		r.tool, _ = strconv.Unquote(r.text(spec.Values[0]))
	}
	enum := r.text(spec.Type)
	r.add(spec.Names[0].Name, Symbol{Kind: Constant, Owner: enum, Type: cmp.Or(enum, "untyped")})
}

func (r *apiReader) typeSpec(spec *ast.TypeSpec) {
	name := spec.Name.Name
	switch t := spec.Type.(type) {
	case *ast.StructType:
		r.add(name, Symbol{Kind: Type, Type: "struct"})
		r.members(Field, name, t.Fields)
	case *ast.InterfaceType:
		r.add(name, Symbol{Kind: Type, Type: "interface"})
		r.members(InterfaceMethod, name, t.Methods)
	default:
		r.add(name, Symbol{Kind: Type, Type: r.text(t)})
	}
}

func (r *apiReader) members(kind SymbolKind, owner string, list *ast.FieldList) {
	for _, member := range list.List {
		s := Symbol{Kind: kind, Owner: owner, Type: r.text(member.Type)}
		if function, isMethod := member.Type.(*ast.FuncType); isMethod {
			s.Type = r.signature(function)
			r.turnToJob(function)
		}
		if embedded, isImported := member.Type.(*ast.SelectorExpr); isImported && len(member.Names) == 0 {
			r.add(embedded.Sel.Name, s)
		}
		for _, name := range member.Names {
			r.add(name.Name, s)
		}
	}
}

// turnToJob makes the tool of a JobHandler's method the one whose Input it takes.
func (r *apiReader) turnToJob(method *ast.FuncType) {
	if r.file != jobsFile {
		return
	}
	for _, param := range r.types(method.Params) {
		if input := r.api.Lookup(param); input != nil {
			r.tool = input.Tool
		}
	}
}

func (r *apiReader) function(d *ast.FuncDecl) {
	s := Symbol{Kind: Function, Type: r.signature(d.Type), bodies: bodyNotesIn(d.Doc.Text())}
	// A constructor belongs to the type that it returns.
	owners := r.types(d.Type.Results)
	if d.Recv != nil {
		s.Kind = Method
		owners = r.types(d.Recv)
	}
	if len(owners) > 0 {
		s.Owner = strings.TrimPrefix(owners[0], "*")
	}
	if r.file == pagesFile || r.file == streamsFile {
		r.tool = r.toolCalledBy(d)
	}
	r.add(d.Name.Name, s)
}

// toolCalledBy returns the tool whose constant a method passes to the runtime.
func (r *apiReader) toolCalledBy(d *ast.FuncDecl) string {
	tool := ""
	ast.Inspect(d, func(node ast.Node) bool {
		if id, isIdentifier := node.(*ast.Ident); isIdentifier {
			if s := r.api.Lookup(id.Name); s != nil && s.Kind == Constant {
				tool = s.Tool
			}
		}
		return tool == ""
	})
	return tool
}

func (r *apiReader) signature(f *ast.FuncType) string {
	params := "func(" + strings.Join(r.types(f.Params), ", ") + ")"
	results := r.types(f.Results)
	if len(results) == 1 {
		return params + " " + results[0]
	}
	return params + " (" + strings.Join(results, ", ") + ")"
}

func (r *apiReader) types(list *ast.FieldList) []string {
	if list == nil {
		return nil
	}
	types := make([]string, len(list.List))
	for i, f := range list.List {
		types[i] = r.text(f.Type)
	}
	return types
}
