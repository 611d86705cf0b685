package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/plan"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

// sentences holds the text of each cause. FIELDS, OTHER, OBJECT and MESSAGE come from the reason, and RESOURCE from its step.
var sentences = map[plan.Cause]string{
	plan.FieldForces:        "A change of FIELDS forces a replacement.",
	plan.ReplaceOnChanges:   "The option ReplaceOnChanges lists FIELDS.",
	plan.ReplacementTrigger: "The option ReplacementTrigger has a new value.",
	plan.ReplacedWith:       "OTHER is replaced, and the option ReplaceWith or DeletedWith names it.",
	plan.UsesDeleted:        "It is deleted along with OTHER, because its FIELDS uses an output of that resource.",
	plan.OtherCluster:       "Its provider leads to another cluster, by the setting FIELDS.",
	plan.ReleaseReplaced:    "OTHER is replaced.",

	plan.Contained:   "Kubernetes deletes it along with OBJECT.",
	plan.TakenOver:   "It passes to RESOURCE, and then Pulumi deletes it as the object of the old resource, OTHER.",
	plan.Retained:    "The old object stays in the cluster, by RetainOnDelete or by Helm's rules.",
	plan.DeletedWith: "The old object stays in the cluster: by the option DeletedWith, Pulumi expects it to go with OTHER.",
	plan.NowRead:     "The program only reads the object, which stays in the cluster.",
	plan.PatchEnds:   "The Patch gives up its fields, and the object stays. That fails if one of them is required.",

	plan.ServerRefuses:   "The API server refuses the update: MESSAGE",
	plan.ProviderRefuses: "Pulumi refuses the resource: MESSAGE.",
	plan.Protected:       "Pulumi does not delete or replace a resource that has the option Protect. Deploy it without that option first.",
	plan.Exists:          "The object exists, so the resource RESOURCE cannot create it. It belongs to OTHER, which Pulumi would delete only afterwards.",
	plan.AliasConflict:   "Its alias names an old resource that OTHER claims too. Remove one of the two claims.",
	plan.AliasOfRelease:  "Its alias names OTHER. A Release and an object cannot take over each other's state, and the provider crashes on that. Remove the alias.",
	plan.StillImported:   "Pulumi does not replace a resource that has the option Import. Remove that option.",

	plan.Adopted:  "It passes from OTHER to RESOURCE.",
	plan.Upgraded: "Helm upgrades the release, because of a change of FIELDS. Its objects stay as they are.",

	plan.TemplatesOnly: "The chart of RESOURCE gives other objects, but Pulumi does not upgrade a Release until its version, values or other inputs change.",
	plan.CRDsStay:      "The chart of RESOURCE has new or changed files in its crds folder, which a Helm upgrade does not apply.",
	plan.NothingMoves: "RESOURCE has a new FIELDS. Pulumi cannot tell whether that leads to another cluster, so it moves no object, " +
		"and sends later changes to wherever the new setting leads. Set clusterIdentifier on the provider to tell it.",
}

func (d *description) reason(s plan.Step, reason plan.Reason) string {
	text, self, other, container := sentences[reason.Cause], "The default provider", "", ""
	switch {
	case reason.Cause == plan.HasContents && s.Old.GroupKind() == object.NamespaceKind:
		text = "Kubernetes deletes everything in the namespace, including what this program does not manage."
	case reason.Cause == plan.HasContents:
		text = "Kubernetes deletes every object of this kind, including those that this program does not manage."
	case reason.Cause == plan.Exists && reason.Other.URN == s.Resource.URN:
		text = "The new object cannot be created, because the old one has its name and is still there."
	case reason.Cause == plan.Exists && reason.Other.Type == provider.ReleaseType && s.Resource.Type != provider.ReleaseType:
		text += " No alias can move an object out of a Release."
	}
	if s.Resource != nil {
		self = nameOf(s.Resource)
	}
	if reason.Other != nil {
		other = nameOf(reason.Other)
		if reason.Cause == plan.Exists || reason.Cause == plan.TakenOver || reason.Cause == plan.Adopted { // the two may differ only in their parents
			self, other = self+parentOf(s.Resource), other+parentOf(reason.Other)
		}
	}
	if reason.Object != nil {
		container = d.title(reason.Object)
	}
	fields := strings.Join(reason.Fields, " and ")
	return strings.NewReplacer("FIELDS", fields, "OTHER", other, "OBJECT", container, "MESSAGE", reason.Message, "RESOURCE", self).Replace(text)
}

func parentOf(r *engine.Resource) string {
	if r.Parent == nil {
		return ""
	}
	return " in " + nameOf(r.Parent)
}

// adviceOf writes an alias as Go that is right for every stack.
func adviceOf(advice plan.Advice) Advice {
	r, alias := advice.Resource, advice.Alias
	stack := string(resource.URN(r.URN).Stack())
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(stack) + `\b`)
	withStack := func(parts ...string) string {
		for i, part := range parts {
			parts[i] = strconv.Quote(part)
		}
		return strings.TrimSuffix(strings.TrimPrefix(strings.Join(parts, " + ctx.Stack() + "), `"" + `), ` + ""`)
	}
	// write takes the old name in the parts between which the stack's name goes.
	write := func(name ...string) string {
		if urn := resource.URN(alias.URN); urn != "" {
			name[0] = fmt.Sprintf("::%s::%s::%s", urn.Project(), urn.QualifiedType(), name[0])
			return "pulumi.Alias{URN: pulumi.URN(" + withStack(append([]string{"urn:pulumi:"}, name...)...) + ")}"
		}
		var fields []string
		if alias.Name != "" {
			fields = append(fields, "Name: pulumi.String("+withStack(name...)+")")
		}
		if alias.Type != "" {
			fields = append(fields, fmt.Sprintf("Type: pulumi.String(%q)", alias.Type))
		}
		if alias.Project != "" {
			fields = append(fields, fmt.Sprintf("Project: pulumi.String(%q)", alias.Project))
		}
		if alias.NoParent {
			fields = append(fields, "NoParent: pulumi.Bool(true)")
		}
		return "pulumi.Alias{" + strings.Join(fields, ", ") + "}"
	}

	name := alias.Name
	if alias.URN != "" {
		name = resource.URN(alias.URN).Name()
	}
	result := Advice{Resource: nameOf(r), URN: r.URN, Aliases: []string{write(word.Split(name, -1)...)}}
	// The stack's name may be in the old name by chance. An alias that matches nothing does no harm.
	if word.MatchString(name) && !word.MatchString(r.Name) {
		result.Aliases = append(result.Aliases, write(name))
	}
	if r.Position.Source != "" {
		result.Position = r.Position.String()
	}
	return result
}
