package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/lazyk8s/lazyk8s/dev/cluster"
)

// measurePreviews times whole runs of "pulumi preview", with the real engine, plugin and API server.
func (w *workspace) measurePreviews(p program) (err error) {
	scratch, err := os.MkdirTemp(w.dir, "cluster-")
	if err != nil {
		return err
	}
	path := os.Getenv("PATH")
	defer func() { err = errors.Join(err, os.RemoveAll(scratch), os.Setenv("PATH", path)) }()
	if err := cluster.Isolate(scratch); err != nil {
		return err
	}
	servers, err := cluster.Start(scratch)
	if err != nil {
		return err
	}
	defer servers.Stop()

	for _, s := range sides {
		t := w.newWarmTarget(p, s, false)
		pulumi := func(args ...string) cost {
			env := append(t.env(), "PULUMI_BACKEND_URL=file://"+t.project, "PULUMI_HOME="+filepath.Join(t.project, ".home"))
			return t.do(func() (cost, error) {
				return w.run(t.project, env, append([]string{"pulumi", "--non-interactive"}, args...)...)
			})
		}
		pulumi("stack", "init", "bench")
		t.use(floor)
		pulumi("preview") // this loads the engine and the plugin from disk
		t.use(p)
		t.record(previewFirst, pulumi("preview").wall)
		for range rebuilds {
			t.edit()
			t.record(previewEdit, pulumi("preview").wall)
			t.record(previewUnchanged, pulumi("preview").wall)
		}
		if t.err != nil {
			return t.err
		}
	}
	return nil
}
