package emit

// An outputType is one Output type that a package declares.
type outputType struct{ Name, Element string }

// Outputs returns all of the package's Output types.
func (pkg *goPackage) Outputs() []outputType {
	var all []outputType
	for _, e := range pkg.Enums {
		all = append(all, outputType{e.Name + "Output", e.Name}, outputType{e.Name + "PtrOutput", "*" + e.Name})
	}
	spell := speller{pkg}
	addVariants := func(n *named) {
		variants := []goType{{named: n}}
		if n.HasPtr {
			variants = append(variants, variants[0].with(ptrLayer))
		}
		for _, t := range append(variants, n.Containers()...) {
			all = append(all, outputType{spell.output(t), spell.plain(t)})
		}
	}
	for _, r := range pkg.Resources {
		addVariants(r.named)
	}
	for _, s := range pkg.Structs {
		addVariants(s)
	}
	return all
}
