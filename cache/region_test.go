package cache

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	signer "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

// regional is a Remote whose every connection, whatever its host, ends at a mock on loopback.
// The mock stores entries if a request has the right host and signature, and else calls elsewhere.
type regional struct {
	*rig
	host, region string // the right ones; there is no region if requests are anonymous
	elsewhere    http.HandlerFunc

	seenMu sync.Mutex
	seen   []string // "METHOD HOST REGION"
}

func newRegional(t *testing.T, m *regional, bucketName string, env map[string]string) *regional {
	m.rig = &rig{}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	dial := func(ctx context.Context, network, _ string) (net.Conn, error) {
		return (&net.Dialer{}).DialContext(ctx, network, server.Listener.Addr().String())
	}
	transport := &http.Transport{DialContext: dial, DialTLSContext: dial, DisableCompression: true}
	t.Cleanup(transport.CloseIdleConnections)

	getenv := func(name string) string {
		keys := map[string]string{"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": password}
		if m.region == "" {
			return env[name]
		}
		return cmp.Or(env[name], keys[name])
	}
	store, err := newS3Store(&url.URL{Host: bucketName, Path: "/team"}, getenv, transport)
	must(t, err)
	m.Remote = &Remote{store: store, write: true, breaker: newBreaker(m.noteWarning)}
	m.breaker.timeout = time.Hour
	return m
}

func (m *regional) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	req.Body = io.NopCloser(bytes.NewReader(body))
	region := ""
	if scope := strings.Split(req.Header.Get("Authorization"), "/"); len(scope) > 2 {
		region = scope[2]
	}
	m.seenMu.Lock()
	m.seen = append(m.seen, strings.TrimSpace(req.Method+" "+req.Host+" "+region))
	m.seenMu.Unlock()
	switch {
	case req.Host != m.host || region != m.region:
		m.elsewhere(w, req)
	case region != "" && req.Header.Get("Authorization") != signatureOf(req, body, region):
		status(http.StatusForbidden, s3Error("SignatureDoesNotMatch"))(w, req)
	default:
		m.rig.ServeHTTP(w, req)
	}
}

// signatureOf works out a request's Authorization from what arrived.
func signatureOf(req *http.Request, body []byte, region string) string {
	again := req.Clone(req.Context())
	again.Header.Del("Authorization")
	when, _ := time.Parse("20060102T150405Z", req.Header.Get("X-Amz-Date"))
	credentials := aws.Credentials{AccessKeyID: "id", SecretAccessKey: password}
	_ = signer.NewSigner().SignHTTP(req.Context(), credentials, again, fmt.Sprintf("%x", sha256.Sum256(body)), "s3", region, when)
	return again.Header.Get("Authorization")
}

func (m *regional) requestsSeen() []string {
	m.seenMu.Lock()
	defer m.seenMu.Unlock()
	return slices.Clone(m.seen)
}

func (m *regional) wantRequests(t *testing.T, want ...string) {
	t.Helper()
	if got := m.requestsSeen(); !slices.Equal(got, want) {
		t.Errorf("requests %q, want %q", got, want)
	}
}

// pointTo answers with a region, and with an address that must not be used.
func pointTo(region string, code int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set(regionHeader, region)
		w.Header().Set("Location", "https://stranger.example/")
		status(code, body)(w, req)
	}
}

const (
	virginia = "art.s3.us-east-1.amazonaws.com"
	milan    = "art.s3.eu-south-1.amazonaws.com"
)

func TestTheRegionIsFollowedAndRemembered(t *testing.T) {
	answers := map[string]http.HandlerFunc{
		"permanent":   pointTo("eu-south-1", 301, s3Error("PermanentRedirect")),
		"temporary":   pointTo("eu-south-1", 307, s3Error("TemporaryRedirect")),
		"malformed":   pointTo("eu-south-1", 400, s3Error("AuthorizationHeaderMalformed")),
		"opt-in":      pointTo("eu-south-1", 400, s3Error("IllegalLocationConstraintException")),
		"in the body": status(400, "<Error><Code>AuthorizationHeaderMalformed</Code><Region>eu-south-1</Region></Error>"),
	}
	for name, c := range map[string]struct {
		bucket              string
		env                 map[string]string
		host, region, first string
	}{
		"signed":      {"art", nil, milan, "eu-south-1", virginia + " us-east-1"},
		"anonymous":   {"art", nil, milan, "", virginia},
		"by path":     {"a.b", nil, "s3.eu-south-1.amazonaws.com", "eu-south-1", "s3.us-east-1.amazonaws.com us-east-1"},
		"global":      {"art", map[string]string{"AWS_REGION": "aws-global"}, milan, "eu-south-1", "art.s3.amazonaws.com us-east-1"},
		"an endpoint": {"art", map[string]string{"AWS_ENDPOINT_URL": "http://localhost:9"}, "localhost:9", "eu-south-1", "localhost:9 us-east-1"},
	} {
		for kind, answer := range answers {
			t.Run(name+"/"+kind, func(t *testing.T) {
				m := newRegional(t, &regional{host: c.host, region: c.region, elsewhere: answer}, c.bucket, c.env)
				h, data := blob(1)
				m.Put(t.Context(), h, data)
				if got, _ := m.Get(t.Context(), h, 100); !bytes.Equal(got, data) {
					t.Errorf("got %q back, want %q", got, data)
				}
				right := strings.TrimSpace(c.host + " " + c.region)
				m.wantRequests(t, "PUT "+c.first, "PUT "+right, "GET "+right)
				m.wantWarnings(t)
			})
		}
	}
}

func TestTheBucketIsAskedForARegionThatTheErrorLacks(t *testing.T) {
	for code, body := range map[int]string{307: s3Error("TemporaryRedirect"), 400: s3Error("IllegalLocationConstraintException")} {
		elsewhere := func(w http.ResponseWriter, req *http.Request) {
			if req.Method == http.MethodHead && req.URL.Path == "/" {
				w.Header().Set(regionHeader, "eu-south-1")
			}
			status(code, body)(w, req)
		}
		m := newRegional(t, &regional{host: milan, elsewhere: elsewhere}, "art", nil)
		m.Lookup(t.Context(), key("k"))
		m.wantRequests(t, "GET "+virginia, "HEAD "+virginia, "GET "+milan)
		m.wantWarnings(t)
	}
}

func TestRequestsUnderWayAllFollowTheRegion(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(maxTransfers)
	elsewhere := func(w http.ResponseWriter, req *http.Request) {
		arrived.Done()
		arrived.Wait()
		pointTo("eu-south-1", 301, "")(w, req)
	}
	m := newRegional(t, &regional{host: milan, region: "eu-south-1", elsewhere: elsewhere}, "art", nil)
	const uploads = 50
	var wg sync.WaitGroup
	for i := range uploads {
		wg.Go(func() {
			if h, data := blob(i); !m.Put(t.Context(), h, data) {
				t.Errorf("upload %d failed", i)
			}
		})
	}
	wg.Wait()
	if n := len(m.requestsSeen()); n != uploads+maxTransfers {
		t.Errorf("%d requests, want %d", n, uploads+maxTransfers)
	}
	m.wantWarnings(t)
}

func TestARequestFollowsOnlyOneRegion(t *testing.T) {
	elsewhere := func(w http.ResponseWriter, req *http.Request) {
		pointTo(map[string]string{virginia: "eu-south-1", milan: "us-east-1"}[req.Host], 301, "")(w, req)
	}
	m := newRegional(t, &regional{elsewhere: elsewhere}, "art", nil)
	m.Lookup(t.Context(), key("k"))
	m.wantRequests(t, "GET "+virginia, "GET "+milan)
	m.wantWarnings(t, "301 Moved Permanently; check AWS_REGION")
}

func TestOnlyARegionOfTheSamePartitionIsFollowed(t *testing.T) {
	notPlain := []string{"stranger.example/", "eu-west-1.stranger.example", "x@stranger.example#", "eu-west-1, eu-west-2", strings.Repeat("a", 64)}
	notRegions := []string{"s3", "s3-us-west-2", "s3-website-us-east-1", "compute-1", "elb", "aws-global", "EU-WEST-1"}
	for _, c := range []struct {
		from, endpoint    string
		followed, refused []string
	}{
		{"us-east-1", "", []string{"ap-southeast-7", "mx-central-1"}, slices.Concat(notPlain, notRegions)},
		{"us-east-1", "", nil, []string{"us-east-1", "cn-north-1", "us-gov-west-1", "eusc-de-east-1", "us-iso-east-1", "eu-isoe-west-1"}},
		{"cn-north-1", "", []string{"cn-northwest-1"}, []string{"us-east-1"}},
		{"us-gov-west-1", "", []string{"us-gov-east-1"}, []string{"us-east-1"}},
		{"us-east-1", "http://localhost:9", []string{"garage", "cn-north-1"}, notPlain},
	} {
		for _, region := range slices.Concat(c.followed, c.refused) {
			env := map[string]string{"AWS_REGION": c.from, "AWS_ENDPOINT_URL": c.endpoint}
			m := newRegional(t, &regional{region: "signed", elsewhere: pointTo(region, 301, "")}, "art", env)
			m.Lookup(t.Context(), key("k"))
			regions := []string{c.from}
			if slices.Contains(c.followed, region) {
				regions = append(regions, region)
			}
			var want []string
			for _, r := range regions {
				host := "art.s3." + r + ".amazonaws.com"
				if strings.HasPrefix(r, "cn-") {
					host += ".cn"
				}
				want = append(want, "GET "+cmp.Or(strings.TrimPrefix(c.endpoint, "http://"), host)+" "+r)
			}
			m.wantRequests(t, want...)
			m.wantWarnings(t, "301")
		}
	}
}
