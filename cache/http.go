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

const maxRedirects = 5

// httpStore keeps entries on any server that answers GET and PUT.
type httpStore struct {
	base          *url.URL
	authorization string
	client        *http.Client
}

func newHTTPStore(base *url.URL, getenv func(string) string) (*httpStore, error) {
	token, err1 := secret(getenv, "PACKRAT_REMOTE_TOKEN")
	user, err2 := secret(getenv, "PACKRAT_REMOTE_USER")
	password, err3 := secret(getenv, "PACKRAT_REMOTE_PASSWORD")
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	s := &httpStore{base: base, client: &http.Client{Transport: newTransport(), CheckRedirect: checkRedirect}}
	switch {
	case token != "":
		s.authorization = "Bearer " + token
	case user != "" || password != "":
		s.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
	}
	return s, nil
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

func (s *httpStore) get(ctx context.Context, name string) (io.ReadCloser, int64, error) {
	resp, err := s.do(ctx, http.MethodGet, name, nil)
	if err != nil {
		return nil, 0, err
	}
	if resp.StatusCode == http.StatusOK {
		return resp.Body, resp.ContentLength, nil
	}
	defer resp.Body.Close()
	_, _ = io.Copy(io.Discard, resp.Body) // so that the connection is used again
	if resp.StatusCode == http.StatusNotFound || resp.StatusCode == http.StatusGone {
		return nil, 0, ErrMissing
	}
	return nil, 0, httpRefusal(resp.StatusCode)
}

func (s *httpStore) put(ctx context.Context, name string, data []byte) error {
	resp, err := s.do(ctx, http.MethodPut, name, bytes.NewReader(data))
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	_, _ = io.Copy(io.Discard, resp.Body)
	if resp.StatusCode/100 != 2 {
		return httpRefusal(resp.StatusCode)
	}
	return nil
}

func (s *httpStore) do(ctx context.Context, method, name string, body io.Reader) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, s.base.JoinPath(name).String(), body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", "packrat")
	if body != nil {
		req.Header.Set("Content-Type", "application/octet-stream")
	}
	if s.authorization != "" {
		req.Header.Set("Authorization", s.authorization)
	}
	return s.client.Do(req)
}

func httpRefusal(status int) error {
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
