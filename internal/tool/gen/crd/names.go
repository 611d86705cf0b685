package crd

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/mod/module"
)

// A field's name, and its type's, depend on the field's own path and on nothing
// beside it. So a CRD that gains a field renames nothing.

var (
	ordinary     = regexp.MustCompile(`^[a-z][A-Za-z0-9]*(_[a-z][A-Za-z0-9]*)*$`)
	ordinaryKind = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)
	word         = regexp.MustCompile(`[A-Za-z0-9]+`)
)

// identifier capitalises a camelCase or snake_case name. Others could collide once
// converted, as max-age does with maxAge, and so end in a hash of their spelling.
func identifier(name string) string {
	if ordinary.MatchString(name) {
		return capitalise(name)
	}
	return hashed(name)
}

func hashed(name string) string {
	var text string
	for _, w := range word.FindAllString(name, -1) {
		text += capitalise(w)
	}
	if text == "" || text[0] <= '9' {
		text = "X" + text
	}
	// The hash starts with a digit, which no word of an ordinary name does.
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s_%d%x", text, sum[0]%10, sum[1:3])
}

func capitalise(w string) string { return strings.ToUpper(w[:1]) + w[1:] }

func isUnprintable(r rune) bool { return !unicode.IsPrint(r) }

// reserved matches the members of generated types, and the methods whose signatures go vet checks.
var reserved = regexp.MustCompile(`^(To\w*Output(WithContext)?|ApplyT(WithContext)?|Elem|ElementType|OutputState|OtherFields|` +
	`ID|URN|GetProvider|(Custom)?ResourceState|PulumiResource(Name|Type)|` +
	`(Marshal|Unmarshal)(JSON|XML)|Gob(En|De)code|(Read|Unread)(Byte|Rune)|WriteByte)$`)

func fieldName(property string) string {
	name := identifier(property)
	if reserved.MatchString(name) {
		name += "_"
	}
	return name
}

// variant matches the endings of the types that are generated beside a struct.
var variant = regexp.MustCompile(`(Args|Input|Output|Ptr|Array|Map)$`)

// nestedTypeName joins with an underscore, which keeps spec.fooBar apart from spec.foo.bar.
func nestedTypeName(owner, property string) string {
	name := owner + "_" + identifier(property)
	if variant.MatchString(name) {
		name += "_"
	}
	return name
}

// rootTypeName gives the usual CronTabSpec and CronTabStatus, which every kind has claimed.
func rootTypeName(kind, property string, isStruct bool) string {
	if isStruct && (property == "spec" || property == "status") {
		return kind + capitalise(property)
	}
	return nestedTypeName(kind, property)
}

// kindNames holds the names that a group's kinds declare.
type kindNames map[string]bool

// claim returns a kind's Go name, with underscores added until none of its declarations is taken.
func (taken kindNames) claim(kind string) string {
	name := kind
	if !ordinaryKind.MatchString(kind) {
		name = hashed(kind)
	}
	for slices.ContainsFunc(declaredFor(name), func(declared string) bool { return taken[declared] }) {
		name += "_"
	}
	for _, declared := range declaredFor(name) {
		taken[declared] = true
	}
	return name
}

func declaredFor(kind string) []string {
	names := []string{"New" + kind, "Get" + kind, kind + "State"}
	for _, stem := range []string{"", "Type", "Spec", "Status"} {
		names = append(names, kind+stem+"Args")
		for _, layer := range []string{"", "Ptr", "Array", "Map"} {
			names = append(names, kind+stem+layer, kind+stem+layer+"Input", kind+stem+layer+"Output")
		}
	}
	return names
}

var usualVersion = regexp.MustCompile(`^v[0-9][a-z0-9]*$`)

// packageDir has the whole group, since many groups share their first label.
func packageDir(group, version string) string {
	if module.CheckImportPath(group) != nil {
		group = "x_" + group // Windows reserves names such as aux.
	}
	if !usualVersion.MatchString(version) {
		version = "v_" + strings.ReplaceAll(version, "-", "_") // Go reserves names such as main and internal.
	}
	return group + "/" + version
}
