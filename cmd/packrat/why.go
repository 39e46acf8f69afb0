package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
)

// maxPlacements is how many of a file's frames are listed, unless JSON is asked for.
const maxPlacements = 20

func (a *app) whyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why PATH|ATLAS",
		Short: "Explain what became of a file, or why an atlas is rebuilt",
		Example: `  packrat why art/hero/run_1.png   whether it is packed, under which name, and where
  packrat why hero                 whether the atlas is up to date, and why it was last built`,
		Args: cobra.ExactArgs(1),
		ValidArgsFunction: func(cmd *cobra.Command, given []string, word string) ([]string, cobra.ShellCompDirective) {
			names, _ := a.targetNames(cmd, given, word)
			return names, cobra.ShellCompDirectiveDefault
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := filepath.Abs(args[0])
			if err != nil {
				return failure(err)
			}
			file, err := findConfig()
			if err != nil {
				return err
			}
			// A daemon may know the project by another spelling of its path.
			question := &command.Question{Name: args[0], Path: disk.Relative(filepath.Dir(file), path)}
			answer, err := a.ask(cmd, command.Command{Why: question})
			if err != nil {
				return err
			}
			e := answer.Why
			if len(e.Atlases) == 0 && len(e.Errors) == 0 {
				a.say("%s is in no atlas, because it is not inside a folder that %s names with `root` or `each`", e.Path, config.FileName)
			}
			for _, v := range e.Atlases {
				a.verdict(e.Path, v)
			}
			a.object(struct {
				*command.Explanation
				asides
			}{e, a.asides()})
			return a.conclude(exitUsage, e.Errors)
		},
	}
	a.cacheDirFlag(cmd)
	return cmd
}

func (a *app) verdict(path string, v command.Verdict) {
	kind := spec.KindWord(v.Kind)
	if path == "" {
		a.say("the %s %s", kind, v.Name)
	} else {
		a.say("%s, in the %s %s", path, kind, v.Name)
	}
	for _, rule := range v.Rules {
		a.say("  %s", rule)
	}
	for _, output := range v.Outputs {
		a.say("  written as %s", output)
	}
	for i, f := range v.Frames {
		if i == maxPlacements {
			a.say("  and %d more frames, which --json lists", len(v.Frames)-i)
			break
		}
		r, how := f.Frame.Frame, ""
		if f.Trimmed {
			how = fmt.Sprintf(", trimmed from %dx%d", f.Source.Width, f.Source.Height)
		}
		if f.Rotated {
			how += ", rotated"
		}
		a.say("  frame %s: %dx%d at %d,%d on %s%s", f.Key, r.Width, r.Height, r.X, r.Y, f.Image, how)
	}
	list := func(heading string, lines []string) {
		if len(lines) > 0 {
			a.say("  %s", heading)
		}
		for _, line := range lines {
			a.say("    - %s", line)
		}
	}
	switch v.Status {
	case spec.StatusFresh:
		a.say("  the %s is up to date", kind)
	case spec.StatusStale:
		list("the "+kind+" would be rebuilt, because:", v.Reasons)
	case spec.StatusFailed:
		var lines []string
		for _, p := range v.Errors {
			lines = append(lines, p.Error())
		}
		list("the "+kind+" cannot be built:", lines)
	}
	list("reasons for its last build:", v.LastBuild)
}
