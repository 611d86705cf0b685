package slim

import (
	"go/ast"
	"slices"
)

// A walk marks what a program can reach.
type walk struct {
	uses
	packages map[string]*generatedPackage
}

// reach sets the level of every declaration and kind.
func reach(packages []*generatedPackage, used uses) {
	w := walk{uses: used, packages: map[string]*generatedPackage{}}
	for _, p := range packages {
		w.packages[p.path] = p
	}
	for s := range used.symbols {
		w.keep(w.find(s))
	}
	for _, p := range packages {
		for _, k := range p.kinds {
			// Only objects can stand in: a provider's or a component's type does more than carry a token.
			if used.allKinds || used.blank[p.path] || !k.isCustomResource() {
				w.keepKind(k)
			}
		}
		for _, output := range p.outputs {
			// The element type is another package's, so any code may come by a value of it.
			if output.family.members[0] == output {
				w.keep(output)
			}
		}
	}
	// A dropped kind keeps its token and its type's name, for manifests and resource references.
	for _, p := range packages {
		for _, k := range p.kinds {
			if !k.kept {
				k.resource.kept = shape
				if method := k.resource.elementType(); method != nil {
					method.kept = whole
				}
			}
		}
	}
}

func (w walk) find(s symbol) *declaration {
	if p := w.packages[s.path]; p != nil {
		return p.byName[s.name]
	}
	return nil
}

// keep keeps a declaration's family, and what that needs.
func (w walk) keep(d *declaration) {
	if d == nil || d.kept == whole {
		return
	}
	for _, member := range d.family.members {
		member.kept = whole
	}
	for _, member := range d.family.members {
		if fields := member.asStruct(); fields != nil {
			for _, f := range fields.Fields.List {
				w.keepField(member, f, w.allFields || w.selects(f))
			}
		} else {
			w.keepAllIn(member, member.syntax)
		}
		for _, method := range member.methods {
			if w.allMethods || w.members[method.methodName()] || !method.isAccessor() {
				method.kept = whole
				w.keepAllIn(method, method.syntax)
			}
		}
	}
	for _, k := range d.family.kinds {
		w.keepKind(k)
	}
}

func (w walk) keepAllIn(owner *declaration, node ast.Node) {
	for s := range owner.file.symbols(owner.pkg.path, node) {
		w.keep(w.find(s))
	}
}

// keepField keeps a field's type. If the program never takes the field's value, the type's shape is enough.
func (w walk) keepField(owner *declaration, f *ast.Field, isTaken bool) {
	for s := range owner.file.symbols(owner.pkg.path, f.Type) {
		d := w.find(s)
		if d == nil || d.kept == whole {
			continue
		}
		methods, fields := d.asInterface(), d.asStruct()
		switch {
		case isTaken || len(d.methods) > 0 || methods == nil && fields == nil,
			methods != nil && slices.ContainsFunc(methods.Methods.List, w.selects):
			w.keep(d)
		case d.kept == dropped:
			d.kept = shape
			if fields != nil {
				for _, inner := range fields.Fields.List {
					w.keepField(d, inner, false)
				}
			}
		}
	}
}

// selects reports whether the program names a field or an interface's method.
func (w walk) selects(f *ast.Field) bool {
	return slices.ContainsFunc(f.Names, func(name *ast.Ident) bool { return w.members[name.Name] })
}

func (w walk) keepKind(k *kind) {
	if !k.kept {
		k.kept = true
		w.keepAllIn(k.resource.pkg.table, k.entry)
	}
}

func (k *kind) isCustomResource() bool {
	if fields := k.resource.asStruct(); fields != nil && len(fields.Fields.List) > 0 {
		state, ok := fields.Fields.List[0].Type.(*ast.SelectorExpr)
		return ok && state.Sel.Name == "CustomResourceState"
	}
	return false
}
