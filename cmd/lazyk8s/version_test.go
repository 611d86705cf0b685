package main

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestVersionNamesTheCommit(t *testing.T) {
	clone := func(modified string) []debug.BuildSetting {
		return []debug.BuildSetting{{Key: "vcs.revision", Value: "c0ffee"}, {Key: "vcs.modified", Value: modified}}
	}
	for want, info := range map[string]debug.BuildInfo{
		"c0ffee":                           {Settings: clone("false")},
		"c0ffee, with uncommitted changes": {Settings: clone("true")},
		"0123456789ab":                     {Main: debug.Module{Version: "v0.0.0-20260101000000-0123456789ab", Sum: "h1:"}},
		"tagged v1.2.3":                    {Main: debug.Module{Path: "example.com/absent", Version: "v1.2.3", Sum: "h1:"}},
		"unknown":                          {Main: debug.Module{Replace: &debug.Module{Path: "../lazyk8s"}}, Settings: clone("false")},
	} {
		if got := commitOf(t.Context(), &info); got != want && !strings.HasPrefix(got, want+", because") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	lazyk8s(t.Context(), "", "version").expect(t, 0, "\ncommit ", "")
}
