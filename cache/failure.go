package cache

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
)

var errSlow = errors.New("too slow")

// refusal is an answer from the server that is neither success nor a miss.
type refusal struct {
	status int
	advice string // may be empty
	// passing marks a fault that may not recur, although its status does not say so.
	passing bool
}

func (r *refusal) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("%d %s", r.status, http.StatusText(r.status)))
	if r.advice != "" {
		text += "; " + r.advice
	}
	return text
}

// transient reports whether a second try might fare better.
func transient(err error) bool {
	var refused *refusal
	if errors.As(err, &refused) {
		return refused.passing || refused.status >= 500 || refused.status == http.StatusTooManyRequests
	}
	return err != nil && !errors.Is(err, ErrMissing) && !errors.Is(err, ErrDamaged)
}

// explain completes "remote cache URL". It quotes nothing that the server sent, which could
// echo a credential or hold a signed URL.
func explain(d direction, name string, err error) string {
	var (
		refused     *refusal
		certificate *tls.CertificateVerificationError
		network     *net.OpError
	)
	what := "broke off or did not answer in HTTP"
	switch {
	case errors.Is(err, ErrDamaged):
		return fmt.Sprintf("sent a damaged or oversized entry (%s); building it locally, "+
			"and a build that may write to it replaces the entry", name)
	case errors.Is(err, errSlow):
		what = "is too slow"
	case errors.As(err, &refused) && d == upload:
		return fmt.Sprintf("refused an upload (%v); going on without sharing results", refused)
	case errors.As(err, &refused):
		what = fmt.Sprintf("refused a download (%v)", refused)
	case errors.As(err, &certificate):
		what = "has a certificate that this machine does not trust"
	case errors.As(err, &network):
		what = fmt.Sprintf("cannot be reached (%v)", network.Err)
	}
	return what + "; going on without it"
}
