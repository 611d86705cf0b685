package kinds

import (
	"fmt"
	"strings"
	"sync"
)

// Kind holds what a request for a built-in resource depends on.
type Kind struct {
	// APIVersion and Name are the object's apiVersion and kind. The Name of a
	// Patch is that of the kind it patches.
	APIVersion, Name        string
	Namespaced, List, Patch bool
	// Aliases are the tokens of the kind's other versions.
	Aliases []string
	// Secret names the top-level fields that are always secret.
	Secret []string
}

// Builtin returns the facts about a built-in token. Callers must not modify them.
func Builtin(token string) (Kind, bool) {
	index.once.Do(readIndex)
	kind, ok := index.kinds[token]
	return kind, ok
}

// CheckKnown refuses a token that is malformed, or that names a built-in module
// but none of its kinds. Any kind may exist in other modules.
func CheckKnown(token string) error {
	module, name, err := Parse(token)
	if err != nil {
		return err
	}
	if !isBuiltin(token) && index.modules[module] {
		return fmt.Errorf("unknown type token %q: %s has no kind %s", token, module, name)
	}
	return nil
}

// Respelt returns the built-in kind that differs from the given one in case alone, or "".
func Respelt(apiVersion, kind string) string {
	token := Token(apiVersion, kind)
	if module, _, _ := Parse(token); !isBuiltin(token) && index.modules[module] {
		for other, builtin := range index.kinds {
			if !builtin.Patch && strings.EqualFold(other, token) {
				return builtin.Name
			}
		}
	}
	return ""
}

func isBuiltin(token string) bool {
	_, ok := Builtin(token)
	return ok
}

var index struct {
	once    sync.Once
	kinds   map[string]Kind
	modules map[string]bool
}

// readIndex reads lines of five columns: module, kind, scope (or List), the
// modules of the kind's aliases, and its secret fields.
func readIndex() {
	index.kinds, index.modules = map[string]Kind{}, map[string]bool{}
	for line := range strings.Lines(indexText) {
		columns := strings.Split(strings.TrimSuffix(line, "\n"), "|")
		module, name, scope := columns[0], columns[1], columns[2]
		index.modules[module] = true
		add := func(suffix string) {
			kind := Kind{
				APIVersion: APIVersion(module), Name: name,
				Namespaced: scope == "Namespaced", List: scope == "List", Patch: suffix != "",
				Aliases: strings.Fields(columns[3]), Secret: strings.Fields(columns[4]),
			}
			for i, alias := range kind.Aliases {
				kind.Aliases[i] = Token(alias, name+suffix)
			}
			index.kinds[Token(module, name+suffix)] = kind
		}
		add("")
		if scope != "List" {
			add("Patch")
		}
	}
}
