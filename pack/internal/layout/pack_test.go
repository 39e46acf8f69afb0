package layout

import (
	"errors"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

func TestPackProperties(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, items := drawRules(t), drawItems(t, 50)
		l, err := Pack(items, r)
		if again, errAgain := Pack(items, r); !reflect.DeepEqual(l, again) || !reflect.DeepEqual(err, errAgain) {
			t.Fatalf("two runs differ")
		}
		var (
			large    *TooLargeError
			group    *GroupError
			overflow *OverflowError
		)
		switch {
		case errors.As(err, &large):
			if it := items[large.Item]; it.W <= large.Room.Width && it.H <= large.Room.Height {
				t.Fatalf("%+v fits: %v", it, err)
			}
		case errors.As(err, &group) && r.StrictGroups:
		case errors.As(err, &overflow) && !r.Multipack && overflow.Pages > 1:
		case err != nil:
			t.Fatalf("%v", err)
		default:
			verify(t, items, r, l)
		}
	})
}
