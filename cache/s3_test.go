package cache

import (
	"net/http"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
)

// The addresses are those that the AWS SDK's own resolver gives. No request is made.
func TestBucketAddresses(t *testing.T) {
	for _, c := range []struct{ name, region, endpoint, folder, want string }{
		{"art", "us-east-1", "", "/team/", "https://art.s3.us-east-1.amazonaws.com/team"},
		{"a.b.c", "eu-west-1", "", "", "https://s3.eu-west-1.amazonaws.com/a.b.c"},
		{"Old_Art", "us-east-1", "", "/x", "https://s3.us-east-1.amazonaws.com/Old_Art/x"},
		{"art", "cn-north-1", "", "", "https://art.s3.cn-north-1.amazonaws.com.cn/"},
		{"art", "us-isob-east-1", "", "", "https://art.s3.us-isob-east-1.sc2s.sgov.gov/"},
		{"art", "aws-global", "", "", "https://art.s3.amazonaws.com/"},
		{"art--usw2-az1--x-s3", "us-west-2", "", "", "https://art--usw2-az1--x-s3.s3express-usw2-az1.us-west-2.amazonaws.com/"},
		{"art", "auto", "http://localhost:9000/s3/", "/a b+c=é", "http://localhost:9000/s3/art/a%20b%2Bc%3D%C3%A9"},
	} {
		env := map[string]string{"AWS_ENDPOINT_URL": c.endpoint}
		got, err := bucket{c.name, c.region}.address(c.folder, func(name string) string { return env[name] })
		if err != nil || got.String() != c.want {
			t.Errorf("%+v: %v, %v", c, got, err)
		}
	}
}

func TestTheSignatureLeavesOutAcceptEncoding(t *testing.T) {
	r := newRig(t, "s3", nil)
	sent := make(chan string, 2)
	r.misbehave(func(w http.ResponseWriter, req *http.Request) {
		sent <- req.Header.Get("Authorization")
		if req.Method == http.MethodGet {
			w.WriteHeader(http.StatusNotFound)
		}
	})
	r.Lookup(t.Context(), key("k"))
	r.Link(t.Context(), key("k"), spec.Hash{})
	for range 2 {
		got := <-sent
		if !strings.Contains(got, "host;x-amz-content-sha256;x-amz-date,") || strings.Contains(got, "accept-encoding") {
			t.Errorf("Authorization: %s", got)
		}
	}
}

func s3Error(code string) string {
	return `<?xml version="1.0" encoding="UTF-8"?><Error><Code>` + code + "</Code><Message>" + password + "</Message></Error>"
}

func TestARequestThatTimedOutIsSentAgain(t *testing.T) {
	r := newRig(t, "s3", nil)
	r.misbehave(func(w http.ResponseWriter, req *http.Request) {
		r.fault.Store(nil)
		status(400, s3Error("RequestTimeout"))(w, req)
	})
	h, data := blob(1)
	r.Put(t.Context(), h, data)
	if got, _ := r.Get(t.Context(), h, 100); string(got) != string(data) {
		t.Errorf("got %q back, want %q", got, data)
	}
	r.wantWarnings(t)
}

func TestS3ErrorsAreNamed(t *testing.T) {
	for _, c := range []struct {
		status   int
		code     string
		want     string
		requests int32
	}{
		{400, "RequestTimeout", "stalled", 2},
		{403, "RequestTimeTooSkewed", "clock", 1},
		{400, "ExpiredToken", "AWS_SESSION_TOKEN", 1},
		{403, "AccessDenied", "s3:PutObject", 1},
	} {
		r := newRig(t, "s3", nil)
		r.misbehave(status(c.status, s3Error(c.code)))
		r.Link(t.Context(), key("k"), spec.Hash{})
		r.wantWarnings(t, c.want)
		if n := r.requests.Load(); n != c.requests {
			t.Errorf("%s: %d requests, want %d", c.code, n, c.requests)
		}
	}
}
