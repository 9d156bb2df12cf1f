package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/missive/missive/internal/galaxy"
)

func packageCommand() *cobra.Command {
	return group("package", "Publish packages", &cobra.Command{
		Use:   "index FOLDER OUTPUT",
		Short: "Zip each package in a folder, and list it in OUTPUT/index.json, for any web server to host",
		Args:  cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			index, err := galaxy.Build(args[0], args[1])
			if err != nil {
				return err
			}
			for _, release := range index.Packages {
				fmt.Println(release.Name, release.Version)
			}
			return nil
		},
	})
}
