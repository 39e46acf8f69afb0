package command

import (
	"cmp"
	"maps"
	"slices"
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

	// onlyConfig says that no flag or variable names the server, and writeByConfig that none allows uploads.
	onlyConfig, writeByConfig bool
}

// Distrust makes the spec safe for a config that may be a stranger's: a server that only the config
// names gets no credentials, and no uploads on the config's word. It reports whether that withheld
// any credentials. s may be nil.
func (s *RemoteSpec) Distrust() (withheld bool) {
	if s == nil || !s.onlyConfig {
		return false
	}
	s.Write = s.Write && !s.writeByConfig
	count := len(s.Env)
	maps.DeleteFunc(s.Env, func(name, _ string) bool { return slices.Contains(spec.Credentials, name) })
	return len(s.Env) < count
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
	url, mode = cmp.Or(url, env["PACKRAT_REMOTE"]), cmp.Or(mode, env["PACKRAT_REMOTE_MODE"])
	s := &RemoteSpec{URL: cmp.Or(url, project.Cache.Remote), Env: env, onlyConfig: url == "", writeByConfig: mode == ""}
	mode = strings.ToLower(cmp.Or(mode, project.Cache.RemoteMode, "read"))
	switch {
	case mode != "read" && mode != "read-write" && mode != "off":
		return nil, spec.Problemf("", "the remote cache's mode is %q; it must be read, read-write or off", mode)
	case s.URL == "" || mode == "off":
		return nil, nil
	}
	s.Write = mode == "read-write"
	return s, nil
}
