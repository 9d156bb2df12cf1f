package config

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/secret"
)

// Every setting, each declared once. The reference in the docs, the board's
// page and the environment's names all come from here.
var (
	Listen = declare("server.listen", "127.0.0.1:7337", restart|operatorOnly,
		"The address that the board, the API and /mcp listen on.", checkAddress)
	BasicAuth = declare("server.basicAuth", secret.Text{}, restart|operatorOnly,
		"user:password, asked of every caller.", checkBasicAuth)
	Token = declare("server.token", secret.Text{}, restart|operatorOnly,
		"A bearer token, asked of every caller. With server.basicAuth too, either will do.", nil)
	AllowedHosts = declare("server.allowedHosts", []string{}, restart|operatorOnly,
		"Host names that Missive may be reached by, such as a reverse proxy's. localhost and IP addresses always work.", checkHosts)

	MCPEnabled = declare("mcp.enabled", true, restart|operatorOnly,
		"Whether /mcp is served.", nil)
	MCPTags = declare("mcp.tags", []string{}, restart|operatorOnly,
		"The groups to offer to assistants. Empty means all.", nil)
	MCPDeny = declare("mcp.denyOperations", []string{}, restart|operatorOnly,
		"Actions never to offer, and borrowed tools as server/tool. An entry that names nothing turns the endpoint off.", nil)
	MCPAllow = declare("mcp.allowOperations", []string{}, restart|operatorOnly,
		"Actions that are hidden by default, to offer after all.", nil)
	MCPMaxResponseBytes = declare("mcp.maxResponseBytes", 100_000, restart|operatorOnly,
		"The largest answer that an assistant gets whole.", atLeast(1))

	BorrowServers = declare("borrow.servers", []string{}, restart|operatorOnly,
		"Other MCP servers whose tools are offered too, each as name=url.", checkServers).withEnv("MCP_SERVERS")
	BorrowToken = declare("borrow.token", secret.Text{}, restart|operatorOnly,
		"The bearer token for those servers.", nil).withEnv("MCP_AUTH_TOKEN")
	BorrowTokenFile = declare("borrow.tokenFile", "", restart|operatorOnly,
		"A file that holds that token, read when borrow.token is empty.", nil).withEnv("MCP_AUTH_TOKEN_FILE")

	DownloadHosts = declare("downloads.allowedHosts", []string{}, operatorOnly,
		"The hosts that Missive may download from, redirects included, each as host or host:port. Empty means none.", checkDownloadHosts)
	GalaxyIndex = declare("galaxy.index", "", operatorOnly,
		"The address of an index to install packages from. Its host must be in downloads.allowedHosts.", nil)

	DenyMessages = declare("bots.denyMessages",
		[]string{"CharacterDeletionRequest", "ObjectDeleteRequest", "MountReleaseRequest", "MountSterilizeRequest"}, operatorOnly,
		"Messages that no one may send. By default, those that destroy something for good.", nil)
	Rules = declare("bots.rules", map[string]jsontext.Value{}, operatorOnly,
		"Message names, each with a JSON Schema that the message's fields must pass before it is sent.", nil)
	AllowUnmapped = declare("bots.allowUnmapped", false, operatorOnly,
		"Send messages that have no clear name, even while the deny list or a rule names one that the mapping lacks.", nil)
	RateLimit = declare("bots.rateLimit", 0, operatorOnly,
		"The most messages a second that one bot accepts for sending. 0 means no limit.", atLeast(0))
	ReplyTimeout = declare("bots.replyTimeout", 5, 0,
		"How many seconds a send waits for an expected reply, unless it says otherwise.", between(1, 30))
)

func atLeast(least int) func(int) error {
	return func(n int) error {
		if n < least {
			return fmt.Errorf("must be at least %d", least)
		}
		return nil
	}
}

func between(least, most int) func(int) error {
	return func(n int) error {
		if n < least || n > most {
			return fmt.Errorf("must be from %d to %d", least, most)
		}
		return nil
	}
}

func checkAddress(address string) error {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if err != nil {
		return errors.New("must be host:port, such as 127.0.0.1:7337")
	}
	return nil
}

func checkBasicAuth(value secret.Text) error {
	if user, password, _ := strings.Cut(value.Reveal(), ":"); value.IsSet() && (user == "" || password == "") {
		return errors.New("must be user:password")
	}
	return nil
}

func checkHosts(hosts []string) error {
	for _, host := range hosts {
		if strings.ContainsAny(host, "/:* ") {
			return fmt.Errorf("takes bare host names, such as missive.example.org, and not %q", host)
		}
	}
	return nil
}

func checkDownloadHosts(hosts []string) error {
	for _, host := range hosts {
		if strings.ContainsAny(host, "/* ") {
			return fmt.Errorf("takes host or host:port, such as codeload.github.com, and not %q", host)
		}
	}
	return nil
}

var serverName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)

// SplitServer splits an entry of borrow.servers.
func SplitServer(entry string) (name, address string) {
	name, address, _ = strings.Cut(entry, "=")
	return strings.TrimSpace(name), strings.TrimSpace(address)
}

func checkServers(entries []string) error {
	seen := map[string]bool{}
	for i, entry := range entries {
		name, address := SplitServer(entry)
		switch parsed, err := url.Parse(address); {
		case !serverName.MatchString(name) || err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
			return fmt.Errorf("takes name=url, such as maps=http://127.0.0.1:9000/mcp; entry %d is not that", i+1)
		case parsed.User != nil:
			return fmt.Errorf("has a password in the URL of %s; use borrow.token", name)
		case strings.Contains(address, "****"):
			return fmt.Errorf("has a blanked key in the URL of %s; write it in full", name)
		case seen[strings.ToLower(name)]:
			return fmt.Errorf("names %s twice", name)
		}
		seen[strings.ToLower(name)] = true
	}
	return nil
}
