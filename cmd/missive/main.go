// Command missive checks Dofus 3 messages against the game's definitions, and
// runs the bots that send them.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/client"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/offline"
)

const (
	exitFailed    = 1
	exitWrongCall = 2
)

func main() {
	started := false
	root := &cobra.Command{
		Use:           "missive",
		Short:         "Check Dofus 3 messages against the game's definitions, and run the bots that send them",
		Version:       api.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		// Cobra comes here only once the command, its flags and its arguments are right.
		PersistentPreRun: func(*cobra.Command, []string) { started = true },
	}
	root.AddCommand(serveCommand(), sandboxCommand(), messagesCommand(), validateCommand(), decodeCommand(),
		callCommand(), stdioCommand(), preflightCommand())

	command, err := root.ExecuteC()
	switch {
	case err == nil:
	case errors.Is(err, offline.ErrFailed):
		os.Exit(exitFailed)
	case !started || errors.Is(err, client.ErrWrongCall) || errors.Is(err, fs.ErrNotExist):
		fmt.Fprintf(os.Stderr, "missive: %v\nSee %s --help.\n", err, command.CommandPath())
		os.Exit(exitWrongCall)
	default:
		fmt.Fprintln(os.Stderr, "missive:", err)
		os.Exit(exitFailed)
	}
}

// untilSignal ends at the first interrupt. A second one ends the process.
func untilSignal() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}

func protocolFlag(command *cobra.Command, options *app.Options) {
	command.Flags().StringVar(&options.Protocol, "protocol", "",
		"the definitions: a folder of .proto files, one such file, or a descriptor set (default: the starter)")
}

// settingsFlags adds the flags that lead to the settings.
func settingsFlags(command *cobra.Command, options *app.Options) {
	options.Environment, options.Console = os.Environ(), os.Stderr
	data := os.Getenv(config.DataEnv)
	if data == "" {
		home, _ := os.UserConfigDir() // without one, the working folder serves
		data = filepath.Join(home, "missive")
	}
	command.Flags().StringVar(&options.Data, "data", data, "the data folder; also $"+config.DataEnv)
	command.Flags().StringArrayVar(&options.Set, "set", nil, "a setting for this run, as KEY=VALUE; the value is JSON or plain text")
}

func jsonFlag(command *cobra.Command, asJSON *bool) {
	command.Flags().BoolVar(asJSON, "json", false, "print one line of JSON a result")
}
