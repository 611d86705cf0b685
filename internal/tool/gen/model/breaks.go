package model

import (
	"fmt"
	"slices"
)

// Breaks lists the ways in which a program written against the old model would fail to compile with the
// new one, or would send something else. Additions, descriptions and deprecations are not among them.
func Breaks(old, now API) []string {
	var b breaks
	for _, name := range Names(old) {
		if now[name] == nil {
			b.add(name, "is gone")
		} else {
			b.module(old[name], now[name])
		}
	}
	return b
}

type breaks []string

func (b *breaks) add(name, problem string) { *b = append(*b, name+" "+problem) }

func (b *breaks) same(name, fact string, old, now any) {
	if old != now {
		b.add(name, fmt.Sprintf("changes its %s from %v to %v", fact, old, now))
	}
}

func (b *breaks) kept(name, what string, old, now []string) {
	for _, value := range old {
		if !slices.Contains(now, value) {
			b.add(name, "loses the "+what+" "+value)
		}
	}
}

func (b *breaks) module(old, now *Module) {
	b.same(old.Name, "folder", old.Dir, now.Dir)
	b.same(old.Name, "package name", old.Package, now.Package)
	b.kept(old.Name, "type", Names(old.Objects), Names(now.Objects))
	b.kept(old.Name, "resource", Names(old.Resources), Names(now.Resources))
	b.fields(old.Name+":config", old.Config, now.Config)
	for _, name := range Names(old.Enums) {
		b.kept(old.Name+":"+name, "value", old.Enums[name], now.Enums[name])
	}
	for _, name := range Names(old.Objects) {
		if now.Objects[name] != nil {
			b.object(old.Name+":"+name, old.Objects[name], now.Objects[name])
		}
	}
	for _, name := range Names(old.Resources) {
		if before, after := old.Resources[name], now.Resources[name]; after != nil {
			b.same(old.Name+":"+name, "form", before.Form, after.Form)
			b.fields(old.Name+":"+name, before.Inputs, after.Inputs)
			b.fields(old.Name+":"+name+" (outputs)", before.Outputs, after.Outputs)
		}
	}
}

func (b *breaks) object(name string, old, now *Object) {
	// The plain struct of a kind has another Go name than that of any other object.
	b.same(name, "`kind`", old.Kind != nil, now.Kind != nil)
	b.same(name, "`list`", old.List, now.List)
	if old.Kind != nil && now.Kind != nil {
		b.same(name, "scope", old.Kind.Scope, now.Kind.Scope)
		b.same(name, "writable status", old.Kind.WritableStatus, now.Kind.WritableStatus)
		b.kept(name, "alias", old.Kind.Aliases, now.Kind.Aliases)
	}
	b.fields(name, old.Fields, now.Fields)
}

func (b *breaks) fields(owner string, old, now Fields) {
	b.kept(owner, "field", Names(old), Names(now))
	for _, wire := range Names(now) {
		name, before, after := owner+"."+wire, old[wire], now[wire]
		if before == nil {
			if after.Required {
				b.add(name, "is new and required")
			}
			continue
		}
		b.same(name, "type", before.Type, after.Type)
		b.same(name, "`required`", before.Required, after.Required)
		b.same(name, "`secret`", before.Secret, after.Secret)
		b.same(name, "constant value", before.Const, after.Const)
		b.same(name, "environment variable", before.Env, after.Env)
		b.same(name, "JSON name", before.JSON, after.JSON)
		b.same(name, "Go name", before.GoName, after.GoName)
	}
}
