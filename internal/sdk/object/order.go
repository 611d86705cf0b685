package object

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// DependsOnAnnotation lists other objects of the same component that must be applied first.
const DependsOnAnnotation = "config.kubernetes.io/depends-on"

// IsPrerequisite reports whether [Needs] can name objects of this kind. They need nothing themselves.
func IsPrerequisite(kind GroupKind) bool { return kind == NamespaceKind || kind == DefinitionKind }

// Needs returns, for each object, the indexes of those that it cannot be created
// without: its Namespace and then its CustomResourceDefinition, if they are among the objects.
func Needs(objects []map[string]any) [][]int {
	namespaces, definitions := map[string]int{}, map[GroupKind]int{}
	for i, fields := range objects {
		if id := IDOf(fields); id.GroupKind() == NamespaceKind && id.Name != "" {
			namespaces[id.Name] = i
		} else if definition, ok := DefinitionOf(fields); ok {
			definitions[definition.GroupKind] = i
		}
	}
	needs := make([][]int, len(objects))
	for i, fields := range objects {
		id := IDOf(fields)
		if IsPrerequisite(id.GroupKind()) {
			continue
		}
		if namespace, ok := namespaces[id.Namespace]; ok {
			needs[i] = append(needs[i], namespace)
		}
		if definition, ok := definitions[id.GroupKind()]; ok {
			needs[i] = append(needs[i], definition)
		}
	}
	return needs
}

// AnnotatedNeeds is [Needs] plus the objects in each one's [DependsOnAnnotation].
// Only the components that the provider expands (yaml/v2, helm/v4, kustomize/v2) honour that annotation.
func AnnotatedNeeds(objects []map[string]any) ([][]int, error) {
	byReference := map[string]int{}
	for i, fields := range objects {
		byReference[reference(IDOf(fields))] = i
	}
	needs := Needs(objects)
	for i, fields := range objects {
		for wanted := range strings.SplitSeq(Text(fields, "metadata", "annotations", DependsOnAnnotation), ",") {
			if wanted = strings.TrimSpace(wanted); wanted == "" {
				continue
			}
			need, ok := byReference[wanted]
			if !ok {
				return nil, fmt.Errorf("%s: the annotation %s names an object that is not in this component", IDOf(fields), DependsOnAnnotation)
			}
			if !slices.Contains(needs[i], need) {
				needs[i] = append(needs[i], need)
			}
		}
	}
	return needs, nil
}

// reference returns the text by which [DependsOnAnnotation] names an object.
func reference(id ID) string {
	if id.Namespace == "" {
		return id.Group() + "/" + id.Kind + "/" + id.Name
	}
	return id.Group() + "/namespaces/" + id.Namespace + "/" + id.Kind + "/" + id.Name
}

// A Stage is a place in the order in which kubectl should apply objects.
// The names of rendered files start with it, so the numbers must not change.
type Stage int

// The stages, from first to last.
const (
	StageNamespaces  Stage = 10
	StageDefinitions Stage = 20
	StageSupport     Stage = 30 // what pods refer to or are admitted by
	StageBindings    Stage = 40
	StageServices    Stage = 50 // pods get variables only for Services older than them
	StageWorkloads   Stage = 60
	StageCustom      Stage = 70
	StageWebhooks    Stage = 80 // they block requests until the pods behind them run
	StagePatches     Stage = 90
)

// StageOf returns an object's stage. Its fields cannot tell that it is a patch, so the caller does.
func StageOf(fields map[string]any, patch bool) Stage {
	if patch {
		return StagePatches
	}
	id := IDOf(fields)
	// A custom kind may share a built-in kind's name.
	if _, builtin := kinds.Builtin(id.Token()); !builtin {
		return StageCustom
	}
	switch id.Kind {
	case NamespaceKind.Kind:
		return StageNamespaces
	case DefinitionKind.Kind:
		return StageDefinitions
	case "RoleBinding", "ClusterRoleBinding", "PersistentVolumeClaim":
		return StageBindings
	case "Service":
		return StageServices
	case "Pod", "ReplicationController", "ReplicaSet", "Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob",
		"HorizontalPodAutoscaler", "Ingress":
		return StageWorkloads
	case "APIService", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		return StageWebhooks
	case SecretKind.Kind:
		if Text(fields, "type") == "kubernetes.io/service-account-token" {
			return StageBindings // it is deleted if its ServiceAccount does not exist yet
		}
	}
	return StageSupport
}
