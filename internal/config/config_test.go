package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/testkit"
)

func folderWith(t *testing.T, text string) (folder, path string) {
	folder = t.TempDir()
	path = filepath.Join(folder, config.FileName)
	testkit.Must(0, os.WriteFile(path, []byte(text), 0o644))
	return folder, path
}

func TestLaterSourcesWin(t *testing.T) {
	folder, _ := folderWith(t, `{"bots.rateLimit": 1, "bots.replyTimeout": 1, "mcp.maxResponseBytes": 1}`)
	values := testkit.Must(config.Load(folder,
		[]string{"MISSIVE_BOTS_RATE_LIMIT=2", "MISSIVE_BOTS_REPLY_TIMEOUT=2", "MCP_SERVERS=a=http://h/mcp?x=1, b=http://i", "MISSIVE_HOME=/opt"},
		[]string{"bots.rateLimit=3", "server.token=12345", "mcp.enabled=False"})).Started
	got := fmt.Sprintln(config.MCPMaxResponseBytes.Of(values), config.ReplyTimeout.Of(values), config.RateLimit.Of(values),
		config.BorrowServers.Of(values), config.Token.Of(values).Reveal(), config.MCPEnabled.Of(values), config.Listen.Of(values))
	if want := "1 2 3 [a=http://h/mcp?x=1 b=http://i] 12345 false 127.0.0.1:7337\n"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestFilesAsPeopleWriteThem(t *testing.T) {
	for _, text := range []string{
		`{"mcp.tags": ["A", "B"]}`,
		"\uFEFF{\r\n\"MCP.Tags\": \"A, B,\"\r\n}\r\n",
		`{"mcp": {"tags": ["A", "B"]}}`,
	} {
		folder, _ := folderWith(t, text)
		c := testkit.Must(config.Load(folder, nil, nil))
		if got := fmt.Sprint(config.MCPTags.Of(c.Started), c.MCPErr); got != "[A B] <nil>" {
			t.Errorf("%s: %s", text, got)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range []struct{ file, env, flag, want string }{
		{file: `{"server.tokn": "a"}`, want: `config.json: there is no setting "server.tokn"; did you mean server.token?`},
		{file: "{\n\"a\": 1,\n}", want: "config.json: the JSON is broken at line 2"},
		{file: `{"server.token": "a", "server": {"token": "b"}}`, want: "server.token is given twice"},
		{file: `{"server.basicAuth": "hunter2"}`, want: "server.basicAuth must be user:password"},
		{env: "MISSIVE_SERVER_TOKN=a", want: "did you mean MISSIVE_SERVER_TOKEN?"},
		{flag: "bots.rateLimit=1.5", want: "--set: bots.rateLimit must be a whole number"},
		{flag: "bots.rateLimit", want: "write bots.rateLimit=VALUE"},
		{flag: "server.listen=7337", want: "must be host:port"},
	} {
		folder, _ := folderWith(t, c.file)
		var flags []string
		if c.flag != "" {
			flags = append(flags, c.flag)
		}
		_, err := config.Load(folder, []string{c.env}, flags)
		testkit.Contains(t, fmt.Sprint(err), c.want)
		testkit.Lacks(t, fmt.Sprint(err), "hunter2")
	}
}

func TestAChangeLosesNothing(t *testing.T) {
	folder, path := folderWith(t, `{"mcp.tgas": ["A"], "mcp.maxResponseBytes": "lots"}`)
	c := testkit.Must(config.Load(folder, nil, []string{"bots.rateLimit=1"}))
	testkit.Contains(t, c.MCPErr.Error(), "did you mean mcp.tags?", "mcp.maxResponseBytes must be a whole number")

	testkit.Must(0, c.Set(config.Token.Declaration, []byte(`"hunter2"`)))
	testkit.Contains(t, string(testkit.Must(os.ReadFile(path))), `"mcp.tgas"`, `"lots"`, `"server.token": "hunter2"`)
	if mode := testkit.Must(os.Stat(path)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the file's mode is %v", mode)
	}
	if !c.State(config.Token.Declaration).Pending {
		t.Error("the token does not wait for a restart")
	}
	if err := c.Set(config.RateLimit.Declaration, []byte("5")); !strings.Contains(fmt.Sprint(err), "set by the flag") {
		t.Errorf("changing what a flag sets: %v", err)
	}

	testkit.Must(0, os.WriteFile(path, []byte("{half"), 0o600))
	if err := c.Set(config.ReplyTimeout.Declaration, []byte("9")); !strings.Contains(fmt.Sprint(err), "mend it or remove it") ||
		string(testkit.Must(os.ReadFile(path))) != "{half" || config.ReplyTimeout.Of(c.Current()) != 5 {
		t.Errorf("with a broken file: %v", err)
	}
}
