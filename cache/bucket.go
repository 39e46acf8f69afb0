package cache

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/aws/smithy-go/encoding/httpbinding"

	"github.com/packrat-build/packrat/internal/lazy"
)

// globalRegion is another name for us-east-1, whose host has no region in it.
const globalRegion = "aws-global"

var (
	regionName = lazy.Regexp(`^[A-Za-z0-9][A-Za-z0-9-]*$`)
	// hostableName leaves out dots, which Amazon's wildcard certificate does not cover.
	hostableName = lazy.Regexp(`^[a-z0-9][a-z0-9-]{1,61}[a-z0-9]$`)
	// directoryName captures the zone of a directory bucket.
	directoryName = lazy.Regexp(`^[a-z0-9-]+--([a-z0-9-]+)--x-s3$`)
)

// otherDomains lists the regions that are not under amazonaws.com, by how their names start.
var otherDomains = map[string]string{
	"cn-":      "amazonaws.com.cn",
	"eusc-":    "amazonaws.eu",
	"eu-isoe-": "cloud.adc-e.uk",
	"us-iso-":  "c2s.ic.gov",
	"us-isob-": "sc2s.sgov.gov",
	"us-isof-": "csp.hci.ic.gov",
}

// bucket is an S3 bucket, at Amazon or on a compatible server.
type bucket struct{ name, region string }

// address returns the URL of a folder in the bucket.
func (b bucket) address(folder string, getenv func(string) string) (*url.URL, error) {
	u, err := b.top(getenv)
	if err != nil {
		return nil, err
	}
	u.Path = path.Join("/", u.Path, path.Join("/", folder))
	// A server checks the signature against its own escaping, which is stricter than net/url's.
	u.RawPath = httpbinding.EscapePath(u.Path, false)
	return u, nil
}

func (b bucket) top(getenv func(string) string) (*url.URL, error) {
	for _, variable := range []string{"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"} {
		raw := getenv(variable)
		if raw == "" {
			continue
		}
		u, err := parseURL(raw)
		if err != nil {
			return nil, fmt.Errorf("%s %w", variable, err)
		}
		if u.Scheme != "http" && u.Scheme != "https" {
			return nil, fmt.Errorf("%s must start with http:// or https://", variable)
		}
		return u.JoinPath(b.name), nil
	}
	return b.atAmazon()
}

func (b bucket) atAmazon() (*url.URL, error) {
	if !regionName().MatchString(b.region) {
		return nil, errors.New("AWS_REGION must be a region's name, such as eu-west-1")
	}
	domain := "amazonaws.com"
	for start, other := range otherDomains {
		if strings.HasPrefix(b.region, start) {
			domain = other
		}
	}
	if b.region != globalRegion {
		domain = b.region + "." + domain
	}
	zone := directoryName().FindStringSubmatch(b.name)
	switch {
	case zone != nil:
		return &url.URL{Scheme: "https", Host: b.name + ".s3express-" + zone[1] + "." + domain}, nil
	case hostableName().MatchString(b.name):
		return &url.URL{Scheme: "https", Host: b.name + ".s3." + domain}, nil
	}
	return &url.URL{Scheme: "https", Host: "s3." + domain, Path: b.name}, nil
}

// service is the name under which requests are signed.
func (b bucket) service() string {
	if directoryName().MatchString(b.name) {
		return "s3express"
	}
	return "s3"
}

func (b bucket) signingRegion() string {
	if b.region == globalRegion {
		return "us-east-1"
	}
	return b.region
}
