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
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/client"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/offline"
	"github.com/missive/missive/internal/versions"
)

const (
	exitFailed    = 1
	exitWrongCall = 2
)

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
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
		callCommand(), stdioCommand(), preflightCommand(), protocolCommand(), packageCommand(), dataCommand(), versionCommand())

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

func versionCommand() *cobra.Command {
	return &cobra.Command{Use: "version", Short: "Print Missive's version", Args: cobra.NoArgs, Run: func(*cobra.Command, []string) {
		fmt.Printf("missive %s %s/%s\n", api.Version(), runtime.GOOS, runtime.GOARCH)
	}}
}

// untilSignal ends at the first interrupt. A second one ends the process.
func untilSignal() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}

func protocolFlags(command *cobra.Command, options *app.Options) {
	command.Flags().StringVar(&options.Protocol, "protocol", "",
		"the definitions: a folder, a .proto file, an archive, descriptors, or a stored version's name (default: the active version)")
	mappingFlags(command, &options.Choice)
}

func mappingFlags(command *cobra.Command, choice *versions.Choice) {
	command.Flags().StringArrayVar(&choice.Mappings, "mapping", nil, "a file that pairs wire names with clear names; may be repeated")
	command.Flags().IntVar(&choice.Request, "request", 0, "the number of the envelope's field for requests, where a warning says that it was assumed")
}

func dataFlag(command *cobra.Command, options *app.Options) {
	data := os.Getenv(config.DataEnv)
	if data == "" {
		home, _ := os.UserConfigDir() // without one, the working folder serves
		data = filepath.Join(home, "missive")
	}
	command.Flags().StringVar(&options.Data, "data", data, "the data folder; also $"+config.DataEnv)
}

// settingsFlags adds the flags that lead to the settings.
func settingsFlags(command *cobra.Command, options *app.Options) {
	options.Environment, options.Console = os.Environ(), os.Stderr
	dataFlag(command, options)
	command.Flags().StringArrayVar(&options.Set, "set", nil, "a setting for this run, as KEY=VALUE; the value is JSON or plain text")
}

// compile compiles the chosen definitions, and prints their warnings.
func compile(options app.Options) (*catalogue.Catalogue, error) {
	c, err := options.Catalogue()
	if err == nil {
		offline.Warn(os.Stderr, c.Build().Warnings())
	}
	return c, err
}

func jsonFlag(command *cobra.Command, asJSON *bool) {
	command.Flags().BoolVar(asJSON, "json", false, "print one line of JSON a result")
}
