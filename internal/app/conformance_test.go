package app_test

import (
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/missive/missive/internal/testkit"
)

func nodeTool(t *testing.T, name string) string {
	t.Helper()
	program := testkit.Path("node_modules/.bin/" + name)
	if _, err := os.Stat(program); err != nil {
		testkit.Skip(t, "needs make node-tools")
	}
	if exec.Command("node", "-e", "process.exit(parseInt(process.versions.node) < 24 ? 1 : 0)").Run() != nil {
		testkit.Skip(t, "needs Node 24 or later")
	}
	return program
}

// outsideCheck runs one of the protocol's own checkers.
func outsideCheck(t *testing.T, name string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), nodeTool(t, name), args...)
	command.Dir = t.TempDir()
	command.Env = append(os.Environ(), "NO_COLOR=1", "HOME="+command.Dir)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func TestOfficialConformance(t *testing.T) {
	s := start(t)
	allPassed := regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed, 0 warnings`)
	for revision, scenarios := range map[string][]string{
		"2025-11-25": {"server-initialize", "ping", "tools-list", "dns-rebinding-protection"},
		"2026-07-28": {"tools-list", "dns-rebinding-protection", "caching", "http-header-validation"},
	} {
		for _, scenario := range scenarios {
			t.Run(revision+"/"+scenario, func(t *testing.T) {
				output := outsideCheck(t, "conformance", "server", "--url", s.url+"/mcp", "--spec-version", revision, "--scenario", scenario)
				if t.Log(allPassed.FindString(output)); !allPassed.MatchString(output) {
					t.Error(output)
				}
			})
		}
	}
}

func TestInspectorHasNoFinding(t *testing.T) {
	s := start(t, "mcp.allowOperations=delete-config,delete-runtime")
	output := outsideCheck(t, "mcp-inspector", "--cli", s.url+"/mcp", "--method", "tools/list", "--strict")
	// A finding would stand beside the JSON, and break it.
	if tools := testkit.Parse[map[string]any](output)["tools"].([]any); len(tools) != s.Runtime().MCP.Tools {
		t.Error(output)
	}
}
