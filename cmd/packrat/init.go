package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/lock"
	"github.com/packrat-build/packrat/internal/build/resvg"
	"github.com/packrat-build/packrat/internal/foreign/survey"
	"github.com/packrat-build/packrat/internal/foreign/survey/proof"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/places"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init", Short: "Write a " + config.FileName + " for the art in this folder", Args: cobra.NoArgs,
		Long: "Write a commented " + config.FileName + " for the art in this folder and below it. An existing config is never overwritten.\n" +
			"If the game has another packer's sheets, the config writes those from now on, and " + places.FileName + " keeps their frames in place.\n" +
			`The config is first built in memory, and each sheet gets one of these words:

  same    a build gives every frame as it is
  newer   likewise, but for those whose sources have changed since
  left    packrat does not write it, for the reason given`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return failure(err)
			}
			if _, err := os.Lstat(config.FileName); err == nil {
				return misuse(errConfigExists)
			}
			found, err := survey.Take(cmd.Context(), dir)
			if err != nil {
				return ending(cmd.Context(), err)
			}
			if err := writeSurvey(&found); err != nil {
				return failure(err)
			}
			a.saySurvey(&found)
			return nil
		},
	}
}

var errConfigExists = spec.Problemf(config.FileName, "it exists already; edit it, or move it away to start again")

// writeSurvey writes the config last, so that there is never one without its lock.
func writeSurvey(found *survey.Survey) error {
	if found.Empty {
		if err := os.MkdirAll(survey.EmptyRoot, 0o777); err != nil {
			return spec.Problemf(survey.EmptyRoot, "the folder cannot be made: %v", disk.Cause(err))
		}
	}
	locked := lock.Beside(config.FileName)
	locked.Refresh()
	for atlas, lines := range found.Lock {
		was, err := locked.Get(atlas)
		if err != nil {
			return err
		}
		locked.Put(atlas, was, lock.NewLines(lines))
	}
	if err := locked.Save(); err != nil {
		return err
	}
	f, err := os.OpenFile(config.FileName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		_, err = f.WriteString(found.Config)
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		return spec.Problemf(config.FileName, "it cannot be written: %v", disk.Cause(err))
	}
	return nil
}

func (a *app) saySurvey(found *survey.Survey) {
	targets := count(len(found.Atlases), "atlas", "atlases")
	if len(found.Groups) > 0 {
		targets += " and " + count(len(found.Groups), "group", "groups")
	}
	if found.Empty {
		a.say("wrote %s; no art was found, so put yours in %s/", config.FileName, survey.EmptyRoot)
	} else {
		a.say("wrote %s: %s from %s", config.FileName, targets, count(found.Sprites, "file", "files"))
	}
	for _, v := range found.Sheets {
		a.say("%-5s  %s: %s", v.Verdict, v.File, detailsOf(v))
	}
	a.sayLeftOut(found.LeftOut)
	for _, p := range found.NotCarried {
		a.say("not carried over from %s: %s", p.File, p.Message)
	}
	if len(found.Sheets)+len(found.NotCarried) > 0 && !found.IsSwitch {
		a.say("packrat takes over none of the game's sheets, so the game will not read its outputs until you point it at them.")
	}
	if found.LacksResvg {
		a.say("%v", resvg.ErrMissing)
	}
	a.say("Next, run `packrat build`, or `packrat serve --open` to repack on every save.")
	a.say("Commit %s and %s after the first build. After a merge, run `packrat build` again.", config.FileName, places.FileName)
	a.object(map[string]any{
		"file": config.FileName, "atlases": append([]string{}, found.Atlases...), "files": found.Sprites,
		"sheets":     append([]proof.Verdict{}, found.Sheets...),
		"leftOut":    append([]survey.Omission{}, found.LeftOut...),
		"notCarried": append(spec.Problems{}, found.NotCarried...),
	})
}

func detailsOf(v proof.Verdict) string {
	if v.Verdict == proof.Left {
		return v.Cause
	}
	text := count(v.Frames, "frame", "frames")
	if len(v.Keys) > 0 {
		text += "; the sources differ for " + proof.Some(v.Keys)
	}
	if len(v.Added) > 0 {
		text += "; a build adds " + proof.Some(v.Added)
	}
	if v.Moved > 0 {
		text += fmt.Sprintf("; %d must move on the page", v.Moved)
	}
	return text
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
