package migrate

import (
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
)

// enterWorkspace has three members: web uses base and the SDK, and job uses base alone. Both reach base by the lines in link.
func enterWorkspace(t *testing.T, link string) {
	goMod := func(name, more string) string {
		return "module example.com/" + name + "\n\ngo 1.24\n\nrequire " + officialModule + " v4.34.2\nrequire " + self.PulumiModule + " v3.0.0\n" +
			"replace " + officialModule + " => ../../official\nreplace " + self.PulumiModule + " => ../../pulumi\n" + more
	}
	enter(t, tree{
		"../lazy/go.mod": demandingSDK,
		"go.work":        "go 1.24\r\n\r\nuse (\r\n\t./web\r\n\t./job\r\n\t./base\r\n)\r\n",
		"base/go.mod":    goMod("base", ""),
		"base/base.go":   "package base\nimport \"@o/core/v1\"\nfunc Pod() v1.Pod { return v1.Pod{} }\n",
		"web/go.mod":     goMod("web", link),
		"web/web.go":     "package web\nimport \"@o/core/v1\"\nimport \"example.com/base\"\nvar _ v1.Pod = base.Pod()\n",
		"job/go.mod":     goMod("job", link),
		"job/job.go":     "package job\nimport \"example.com/base\"\nvar _ = base.Pod()\n",
	})
}

var fromCheckout = gomod.Source{Checkout: "../lazy"}

func TestWorkspace(t *testing.T) {
	for name, link := range map[string]string{
		"joined by go.work alone": "",
		"joined by replace lines": "require example.com/base v0.0.0\nreplace example.com/base => ../base\n",
	} {
		t.Run(name, func(t *testing.T) {
			enterWorkspace(t, link)
			plan := apply(t, Options{Source: fromCheckout})
			wantMessages(t, plan.Findings)
			wantMessages(t, plan.Notes)
			wantMessages(t, plan.Raised[len(plan.Raised)-1:], "go.work: go 1.24 => 1.25.1")
			files := readTree(t)
			for _, name := range []string{"base/base.go", "web/web.go", "base/go.mod", "web/go.mod"} {
				if !strings.Contains(files[name], lazyModule) || strings.Contains(files[name], officialModule+" v4") {
					t.Errorf("%s was not migrated:\n%s", name, files[name])
				}
			}
			if mod := files["web/go.mod"]; strings.Contains(mod, "example.com/base") != (link != "") || strings.Contains(mod, "example.com/job") {
				t.Errorf("the lines for other members changed:\n%s", mod)
			}
			if !strings.HasPrefix(files["go.work"], "go 1.25.1\r\n") {
				t.Errorf("go.work = %q", files["go.work"])
			}
			for _, member := range []string{"web", "job"} {
				wantBuild(t, member)
				if link != "" {
					wantBuild(t, member, "GOWORK=off")
				}
			}
			if again := apply(t, Options{Source: fromCheckout}); again.Files() != 0 {
				t.Errorf("the second run changed:\n%s", again.Diff())
			}
			wantMessages(t, apply(t, Options{Reverse: true}).Findings)
			wantBuild(t, "web")
		})
	}
}

func TestOneMemberOfAWorkspace(t *testing.T) {
	enterWorkspace(t, "")
	base := readTree(t)["base/base.go"]
	plan := apply(t, Options{Dir: "web", Source: fromCheckout})
	wantMessages(t, plan.Findings, "web/web.go:4: still uses the types of "+officialModule)
	if files := readTree(t); files["base/base.go"] != base || !strings.HasPrefix(files["go.work"], "go 1.25.1") {
		t.Errorf("want the other member as it was, and go.work raised: %q", files)
	}
	wantBuild(t, "job")
}

func TestOneBrokenMemberStopsTheWorkspace(t *testing.T) {
	enterWorkspace(t, "")
	tree{"base/more.go": "package base\nimport _ \"example.com/missing\"\n"}.write(t, ".")
	before := readTree(t)
	plan, err := Prepare(t.Context(), Options{Source: fromCheckout})
	must(t, err)
	wantMessages(t, []error{plan.Apply(t.Context())}, `"go mod tidy" failed: example.com/missing`)
	wantTree(t, before)

	for text, want := range map[string]string{"go 1.24\nuse ./gone\n": "go.work:2: ./gone", "": "go.work: lists no module"} {
		enter(t, tree{"go.work": text})
		_, err = Prepare(t.Context(), Options{})
		wantMessages(t, []error{err}, want)
	}
}
