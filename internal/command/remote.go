package command

import (
	"cmp"
	"strings"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/spec"
)

// RemoteSpec says which remote cache to use, and brings the asker's credentials with it.
type RemoteSpec struct {
	URL   string
	Write bool
	Env   map[string]string
}

// Open returns the remote cache, or nil if there is none.
func (s *RemoteSpec) Open(warn func(string)) (*cache.Remote, error) {
	if s == nil {
		return nil, nil
	}
	return cache.OpenRemote(cache.RemoteOptions{URL: s.URL, Write: s.Write, Warn: warn, Getenv: func(name string) string { return s.Env[name] }})
}

// RemoteOf returns the remote cache that a project and the environment ask for, or nil. url and
// mode, unless empty, win over both.
func RemoteOf(project *config.Project, url, mode string, environ []string) (*RemoteSpec, error) {
	env := map[string]string{}
	for _, entry := range environ {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "PACKRAT_REMOTE") || strings.HasPrefix(name, "AWS_") {
			env[name] = value
		}
	}
	url = cmp.Or(url, env["PACKRAT_REMOTE"], project.Cache.Remote)
	mode = strings.ToLower(cmp.Or(mode, env["PACKRAT_REMOTE_MODE"], project.Cache.RemoteMode, "read"))
	switch {
	case mode != "read" && mode != "read-write" && mode != "off":
		return nil, spec.Problemf("", "the remote cache's mode is %q; it must be read, read-write or off", mode)
	case url == "" || mode == "off":
		return nil, nil
	}
	return &RemoteSpec{URL: url, Write: mode == "read-write", Env: env}, nil
}
