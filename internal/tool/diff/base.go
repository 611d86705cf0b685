package diff

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// prepareBase gives the copy of the base what belongs to this machine rather than to the branch. Nothing writes to the copy after that.
func (r *run) prepareBase(ctx context.Context) error {
	r.sameCode = r.repository.Matches(ctx, r.commit, "*.md")
	if err := r.files.RelocateFiles(ctx); err != nil {
		return err
	}
	for _, name := range r.Share {
		dir, err := atomicfs.Real(filepath.Dir(name)) // the last element may be a link
		if err == nil {
			err = r.files.Share(filepath.Join(dir, filepath.Base(name)))
		}
		if err != nil {
			return fmt.Errorf("cannot share %s with the base: %w", name, err)
		}
	}
	env, linked := r.relocatedEnv(), map[string]bool{}
	for _, p := range r.projects {
		if p.baseRoot == "" || p.Err != nil {
			continue
		}
		if err := r.shareSettings(ctx, p); err != nil {
			return err
		}
		workFile, err := r.workFileOf(ctx, p)
		if err == nil && !linked[workFile] {
			linked[workFile], err = true, r.files.LinkModules(ctx, workFile)
		}
		if err != nil {
			return err
		}
		if p.baseEnv = slices.Clip(env); workFile != "" && filepath.IsAbs(os.Getenv("GOWORK")) {
			inBase := r.files.Path(workFile)
			if !exists(inBase) {
				inBase = "off"
			}
			p.baseEnv = append(p.baseEnv, "GOWORK="+inBase)
		}
	}
	return r.files.Seal()
}

// shareSettings gives the base each stack file that Git ignores.
func (r *run) shareSettings(ctx context.Context, p *pair) error {
	for _, stack := range slices.Concat(p.Stacks, p.Others) {
		if file := stackFile(p.headRoot, stack); p.headRoot != "" && exists(file) && !exists(r.files.Path(file)) && r.repository.Ignores(ctx, file) {
			r.report.Notes = append(r.report.Notes, fmt.Sprintf("Git ignores %s, so the base uses its present content too.", filepath.Base(file)))
			if err := r.files.Share(file); err != nil {
				return err
			}
		}
	}
	return nil
}

// relocatedEnv returns the variables that name a path in the repository, such as GITHUB_WORKSPACE, with that path in the copy.
// Those that say where tools and caches are stay as they are.
func (r *run) relocatedEnv() (env []string) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		ofTools := slices.Contains([]string{"HOME", "PATH", "PWD", "TMPDIR", "KUBECONFIG"}, name) || strings.HasPrefix(name, "GO") || strings.HasPrefix(name, "XDG_")
		if relocated := r.files.Relocate(variable); relocated != variable && !ofTools {
			env = append(env, relocated)
		}
	}
	return env
}

// workFileOf returns the go.work that the go command uses for a project in the working tree, or "".
func (r *run) workFileOf(ctx context.Context, p *pair) (string, error) {
	dir := r.repository.Root
	if p.headRoot != "" {
		dir = p.headRoot
	}
	name, err := gocmd.Go{Dir: dir}.Workspace(ctx)
	if err != nil || name == "" {
		return "", err
	}
	folder, err := atomicfs.Real(filepath.Dir(name))
	return filepath.Join(folder, filepath.Base(name)), err
}

// restorePaths applies original to each URN and string of the base's run. That runs in another folder,
// and a program can put its folder into a value, or into the name of a manifest's resource.
func restorePaths(result *program.Result, original func(string) string) {
	inValue := func(fields map[string]any) map[string]any {
		fields, _ = value.Rewrite(fields, func(v any) any {
			if text, ok := v.(string); ok {
				return original(text)
			}
			return v
		}).(map[string]any)
		return fields
	}
	for _, r := range result.Resources {
		r.URN, r.Name, r.Inputs = original(r.URN), original(r.Name), inValue(r.Inputs)
	}
	for i, o := range result.Objects {
		o.Source.Source = original(o.Source.Source)
		result.Objects[i] = o.WithFields(inValue(o.Fields))
	}
	for key, text := range result.Stack.Config { // the default provider reads this map
		result.Stack.Config[key] = original(text)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
