package main

import (
	"context"
	"fmt"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/client"
	"github.com/missive/missive/internal/offline"
	"github.com/missive/missive/internal/versions"
)

func protocolCommand() *cobra.Command {
	var choice versions.Choice
	add := versionsCommand("add NAME PATH|URL", "Add a version of the definitions", 2, func(ctx context.Context, c *client.Client, args []string) error {
		choice.Protocol = args[1]
		return c.AddVersion(ctx, args[0], choice, os.Stderr)
	})
	mappingFlags(add, &choice)
	calling := func(operation string) func(context.Context, *client.Client, []string) error {
		return func(ctx context.Context, c *client.Client, args []string) error {
			_, err := client.Ask[struct{}](ctx, c, operation, map[string]any{"name": args[0]})
			return err
		}
	}
	return group("protocol", "Keep versions of the game's definitions, compare them and match their names", add,
		versionsCommand("list", "List the versions", 0, func(context.Context, *client.Client, []string) error { return nil }),
		versionsCommand("use NAME", "Make a version the active one", 1, calling("post-game-version-activate")),
		versionsCommand("remove NAME", "Remove a version", 1, calling("delete-game-version")),
		comparingCommand("diff OLD NEW", "Say what changed between two versions or paths", offline.Diff),
		comparingCommand("match KNOWN NEW", "Propose clear names for an obfuscated build", func(known, next *catalogue.Catalogue, _ string, out offline.Output) error {
			return offline.Match(known, next, out, os.Stderr)
		}))
}

// group makes a command of others, which refuses a word that names none of them.
func group(name, about string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: about, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() }}
	command.AddCommand(commands...)
	return command
}

// versionsCommand makes a change, and then lists the versions: all, or the one that it names.
func versionsCommand(use, about string, arguments int, change func(context.Context, *client.Client, []string) error) *cobra.Command {
	var t target
	var asJSON bool
	command := &cobra.Command{Use: use, Short: about, Args: cobra.ExactArgs(arguments), RunE: func(_ *cobra.Command, args []string) error {
		ctx := untilSignal()
		return client.WithStore(ctx, t.server, t.Options, func(c *client.Client) error {
			if err := change(ctx, c, args); err != nil {
				return err
			}
			list, err := client.Ask[api.VersionList](ctx, c, "get-game-versions", nil)
			for _, version := range list.Versions {
				if len(args) == 0 || version.Name == args[0] {
					printVersion(version, asJSON, len(args) > 0)
				}
			}
			return err
		})
	}}
	jsonFlag(command, &asJSON)
	return t.addFlags(command)
}

func printVersion(v api.VersionInfo, asJSON, withWarnings bool) {
	if line, _ := json.Marshal(v); asJSON {
		fmt.Printf("%s\n", line)
		return
	}
	fmt.Printf("%1s %s: %d messages, %d unmapped, %d warnings\n", map[bool]string{true: "*"}[v.Active], v.Name, v.Messages, v.Unmapped, len(v.Warnings)+v.More)
	if withWarnings {
		offline.Warn(os.Stderr, v.Warnings)
	}
}

func comparingCommand(use, about string, compare func(first, second *catalogue.Catalogue, data string, out offline.Output) error) *cobra.Command {
	var first, second app.Options
	out := offline.Output{To: os.Stdout}
	command := &cobra.Command{Use: use, Short: about, Args: cobra.ExactArgs(2), RunE: func(_ *cobra.Command, args []string) error {
		first.Protocol, second.Protocol, second.Data = args[0], args[1], first.Data
		x, err := compile(first)
		if err != nil {
			return err
		}
		y, err := compile(second)
		if err != nil {
			return err
		}
		return compare(x, y, first.Data, out)
	}}
	command.Flags().StringArrayVar(&first.Mappings, "mapping", nil, "a mapping file of the first build; may be repeated")
	command.Flags().StringArrayVar(&second.Mappings, "new-mapping", nil, "a mapping file of the new build; may be repeated")
	dataFlag(command, &first)
	jsonFlag(command, &out.JSON)
	return command
}
