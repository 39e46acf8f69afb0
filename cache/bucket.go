package cache

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/aws/smithy-go/encoding/httpbinding"

	"github.com/packrat-build/packrat/internal/base/lazy"
)

const (
	// globalRegion is another name for us-east-1, whose host has no region in it.
	globalRegion  = "aws-global"
	maxRegionName = 63
)

var (
	regionName = lazy.Regexp(`^[A-Za-z0-9][A-Za-z0-9-]*$`)
	// amazonRegion is strict because other names, such as s3-us-west-2 and compute-1, make hosts
	// under amazonaws.com that belong to other buckets or other services.
	amazonRegion = lazy.Regexp(`^([a-z]{2}|eusc)(-[a-z]{1,20}){1,2}-[0-9]{1,3}$`)
	// hostableName leaves out dots, which Amazon's wildcard certificate does not cover.
	hostableName = lazy.Regexp(`^[a-z0-9][a-z0-9-]{1,61}[a-z0-9]$`)
	// directoryName captures the zone of a directory bucket.
	directoryName = lazy.Regexp(`^[a-z0-9-]+--([a-z0-9-]+)--x-s3$`)
)

// partitions gives the domain of each set of regions that has accounts of its own, by how their names start.
var partitions = map[string]string{
	"cn-":      "amazonaws.com.cn",
	"eusc-":    "amazonaws.eu",
	"eu-isoe-": "cloud.adc-e.uk",
	"us-gov-":  "amazonaws.com",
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
	variable := endpointVariable(getenv)
	if variable == "" {
		return b.atAmazon()
	}
	u, err := parseURL(getenv(variable))
	if err != nil {
		return nil, fmt.Errorf("%s %w", variable, err)
	}
	if u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("%s must start with http:// or https://", variable)
	}
	return u.JoinPath(b.name), nil
}

// endpointVariable returns the variable that names the server, or "" if the server is Amazon's.
func endpointVariable(getenv func(string) string) string {
	for _, variable := range []string{"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"} {
		if getenv(variable) != "" {
			return variable
		}
	}
	return ""
}

// mayMoveTo reports whether a server may send the bucket's requests on to a region. They then stay
// with the server that the user named, or with Amazon's S3 in the same partition.
func (b bucket) mayMoveTo(region string, getenv func(string) string) bool {
	switch {
	case region == b.region:
		return false
	case endpointVariable(getenv) != "":
		return len(region) <= maxRegionName && regionName().MatchString(region)
	}
	return amazonRegion().MatchString(region) && partitionOf(region) == partitionOf(b.region)
}

// partitionOf returns a key of partitions, or "" for the ordinary regions.
func partitionOf(region string) string {
	for start := range partitions {
		if strings.HasPrefix(region, start) {
			return start
		}
	}
	return ""
}

func (b bucket) atAmazon() (*url.URL, error) {
	if !regionName().MatchString(b.region) {
		return nil, errors.New("AWS_REGION must be a region's name, such as eu-west-1")
	}
	domain := cmp.Or(partitions[partitionOf(b.region)], "amazonaws.com")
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
