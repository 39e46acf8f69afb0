//go:build servers

package servers

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/packrat-build/packrat/internal/testart"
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
		c.Run("build", "--remote", "s3://absent/x").WantExit(0).WantWarnings("create the bucket")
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
	client := s3.New(s3.Options{
		BaseEndpoint: aws.String("http://" + addr), UsePathStyle: true, Region: "us-east-1", Retryer: aws.NopRetryer{},
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: writer.name, SecretAccessKey: writer.secret}, nil
		}),
	})
	// The port opens before there are volumes to write to.
	ready := func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		_, _ = client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: aws.String(bucket)})
		_, err := client.PutObject(ctx, &s3.PutObjectInput{Bucket: aws.String(bucket), Key: aws.String("ready"), Body: strings.NewReader(strings.Repeat("x", 1<<16))})
		return err == nil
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
			out, err := client.ListObjectsV2(t.Context(), &s3.ListObjectsV2Input{Bucket: aws.String(bucket), Prefix: aws.String(folder + "/")})
			check(t, err)
			for _, o := range out.Contents {
				names = append(names, path.Base(*o.Key))
			}
			return names
		},
		remove: func(t *testing.T, folder, name string) {
			_, err := client.DeleteObject(t.Context(), &s3.DeleteObjectInput{Bucket: aws.String(bucket), Key: aws.String(folder + "/" + name)})
			check(t, err)
		},
	}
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
		checkout.New(t.T, checkout.Art(), env...).Run("build").WantExit(0).WantWarnings(warning)
	}
}
