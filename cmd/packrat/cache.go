package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/bytesize"
)

func (a *app) cacheCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "cache", Short: "Inspect and prune the local cache", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	a.cacheDirFlag(cmd)
	cmd.AddCommand(&cobra.Command{
		Use: "info", Short: "Show where the cache is and how large", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, info, err := a.openCache()
			if err == nil {
				a.say("%s: %s, %s of at most %s", info.Dir, count(info.Entries, "entry", "entries"), bytesize.Format(info.Bytes), bytesize.Format(info.MaxBytes))
				a.object(info)
			}
			return err
		},
	}, a.pruneCommand())
	return cmd
}

func (a *app) pruneCommand() *cobra.Command {
	var all bool
	limit := int64(-1)
	cmd := &cobra.Command{
		Use: "prune", Short: "Remove the least recently used entries until the cache fits its limit", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			c, info, err := a.openCache()
			if err != nil {
				return err
			}
			if all {
				limit = 0
			} else if limit < 0 {
				limit = info.MaxBytes
			}
			removed, freed, err := c.Prune(limit)
			if err != nil {
				return failure(spec.Problemf(info.Dir, "the cache cannot be pruned: %v", disk.Cause(err)))
			}
			left := max(info.Bytes-freed, 0)
			a.say("removed %s (%s); %s left", count(removed, "entry", "entries"), bytesize.Format(freed), bytesize.Format(left))
			a.object(map[string]any{"dir": info.Dir, "removed": removed, "freed": freed, "bytes": left})
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "empty the cache")
	cmd.Flags().Func("max-size", "keep at most `SIZE`, such as 500MB (default max_size under [cache])", func(value string) error {
		var ok bool
		limit, ok = bytesize.Parse(value)
		if !ok {
			return errors.New("write it as 500MB or 2GiB")
		}
		return nil
	})
	return cmd
}

func (a *app) openCache() (*cache.Cache, cache.Info, error) {
	project, err := a.load()
	if err != nil {
		return nil, cache.Info{}, err
	}
	c := build.OpenCache(project, control.StateDir(project.Dir), a.movedCache())
	info, err := c.Info()
	if err != nil {
		return nil, info, failure(spec.Problemf(info.Dir, "the cache cannot be read: %v", disk.Cause(err)))
	}
	return c, info, nil
}
