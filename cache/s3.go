package cache

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	signer "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

// newS3Store returns a store for the bucket and prefix that u names. Credentials come from the
// environment or not at all: no file is read, and no metadata service is asked.
func newS3Store(u *url.URL, getenv func(string) string) (*httpStore, error) {
	if u.Port() != "" {
		return nil, errors.New("the remote cache URL must be s3://BUCKET/PREFIX; the server goes in AWS_ENDPOINT_URL")
	}
	credentials, err := s3Credentials(getenv)
	if err != nil {
		return nil, err
	}
	b := bucket{name: u.Host, region: cmp.Or(getenv("AWS_REGION"), getenv("AWS_DEFAULT_REGION"), "us-east-1")}
	base, err := b.address(u.Path, getenv)
	if err != nil {
		return nil, err
	}
	s := &httpStore{
		base: base,
		client: &http.Client{
			Transport:     newTransport(),
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		authorize: func(*http.Request, []byte) error { return nil },
		interpret: s3Failure,
	}
	if credentials.HasKeys() {
		s.authorize = func(req *http.Request, body []byte) error { return b.sign(req, body, credentials) }
	}
	return s, nil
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
	switch {
	case bytes.Contains(body, []byte("<Code>NoSuchBucket</Code>")):
		r.advice = "create the bucket"
	case status == http.StatusNotFound && d == download:
		return ErrMissing
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		// Without the right to list, S3 answers a miss with a refusal.
		needs := "s3:GetObject and s3:ListBucket"
		if d == upload {
			needs = "s3:PutObject"
		}
		r.advice = "check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, which need " + needs
	case status/100 == 3 || status == http.StatusBadRequest:
		r.advice = "check AWS_REGION, AWS_ENDPOINT_URL and AWS_SESSION_TOKEN"
	}
	return r
}
