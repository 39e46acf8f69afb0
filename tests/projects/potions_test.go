package projects

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// bundleManifest is what PixiJS's Assets.init takes.
type bundleManifest struct {
	Bundles []struct {
		Name   string
		Assets []struct{ Alias, Src []string }
	}
}

// sourcesByAlias returns the files of each asset, by "BUNDLE ALIAS".
func sourcesByAlias(t *testing.T, file string) map[string][]string {
	t.Helper()
	var manifest bundleManifest
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &manifest)
	}
	if err != nil {
		t.Fatal(err)
	}
	sources := map[string][]string{}
	for _, bundle := range manifest.Bundles {
		for _, asset := range bundle.Assets {
			for _, alias := range asset.Alias {
				sources[bundle.Name+" "+alias] = asset.Src
			}
		}
	}
	return sources
}

// After init and build, the game finds every asset under the bundle and aliases that AssetPack gave it.
func TestPuzzlingPotions(t *testing.T) {
	p, _ := initialised(t, "puzzling-potions")
	buildCleanly(t, p)
	built := sourcesByAlias(t, p.Path("public/assets/assets-manifest.json"))

	for alias, former := range sourcesByAlias(t, p.Path("assetpack-manifest.json")) {
		sources := built[alias]
		isAtlas := strings.HasSuffix(alias, "-atlas")
		if len(sources) == 0 || isAtlas && len(sources) != len(former) {
			t.Errorf("%s has the files %q, in place of %q", alias, sources, former)
		}
		for _, file := range sources {
			if _, err := os.Stat(p.Path("public/assets/" + file)); err != nil || path.Dir(file) != path.Dir(former[0]) {
				t.Errorf("%s: %s is missing or in another folder", alias, file)
			}
		}
	}
	if built["common common/sfx-hover.wav"] == nil {
		t.Error("a sound lacks the alias that the game plays it by")
	}

	if built["common common/dragon-skeleton.png"] != nil {
		t.Error("a Spine page is listed, so it would load without its atlas's alpha mode")
	}

	folders, _ := filepath.Glob(p.Path("raw-assets/*/*{tps}"))
	if len(folders) != 5 {
		t.Fatalf("%d folders of sprites, want 5", len(folders))
	}
	for _, folder := range folders {
		name := strings.TrimSuffix(filepath.Base(folder), "{tps}")
		var want []string
		for file := range testart.ReadTree(t, folder) {
			want = append(want, strings.TrimSuffix(file, ".png"))
		}
		slices.Sort(want)
		for _, file := range built[strings.TrimSuffix(name, "-atlas")+" "+name] {
			var keys []string
			for r := range regionsOf(readSheet(t, p.Path("public/assets/"+file))) {
				keys = append(keys, r.name)
			}
			slices.Sort(keys)
			if !slices.Equal(keys, want) {
				t.Errorf("%s has the frames %q, want %q", file, keys, want)
			}
		}
	}
}
