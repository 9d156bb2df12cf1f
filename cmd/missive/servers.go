package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/logs"
	"github.com/missive/missive/internal/sandbox"
	"github.com/missive/missive/secret"
)

func serveCommand() *cobra.Command {
	var options app.Options
	var listen string
	command := &cobra.Command{
		Use: "serve", Short: "Run the service: bots, the API and the assistants' endpoint", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("listen") {
				options.Set = append(options.Set, config.Listen.Key+"="+listen)
			}
			service, err := app.Start(untilSignal(), options)
			if err != nil {
				return err
			}
			service.Welcome(os.Stdout)
			return service.Wait()
		},
	}
	command.Flags().StringVar(&listen, "listen", config.Listen.Of(nil), "the address to listen on")
	protocolFlags(command, &options)
	settingsFlags(command, &options)
	return command
}

func sandboxCommand() *cobra.Command {
	var options app.Options
	var game, login string
	command := &cobra.Command{
		Use: "sandbox", Short: "Run the practice server alone", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			stopping := untilSignal()
			c, err := compile(options)
			if err != nil {
				return err
			}
			if _, err := c.Build().Envelope(false); err != nil {
				return err
			}
			server, err := sandbox.Listen(func() *catalogue.Catalogue { return c }, game, login, logs.New(os.Stderr, new(secret.Keeper).Scrub).Logger())
			if err != nil {
				return err
			}
			defer server.Close()
			fmt.Printf("The practice server is at %s (game) and %s (login).\n", server.GameAddress(), server.LoginAddress())
			<-stopping.Done()
			return nil
		},
	}
	command.Flags().StringVar(&game, "listen", "127.0.0.1:5555", "the game server's address")
	command.Flags().StringVar(&login, "login", "127.0.0.1:0", "the login server's address; port 0 takes a free one")
	dataFlag(command, &options)
	protocolFlags(command, &options)
	return command
}
