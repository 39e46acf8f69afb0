package cache

import (
	"bytes"
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

const password = "s3cret-word"

// rig is a Remote and a server on loopback that stores what it is sent, or does what fault says.
type rig struct {
	*Remote
	server   *httptest.Server
	entries  sync.Map // URL path to bytes
	fault    atomic.Pointer[http.HandlerFunc]
	requests atomic.Int32
	skew     atomic.Int64 // of the breaker's clock

	mu       sync.Mutex
	warnings []string
}

func newRig(t *testing.T, scheme string, env map[string]string) *rig {
	r := &rig{}
	r.server = httptest.NewServer(r)
	t.Cleanup(r.server.Close)
	if env == nil {
		env = map[string]string{"PACKRAT_REMOTE_TOKEN": password, "AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": password}
	}
	env["AWS_ENDPOINT_URL"] = r.server.URL
	url := r.server.URL + "/art/team/"
	if scheme == "s3" {
		url = "s3://art/team/"
	}
	var err error
	r.Remote, err = OpenRemote(RemoteOptions{URL: url, Write: true, Warn: r.noteWarning, Getenv: func(name string) string { return env[name] }})
	must(t, err)
	r.breaker.now = func() time.Time { return time.Now().Add(time.Duration(r.skew.Load())) }
	return r
}

func eachScheme(t *testing.T, test func(*testing.T, *rig)) {
	for _, scheme := range []string{"http", "s3"} {
		t.Run(scheme, func(t *testing.T) {
			t.Parallel()
			test(t, newRig(t, scheme, nil))
		})
	}
}

func (r *rig) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	r.requests.Add(1)
	body, _ := io.ReadAll(req.Body)
	if fault := r.fault.Load(); fault != nil {
		(*fault)(w, req)
	} else if req.Method == http.MethodPut {
		r.entries.Store(req.URL.Path, body)
	} else if data, ok := r.entries.Load(req.URL.Path); ok {
		_, _ = w.Write(data.([]byte))
	} else {
		w.WriteHeader(http.StatusNotFound)
	}
}

func (r *rig) misbehave(fault http.HandlerFunc) { r.fault.Store(&fault) }

func (r *rig) noteWarning(s string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.warnings = append(r.warnings, s)
}

func (r *rig) wantWarnings(t *testing.T, parts ...string) {
	t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.warnings) != len(parts) {
		t.Fatalf("warnings %q, want %q", r.warnings, parts)
	}
	for i, w := range r.warnings {
		if !strings.Contains(w, parts[i]) || strings.Contains(w, password) {
			t.Errorf("warning %q, want %q and no secret", w, parts[i])
		}
	}
}

func status(code int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

// drip sends chunk again and again until the client leaves.
func drip(code int, chunk []byte, pause time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		w.WriteHeader(code)
		for req.Context().Err() == nil {
			_, _ = w.Write(chunk)
			w.(http.Flusher).Flush()
			time.Sleep(pause)
		}
	}
}

func stall(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() }

func TestRemoteRoundTrip(t *testing.T) {
	eachScheme(t, func(t *testing.T, r *rig) {
		h, data := blob(1)
		_, found := r.Get(t.Context(), h, 100)
		if _, linked := r.Lookup(t.Context(), key("k")); found || linked {
			t.Error("an empty server had an entry")
		}
		if !r.Put(t.Context(), h, data) || !r.Link(t.Context(), key("k"), h) {
			t.Error("an upload failed")
		}
		if got, ok := r.Lookup(t.Context(), key("k")); !ok || got != h {
			t.Errorf("Lookup = %v, %v", got, ok)
		}
		if got, ok := r.Get(t.Context(), h, 100); !ok || !bytes.Equal(got, data) {
			t.Errorf("Get = %q, %v", got, ok)
		}
		if _, ok := r.entries.Load("/art/team/" + h.String() + ".blob"); !ok {
			t.Error("the blob is not under its name")
		}
		r.write = false
		if r.Put(t.Context(), h, data) || r.Link(t.Context(), key("k"), h) || r.requests.Load() != 6 {
			t.Errorf("a read-only remote wrote: %d requests", r.requests.Load())
		}
		r.wantWarnings(t)
	})
}

func TestAFailingRemoteCostsOneWarning(t *testing.T) {
	for name, c := range map[string]struct {
		fault http.HandlerFunc
		want  string
	}{
		"down":              {nil, "cannot be reached"},
		"stalled":           {stall, "too slow"},
		"trickling":         {drip(200, []byte("x"), 5*time.Millisecond), "too slow"},
		"forbidden":         {status(403, password), "403 Forbidden; check"},
		"failing":           {status(500, ""), "500"},
		"corrupt":           {status(200, "nonsense"), "damaged"},
		"endless":           {drip(200, make([]byte, 1<<16), 0), "oversized"},
		"endless complaint": {drip(403, make([]byte, 1<<16), 0), "403"},
		"not HTTP": {func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := w.(http.Hijacker).Hijack()
			_, _ = io.WriteString(conn, password+"\r\n\r\n")
			_ = conn.Close()
		}, "broke off"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			eachScheme(t, func(t *testing.T, r *rig) {
				if r.misbehave(c.fault); c.fault == nil {
					r.server.Close()
				}
				if c.want == "too slow" {
					r.breaker.timeout = 100 * time.Millisecond
				}
				var wg sync.WaitGroup
				for range 50 {
					wg.Go(func() {
						if _, ok := r.Get(t.Context(), spec.Hash{}, 1<<20); ok {
							t.Error("Get succeeded")
						}
					})
				}
				wg.Wait()
				r.Lookup(t.Context(), key("k"))
				r.wantWarnings(t, c.want)
				if n := r.requests.Load(); n > 2*maxTransfers {
					t.Errorf("%d requests", n)
				}
			})
		})
	}
}

func TestAStalledUploadEnds(t *testing.T) {
	eachScheme(t, func(t *testing.T, r *rig) {
		r.breaker.timeout = 100 * time.Millisecond
		r.misbehave(stall)
		if r.Put(t.Context(), spec.Hash{}, make([]byte, 8<<20)) {
			t.Error("Put succeeded")
		}
		r.wantWarnings(t, "too slow")
	})
}

func TestLateAnswersAddUp(t *testing.T) {
	r := newRig(t, "http", nil)
	r.breaker.timeout = 100 * time.Millisecond
	r.misbehave(func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(60 * time.Millisecond)
		w.WriteHeader(http.StatusNotFound)
	})
	for range 20 {
		r.Lookup(t.Context(), key("k"))
	}
	r.wantWarnings(t, "too slow")
	if n := r.requests.Load(); n > 3 {
		t.Errorf("%d requests", n)
	}
}

func TestProgressExtendsTheDeadline(t *testing.T) {
	p := newPace(time.Hour, func() int { return 2 }, func() {})
	defer p.finish()
	before := p.deadline
	if p.moved(minRate); p.deadline.Sub(before) < 1990*time.Millisecond {
		t.Errorf("a second's bytes on half the line earned %v", p.deadline.Sub(before))
	}
}

func TestOneHiccupIsRetried(t *testing.T) {
	eachScheme(t, func(t *testing.T, r *rig) {
		r.misbehave(func(w http.ResponseWriter, _ *http.Request) {
			r.fault.Store(nil)
			w.WriteHeader(http.StatusServiceUnavailable)
		})
		if !r.Link(t.Context(), key("k"), spec.Hash{}) {
			t.Error("Link failed")
		}
		r.wantWarnings(t)
	})
}

func TestADamagedEntryCostsOnlyItself(t *testing.T) {
	eachScheme(t, func(t *testing.T, r *rig) {
		h, data := blob(1)
		other, sound := blob(2)
		get := func(h spec.Hash) bool { _, ok := r.Get(t.Context(), h, 100); return ok }
		damage := func() { r.entries.Store("/art/team/"+blobName(h), []byte("bad")) }
		damage()
		for range 2 * maxDamaged {
			get(h)
		}
		if n := r.requests.Load(); n != 1 {
			t.Errorf("it was asked for %d times", n)
		}
		if !r.Put(t.Context(), other, sound) || !get(other) {
			t.Error("another entry did not come")
		}
		if get(h) || !r.Put(t.Context(), h, data) || !get(h) {
			t.Error("want it to come once it is repaired")
		}
		damage()
		get(h)
		r.wantWarnings(t, "damaged")

		r.skew.Add(int64(forgiveAfter))
		r.Put(t.Context(), h, data)
		damage()
		get(h)
		r.wantWarnings(t, "damaged", "damaged")
	})
}

func TestAServerOfJunkIsGivenUpUntilTheCoolDown(t *testing.T) {
	r := newRig(t, "http", nil)
	r.misbehave(status(200, "nonsense"))
	for i := range byte(50) {
		r.Get(t.Context(), spec.Hash{i}, 100)
	}
	if n := r.requests.Load(); n != maxDamaged {
		t.Errorf("%d requests", n)
	}
	r.fault.Store(nil)
	h, data := blob(1)
	get := func() bool { _, ok := r.Get(t.Context(), h, 100); return ok }
	if !r.Put(t.Context(), h, data) || get() {
		t.Error("want uploads on and downloads off")
	}
	if r.skew.Add(int64(coolDown)); !get() {
		t.Error("no download after the cool-down")
	}
	r.wantWarnings(t, "damaged")
}

func TestSoundEntriesExcuseOnlySoManyDamagedOnes(t *testing.T) {
	r := newRig(t, "http", nil)
	h, data := blob(1)
	r.Put(t.Context(), h, data)
	for range 2 * maxCredit {
		r.Get(t.Context(), h, 100)
	}
	r.misbehave(status(200, "nonsense"))
	r.requests.Store(0)
	for i := range byte(50) {
		r.Get(t.Context(), spec.Hash{i}, 100)
	}
	if n := r.requests.Load(); n != maxCredit+maxDamaged {
		t.Errorf("%d requests", n)
	}
}

func TestARefusedUploadLeavesDownloadsOn(t *testing.T) {
	eachScheme(t, func(t *testing.T, r *rig) {
		h, data := blob(1)
		r.Put(t.Context(), h, data)
		r.misbehave(status(403, ""))
		r.Link(t.Context(), key("k"), h)
		r.fault.Store(nil)
		if _, ok := r.Get(t.Context(), h, 100); !ok || r.Put(t.Context(), h, data) {
			t.Error("want downloads on and uploads off")
		}
		r.wantWarnings(t, "refused an upload")
	})
}

func TestCancellingIsNotTheRemotesFault(t *testing.T) {
	eachScheme(t, func(t *testing.T, r *rig) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		r.misbehave(func(w http.ResponseWriter, req *http.Request) { cancel(); stall(w, req) })
		r.Lookup(ctx, key("k"))
		if r.fault.Store(nil); !r.Link(t.Context(), key("k"), spec.Hash{}) {
			t.Error("the remote was given up")
		}
		r.wantWarnings(t)
	})
}

func TestAMissingBucketIsNotAMiss(t *testing.T) {
	r := newRig(t, "s3", nil)
	r.misbehave(status(404, "<Error><Code>NoSuchBucket</Code></Error>"))
	r.Lookup(t.Context(), key("k"))
	r.wantWarnings(t, "create the bucket")
}

func TestCredentialsComeFromTheEnvironment(t *testing.T) {
	for _, c := range []struct {
		scheme string
		env    map[string]string
		want   string
	}{
		{"http", map[string]string{}, "<>"},
		{"http", map[string]string{"PACKRAT_REMOTE_TOKEN": "t\n"}, "<Bearer t>"},
		{"http", map[string]string{"PACKRAT_REMOTE_USER": "u", "PACKRAT_REMOTE_PASSWORD": "p"}, "<Basic dTpw>"},
		{"s3", map[string]string{}, "<>"},
		{"s3", map[string]string{"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "k", "AWS_REGION": "eu-west-1"}, "/eu-west-1/s3/"},
		{"s3", map[string]string{"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "k", "AWS_SESSION_TOKEN": "temporary"}, ">temporary"},
	} {
		r := newRig(t, c.scheme, c.env)
		sent := make(chan string, 2)
		r.misbehave(func(_ http.ResponseWriter, req *http.Request) {
			sent <- "<" + req.Header.Get("Authorization") + ">" + req.Header.Get("X-Amz-Security-Token")
		})
		if !r.Link(t.Context(), key("k"), spec.Hash{}) {
			t.Fatalf("%v: %q", c.env, r.warnings)
		}
		if got := <-sent; !strings.Contains(got, c.want) {
			t.Errorf("%v sent %s, want %s", c.env, got, c.want)
		}
	}
}

func TestRedirectsDropCredentialsAndKeepTheMethod(t *testing.T) {
	r := newRig(t, "http", nil)
	h, data := blob(1)
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if got := req.Header.Get("Authorization"); got != "" {
			t.Errorf("another server was sent %q", got)
		}
		_, _ = w.Write(data)
	}))
	defer other.Close()
	r.misbehave(http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP)
	if _, ok := r.Get(t.Context(), h, 100); !ok || r.Put(t.Context(), h, data) {
		t.Error("want the download followed and the upload refused")
	}
	r.wantWarnings(t, "302")
}

func TestAnUntrustedCertificateIsNamed(t *testing.T) {
	r := &rig{}
	server := httptest.NewUnstartedServer(r)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	remote, err := OpenRemote(RemoteOptions{URL: server.URL, Warn: r.noteWarning, Getenv: func(string) string { return "" }})
	must(t, err)
	remote.Lookup(t.Context(), key("k"))
	r.wantWarnings(t, "certificate")
}

func TestOpenRemoteRefusesWithoutQuotingSecrets(t *testing.T) {
	for _, c := range []struct{ url, name, value, want string }{
		{url: "https://me:" + password + "@localhost/x", want: "credentials"},
		{url: "https://me:1/" + password + "@localhost/x", want: "credentials"},
		{url: "https://localhost/x?token=" + password, want: "environment"},
		{url: "ftp://localhost/x", want: "must start with"},
		{url: "localhost/x", want: "not valid"},
		{url: "s3://localhost:9000/x", want: "AWS_ENDPOINT_URL"},
		{"http://localhost", "PACKRAT_REMOTE_TOKEN", password + "\nx", "control character"},
		{"s3://b", "AWS_REGION", "a/" + password, "AWS_REGION must be"},
		{"s3://b", "AWS_SECRET_ACCESS_KEY", password, "set both"},
		{"s3://b", "AWS_ENDPOINT_URL_S3", "http://me:" + password + "@localhost", "AWS_ENDPOINT_URL_S3 must not"},
	} {
		env := map[string]string{c.name: c.value}
		_, err := OpenRemote(RemoteOptions{URL: c.url, Getenv: func(name string) string { return env[name] }})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), password) {
			t.Errorf("%s: %v, want %q", c.url, err, c.want)
		}
	}
}

func FuzzRemoteURL(f *testing.F) {
	f.Add("https://localhost/a b/")
	f.Add("s3://me:x@bucket/prefix?x")
	f.Fuzz(func(t *testing.T, raw string) {
		if u, err := parseURL(raw); err == nil && (u.User != nil || u.RawQuery != "" || u.Host == "") {
			t.Errorf("%q was accepted", raw)
		}
	})
}
