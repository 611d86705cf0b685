package diff

import (
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
)

// A Side is the result of one run of a program.
type Side struct {
	Resources []*engine.Resource
	Objects   []provider.Object
	// Config has the settings of the default provider, among others.
	Config map[string]string
	// Ciphertexts holds the stored form of each configuration value that could not be decrypted.
	Ciphertexts map[string]string
	// Incomplete is as in [program.Result].
	Incomplete []string
}

func sideOf(result *program.Result) Side {
	var incomplete []string
	for _, g := range result.Gaps() {
		if g.Kind == gap.MissingObjects {
			incomplete = append(incomplete, g.Text())
		}
	}
	return Side{result.Resources, result.Objects, result.Stack.Config, result.Stack.Ciphertexts, incomplete}
}

// withText applies rewrite to each URN and string. The base runs in another folder, and a program
// can put its folder into a value, or into the name of a manifest's resource.
func (s Side) withText(rewrite func(string) string) Side {
	inValue := func(fields map[string]any) map[string]any {
		fields, _ = value.Rewrite(fields, func(v any) any {
			if text, ok := v.(string); ok {
				return rewrite(text)
			}
			return v
		}).(map[string]any)
		return fields
	}
	for _, r := range s.Resources {
		r.URN, r.Name, r.Inputs = rewrite(r.URN), rewrite(r.Name), inValue(r.Inputs)
	}
	for i, o := range s.Objects {
		s.Objects[i] = o.WithFields(inValue(o.Fields))
	}
	return s
}

// clusterSettings are the settings of a Kubernetes provider that say which cluster it talks to.
var clusterSettings = []string{"cluster", "clusterIdentifier", "context", "kubeconfig"}

// cluster returns those settings of an object's provider.
func (s Side) cluster(o *provider.Object) map[string]any {
	settings := map[string]any{}
	for _, name := range clusterSettings {
		key := provider.Package + ":" + name
		if o.Resource.Provider != nil {
			settings[name] = o.Resource.Provider.Inputs[name]
		} else if _, encrypted := s.Ciphertexts[key]; encrypted {
			settings[name] = value.Unknown{Encrypted: key}
		} else if text, ok := s.Config[key]; ok {
			settings[name] = text
		}
	}
	return settings
}
