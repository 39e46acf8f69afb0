package testart

import (
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
)

// Shared is need.Shared.
func Shared(t testing.TB, elem ...string) string { return need.Shared(t, elem...) }
