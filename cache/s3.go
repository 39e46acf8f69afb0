package cache

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// s3Store keeps entries in an S3-compatible bucket. The SDK's configuration loader is not used,
// so credentials come from the environment or not at all: no file, no metadata service.
type s3Store struct {
	client         *s3.Client
	bucket, prefix string
}

func newS3Store(u *url.URL, getenv func(string) string) (*s3Store, error) {
	if u.Port() != "" {
		return nil, errors.New("the remote cache URL must be s3://BUCKET/PREFIX; the server goes in AWS_ENDPOINT_URL")
	}
	credentials, err := s3Credentials(getenv)
	if err != nil {
		return nil, err
	}
	options := s3.Options{
		Region:      cmp.Or(getenv("AWS_REGION"), getenv("AWS_DEFAULT_REGION"), "us-east-1"),
		Credentials: credentials,
		HTTPClient: &http.Client{
			Transport:     newTransport(),
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		Retryer: aws.NopRetryer{},
		// Entries carry their own checks, and many S3-compatible servers reject the SDK's.
		RequestChecksumCalculation:   aws.RequestChecksumCalculationWhenRequired,
		ResponseChecksumValidation:   aws.ResponseChecksumValidationWhenRequired,
		ContinueHeaderThresholdBytes: -1,
	}
	for _, name := range []string{"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"} {
		raw := getenv(name)
		if raw == "" {
			continue
		}
		endpoint, err := parseURL(raw)
		if err != nil {
			return nil, fmt.Errorf("%s %w", name, err)
		}
		if endpoint.Scheme != "http" && endpoint.Scheme != "https" {
			return nil, fmt.Errorf("%s must start with http:// or https://", name)
		}
		options.BaseEndpoint, options.UsePathStyle = &raw, true
		break
	}
	return &s3Store{client: s3.New(options), bucket: u.Host, prefix: strings.Trim(u.Path, "/")}, nil
}

func s3Credentials(getenv func(string) string) (aws.CredentialsProvider, error) {
	id, err1 := secret(getenv, "AWS_ACCESS_KEY_ID")
	key, err2 := secret(getenv, "AWS_SECRET_ACCESS_KEY")
	token, err3 := secret(getenv, "AWS_SESSION_TOKEN")
	switch err := errors.Join(err1, err2, err3); {
	case err != nil:
		return nil, err
	case id == "" && key == "":
		return aws.AnonymousCredentials{}, nil
	case id == "" || key == "":
		return nil, errors.New("set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither for a public bucket")
	}
	return aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
		return aws.Credentials{AccessKeyID: id, SecretAccessKey: key, SessionToken: token}, nil
	}), nil
}

func (s *s3Store) key(name string) *string { return aws.String(path.Join(s.prefix, name)) }

func (s *s3Store) get(ctx context.Context, name string) (io.ReadCloser, int64, error) {
	out, err := s.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &s.bucket, Key: s.key(name)})
	if err != nil {
		return nil, 0, s3Error(download, err)
	}
	size := int64(-1)
	if out.ContentLength != nil {
		size = *out.ContentLength
	}
	return out.Body, size, nil
}

func (s *s3Store) put(ctx context.Context, name string, data []byte) error {
	_, err := s.client.PutObject(ctx, &s3.PutObjectInput{Bucket: &s.bucket, Key: s.key(name), Body: bytes.NewReader(data)})
	return s3Error(upload, err)
}

func s3Error(d direction, err error) error {
	var answer interface{ HTTPStatusCode() int }
	if !errors.As(err, &answer) || answer.HTTPStatusCode() < 300 {
		return err
	}
	var coded interface{ ErrorCode() string }
	r := &refusal{status: answer.HTTPStatusCode()}
	switch {
	case errors.As(err, &coded) && coded.ErrorCode() == "NoSuchBucket":
		r.advice = "create the bucket"
	case r.status == http.StatusNotFound && d == download:
		return ErrMissing
	case r.status == http.StatusUnauthorized || r.status == http.StatusForbidden:
		// Without the right to list, S3 answers a miss with a refusal.
		needs := "s3:GetObject and s3:ListBucket"
		if d == upload {
			needs = "s3:PutObject"
		}
		r.advice = "check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, which need " + needs
	case r.status/100 == 3 || r.status == http.StatusBadRequest:
		r.advice = "check AWS_REGION, AWS_ENDPOINT_URL and AWS_SESSION_TOKEN"
	}
	return r
}
