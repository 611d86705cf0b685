package engine

// WaitsFor reports whether Pulumi finishes other before it starts r, which are both resources of the result.
// A component counts as finished once its children are.
func (result *Result) WaitsFor(r, other *Resource) bool {
	children := map[*Resource][]*Resource{}
	for _, child := range result.Resources {
		children[child.Parent] = append(children[child.Parent], child)
	}

	finished, started := map[*Resource]bool{}, map[*Resource]bool{}
	var start, finish func(*Resource)
	start = func(r *Resource) {
		if r == nil || started[r] {
			return
		}
		started[r] = true
		for _, dependency := range r.Dependencies {
			finish(dependency)
		}
		finish(r.Provider)
		// A child needs its parent's URN. The program gets that of a custom resource or a remote
		// component when it is finished, but the plugin that expands a component has it from the start.
		if parent := r.Parent; parent != nil && (parent.Custom || parent.Remote && !r.constructed) {
			finish(parent)
		} else {
			start(parent)
		}
	}
	finish = func(r *Resource) {
		if r == nil || finished[r] {
			return
		}
		finished[r] = true
		start(r)
		for _, child := range children[r] {
			// Only the manifest components are local and yet named in a dependency: see children.Gate.
			if child.constructed || !r.Custom && !r.Remote && child.Custom {
				finish(child)
			}
		}
	}
	start(r)

	// Pulumi's SDK sends a dependency on a local component as dependencies on its children.
	var count func(*Resource) (done, all int)
	count = func(r *Resource) (done, all int) {
		if finished[r] {
			return 1, 1
		} else if r.Custom || r.Remote {
			return 0, 1
		}
		for _, child := range children[r] {
			d, a := count(child)
			done, all = done+d, all+a
		}
		return done, all
	}
	done, all := count(other)
	return done > 0 && done == all
}
