package fleet

import (
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"github.com/missive/missive/internal/refuse"
)

const (
	// Sandbox is the address of the built-in practice server.
	Sandbox = "sandbox"

	maxRecords = 10_000 // of each kind
	gamePort   = "5555"
	socksPort  = "1080"
)

// Actor is who asks for a change.
type Actor bool

// The actors.
const (
	Operator  Actor = true
	Assistant Actor = false
)

var validHost = regexp.MustCompile(`^[\w.-]{1,253}$`)

func checkNew[T any](kind, name string, existing map[string]T) error {
	_, taken := existing[name]
	return refuse.BadNewName(kind, name, taken, len(existing), maxRecords)
}

func gameAddress(address string) (string, error) {
	if strings.EqualFold(strings.TrimSpace(address), Sandbox) {
		return Sandbox, nil
	}
	return hostAndPort(address, gamePort, "127.0.0.1:5555, or sandbox for the practice server")
}

func proxyAddress(address string) (string, error) {
	address = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(address), "socks5://"), "socks5h://")
	return hostAndPort(address, socksPort, "127.0.0.1:1080, with the username and password apart")
}

// hostAndPort does not repeat a wrong address, which may hold a password.
func hostAndPort(address, usualPort, example string) (string, error) {
	address = strings.TrimSpace(address)
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = strings.Trim(address, "[]"), usualPort
	}
	_, notIP := netip.ParseAddr(host)
	_, notNumber := strconv.Atoi(host) // a port alone, which would be read as an IP address
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || notNumber == nil || notIP != nil && !validHost.MatchString(host) {
		return "", refuse.As(refuse.Invalid, "the address must be host:port, such as %s", example)
	}
	return net.JoinHostPort(host, port), nil
}

func valueOr[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}

func notFound(kind string) error { return refuse.As(refuse.NotFound, "%s not found", kind) }
