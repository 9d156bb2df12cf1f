package main

import (
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/missive/missive/internal/testkit"
)

// The test binary is also on the PATH as missive.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"missive": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("MISSIVE_DATA", env.WorkDir+"/data")
			env.Setenv("MISSIVE_SERVER_LISTEN", testkit.ClosedAddress(t))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE ARGS… runs missive, which must end with that code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec("missive", args[1:]...); fmt.Sprint(err) != "exit status "+args[0] {
					ts.Fatalf("got %v", err)
				}
			},
			"await-service": func(ts *testscript.TestScript, _ bool, _ []string) {
				testkit.Eventually(t, "the service answers", func() bool { return ts.Exec("missive", "call", "get-runtime") == nil })
			},
			"unhex": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[1]), testkit.Must(hex.DecodeString(strings.TrimSpace(ts.ReadFile(args[0])))), 0o600))
			},
			// for-windows FILE adds a byte-order mark and CRLF line ends.
			"for-windows": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte("\uFEFF"+strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")), 0o600))
			},
		},
	})
}

func TestStdioStartsTheServiceWhenNoneRuns(t *testing.T) {
	data, address := t.TempDir(), testkit.ClosedAddress(t)
	connect := func(revision string) testkit.Assistant {
		command := exec.Command("missive", "stdio", "--data", data, "--server", address, "--set", "server.token=the-token")
		return testkit.Must(testkit.Connect(t, &sdk.CommandTransport{Command: command}, revision))
	}
	first, second := connect("2025-06-18"), connect("")
	first.Does("post-bot", `{"name":"shared","address":"sandbox"}`)
	for _, a := range []testkit.Assistant{first, second} {
		testkit.Contains(t, a.InitializeResult().Instructions, "The short way")
		testkit.Contains(t, strings.Join(a.ToolNames(), " "), "post-bot-message")
		testkit.Contains(t, a.Does("post-bot-message", `{"name":"demo","body":{"name":"PingRequest","expect":["PongEvent"]}}`), `"reply"`)
		testkit.Contains(t, testkit.Must(a.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "missive://messages/PongEvent"})).Contents[0].Text, "quiet")
		a.IsRefused("put-config", `{"key":"mcp.tags","value":""}`, "only the operator")
	}
	testkit.Must(0, first.Close())
	testkit.Contains(t, second.Does("get-bots", "{}"), "shared") // it took over
}
