//go:build servers

package servers

import (
	"context"
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	signer "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/tests/ci/checkout"
)

const (
	bucket     = "art"
	identities = `{"identities": [
	{"name": "writer", "credentials": [{"accessKey": %q, "secretKey": %q}], "actions": ["Admin", "Read", "List", "Write"]},
	{"name": "reader", "credentials": [{"accessKey": %q, "secretKey": %q}], "actions": ["Read", "List"]}
]}`
)

func TestSeaweedFS(t *testing.T) {
	t.Parallel()
	s := startSeaweed(t)
	t.Run("missing bucket", func(t *testing.T) {
		c := team{s, t, "x"}.job(writer, "read")
		c.Packrat("build", "--remote", "s3://absent/x").WantExit(0).WantWarnings("create the bucket")
	})
	t.Run("a prefix that needs escaping", func(t *testing.T) {
		folder := "a b+c=é(1)"
		team{s, t, folder}.job(writer, "read-write").Packrat("build").WantExit(0).WantWarnings()
		if len(s.list(t, folder)) == 0 {
			t.Error("nothing was stored under the prefix")
		}
	})
	t.Run("no other host", func(t *testing.T) { noOtherHost(team{s, t, "x"}) })
	runSuite(t, s)
}

func startSeaweed(t *testing.T) *server {
	dir, ports := t.TempDir(), freePorts(t, 8)
	testart.Tree{"s3.json": fmt.Appendf(nil, identities, writer.name, writer.secret, reader.name, reader.secret)}.Write(t, dir)
	args := []string{
		"server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.volumeSizeLimitMB=64", "-volume.max=32", "-volume.minFreeSpace=10MiB",
		"-master.raftHashicorp", "-master.electionTimeout=1s",
		"-filer.localSocket=filer.sock", "-s3", "-s3.config=s3.json", "-s3.localSocket=s3.sock", "-s3.port.iceberg=0",
	}
	for i, part := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, "-"+part+".port="+ports[2*i], "-"+part+".port.grpc="+ports[2*i+1])
	}
	addr := "127.0.0.1:" + ports[0]
	admin := s3Admin{t.Context(), "http://" + addr + "/" + bucket}
	// The port opens before there are volumes to write to, and one write may find the first while others still fail.
	ready := func() bool {
		_, _ = admin.do(http.MethodPut, "", "")
		for range 16 {
			if _, err := admin.do(http.MethodPut, "/ready", strings.Repeat("x", 1<<16)); err != nil {
				return false
			}
		}
		return true
	}
	return &server{
		addr: addr,
		kill: launch(t, dir, ready, "weed", args...),
		env: func(addr, folder string, as account) []string {
			return []string{
				"PACKRAT_REMOTE=s3://" + bucket + "/" + folder, "AWS_ENDPOINT_URL=http://" + addr,
				"AWS_ACCESS_KEY_ID=" + as.name, "AWS_SECRET_ACCESS_KEY=" + as.secret,
			}
		},
		list: func(t *testing.T, folder string) (names []string) {
			body, err := admin.do(http.MethodGet, "?list-type=2&prefix="+url.QueryEscape(folder+"/"), "")
			check(t, err)
			var listing struct {
				Keys []string `xml:"Contents>Key"`
			}
			check(t, xml.Unmarshal(body, &listing))
			for _, key := range listing.Keys {
				names = append(names, path.Base(key))
			}
			return names
		},
		remove: func(t *testing.T, folder, name string) {
			_, err := admin.do(http.MethodDelete, "/"+folder+"/"+name, "")
			check(t, err)
		},
	}
}

// s3Admin makes the requests to the bucket that packrat never does.
type s3Admin struct {
	ctx context.Context
	url string
}

func (a s3Admin) do(method, path, body string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(a.ctx, 20*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, a.url+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	bodyHash := fmt.Sprintf("%x", sha256.Sum256([]byte(body)))
	req.Header.Set("X-Amz-Content-Sha256", bodyHash)
	credentials := aws.Credentials{AccessKeyID: writer.name, SecretAccessKey: writer.secret}
	if err := signer.NewSigner().SignHTTP(ctx, credentials, req, bodyHash, "s3", "us-east-1", time.Now()); err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return nil, fmt.Errorf("%s %s: %s", method, path, resp.Status)
	}
	return io.ReadAll(resp.Body)
}

// noOtherHost points every way by which an AWS SDK looks for credentials at a mock on loopback.
// The mock is also the proxy, so a request for any other address would end there too.
func noOtherHost(t team) {
	mock := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("packrat asked for %s %s", r.Method, r.URL)
	}))
	defer mock.Close()
	redirecting := httptest.NewServer(http.RedirectHandler(mock.URL, http.StatusTemporaryRedirect))
	defer redirecting.Close()

	for addr, warning := range map[string]string{t.addr: "403", redirecting.Listener.Addr().String(): "307"} {
		env := append(t.via(addr, account{}, "read-write"), "AWS_DEFAULTS_MODE=auto")
		for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "AWS_EC2_METADATA_SERVICE_ENDPOINT", "AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_ENDPOINT_URL_STS"} {
			env = append(env, name+"="+mock.URL)
		}
		checkout.New(t.T, checkout.Art(), env...).Packrat("build").WantExit(0).WantWarnings(warning)
	}
}
