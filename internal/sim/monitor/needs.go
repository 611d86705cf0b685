package monitor

import (
	"fmt"
	"slices"
	"strings"
)

const dependsOnAnnotation = "config.kubernetes.io/depends-on"

// needsOf returns, for each object, the indexes of those that must exist first:
// its Namespace, its CRD and those in its depends-on annotation.
func needsOf(objects []Object) ([][]int, error) {
	byReference := map[string]int{}
	byDefinedKind := map[groupKind]int{}
	for i, o := range objects {
		if o.Namespace == "" {
			byReference[o.Group()+"/"+o.Kind+"/"+o.Name] = i
		} else {
			byReference[o.Group()+"/namespaces/"+o.Namespace+"/"+o.Kind+"/"+o.Name] = i
		}
		if o.isCRD() {
			byDefinedKind[o.definedKind()] = i
		}
	}

	needs := make([][]int, len(objects))
	for i, o := range objects {
		if namespace, ok := byReference["/Namespace/"+o.Namespace]; ok {
			needs[i] = append(needs[i], namespace)
		}
		if crd, ok := byDefinedKind[o.groupKind()]; ok {
			needs[i] = append(needs[i], crd)
		}
		for reference := range strings.SplitSeq(text(o.Fields, "metadata", "annotations", dependsOnAnnotation), ",") {
			if reference = strings.TrimSpace(reference); reference == "" {
				continue
			}
			need, ok := byReference[reference]
			if !ok {
				return nil, fmt.Errorf("%s: %s names an object that is not in this component", o, dependsOnAnnotation)
			}
			if !slices.Contains(needs[i], need) {
				needs[i] = append(needs[i], need)
			}
		}
	}
	return needs, nil
}
