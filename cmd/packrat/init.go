package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/foreign/survey"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/places"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init", Short: "Write a " + config.FileName + " for the art in this folder", Args: cobra.NoArgs,
		Long: "Write a commented " + config.FileName + " for the art in this folder and below it.\n" +
			"Settings for TexturePacker, libGDX's packer or AssetPack are carried over. An existing config is never overwritten.",
		RunE: func(*cobra.Command, []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return failure(err)
			}
			found := survey.Take(dir)
			f, err := os.OpenFile(config.FileName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
			if errors.Is(err, fs.ErrExist) {
				return misuse(spec.Problemf(config.FileName, "it exists already; edit it, or move it away to start again"))
			}
			if err == nil {
				_, err = f.WriteString(found.Config)
				err = errors.Join(err, f.Close())
			}
			if err != nil {
				return failure(spec.Problemf(config.FileName, "it cannot be written: %v", disk.Cause(err)))
			}
			if found.Empty {
				if err := os.MkdirAll(survey.EmptyRoot, 0o777); err != nil {
					return failure(spec.Problemf(survey.EmptyRoot, "the folder cannot be made: %v", disk.Cause(err)))
				}
				a.say("wrote %s; no art was found, so put yours in %s/", config.FileName, survey.EmptyRoot)
			} else {
				targets := count(len(found.Atlases), "atlas", "atlases")
				if len(found.Groups) > 0 {
					targets += " and " + count(len(found.Groups), "group", "groups")
				}
				a.say("wrote %s: %s from %s", config.FileName, targets, count(found.Sprites, "file", "files"))
			}
			a.sayLeftOut(found.LeftOut)
			for _, p := range found.NotCarried {
				a.say("not carried over from %s: %s", p.File, p.Message)
			}
			a.say("Next, run `packrat build`, or `packrat serve --open` to repack on every save.")
			a.say("Commit %s and %s, which the first build writes. After a merge, run `packrat build` again.", config.FileName, places.FileName)
			a.object(map[string]any{
				"file": config.FileName, "atlases": append([]string{}, found.Atlases...), "files": found.Sprites,
				"leftOut":    append([]survey.Omission{}, found.LeftOut...),
				"notCarried": append(spec.Problems{}, found.NotCarried...),
			})
			return nil
		},
	}
}

// sayLeftOut prints a line for each reason. The config lists every path.
func (a *app) sayLeftOut(omissions []survey.Omission) {
	var reasons []string
	paths := map[string][]string{}
	for _, o := range omissions {
		if paths[o.Reason] == nil {
			reasons = append(reasons, o.Reason)
		}
		paths[o.Reason] = append(paths[o.Reason], o.Path)
	}
	for _, reason := range reasons {
		what := paths[reason][0]
		if others := len(paths[reason]) - 1; others > 0 {
			what += fmt.Sprintf(" and %d more", others)
		}
		a.say("left out %s (%s)", what, reason)
	}
}
