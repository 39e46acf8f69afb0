package cache

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

// RemoteOptions says where a shared cache is and how to use it.
type RemoteOptions struct {
	// URL is http://host/path, https://host/path or s3://bucket/prefix, without credentials.
	URL string
	// Write allows Put and Link.
	Write bool
	// Warn hears, once, that the remote failed. It may be called from any goroutine, and may be nil.
	Warn func(string)
	// Getenv supplies credentials, the timeout and S3 settings. Nil means os.Getenv.
	Getenv func(string) string
}

// Remote is a cache on a server, safe for concurrent use. It can only save work, so its methods
// report success and no error. A server that is down, slow, refusing or corrupt costs one
// warning and one bounded wait; after that calls return at once until a cool-down has passed.
// A refused upload leaves downloads on. A damaged entry costs only itself, and a server that sends
// mostly such is still sent uploads, to repair them.
type Remote struct {
	store   *httpStore
	write   bool
	breaker *breaker
}

// OpenRemote checks the options without using the network.
func OpenRemote(o RemoteOptions) (*Remote, error) {
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	u, err := parseURL(o.URL)
	if err != nil {
		return nil, fmt.Errorf("the remote cache URL %w", err)
	}
	r := &Remote{write: o.Write, breaker: newBreaker(func(what string) {
		o.Warn(fmt.Sprintf("remote cache %s %s", u, what))
	})}
	if raw := o.Getenv("PACKRAT_REMOTE_TIMEOUT"); raw != "" {
		wait, err := time.ParseDuration(raw)
		if err != nil || wait < time.Second || wait > time.Hour {
			return nil, errors.New("PACKRAT_REMOTE_TIMEOUT must be a time from 1s to 1h, such as 30s")
		}
		r.breaker.timeout = wait
	}
	switch u.Scheme {
	case "http", "https":
		r.store, err = newHTTPStore(u, o.Getenv)
	case "s3":
		r.store, err = newS3Store(u, o.Getenv, newTransport())
	default:
		err = errors.New("the remote cache URL must start with http://, https:// or s3://")
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// parseURL never quotes raw in an error, since what is wrong with it may be a password.
func parseURL(raw string) (*url.URL, error) {
	u, err := url.Parse(raw)
	switch {
	case strings.Contains(raw, "@"): // a slash in a password would make the rest of it the path
		return nil, errors.New("must not hold credentials or any @; set PACKRAT_REMOTE_TOKEN, PACKRAT_REMOTE_USER and " +
			"PACKRAT_REMOTE_PASSWORD, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY instead")
	case err != nil || u.Hostname() == "":
		return nil, errors.New("is not valid; write it as SCHEME://HOST/PATH, such as https://example.com/packrat")
	case strings.ContainsAny(raw, "?#"):
		return nil, errors.New("must not have a ? or # part; credentials come from the environment")
	}
	return u, nil
}

// secret reads a credential, dropping the line end that a secrets file often leaves on it.
func secret(getenv func(string) string, name string) (string, error) {
	value := strings.Trim(getenv(name), "\r\n")
	if strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		return "", fmt.Errorf("%s holds a line break or another control character; set it again", name)
	}
	return value, nil
}

// Writable reports whether Put and Link are allowed.
func (r *Remote) Writable() bool { return r.write }

// Distrust says that the blob h matched its hash but held nonsense. That counts as damage.
func (r *Remote) Distrust(h spec.Hash) {
	r.breaker.run(context.Background(), download, blobName(h), func(context.Context) error { return ErrDamaged })
}

// Lookup returns the hash of the blob that the work named k produced.
func (r *Remote) Lookup(ctx context.Context, k spec.Key) (spec.Hash, bool) {
	var h spec.Hash
	ok := r.fetchWhole(ctx, linkName(k), linkBytes, func(data []byte) (err error) {
		h, err = decodeLink(k, data)
		return err
	})
	return h, ok
}

// Get returns the bytes whose hash is h. More than limit bytes count as damage, and are not read.
func (r *Remote) Get(ctx context.Context, h spec.Hash, limit int64) ([]byte, bool) {
	var blob []byte
	ok := r.fetchWhole(ctx, blobName(h), min(limit, maxBlobBytes), func(data []byte) error {
		if spec.Sum(data) != h {
			return ErrDamaged
		}
		blob = data
		return nil
	})
	return blob, ok
}

// Put uploads data, whose hash the caller vouches is h, over whatever the server has.
func (r *Remote) Put(ctx context.Context, h spec.Hash, data []byte) bool {
	return r.send(ctx, blobName(h), data)
}

// Link records that the work named k produced the blob h. Put the blob first.
func (r *Remote) Link(ctx context.Context, k spec.Key, h spec.Hash) bool {
	return r.send(ctx, linkName(k), encodeLink(k, h))
}

// fetch hands an entry to read, with its size or -1. Reading more than limit bytes gives ErrDamaged.
func (r *Remote) fetch(ctx context.Context, name string, limit int64, read func(body io.Reader, size int64) error) bool {
	return r.breaker.run(ctx, download, name, func(ctx context.Context) error {
		body, size, err := r.store.get(ctx, name)
		if err != nil {
			return err
		}
		defer body.Close()
		if size > limit {
			return ErrDamaged
		}
		err = read(http.MaxBytesReader(nil, body, limit), size)
		if errors.As(err, new(*http.MaxBytesError)) {
			return ErrDamaged
		}
		return err
	})
}

// fetchWhole takes little memory on the server's word alone.
func (r *Remote) fetchWhole(ctx context.Context, name string, limit int64, accept func([]byte) error) bool {
	return r.fetch(ctx, name, limit, func(body io.Reader, size int64) error {
		buf := bytes.NewBuffer(make([]byte, 0, min(max(size, 0), 16<<20)+bytes.MinRead))
		if _, err := buf.ReadFrom(body); err != nil {
			return err
		}
		return accept(buf.Bytes())
	})
}

func (r *Remote) send(ctx context.Context, name string, data []byte) bool {
	return r.write && r.breaker.run(ctx, upload, name, func(ctx context.Context) error {
		return r.store.put(ctx, name, data)
	})
}
