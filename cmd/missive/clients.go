package main

import (
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/client"
	"github.com/missive/missive/internal/offline"
)

// target is the flags that lead to a running service.
type target struct {
	app.Options
	server string
}

func (t *target) addFlags(command *cobra.Command) *cobra.Command {
	command.Flags().StringVar(&t.server, "server", "", "the service's URL (default: from server.listen)")
	settingsFlags(command, &t.Options)
	return command
}

func callCommand() *cobra.Command {
	var t target
	var asJSON bool
	command := &cobra.Command{
		Use: "call OPERATION [JSON]", Short: "Run an operation on a running service; - reads the JSON from standard input", Args: cobra.RangeArgs(1, 2),
		Example: "  missive call get-bots\n  missive call post-bot-move '{\"name\": \"demo\", \"cell\": 120}'",
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, action := range api.Actions() {
				if len(args) == 0 && action.Err == nil {
					names = append(names, cobra.CompletionWithDesc(action.Name, action.Operation.Summary))
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			c, err := client.New(t.server, t.Options)
			if err != nil {
				return err
			}
			arguments := []byte(append(args, "")[1])
			if string(arguments) == "-" {
				if arguments, err = io.ReadAll(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop))); err != nil {
					return err
				}
			}
			answer, err := c.Call(command.Context(), args[0], arguments)
			if err == nil && !asJSON {
				answer, err = jsontext.AppendFormat(nil, answer, jsontext.WithIndent("  "))
			}
			if err == nil {
				fmt.Printf("%s\n", answer)
			}
			return err
		},
	}
	jsonFlag(command, &asJSON)
	return t.addFlags(command)
}

func stdioCommand() *cobra.Command {
	var t target
	command := &cobra.Command{
		Use: "stdio", Short: "Serve MCP on standard input and output, starting the service if none runs", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			c, err := client.New(t.server, t.Options)
			if err != nil {
				return err
			}
			return c.Stdio(untilSignal())
		},
	}
	protocolFlags(command, &t.Options)
	return t.addFlags(command)
}

func preflightCommand() *cobra.Command {
	var t target
	var asJSON bool
	command := &cobra.Command{
		Use: "preflight", Short: "Check the settings, the store, the definitions, the endpoint and each borrowed server", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			checks, err := client.Preflight(command.Context(), t.server, t.Options, command.Flags().Changed("data"))
			for _, check := range checks {
				verdict := "ok  "
				if !check.OK {
					verdict, err = "FAIL", offline.ErrFailed
				}
				if line, _ := json.Marshal(check, jsontext.AllowInvalidUTF8(true)); asJSON {
					fmt.Printf("%s\n", line)
				} else {
					fmt.Printf("%s %s: %s\n", verdict, check.Name, check.Detail)
				}
			}
			return err
		},
	}
	protocolFlags(command, &t.Options)
	jsonFlag(command, &asJSON)
	return t.addFlags(command)
}
