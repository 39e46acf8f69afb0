package build

import "testing"

func TestAnIDGivesItsKindAndName(t *testing.T) {
	f := newFixture(t, heroAtlas+`
[[atlas]]
name = 'files'
root = 'art/other'
[[files]]
name = 'hero'
root = 'levels'
out = 'dist/levels'
[[index]]
file = 'dist/index.json'
`)
	want := map[string]struct {
		kind *Kind
		name string
	}{
		"hero": {atlases, "hero"}, "files": {atlases, "files"}, GroupID("hero"): {groups, "hero"}, "index:dist/index.json": {indexes, "dist/index.json"},
	}
	if len(f.project.Targets) != len(want) {
		t.Fatalf("got %d targets, and the errors %v", len(f.project.Targets), f.project.Errors)
	}
	for _, target := range f.project.Targets {
		id, w := target.ID, want[target.ID]
		if target.Kind != w.kind || KindOf(id) != w.kind || target.Name != w.name || NameOf(id) != w.name {
			t.Errorf("%q gives %+v and %q, want %+v and %q", id, KindOf(id), NameOf(id), w.kind, w.name)
		}
	}
}

func TestNoAtlasHasTheIDOfAnotherKind(t *testing.T) {
	for _, kind := range []*Kind{groups, indexes} {
		f := newFixture(t, heroAtlas)
		f.write("packrat.toml", []byte(heroAtlas+"name = '"+kind.prefix+"a'"))
		if _, err := Load(f.path("packrat.toml")); err == nil {
			t.Errorf("an atlas's name may begin with %q", kind.prefix)
		}
	}
}
