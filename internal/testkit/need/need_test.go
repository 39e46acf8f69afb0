package need

import (
	"os"
	"testing"
)

type ending string

func (*ending) Helper()                 {}
func (e *ending) Fatalf(string, ...any) { *e = "failed" }
func (e *ending) Skipf(string, ...any)  { *e = "skipped" }

func TestOnlyPackratsOwnVariableMakesASkipFail(t *testing.T) {
	t.Setenv("CI", "true")
	for value, want := range map[string]ending{"": "skipped", "1": "failed"} {
		t.Setenv("PACKRAT_TEST_ALL", value)
		var program, shared, right ending
		Program(&program, "packrat-no-such-program")
		Shared(&shared, "no such file")
		Privilege(&right, "mount", os.ErrPermission)
		if program != want || shared != want || right != "skipped" {
			t.Errorf("with %q: a program %s, a shared file %s and a right %s", value, program, shared, right)
		}
	}
}
