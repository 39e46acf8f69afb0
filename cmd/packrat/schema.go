package main

import (
	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/pack"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of " + config.FileName + ", for editors",
		Long: "Print the JSON Schema of " + config.FileName + ". With it, an editor completes keys and marks mistakes.\n" +
			"Save it beside the config, and make this the config's first line:\n\n" +
			"  #:schema ./packrat-config.schema.json",
		Example: "  packrat schema > packrat-config.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := a.out.Write(config.Schema(pack.Formats()))
			if err != nil {
				return failure(err)
			}
			return nil
		},
	}
}
