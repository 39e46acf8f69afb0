//go:build unix

package files_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/packrat-build/packrat"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// cacheServer keeps what it is sent, and counts the requests.
type cacheServer struct {
	*httptest.Server
	entries                    sync.Map // by path
	requests, signed, uploaded atomic.Int64
}

func newCacheServer(t *testing.T) *cacheServer {
	s := &cacheServer{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		if r.Header.Get("Authorization")+r.Header.Get("X-Amz-Security-Token") != "" {
			s.signed.Add(1)
		}
		if r.Method == http.MethodPut {
			data, _ := io.ReadAll(r.Body)
			s.entries.Store(r.URL.Path, data)
			s.uploaded.Add(1)
		} else if data, ok := s.entries.Load(r.URL.Path); ok {
			_, _ = w.Write(data.([]byte))
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func TestResultsAreSharedThroughARemoteCacheThatHeals(t *testing.T) {
	p, server := toolProject(t, ""), newCacheServer(t)
	wantColdRuns := func(want int) {
		t.Helper()
		p.Remove(".packrat")
		p.Remove("dist")
		o := p.Do(command.Command{Build: &command.Request{}, Share: &command.RemoteSpec{URL: server.URL, Write: true}}).Build
		if o.Files[0].Ran < want || want == 0 && o.Files[0].Ran > 0 || string(p.Outputs()["in/a.out"]) != "a1" {
			t.Errorf("want %d runs: %+v", want, o)
		}
	}
	wantColdRuns(2)
	uploaded := server.uploaded.Load()
	wantColdRuns(0)
	if more := server.uploaded.Load() - uploaded; more > 0 {
		t.Errorf("%d entries were uploaded again", more)
	}
	blob := "/" + spec.Sum([]byte("a1")).String() + ".blob"
	for _, harm := range []func(){func() { server.entries.Delete(blob) }, func() { server.entries.Store(blob, []byte("xx")) }} {
		harm()
		wantColdRuns(1)
		wantColdRuns(0)
	}
}

func TestNoRunSendsNothingToAServerThatOnlyTheConfigNames(t *testing.T) {
	server := newCacheServer(t)
	for name, value := range map[string]string{
		"PACKRAT_REMOTE_TOKEN": "token", "AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "key", "AWS_SESSION_TOKEN": "session", "AWS_ENDPOINT_URL": server.URL,
	} {
		t.Setenv(name, value)
	}
	for _, url := range []string{server.URL + "/http", "s3://bucket/prefix"} {
		for _, named := range []string{"", url} {
			config := "[cache]\nremote = '" + url + "'\nremote_mode = 'read-write'\n[[atlas]]\nroot = 'art'"
			p := testproject.New(t, t.TempDir(), config, tree{"art/a.png": png(4, 4, 1)})
			var notices []string
			_, err := packrat.Build(t.Context(), packrat.Options{Dir: p.Dir, NoRun: true, Remote: named, Notice: func(text string) { notices = append(notices, text) }})
			p.Must(err)
			requests, signed, uploaded := server.requests.Swap(0), server.signed.Swap(0), server.uploaded.Swap(0)
			trusted, told := named != "", strings.Contains(strings.Join(notices, ""), "no credentials")
			if requests == 0 || signed > 0 != trusted || uploaded > 0 != trusted || told == trusted {
				t.Errorf("%s, with --remote %q: %d requests, %d with credentials, %d uploads; told %q", url, named, requests, signed, uploaded, notices)
			}
		}
	}
}
