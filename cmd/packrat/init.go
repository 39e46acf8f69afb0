package main

import (
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/survey"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init", Short: "Look at the folders and write a commented " + config.FileName, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return failure(err)
			}
			found := survey.Take(dir)
			f, err := os.OpenFile(config.FileName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
			if errors.Is(err, fs.ErrExist) {
				return misuse(spec.Problemf(config.FileName, "it exists already; edit it, or move it away to start again"))
			} else if err == nil {
				_, err = f.WriteString(found.Config)
				err = errors.Join(err, f.Close())
			}
			if err != nil {
				return failure(spec.Problemf(config.FileName, "it cannot be written: %v", disk.Cause(err)))
			}
			if found.Sprites == 0 {
				if err := os.MkdirAll(survey.EmptyRoot, 0o777); err != nil {
					return failure(spec.Problemf(survey.EmptyRoot, "the folder cannot be made: %v", disk.Cause(err)))
				}
				a.say("wrote %s; no art was found, so put yours in %s/", config.FileName, survey.EmptyRoot)
			} else {
				a.say("wrote %s: %s from %s", config.FileName, count(len(found.Atlases), "atlas", "atlases"), count(found.Sprites, "file", "files"))
			}
			a.say("Next, run `packrat build`, or `packrat serve --open` to repack on every save.")
			a.object(map[string]any{"file": config.FileName, "atlases": found.Atlases, "files": found.Sprites})
			return nil
		},
	}
}
