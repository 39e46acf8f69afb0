package main

import (
	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat/internal/command"
)

func (a *app) cleanCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "clean [ATLAS...]",
		Short:             "Remove the outputs that packrat wrote",
		Long:              "Remove the outputs that packrat wrote, and put back the files that they displaced.\nThe cache stays; `packrat cache prune --all` empties it.",
		ValidArgsFunction: a.targetNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			answer, err := a.ask(cmd, command.Command{Clean: &command.Selection{Atlases: args}})
			if err != nil {
				return err
			}
			c := answer.Clean
			for _, file := range c.Removed {
				a.say("removed %s", file)
			}
			if len(c.Removed)+len(c.Errors) == 0 {
				a.say("nothing to remove")
			}
			a.object(struct {
				*command.Cleaned
				asides
			}{c, a.asides()})
			return a.conclude(codeOf(c.Misuse), c.Errors)
		},
	}
}
