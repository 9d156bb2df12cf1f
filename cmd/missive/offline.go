package main

import (
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/offline"
	"github.com/missive/missive/validate"
)

// withCatalogue completes a command that works on the definitions alone.
func withCatalogue(command *cobra.Command, run func(*catalogue.Catalogue, []string, offline.Output) error) *cobra.Command {
	var options app.Options
	out := offline.Output{To: os.Stdout}
	command.RunE = func(_ *cobra.Command, args []string) error {
		c, err := compile(options)
		if err != nil {
			return err
		}
		return run(c, args, out)
	}
	protocolFlags(command, &options)
	dataFlag(command, &options)
	jsonFlag(command, &out.JSON)
	return command
}

// withInput reads the file that the arguments name, or standard input.
func withInput(args []string, read func(io.Reader) error) error {
	if len(args) == 0 || args[0] == "-" {
		return read(os.Stdin)
	}
	file, err := os.Open(args[0])
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it was only read
	return read(file)
}

func messagesCommand() *cobra.Command {
	return withCatalogue(&cobra.Command{
		Use: "messages [WORDS]", Short: "Search the messages, or show one by its name",
		Example: "  missive messages private message\n  missive messages MapMovementRequest",
	}, func(c *catalogue.Catalogue, args []string, out offline.Output) error {
		return offline.Messages(c, strings.Join(args, " "), out)
	})
}

func validateCommand() *cobra.Command {
	return withCatalogue(&cobra.Command{
		Use: "validate [FILE]", Short: "Check one message, a list, or JSON Lines", Args: cobra.MaximumNArgs(1),
		Example: `  echo '{"name": "PingRequest", "fields": {"quiet": true}}' | missive validate`,
	}, func(c *catalogue.Catalogue, args []string, out offline.Output) error {
		return withInput(args, func(in io.Reader) error { return offline.Validate(validate.New(c), in, out) })
	})
}

func decodeCommand() *cobra.Command {
	var how offline.Decoding
	command := withCatalogue(&cobra.Command{
		Use: "decode [FILE]", Short: "Decode frames: lines of hex, base64 or exported traffic, or a raw stream", Args: cobra.MaximumNArgs(1),
	}, func(c *catalogue.Catalogue, args []string, out offline.Output) error {
		return withInput(args, func(in io.Reader) error { return offline.Decode(c, how, in, out) })
	})
	command.Flags().BoolVar(&how.Login, "login", false, "the frames are from the login server's socket")
	command.Flags().StringVar(&how.Name, "name", "", "the input is not frames, but bare payloads of this message")
	return command
}
