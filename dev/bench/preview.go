package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/lazyk8s/lazyk8s/dev/cluster"
)

// measurePreviews times whole runs of "pulumi preview", with the real engine, plugin and API server.
func (w *workspace) measurePreviews(base bases) error {
	if err := cluster.Isolate(w.dir); err != nil {
		return err
	}
	servers, err := cluster.Start(w.dir)
	if err != nil {
		return err
	}
	defer servers.Stop()

	// The first preview of all also loads the engine and the plugin from disk, so it is not counted.
	for i, s := range append([]side{floor, floor}, sides...) {
		program := "web"
		if s == floor {
			program = "floor"
		}
		progress("previews of %s (%s)", program, s)
		t, preview, err := w.newStack(program, s, base)
		if err != nil {
			return err
		}
		steps := []metric{previewFirst}
		for range rebuilds * min(i, 1) {
			steps = append(steps, previewEdit, previewUnchanged)
		}
		for _, step := range steps {
			if step != previewUnchanged {
				err = t.edit()
			}
			c, previewErr := preview()
			if err := errors.Join(err, previewErr); err != nil {
				return err
			}
			if i > 0 {
				w.add(t, step, c.wall)
			}
		}
	}
	return nil
}

// newStack makes a project with an empty stack, and with Pulumi's packages in its build cache.
func (w *workspace) newStack(program string, s side, base bases) (t *target, preview func() (cost, error), err error) {
	if t, err = w.newTarget(program, s); err != nil {
		return nil, nil, err
	}
	t.cache, err = w.newCache(base.of(t))
	if err := errors.Join(err, os.WriteFile(filepath.Join(t.dir, "Pulumi.yaml"), []byte("name: bench\nruntime: go\n"), 0o644)); err != nil {
		return nil, nil, err
	}
	env := append(t.env(), "PULUMI_BACKEND_URL=file://"+t.dir, "PULUMI_HOME="+filepath.Join(t.dir, ".home"))
	_, err = w.run(t.dir, env, "pulumi", "stack", "init", "bench", "--non-interactive")
	if err == nil && s == slim {
		_, err = w.run(t.dir, env, "lazyk8s", "build", "--enable")
	}
	return t, func() (cost, error) { return w.run(t.dir, env, "pulumi", "preview", "--non-interactive") }, err
}
