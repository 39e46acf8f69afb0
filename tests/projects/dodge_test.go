package projects

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

const dodgeConfig = `[[atlas]]
name = "art"
root = "."
formats = ["packrat", "godot-files"]

[[atlas.rename]]
from = '^enemyFlyingAlt'
to = "enemy/fly"

[[atlas.rename]]
from = '^enemySwimming'
to = "enemy/swim"

[[atlas.rename]]
from = '^enemyWalking'
to = "enemy/walk"

[[atlas.rename]]
from = '^playerGrey_'
to = "player/"
`

// A creep plays one of its SpriteFrames' animations at random, so any other name there is a bug.
func TestDodgeTheCreeps(t *testing.T) {
	p, _ := initialised(t, "dodge-the-creeps")
	p.Configure(dodgeConfig)
	buildCleanly(t, p)

	for group, want := range map[string][]string{"enemy": {"fly", "swim", "walk"}, "player": {"up", "walk"}} {
		text := p.Read("dist/art/atlas.animations/" + group + ".tres")
		var names []string
		for _, match := range regexp.MustCompile(`"name": &"([^"]*)"`).FindAllSubmatch(text, -1) {
			names = append(names, string(match[1]))
		}
		if frames := strings.Count(string(text), `"texture":`); !slices.Equal(names, want) || frames != 2*len(want) {
			t.Errorf("%s has %q with %d frames, want %q with two each", group, names, frames, want)
		}
	}
	source := p.Read("enemySwimming_2.png")
	if !testart.Same(p.Atlas("art").Cut["enemy/swim_0001"], decoded(t, "the source", source)) {
		t.Error("enemy/swim_0001 is not the second swimming picture")
	}
}
