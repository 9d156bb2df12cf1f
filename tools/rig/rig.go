// Package rig runs the built programs for the benchmark and the load test.
package rig

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/mcp"
)

// The programs that make builds, and the definitions that they run on.
var (
	Missive     = testkit.Path("bin/missive")
	Peer        = testkit.Path("bin/peer")
	Definitions = Real("definitions/2024-08")
)

// Real returns the path of one of the game's files.
func Real(name string) string { return testkit.Path("../shared/dofus/" + name) }

// Check ends the run on an error.
func Check(err error) { testkit.Must(0, err) }

// Server is a process that listens on loopback.
type Server struct {
	URL, Data string
	process   *exec.Cmd
}

// Serve starts Missive on a new data folder, with the full definitions.
func Serve() *Server {
	data := testkit.Must(os.MkdirTemp("", "missive"))
	s := Start(Missive, "serve", "--listen", "127.0.0.1:0", "--data", data, "--protocol", Definitions)
	s.Data = data
	return s
}

// Start runs a program until it prints its URL.
func Start(program string, args ...string) *Server {
	s := &Server{process: exec.Command(program, args...)}
	output := bufio.NewScanner(testkit.Must(s.process.StdoutPipe()))
	Check(s.process.Start())
	for s.URL == "" && output.Scan() {
		s.URL = regexp.MustCompile(`http://[\d.:]+`).FindString(output.Text())
	}
	return s
}

// Stop ends the process, and removes its data.
func (s *Server) Stop() {
	Check(s.process.Process.Kill())
	_ = s.process.Wait() // it was killed
	Check(os.RemoveAll(s.Data))
}

// Memory returns the process's resident size in MB: now, and at its peak.
func (s *Server) Memory() (now, peak int) { return Memory(s.process.Process.Pid) }

// Memory returns what Linux says of a process's resident size, in MB. It is 0 once that has ended.
func Memory(pid int) (now, peak int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	megabytes := func(key string) int {
		_, rest, _ := strings.Cut(string(status), key)
		size, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
		kilobytes, _ := strconv.Atoi(size)
		return kilobytes * 1024 / 1e6
	}
	return megabytes("VmRSS:"), megabytes("VmHWM:")
}

var (
	actions = api.Actions()
	client  = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 100}}
)

// REST returns a call of an operation with flat arguments, which gives the status and the answer.
func (s *Server) REST(operation, arguments string) func() (int, []byte) {
	request := testkit.Must(mcp.Find(actions, operation).NewRequest(context.Background(), s.URL, []byte(arguments)))
	return func() (int, []byte) { return do(request) }
}

// Succeeds is REST for a call that must succeed.
func (s *Server) Succeeds(operation, arguments string) func() {
	call := s.REST(operation, arguments)
	return func() { succeed(call()) }
}

// Does calls an operation that must succeed.
func (s *Server) Does(operation, arguments string, values ...any) []byte {
	if len(values) > 0 {
		arguments = fmt.Sprintf(arguments, values...)
	}
	return succeed(s.REST(operation, arguments)())
}

// Upload posts a file to a path under the API.
func (s *Server) Upload(path string, content []byte) []byte {
	return succeed(do(testkit.Must(http.NewRequest(http.MethodPost, s.URL+api.Prefix+path, bytes.NewReader(content)))))
}

// Tool returns a call of an MCP tool that must succeed.
func (s *Server) Tool(name, arguments string) func() {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments)
	request := testkit.Must(http.NewRequest(http.MethodPost, s.URL+"/mcp", strings.NewReader(body)))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {"2025-06-18"}}
	return func() {
		answer := succeed(do(request))
		if !bytes.Contains(answer[:min(len(answer), 64)], []byte(`"result"`)) || bytes.Contains(answer[max(len(answer)-64, 0):], []byte(`"isError":true`)) {
			panic(fmt.Sprintf("%s: %.500s", name, answer))
		}
	}
}

// do sends a copy of a request, so that it can be sent again.
func do(original *http.Request) (status int, answer []byte) {
	request := *original
	request.Body = testkit.Must(request.GetBody())
	response, err := client.Do(&request)
	Check(err)
	defer response.Body.Close()
	return response.StatusCode, testkit.Must(io.ReadAll(response.Body))
}

func succeed(status int, answer []byte) []byte {
	if status != http.StatusOK {
		panic(mcp.Refusal(status, answer))
	}
	return answer
}
