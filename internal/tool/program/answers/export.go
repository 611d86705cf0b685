package answers

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
)

// A deployment is the part of an export that matters here.
type deployment struct {
	Secrets   struct{ State struct{ Salt string } } `json:"secrets_providers" yaml:"secrets_providers"`
	Resources []struct {
		URN             resource.URN
		ID              string
		Custom, Delete  bool
		Inputs, Outputs map[string]any
	}
}

// readExport reads the deployment of `pulumi stack export`. Its outputs answer references to its
// stack. If that is the stack being run, its resources also answer for themselves.
func (s *Set) readExport(path string, deployment *deployment) error {
	export := export{entry: s.newEntry("%s: the exported stack", path), path: path, passphrase: project.NewPassphrase(deployment.Secrets.State.Salt)}
	for _, r := range deployment.Resources {
		if !r.URN.IsValid() {
			return errors.New("a resource has no valid URN; pass the unchanged output of 'pulumi stack export'")
		}
		name := stackName{project: string(r.URN.Project()), stack: string(r.URN.Stack())}
		export.description = fmt.Sprintf("%s: the export of stack %s/%s", path, name.project, name.stack)
		own := name.matches(stackName{project: s.stack.Project, stack: s.stack.Name})
		kind := &engine.Resource{Type: string(r.URN.Type()), Custom: r.Custom}
		switch {
		case r.Delete: // the old half of a replacement
		case r.URN.QualifiedType() == resource.RootStackType:
			s.stacks = append(s.stacks, stackOutputs{export.entry, name, export.fields(r.Outputs)})
		case !own || kind.IsProvider():
		case provider.IsObject(kind):
			export.used.Store(true)
			s.Deployed[string(r.URN)] = export.fields(r.Outputs)
		case r.Custom || kind.Package() != provider.Package: // a chart or manifest is always expanded afresh
			outputs := export.fields(r.Outputs)
			if r.ID != "" {
				outputs["id"] = r.ID
			}
			s.resources = append(s.resources, resourceOutputs{entry: export.entry, urn: string(r.URN), inputs: export.fields(r.Inputs), outputs: outputs})
		}
	}
	return nil
}

// An export decodes the values of one exported stack.
type export struct {
	*entry
	path       string
	passphrase project.Passphrase
}

// fields decodes inputs or outputs. It leaves out, and so makes unknown, each one that holds
// something that a program cannot be given here: a secret that stays encrypted, an asset or a resource.
func (e export) fields(stored map[string]any) map[string]any {
	fields := map[string]any{}
	for key, field := range stored {
		if converted, err := value.FromJSON(field); err == nil {
			fields[key] = value.Rewrite(converted, e.decode)
		}
	}
	maps.DeleteFunc(fields, func(_ string, field any) bool { return value.Contains[value.Unknown](field) })
	return fields
}

func (e export) decode(v any) any {
	fields, _ := v.(map[string]any)
	switch fields[sig.Key] {
	case nil:
		return v
	case sig.Secret:
		text, shown := fields["plaintext"].(string)
		if !shown {
			var err error
			if text, err = e.passphrase.Decrypt(value.Text(fields, "ciphertext")); err != nil {
				e.caveat = fmt.Sprintf("cannot decrypt the secrets in %s, because %v. They are unknown, unless you export the stack with --show-secrets.", e.path, err)
				break
			}
		}
		var plain any
		if json.Unmarshal([]byte(text), &plain) == nil {
			return value.Conceal(value.Rewrite(plain, e.decode))
		}
	}
	return value.Unknown{}
}
