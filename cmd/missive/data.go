package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/missive/missive/internal/client"
	"github.com/missive/missive/internal/gamedata"
	"github.com/missive/missive/internal/offline"
)

func dataCommand() *cobra.Command {
	return group("data", "Import and query what the game's ids mean", importCommand(), queryCommand())
}

func importCommand() *cobra.Command {
	var t target
	var table string
	command := &cobra.Command{
		Use:   "import FILE…",
		Short: "Import raw exports, language files, JSON lists of records, CSV or SQLite files",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			if table != "" && len(paths) > 1 {
				return fmt.Errorf("%w: --table is for one file", client.ErrWrongCall)
			}
			ctx := untilSignal()
			return client.WithStore(ctx, t.server, t.Options, func(c *client.Client) error {
				for _, path := range paths {
					tables, err := c.ImportData(ctx, path, table, os.Stderr)
					if err != nil {
						return fmt.Errorf("%s: %w", path, err)
					}
					for _, table := range tables {
						fmt.Printf("%s: %d rows\n", table.Name, table.Rows)
					}
				}
				return nil
			})
		},
	}
	command.Flags().StringVar(&table, "table", "", "the table's name, or a language file's language (default: the file's name)")
	return t.addFlags(command)
}

func queryCommand() *cobra.Command {
	var t target
	out := offline.Output{To: os.Stdout}
	command := &cobra.Command{
		Use: "query SQL", Short: "Run one SELECT", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			ctx := untilSignal()
			return client.WithStore(ctx, t.server, t.Options, func(c *client.Client) error {
				result, err := client.Ask[gamedata.Result](ctx, c, "post-game-data-query", map[string]any{"sql": args[0]})
				if err != nil {
					return err
				}
				return offline.Rows(result, out, os.Stderr)
			})
		},
	}
	jsonFlag(command, &out.JSON)
	return t.addFlags(command)
}
