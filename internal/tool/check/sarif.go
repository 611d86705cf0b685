package check

import (
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/terminal"
)

// sarif returns the report as a log of SARIF 2.1.0, which code hosts show beside the lines of a pull request.
// They show no notifications, so a gap that fails the check is a result.
func sarif(r *Report) any {
	type m = map[string]any
	descriptors, results, notifications := []m{}, []m{}, []m{}
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		descriptors = append(descriptors, m{
			"id": rule, "shortDescription": m{"text": rules[rule].summary}, "defaultConfiguration": m{"level": rules[rule].severity},
		})
	}
	findings := slices.Clone(r.Findings)
	for _, g := range r.Gaps {
		g.Rule = Rule(g.Kind)
		findings = append(findings, g.Finding)
	}
	for _, f := range folded(findings) {
		entry := m{"level": f.Severity, "message": m{"text": sarifText(f.text())}}
		if f.File != "" {
			location := m{"artifactLocation": m{"uri": uriOf(f.File)}}
			if f.Line > 0 {
				location["region"] = m{"startLine": f.Line}
			}
			entry["locations"] = []m{{"physicalLocation": location}}
		}
		if f.Severity == Note {
			entry["descriptor"], notifications = m{"id": f.Rule}, append(notifications, entry)
		} else {
			entry["ruleId"], results = f.Rule, append(results, entry)
		}
	}
	return m{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []m{{
			"tool":        m{"driver": m{"name": "lazyk8s check", "rules": descriptors}},
			"invocations": []m{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
			"results":     results,
		}},
	}
}

// folded returns once what several stacks of a project have at one line, with their names after the message.
func folded(findings []Finding) (distinct []Finding) {
	stacks := map[Finding][]string{}
	for _, f := range findings {
		stack := f.Stack
		if f.Stack, f.URN = "", ""; stacks[f] == nil {
			distinct = append(distinct, f)
		}
		stacks[f] = append(stacks[f], stack)
	}
	for i, f := range distinct {
		if f.Project != "" {
			distinct[i].Message = strings.TrimSuffix(f.Message, ".") + ". In " + Origin{f.Project, strings.Join(slices.Compact(stacks[f]), ", ")}.name() + "."
		}
	}
	return distinct
}

// In a SARIF message, brackets make a link and braces a placeholder.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(text string) string { return sarifEscapes.Replace(terminal.Line(text)) }

func uriOf(file string) string {
	switch slashed := filepath.ToSlash(file); {
	case manifest.IsURL(file):
		return file
	case filepath.IsAbs(file):
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(slashed, "/")}).String()
	default:
		return (&url.URL{Path: slashed}).String()
	}
}
