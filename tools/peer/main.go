// Command peer holds the programs that Missive is timed beside, each written the usual way.
//
//	peer sdk | mcp-go
//	peer validate | decode DEFINITIONS <LINES
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"

	"github.com/missive/missive/internal/testkit"
)

func main() {
	switch os.Args[1] {
	case "sdk":
		serve(stockSDK())
	case "mcp-go":
		serve(mcpGo())
	case "validate":
		eachLine(load(os.Args[2]).validate)
	case "decode":
		eachLine(load(os.Args[2]).decode)
	}
}

func serve(handler http.Handler) {
	listener := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	fmt.Printf("http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, handler))
}
