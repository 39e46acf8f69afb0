package build

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// save updates the group "in" as the daemon does after a save, when it looks at no other source.
func (f *fixture) save(rel string, data []byte) *Result {
	f.Helper()
	f.write("in/"+rel, data)
	s := f.session()
	s.IsSave = true
	r := s.Scan(f.project, f.project.Target(GroupID("in")), []string{rel}).Update(f.Context())
	f.must(r.Report.Errors.Err())
	return r
}

func TestASaveReadsNoOtherMapOrPicture(t *testing.T) {
	// Only a map's cells say that it can be scaled without its second tileset, and only its bytes how large a JPEG is.
	const level = `<map tilewidth="4" tileheight="4">
		<tileset firstgid="1" tilewidth="4" tileheight="4"><image source="tiles.png" width="24" height="24"/></tileset>
		<tileset firstgid="99" source="../icons.tsx"/>
		<layer><data encoding="csv">1,%d</data></layer></map>`
	var photo bytes.Buffer
	_ = jpeg.Encode(&photo, testart.Sprite(24, 24, 1), nil)
	f := newFixture(t, "[[files]]\nroot = 'in'\nextrude = 1\nscales = [1, 0.5]\nimage = 'png'\n")
	f.write("in/tiles.png", sprite(1))
	f.write("in/photo.jpg", photo.Bytes())
	f.write("in/a.tmx", fmt.Appendf(nil, level, 1))
	f.write("in/b.tmx", fmt.Appendf(nil, level, 2))
	before := f.build(GroupID("in")).Report
	f.remove("in/b.tmx")
	f.remove("in/photo.jpg")
	for tile, from := range []string{"memory", "the cache"} {
		after := f.save("a.tmx", fmt.Appendf(nil, level, 3+tile)).Report
		if after.Files != 8 || len(after.Warnings) != 3 || !slices.Equal(after.Warnings, before.Warnings) {
			t.Errorf("from %s, there are %d outputs and the warnings\n%v\nin place of\n%v", from, after.Files, after.Warnings, before.Warnings)
		}
		f.builder, _ = Open(f.project.Project, f.path(".packrat"))
	}
}

func TestLikePicturesShareOneRecipe(t *testing.T) {
	f := newFixture(t, "[[files]]\nroot = 'in'\nscales = [1, 0.5]\n")
	for n := range 20 {
		f.write(fmt.Sprintf("in/%d%s.png", n, []string{"", "@2x"}[n%2]), nil)
	}
	j := f.session().Scan(f.project, f.project.Target(GroupID("in")), scan.All)
	f.must(j.makePlan())
	all, err := (&groupJob{Job: j, group: j.Target.maker.(*groupMaker).Group}).treatments()
	f.must(err)
	distinct := map[*spec.Options]bool{}
	for _, treatment := range all {
		distinct[treatment.picture.Options] = true
	}
	if len(all) != 20 || len(distinct) != 2 {
		t.Errorf("%d pictures of two densities have %d recipes", len(all), len(distinct))
	}
}

func TestAnIndexStandsUntilANameChanges(t *testing.T) {
	for format, extra := range map[string]string{"packrat": "", "pixi": "hashed_names = true", "phaser": ""} {
		f := newFixture(t, fmt.Sprintf("[[files]]\nroot = 'in'\n%s\n[[index]]\nfile = 'index.json'\nformat = '%s'\n", extra, format))
		f.write("in/a.txt", []byte("old"))
		f.build(GroupID("in"))
		f.build("index:index.json")
		f.save("a.txt", []byte("new"))
		j := f.session().Scan(f.project, f.project.Target("index:index.json"), scan.All)
		if j.Update(t.Context()); j.plan.stands != (extra == "") {
			t.Errorf("%s with %q: the index stands: %v", format, extra, j.plan.stands)
		}
	}
}

func TestVerifyingALargeGroupLooksOnlyWhereSomethingHappened(t *testing.T) {
	f := newFixture(t, "[[files]]\nroot = 'in'\n")
	f.write("in/a/c/0", nil)
	for n := range manyOutputs {
		f.write(fmt.Sprint("in/b/", n), nil)
	}
	for changed, looks := range map[string]bool{"dist/in/b/1": false, "dist/in/a/c/0": true, "dist/in/a": true, "dist/in": true, "dist": true} {
		r := f.build(GroupID("in"))
		f.remove("dist/in/a")
		if intact := f.session().Verify(t.Context(), f.project, r.Target, []string{f.path(changed)}); intact == looks {
			t.Errorf("after a change at %s, the loss is found: %v", changed, !intact)
		}
	}
}

func TestGroupsThatGoTogetherShareOneTableOfSources(t *testing.T) {
	f := newFixture(t, "[[files]]\nroot = 'in'\n")
	f.write("in/a.txt", []byte("old"))
	f.build(GroupID("in"))
	tableFor := func(departed string) *sourceTable {
		f.builder.sourcesOf(f.project, GroupID(departed), &scan.Listing{})
		return f.project.lastSources.Load()
	}
	if first := tableFor("one"); tableFor("two") != first {
		t.Error("the table was made again")
	}
	f.save("a.txt", []byte("new"))
	if table := tableFor("three"); table.byHash[spec.Sum([]byte("new"))] == nil {
		t.Error("the table has not followed a save")
	}
}
