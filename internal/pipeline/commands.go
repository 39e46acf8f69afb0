package pipeline

import (
	"cmp"
	"context"
	"strings"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/spec"
)

// Command is work that a user asks for, in the form in which it is handed to a daemon. Exactly
// one of its kinds is set.
type Command struct {
	Build *Request    `json:"build,omitempty"`
	Why   *Question   `json:"why,omitempty"`
	Clean *Selection  `json:"clean,omitempty"`
	Graph *Selection  `json:"graph,omitempty"`
	Share *RemoteSpec `json:"share,omitempty"` // the remote cache of a build
}

// Question names an atlas, or else a file by its absolute path.
type Question struct{ Name, Path string }

// Selection names atlases; none means all.
type Selection struct{ Atlases []string }

// RemoteSpec says which remote cache to use, and brings the asker's credentials with it.
type RemoteSpec struct {
	URL   string
	Write bool
	Env   map[string]string
}

// Answer is the result of a Command, in the field that matches its kind.
type Answer struct {
	Build *Outcome      `json:"build,omitempty"`
	Why   *Explanation  `json:"why,omitempty"`
	Clean *Cleaned      `json:"clean,omitempty"`
	Graph *Dependencies `json:"graph,omitempty"`
	// Notices are the warnings about caches that a daemon met on the asker's behalf.
	Notices []string `json:"notices,omitempty"`
}

// Open returns the remote cache, or nil if there is none.
func (s *RemoteSpec) Open(warn func(string)) (*cache.Remote, error) {
	if s == nil {
		return nil, nil
	}
	return cache.OpenRemote(cache.RemoteOptions{URL: s.URL, Write: s.Write, Warn: warn, Getenv: func(name string) string { return s.Env[name] }})
}

// Do carries out a command and records what it did. What is left is uploading, which the
// returned function does; it may run on any goroutine, beside later passes.
func (p *Pipeline) Do(ctx context.Context, c Command, remote *cache.Remote) (Answer, func(context.Context)) {
	defer p.Flush()
	var a Answer
	upload := func(context.Context) {}
	switch {
	case c.Build != nil:
		m := mode{Request: *c.Build}
		if !p.Daemon { // whose saves would queue behind a download
			m.remote = remote
		}
		a.Build = new(p.pass(ctx, m))
		if p.Flush(); remote != nil && remote.Writable() {
			upload = p.share(a.Build.Atlases, remote)
		}
	case c.Why != nil:
		a.Why = new(p.why(ctx, c.Why.Name, c.Why.Path))
	case c.Clean != nil:
		a.Clean = new(p.clean(c.Clean.Atlases))
	case c.Graph != nil:
		a.Graph = new(p.dependencies(ctx, c.Graph.Atlases))
	}
	return a, upload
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
	switch mode = strings.ToLower(cmp.Or(mode, env["PACKRAT_REMOTE_MODE"], project.Cache.RemoteMode, "read")); {
	case mode != "read" && mode != "read-write" && mode != "off":
		return nil, spec.Problemf("", "the remote cache's mode is %q; it must be read, read-write or off", mode)
	case url == "" || mode == "off":
		return nil, nil
	}
	return &RemoteSpec{URL: url, Write: mode == "read-write", Env: env}, nil
}
