package provider

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// Prior is what the provider takes from a stack's state when it updates a resource. The keys are the resources' present URNs.
type Prior struct {
	// Names are the names of the objects and Releases that the program does not name.
	Names map[string]string
	// Upgrades holds the Releases that Helm upgrades, each with the values that Helm reuses.
	Upgrades map[string]map[string]any
}

// withName names an object that the program did not name. The name is the provider's
// without its random part, so that it is the same on every run.
func (k *Kubernetes) withName(o Object, resourceName string) (Object, error) {
	if o.Patch || isSet(value.At(o.Fields, "metadata", "name")) || value.IsUnknown(o.Fields["metadata"]) {
		return o, nil
	}
	if isSet(value.At(o.Fields, "metadata", "generateName")) {
		if provider := o.Resource.Provider; k.rendersYAML(provider) {
			return o, errors.New("the provider refuses metadata.generateName when renderYamlToDirectory is set; set metadata.name instead")
		} else if k.uses(provider, serverSideApply) {
			return o, errors.New("the provider refuses metadata.generateName under server-side apply, which is its default; " +
				"set metadata.name, or leave both out so that Pulumi names the object")
		}
		return o, nil
	}
	name, random, err := k.autoname(o.Resource.Type, resourceName)
	if kept, ok := k.opts.Prior.Names[o.Resource.URN]; ok && !o.Listed {
		name = kept
	}
	o = o.withMetadata("name", name)
	o.Autonamed, o.unnamed = random, true
	return o, err
}

// A namingRule is one level of the pulumi:autonaming setting.
type namingRule struct {
	Mode, Pattern        string
	Providers, Resources map[string]namingRule
}

var (
	randomPart     = regexp.MustCompile(`[-._]?\$\{(uuid|(hex|alphanum|string|num)\(\d+\))\}`)
	expressionPart = regexp.MustCompile(`\$\{[^}]*\}`)
)

// namingRule returns the most specific rule of pulumi:autonaming for a type.
func (k *Kubernetes) namingRule(token string) (namingRule, error) {
	var global namingRule
	if setting := k.run.Config["pulumi:autonaming"]; setting != "" && json.Unmarshal([]byte(setting), &global) != nil {
		return global, errors.New("the setting pulumi:autonaming must be a map with a mode or a pattern")
	}
	rule := global
	for _, narrower := range []namingRule{global.Providers[Package], global.Providers[Package].Resources[token]} {
		if narrower.Mode != "" || narrower.Pattern != "" {
			rule = narrower
		}
	}
	return rule, nil
}

// NamesPredictably reports whether pulumi:autonaming gives r's type no random names. The engine then deletes first in every replacement.
func (k *Kubernetes) NamesPredictably(r *engine.Resource) bool {
	rule, _ := k.namingRule(r.Type)
	return rule.Mode == "verbatim" || rule.Mode == "disabled" || rule.Pattern != "" && !randomPart.MatchString(rule.Pattern)
}

// autoname returns the name that the provider gives an object, and reports whether the real one has a random part.
func (k *Kubernetes) autoname(token, resourceName string) (name string, random bool, err error) {
	rule, err := k.namingRule(token)
	switch {
	case err != nil:
		return "", false, err
	case rule.Mode != "" && rule.Pattern != "":
		return "", false, errors.New("the setting pulumi:autonaming has both a mode and a pattern; remove one")
	case rule.Pattern != "":
		return k.expandPattern(rule.Pattern, resourceName)
	case rule.Mode == "disabled":
		return "", false, errors.New("the object has no metadata.name, and the setting pulumi:autonaming is disabled")
	case rule.Mode == "" || rule.Mode == "default" || rule.Mode == "verbatim":
		return resourceName, rule.Mode != "verbatim", nil
	}
	return "", false, fmt.Errorf("the setting pulumi:autonaming has the mode %q; use default, verbatim or disabled", rule.Mode)
}

func (k *Kubernetes) expandPattern(pattern, resourceName string) (name string, random bool, err error) {
	fixed := randomPart.ReplaceAllString(pattern, "")
	if random = fixed != pattern; random {
		fixed = cmp.Or(strings.TrimLeft(fixed, "-._"), "${name}")
	}
	known := map[string]string{"name": resourceName, "organization": k.run.Organization, "project": k.run.Project, "stack": k.run.Stack}
	name = expressionPart.ReplaceAllStringFunc(fixed, func(expression string) string {
		text, ok := known[expression[2:len(expression)-1]]
		if key, isConfig := strings.CutPrefix(expression[:len(expression)-1], "${config."); isConfig {
			if text, ok = k.run.Config[key]; !ok {
				text, ok = k.run.Config[k.run.Project+":"+key]
			}
		}
		if !ok {
			err = fmt.Errorf("the pattern in pulumi:autonaming uses %s, which has no value", expression)
		}
		return text
	})
	return name, random, err
}
