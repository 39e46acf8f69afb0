package export

import (
	"regexp"
	"testing"
)

var godotSubResource = regexp.MustCompile(`id=(\d+)\]\nresource_name = "(.*)"`)

func godot3IDs(t *testing.T, keys ...string) map[string]string {
	ids := map[string]string{}
	for _, match := range godotSubResource.FindAllStringSubmatch(string(write(t, "godot3", stills(keys...))[0].Data), -1) {
		ids[match[2]] = match[1]
	}
	return ids
}

// The ids are spelt out because they must be the same in every version of packrat.
func TestGodotIDsFollowFromKeys(t *testing.T) {
	const ok, contested = "791292356", "976655299"
	wantEqual(t, godot3IDs(t, "ui/ok"), map[string]string{"ui/ok": ok})
	wantEqual(t, godot3IDs(t, "tile_18214", "ui/ok"), map[string]string{"tile_18214": contested, "ui/ok": ok})
	wantEqual(t, godot3IDs(t, "ui/ok", "tile_31984"), map[string]string{"tile_31984": contested, "ui/ok": ok})

	settled := map[string]string{"tile_18214": "731298879", "tile_31984": "746179476", "ui/ok": ok}
	wantEqual(t, godot3IDs(t, "tile_18214", "tile_31984", "ui/ok"), settled)
	wantEqual(t, godot3IDs(t, "ui/ok", "tile_31984", "tile_18214"), settled)
}

func TestGodotMetadataLeavesOutTheHashOfAName(t *testing.T) {
	a := stills("a")
	a.Options.Name, a.Manifest.Scale, a.Suffix = `"é"`, 0.5, "@0.5x"
	a.HashMarks = map[string]string{"atlas@0.5x.godot3.tres": ".0123456789ab"}
	file := write(t, "godot3", a)[0]
	wantEqual(t, file.Name, "atlas@0.5x.godot3.0123456789ab.tres")
	wantText(t, file.Data, `__meta__ = {"packrat": {"atlas": "\"é\"", "scale": 0.5, "file": "atlas@0.5x.godot3.tres"}}`)
}
