package cache

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	signer "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

// s3Client makes the requests for one folder of a bucket. It is safe for concurrent use.
type s3Client struct {
	client      *http.Client
	credentials aws.Credentials
	getenv      func(string) string
	folder      string
	at          atomic.Pointer[location]
}

// newS3Store returns a store for the bucket and prefix that u names. Credentials come from the
// environment or not at all: no file is read, and no metadata service is asked.
func newS3Store(u *url.URL, getenv func(string) string, transport http.RoundTripper) (*httpStore, error) {
	if u.Port() != "" {
		return nil, errors.New("the remote cache URL must be s3://BUCKET/PREFIX; the server goes in AWS_ENDPOINT_URL")
	}
	credentials, err := s3Credentials(getenv)
	if err != nil {
		return nil, err
	}
	c := &s3Client{
		client: &http.Client{
			Transport:     transport,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		credentials: credentials,
		getenv:      getenv,
		folder:      u.Path,
	}
	at, err := c.locate(bucket{name: u.Host, region: cmp.Or(getenv("AWS_REGION"), getenv("AWS_DEFAULT_REGION"), "us-east-1")})
	if err != nil {
		return nil, err
	}
	c.at.Store(at)
	return &httpStore{request: c.request, interpret: s3Failure}, nil
}

func (c *s3Client) send(ctx context.Context, b bucket, method string, u *url.URL, body []byte) (*http.Response, error) {
	req, err := newRequest(ctx, method, u, body)
	if err != nil {
		return nil, err
	}
	if c.credentials.HasKeys() {
		if err := b.sign(req, body, c.credentials); err != nil {
			return nil, err
		}
	}
	return c.client.Do(req)
}

// s3Credentials returns empty credentials for a public bucket.
func s3Credentials(getenv func(string) string) (aws.Credentials, error) {
	id, idErr := secret(getenv, "AWS_ACCESS_KEY_ID")
	key, keyErr := secret(getenv, "AWS_SECRET_ACCESS_KEY")
	token, tokenErr := secret(getenv, "AWS_SESSION_TOKEN")
	err := errors.Join(idErr, keyErr, tokenErr)
	if err == nil && (id == "") != (key == "") {
		err = errors.New("set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither for a public bucket")
	}
	return aws.Credentials{AccessKeyID: id, SecretAccessKey: key, SessionToken: token}, err
}

// sign covers every header that req has by now. Accept-Encoding must not be among them, because
// Google Cloud Storage rewrites it and would then refuse the signature.
func (b bucket) sign(req *http.Request, body []byte, credentials aws.Credentials) error {
	sum := sha256.Sum256(body)
	bodyHash := hex.EncodeToString(sum[:])
	req.Header.Set("X-Amz-Content-Sha256", bodyHash)
	// Unlike other services, S3 signs the path as it is sent.
	s := signer.NewSigner(func(o *signer.SignerOptions) { o.DisableURIPathEscaping = true })
	err := s.SignHTTP(req.Context(), credentials, req, bodyHash, b.service(), b.signingRegion(), time.Now())
	if err != nil {
		return fmt.Errorf("signing a request: %w", err)
	}
	return nil
}

func s3Failure(d direction, status int, body []byte) error {
	r := &refusal{status: status}
	switch code := element(body, "Code"); {
	case code == "NoSuchBucket":
		r.advice = "create the bucket"
	case code == "RequestTimeout":
		r.advice = "the request stalled on its way, so check the network"
		r.passing = true
	case code == "RequestTimeTooSkewed":
		r.advice = "this machine's clock is too far from the server's, so set the time"
	case status == http.StatusNotFound && d == download:
		return ErrMissing
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		// Without the right to list, S3 answers a miss with a refusal.
		needs := "s3:GetObject and s3:ListBucket"
		if d == upload {
			needs = "s3:PutObject"
		}
		r.advice = "check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, which need " + needs
	case mayBeElsewhere(status):
		r.advice = "check AWS_REGION, AWS_ENDPOINT_URL and AWS_SESSION_TOKEN"
	}
	return r
}

// element returns the text of the first element with a name in an S3 error, or "".
func element(answer []byte, name string) string {
	_, rest, _ := bytes.Cut(answer, []byte("<"+name+">"))
	text, _, ok := bytes.Cut(rest, []byte("</"+name+">"))
	if !ok {
		return ""
	}
	return string(text)
}
