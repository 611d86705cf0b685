// Package answers reads the files of the --values flag, which supply what only a cloud or a cluster
// knows. A file is either the output of `pulumi stack export`, or the short form in docs/unknowns.md.
package answers

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
)

// A Set holds the answers of some files for one stack. It implements [engine.Answers].
// Where several answers fit, the last one wins.
type Set struct {
	// Cluster and Deployed are for the simulated provider's options of those names.
	Cluster  []map[string]any
	Deployed map[string]map[string]any

	stack     *project.Stack
	stacks    []stackOutputs
	resources []resourceOutputs
	functions []functionResult
	entries   []*entry
}

// An entry is something that the user supplied, and expects to be used.
type entry struct {
	description string
	used        atomic.Bool
	// caveat is a warning to give if the entry is used.
	caveat string
}

type stackOutputs struct {
	*entry
	name    stackName
	outputs map[string]any
}

// A resourceOutputs is for one URN if it came from an export, and otherwise for a type and name.
type resourceOutputs struct {
	*entry
	urn, token, name string
	inputs, outputs  map[string]any
}

type functionResult struct {
	*entry
	token        string
	args, result map[string]any
}

// Load reads the files.
func Load(paths []string, stack *project.Stack) (*Set, error) {
	s := &Set{stack: stack, Deployed: map[string]map[string]any{}}
	for _, path := range paths {
		if err := s.read(path); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Set) newEntry(format string, args ...any) *entry {
	e := &entry{description: fmt.Sprintf(format, args...)}
	s.entries = append(s.entries, e)
	return e
}

// Outputs implements [engine.Answers].
func (s *Set) Outputs(r *engine.Resource) map[string]any {
	if r.Type == engine.StackReferenceType {
		wanted := s.parseStackName(r.ID)
		for _, stack := range slices.Backward(s.stacks) {
			if stack.name.matches(wanted) {
				stack.used.Store(true)
				return map[string]any{"name": r.ID, "outputs": stack.outputs}
			}
		}
	}
	for _, resource := range slices.Backward(s.resources) {
		if resource.urn == r.URN || slices.Contains(r.Aliases, resource.urn) || resource.token == r.Type && resource.name == r.Name {
			resource.used.Store(true)
			return resource.current(r.Inputs)
		}
	}
	return nil
}

// current returns the outputs without those that only repeat a simple input which the program has changed since.
func (r resourceOutputs) current(inputs map[string]any) map[string]any {
	outputs := map[string]any{}
	for key, output := range r.outputs {
		switch old := value.Reveal(r.inputs[key]); old.(type) {
		case string, float64, bool:
			if inputs[key] != nil && value.Reveal(inputs[key]) != old {
				continue
			}
		}
		outputs[key] = output
	}
	return outputs
}

// Result implements [engine.Answers].
func (s *Set) Result(call engine.Call) (map[string]any, error) {
	for _, function := range slices.Backward(s.functions) {
		if function.token == call.Token && includes(value.Reveal(call.Args), value.Reveal(function.args)) {
			function.used.Store(true)
			return function.result, nil
		}
	}
	return nil, nil
}

// includes reports whether got equals want, except for keys that only its maps have.
func includes(got, want any) bool {
	wanted, isMap := want.(map[string]any)
	if !isMap {
		return reflect.DeepEqual(got, want)
	}
	for key, field := range wanted {
		if !includes(value.At(got, key), field) {
			return false
		}
	}
	return true
}

// Warnings names what a finished run never asked for, which is often a typo, and what could not be decrypted.
func (s *Set) Warnings() []string {
	var warnings []string
	for _, e := range s.entries {
		if !e.used.Load() {
			warnings = append(warnings, e.description+" was not used; check its name")
		} else if e.caveat != "" {
			warnings = append(warnings, e.caveat)
		}
	}
	return warnings
}

// A stackName has no organization if that was left out.
type stackName struct{ organization, project, stack string }

// parseStackName reads "organization/project/stack", "organization/stack" or "stack", as Pulumi does.
func (s *Set) parseStackName(name string) stackName {
	switch parts := strings.SplitN(name, "/", 3); len(parts) {
	case 3:
		return stackName{parts[0], parts[1], parts[2]}
	case 2:
		return stackName{parts[0], s.stack.Project, parts[1]}
	}
	return stackName{"", s.stack.Project, name}
}

func (n stackName) matches(other stackName) bool {
	return n.project == other.project && n.stack == other.stack &&
		(n.organization == "" || other.organization == "" || n.organization == other.organization)
}
