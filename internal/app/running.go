package app

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/internal/versions"
)

const runningFile = "running.json"

// Running is how the service on a data folder was started. Its clients read it,
// because the settings may have changed since. It is as secret as they are.
type Running struct {
	URL       string          `json:"url"`
	Token     string          `json:"token"`
	BasicAuth string          `json:"basicAuth"`
	Borrowed  []string        `json:"borrowed"`
	Choice    versions.Choice `json:"definitions"`
	Set       []string        `json:"set"`
}

func (a *App) announce(options Options) error {
	settings := a.Config.Started
	text, err := json.Marshal(Running{
		URL: a.info.URL, Token: config.Token.Of(settings).Reveal(), BasicAuth: config.BasicAuth.Of(settings).Reveal(),
		Borrowed: config.BorrowServers.Of(settings), Choice: options.Portable(), Set: options.Set,
	})
	if err != nil {
		return err
	}
	path := filepath.Join(options.Data, runningFile)
	a.onClose(func() { _ = os.Remove(path) }) // one that is left is found stale
	return store.ReplaceFile(path, text, 0o600)
}

// FindRunning returns the service that runs on a data folder, or nil.
func FindRunning(folder string) *Running {
	var running Running
	text, err := os.ReadFile(filepath.Join(folder, runningFile))
	if err != nil || json.Unmarshal(text, &running) != nil || !IsListening(strings.TrimPrefix(running.URL, "http://")) {
		return nil
	}
	return &running
}

// IsListening reports whether something accepts connections at an address.
func IsListening(address string) bool {
	conn, err := net.DialTimeout("tcp", address, time.Second)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// LocalURL returns the URL by which this machine reaches a listening address.
func LocalURL(address string) string {
	if host, port, err := net.SplitHostPort(address); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	return "http://" + address
}
