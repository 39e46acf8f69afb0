package cache

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/url"
)

const (
	maxRedirects = 5
	// maxComplaintBytes is how much is read of an answer that is not an entry.
	maxComplaintBytes = 64 << 10
)

// httpStore keeps entries on a server that answers GET and PUT, which includes S3.
type httpStore struct {
	// request asks for the entry with a name, or sends it.
	request func(ctx context.Context, method, name string, body []byte) (*http.Response, error)
	// interpret turns an answer that is no success into ErrMissing or a refusal.
	interpret func(d direction, status int, body []byte) error
}

func newHTTPStore(base *url.URL, getenv func(string) string) (*httpStore, error) {
	token, err1 := secret(getenv, "PACKRAT_REMOTE_TOKEN")
	user, err2 := secret(getenv, "PACKRAT_REMOTE_USER")
	password, err3 := secret(getenv, "PACKRAT_REMOTE_PASSWORD")
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	var authorization string
	switch {
	case token != "":
		authorization = "Bearer " + token
	case user != "" || password != "":
		authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
	}
	client := &http.Client{Transport: newTransport(), CheckRedirect: checkRedirect}
	request := func(ctx context.Context, method, name string, body []byte) (*http.Response, error) {
		req, err := newRequest(ctx, method, base.JoinPath(name), body)
		if err != nil {
			return nil, err
		}
		if authorization != "" {
			req.Header.Set("Authorization", authorization)
		}
		return client.Do(req)
	}
	return &httpStore{request: request, interpret: httpFailure}, nil
}

// checkRedirect is stricter than net/http, which passes credentials on to subdomains, other
// ports and plain HTTP, and would let a PUT turn into a GET that looks like success.
func checkRedirect(req *http.Request, via []*http.Request) error {
	first := via[0]
	if len(via) > maxRedirects || req.Method != first.Method {
		return http.ErrUseLastResponse
	}
	if req.URL.Scheme != first.URL.Scheme || req.URL.Host != first.URL.Host {
		req.Header.Del("Authorization")
	}
	return nil
}

// get returns ErrMissing for an entry that is not there. The size is -1 when it is unknown.
func (s *httpStore) get(ctx context.Context, name string) (body io.ReadCloser, size int64, err error) {
	resp, err := s.request(ctx, http.MethodGet, name, nil)
	if err != nil {
		return nil, 0, err
	}
	if resp.StatusCode != http.StatusOK {
		return nil, 0, s.interpret(download, resp.StatusCode, drain(resp))
	}
	return resp.Body, resp.ContentLength, nil
}

func (s *httpStore) put(ctx context.Context, name string, data []byte) error {
	resp, err := s.request(ctx, http.MethodPut, name, data)
	if err != nil {
		return err
	}
	answer := drain(resp)
	if resp.StatusCode/100 != 2 {
		return s.interpret(upload, resp.StatusCode, answer)
	}
	return nil
}

func newRequest(ctx context.Context, method string, u *url.URL, body []byte) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, method, u.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", "packrat")
	if method == http.MethodPut {
		req.Header.Set("Content-Type", "application/octet-stream")
	}
	return req, nil
}

// drain reads and closes a short answer, so that its connection is used again.
func drain(resp *http.Response) []byte {
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxComplaintBytes))
	return body
}

func httpFailure(d direction, status int, _ []byte) error {
	if d == download && (status == http.StatusNotFound || status == http.StatusGone) {
		return ErrMissing
	}
	r := &refusal{status: status}
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		r.advice = "check PACKRAT_REMOTE_TOKEN, or PACKRAT_REMOTE_USER and PACKRAT_REMOTE_PASSWORD"
	case http.StatusMethodNotAllowed:
		r.advice = "allow the method on the server, with dav_methods PUT in nginx"
	case http.StatusNotFound, http.StatusConflict:
		r.advice = "create the folder on the server"
	case http.StatusRequestEntityTooLarge:
		r.advice = "raise the server's limit, client_max_body_size in nginx"
	}
	return r
}
