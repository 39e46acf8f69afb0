package cache

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
)

const regionHeader = "X-Amz-Bucket-Region"

// location is where a bucket is believed to be. It is not changed once made.
type location struct {
	bucket
	top    *url.URL
	folder *url.URL
}

func (c *s3Client) locate(b bucket) (*location, error) {
	top, err := b.address("", c.getenv)
	if err != nil {
		return nil, err
	}
	folder, err := b.address(c.folder, c.getenv)
	return &location{b, top, folder}, err
}

// request sends a request again, once, if the answer says that the bucket is in another region.
// Later requests go there at once. No address that a server sends is ever used.
func (c *s3Client) request(ctx context.Context, method, name string, body []byte) (*http.Response, error) {
	at := c.at.Load()
	resp, err := c.send(ctx, at.bucket, method, at.folder.JoinPath(name), body)
	if err != nil || !mayBeElsewhere(resp.StatusCode) {
		return resp, err
	}
	answer := drain(resp)
	resp.Body = io.NopCloser(bytes.NewReader(answer))

	region := cmp.Or(resp.Header.Get(regionHeader), element(answer, "Region"))
	if region == "" && isElsewhere(resp.StatusCode, answer) {
		if region, err = c.askRegion(ctx, at); err != nil {
			return nil, err
		}
	}
	if !at.mayMoveTo(region, c.getenv) {
		return resp, nil
	}
	if at, err = c.locate(bucket{at.name, region}); err != nil {
		return nil, err
	}
	c.at.Store(at)
	return c.send(ctx, at.bucket, method, at.folder.JoinPath(name), body)
}

// askRegion relies on S3 naming the region in any answer to HeadBucket, even a refusal.
func (c *s3Client) askRegion(ctx context.Context, at *location) (string, error) {
	resp, err := c.send(ctx, at.bucket, http.MethodHead, at.top, nil)
	if err != nil {
		return "", err
	}
	drain(resp)
	return resp.Header.Get(regionHeader), nil
}

func mayBeElsewhere(status int) bool {
	return status/100 == 3 || status == http.StatusBadRequest
}

func isElsewhere(status int, answer []byte) bool {
	code := element(answer, "Code")
	return status/100 == 3 || code == "AuthorizationHeaderMalformed" || code == "IllegalLocationConstraintException"
}
