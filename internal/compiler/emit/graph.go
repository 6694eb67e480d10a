package emit

// breakCycles makes a pointer of each required field by which a struct would contain itself.
func breakCycles(decls []*decl) {
	visited := map[*decl]bool{}
	// enclosing holds the structs that contain the one being visited, and that one itself.
	enclosing := map[*decl]bool{}
	var visit func(*decl)
	visit = func(d *decl) {
		if d == nil || d.kind != structDecl || visited[d] {
			return
		}
		visited[d] = true
		enclosing[d] = true
		for _, f := range d.fields {
			if enclosing[f.typ.decl] {
				f.typ = wrap(pointerTo, f.typ)
			} else {
				visit(f.typ.decl)
			}
		}
		delete(enclosing, d)
	}
	for _, d := range decls {
		visit(d)
	}
}

// markHoldersOfAny sets holdsAny on each type that leads to an any. It starts
// from the types that have one themselves, and works back to those that use them.
func markHoldersOfAny(decls []*decl) {
	var holders []*decl
	users := map[*decl][]*decl{}
	for _, d := range decls {
		for _, part := range d.plainParts() {
			core := part.core()
			if core.builtin == anyType {
				holders = append(holders, d)
			} else if core.decl != nil {
				users[core.decl] = append(users[core.decl], d)
			}
		}
	}
	for ; len(holders) > 0; holders = holders[1:] {
		if d := holders[0]; !d.holdsAny {
			d.holdsAny = true
			holders = append(holders, users[d]...)
		}
	}
}

// plainParts returns the types of a struct's fields, or what a named type is
// made of. A union has none, because it decodes its variants itself.
func (d *decl) plainParts() []*goType {
	if d.kind == namedDecl {
		return []*goType{d.under}
	}
	parts := make([]*goType, 0, len(d.fields)+1)
	for _, f := range d.fields {
		parts = append(parts, f.typ)
	}
	if d.rest != nil {
		parts = append(parts, d.rest)
	}
	return parts
}

// core returns the type inside any pointers, slices and maps. It stops at a Nullable, which decodes its own value.
func (t *goType) core() *goType {
	for t.elem != nil && t.wrapper != nullable {
		t = t.elem
	}
	return t
}
