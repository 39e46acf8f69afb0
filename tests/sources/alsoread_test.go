package sources_test

import (
	"archive/zip"
	"bytes"
	"image"
	"testing"
	"testing/fstest"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func openRaster(t *testing.T, m *image.NRGBA) []byte {
	t.Helper()
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	err := w.AddFS(fstest.MapFS{"mimetype": {Data: []byte("image/openraster")}, "mergedimage.png": {Data: testart.PNG(m)}})
	if err != nil || w.Close() != nil {
		t.Fatal("the archive was not written:", err)
	}
	return b.Bytes()
}

func TestMoreKindsAreReadOnlyWhenAskedFor(t *testing.T) {
	painting, export, page := testart.Sprite(5, 4, 1), testart.Sprite(5, 4, 2), testart.Sprite(6, 6, 3)
	const sheet = `{"frames": {"door.png": {"frame": {"x": 1, "y": 2, "w": 3, "h": 4}}}, "meta": {"image": "../raw/far.png"}}`
	p := newProject(t, "", testart.Tree{
		"art/hero.ora": openRaster(t, painting), "art/hero.png": testart.PNG(export),
		"art/old.atlas": []byte("old.png\nsize: 6, 6\nkey\n  bounds: 0, 0, 2, 2\n"), "art/old.png": testart.PNG(page),
		"art/far.json": []byte(sheet), "raw/far.png": testart.PNG(page), "art/level.json": []byte(`{"width": 3}`),
	})
	report := p.build()
	wantProblems(t, report.Warnings)
	wantProblems(t, report.Notes, "art/hero.ora also_read")
	p.holds(pictures{"hero": export, "old": page})

	p.configure("also_read = ['ora', 'sheets']")
	report = p.build()
	wantProblems(t, report.Warnings, "art/hero.png hero.ora")
	wantProblems(t, report.Notes)
	want := pictures{"hero": painting, "old/key": crop(page, 0, 0, 2, 2), "far/door": crop(page, 1, 2, 3, 4)}
	p.holds(want)

	page = testart.Sprite(6, 6, 4)
	p.Write("raw/far.png", testart.PNG(page))
	want["far/door"] = crop(page, 1, 2, 3, 4)
	p.holds(want)

	p.Write("art/far.json", []byte(sheet[:60]))
	if problems := p.attempt().Errors; len(problems) != 1 || problems[0].File != "art/far.json" {
		t.Errorf("a sheet that is cut off gave %q", problems)
	}
}
