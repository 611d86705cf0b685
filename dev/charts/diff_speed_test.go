package charts

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// manyObjects makes as many Deployments as the setting "count" says. The first twentieth have the setting "image".
const manyObjects = `package main

import (
	"fmt"

	"` + module + `/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

type m = map[string]any

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		count := config.RequireInt(ctx, "count")
		for i := range count {
			name, image := fmt.Sprint("web-", i), "nginx:1.26"
			if i < count/20 {
				image = config.Require(ctx, "image")
			}
			labels, containers := m{"app": name}, []any{m{"name": "web", "image": image, "ports": []any{m{"containerPort": 80}}}}
			spec := m{"selector": m{"matchLabels": labels}, "template": m{"metadata": m{"labels": labels}, "spec": m{"containers": containers}}}
			if _, err := kubernetes.NewResource(ctx, "kubernetes:apps/v1:Deployment", name, kubernetes.UntypedArgs{"metadata": m{"name": name}, "spec": spec}); err != nil {
				return err
			}
		}
		return nil
	})
}
`

// changedRepository returns a repository in which each stack of each project has a new image that is not committed.
func changedRepository(b *testing.B, count int, projects, stacks []string) string {
	content, settings := files{}, map[string]string{}
	for _, project := range projects {
		content[project+"/main.go"], content[project+"/Pulumi.yaml"] = manyObjects, "{name: "+project+", runtime: go}"
		for _, stack := range stacks {
			name := project + "/Pulumi." + stack + ".yaml"
			content[name] = fmt.Sprintf("config: {%s:count: %d, %[1]s:image: 'nginx:1.26'}", project, count)
			settings[name] = strings.Replace(content[name], "1.26", "1.27", 1)
		}
	}
	dir := userModule(b, content)
	b.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for _, args := range []string{"init", "add --all", "-c user.name=test -c user.email=test@example.com commit --message=base"} {
		_, err := run(dir, "git", strings.Fields(args)...)
		check(b, err)
	}
	for name, text := range settings {
		check(b, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

// compareTimes runs a command line of lazyk8s, and the others one after another, in turn. It reports the ratio of their times.
func compareTimes(b *testing.B, dir, line, want string, others ...string) {
	command, err := buildCommand()
	check(b, err)
	timed := func(want string, lines ...string) time.Duration {
		start := time.Now()
		for _, line := range lines {
			out, err := run(dir, command, strings.Fields(line)...)
			if check(b, err); !strings.Contains(string(out), want) {
				b.Fatalf("%s did not print %q:\n%.2000s", line, want, out)
			}
		}
		return time.Since(start)
	}
	timed(want, line) // to fill the caches
	timed("", others...)
	var own, other time.Duration
	for b.Loop() {
		own, other = own+timed(want, line), other+timed("", others...)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(own.Seconds()/float64(b.N), "s/diff")
	b.ReportMetric(other.Seconds()/float64(b.N), "s/others")
	b.ReportMetric(own.Seconds()/other.Seconds(), "ratio")
}

// BenchmarkDiff compares a warm diff with two renders. The budget is a ratio of 1.3, and ten times the time for ten times the objects.
func BenchmarkDiff(b *testing.B) {
	for _, count := range []int{500, 5000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			dir := changedRepository(b, count, []string{"shop"}, []string{"dev"})
			compareTimes(b, dir, "diff shop --base=HEAD --exit-code=false", fmt.Sprint(count/20, " changed"), "render shop", "render shop")
		})
	}
}

// BenchmarkDiffOfARepository compares "diff ./..." with a loop over its six stacks. The budget is a ratio of 0.6.
func BenchmarkDiffOfARepository(b *testing.B) {
	projects, stacks := []string{"platform", "shop"}, []string{"dev", "prod", "staging"}
	var loop []string
	for _, project := range projects {
		for _, stack := range stacks {
			loop = append(loop, "diff "+project+" --base=HEAD --exit-code=false --stack="+stack)
		}
	}
	compareTimes(b, changedRepository(b, 40, projects, stacks), "diff ./... --base=HEAD --exit-code=false", "Project shop, stack staging: 2 changed", loop...)
}
