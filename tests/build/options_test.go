package build_test

import (
	"fmt"
	"image"
	"maps"
	"reflect"
	"slices"
	"testing"

	"golang.org/x/image/font/gofont/goregular"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const font = "[[atlas.font]]\nsource = 'go.ttf'\nsize = 5\n"

// optionChanges are pairs of configs that differ in one option.
var optionChanges = [][2]string{
	{"", "name = 'other'"}, {"", "basename = 'sheet'"}, {"", "formats = ['nacatamalon']"}, {"", "filenames = { packrat = 'x.json' }"},
	{"", "[[atlas.template]]\nsource = 'list.tmpl'\nfile = 'list.txt'"}, {"", "max_size = [40, 48]"}, {"", "multipack = false"},
	{"", font}, {font, font + "chars = 'é'"}, {font, font + "field = 'msdf'"},
	{"", "padding = 5"}, {"", "border = 3"}, {"", "power_of_two = true"}, {"", "square = true"}, {"", "multiple_of = 7"},
	{"", "layout = 'grid'"}, {"layout = 'grid'", "layout = 'grid'\ncolumns = 2"}, {"", "align = 8"},
	{"", "rotate = true"}, {"rotate = true", "rotate = true\nformats = ['libgdx']"}, {"", "trim = false"}, {"", "trim = 'crop'"},
	{"", "trim_threshold = 200"}, {"", "trim_margin = 1"}, {"", "anchors = false"},
	{"formats = ['libgdx']", "formats = ['libgdx']\nlibgdx_filter = 'Linear,Nearest'"}, {"", "dedupe = false"}, {"", "extrude = 2"}, {"", "alpha = 'premultiply'"},
	{"", "alpha = 'clear'"}, {"", "extrude = 0"}, {"", "mipmaps = true"}, {"", "color = 'stored'"}, {"", "density = 2"},
	{"", "image = 'webp'"}, {"", "image = 'jpeg'"}, {"image = 'jpeg'", "image = 'jpeg'\nquality = 30"}, {"", "compression = 'best'"},
	{"image = 'png8'", "image = 'png8'\nquality = 20"}, {"image = 'png8'", "image = 'png8'\ndither = true"},
	{"image = 'webp-lossy'", "image = 'webp-lossy'\ncompression = 'best'"}, {"", "image = ['astc', 'png']"},
	{"image = 'bc7'", "image = 'bc7'\ncontainer = 'ktx2'"}, {"image = 'bc7'", "image = 'bc7'\nmipmaps = true"},
	{"image = 'bc7'", "image = 'bc7'\nalpha = 'premultiply'"}, {"", "hashed_names = true"}, {"hashed_names = true", "hashed_names = 'all'"},
	{"", "scales = [1, 0.5]"}, {"scales = [0.5]", "scales = [0.5]\nscale_filter = 'nearest'"}, {"", "maps = ['_n']"},
	{"", "animations = 'folders'"}, {"", "keys = 'filename'"}, {"", "[[atlas.animation]]\nmatch = 'run'\nfps = 3"},
	{"", "also_read = ['sheets']"}, {"", "[[atlas.rename]]\nfrom = 'run'\nto = 'walk'"}, {"", "flatten = true"}, {"", "prefix = 'x/'"},
	{"", "nine_patches = 'any'"}, {"", "filter = 'linear'"}, {"", "wrap = 'x'"},
	{"formats = ['defold']", "formats = ['defold']\ndefold_folder = '/art'"},
	{"", "pages_out = 'dist/pages'"}, {"pages_out = 'dist/pages'", "pages_out = 'dist/pages'\npages_path = ''"},
	{"scales = [0.5]", "scales = [0.5]\nscale_suffixes = ['_lq']"}, {"", "page_suffix = '-{n0}'"},
	{"", rule + "pivot = [0.5, 1]"}, {"", rule + "nine_slice = 1"}, {"", rule + "grid = { columns = 2, rows = 1 }"}, {"", rule + "turn = 90"}, {"", rule + "scale = 0.5"}, {"formats = ['libgdx']", "formats = ['libgdx']\n" + rule + "filter = 'linear'"}, {"", "frame_names = '{name} {frame}'"},
	{"", rule + "density = 2"}, {"", "svg_fonts = 'go.ttf'"},
	{"", rule + "trim = false"}, {"", rule + "rotate = true"},
	{"", rule + "numbered = true"}, {"", layered + "layers = ['top']"}, {"", layered + "split = 'layers'"},
}

const (
	rule    = "[[atlas.sprite]]\nmatch = 'ui/ok.png'\n"
	layered = "[[atlas.sprite]]\nmatch = 'layers.ase'\n"
)

// optionsOf returns every option of a project's atlas and of its files, by the name of its field.
func optionsOf(t *testing.T, p *testproject.Project) map[string]string {
	project, err := build.Load(p.Path(config.FileName))
	must(t, err)
	atlases, _, _, _ := project.Targets()
	values := map[string]string{}
	for _, options := range []any{atlases[0].Options, atlases[0].Sprite("ui/ok.png"), atlases[0].Sprite("layers.ase")} {
		v := reflect.ValueOf(options)
		for _, field := range reflect.VisibleFields(v.Type()) {
			if !field.Anonymous {
				values[v.Type().Name()+"."+field.Name] += fmt.Sprint(reflect.Indirect(v.FieldByIndex(field.Index)))
			}
		}
	}
	return values
}

func TestEveryOptionChangesIncrementallyAsItDoesCold(t *testing.T) {
	t.Parallel()
	p := testproject.New(t, t.TempDir(), "", testart.Tree{
		"art/run_1.png": testart.PNG(testart.Pad(testart.Sprite(20, 9, 1), 2, 1, 0, 3)), "art/run_2.png": png(7, 22, 2),
		"art/wide.png": testart.InDisplayP3(png(5, 5, 7)),
		"art/twin.png": png(7, 22, 2), "art/ui/ok.png": png(12, 10, 3), "art/ui/ok_n.png": png(12, 10, 4),
		"art/layers.ase": testart.Aseprite{Width: 6, Height: 6, Frames: 1, Layers: []testart.Layer{
			{Name: "bottom", Cels: []*image.NRGBA{testart.Sprite(6, 6, 5)}}, {Name: "top", Cels: []*image.NRGBA{testart.Sprite(3, 3, 6)}},
		}}.Bytes(),
		"list.tmpl": []byte("{{len .Frames}}"),
	})
	unchanged := map[string]bool{}
	p.Write("go.ttf", goregular.TTF)
	for i, change := range optionChanges {
		var options [3]map[string]string
		for step, keys := range []string{change[0], change[1], change[0]} {
			p.Configure("[[atlas]]\nroot = 'art'\n" + keys)
			// With other art each time, no result is in the cache, and the build before is the start.
			p.Write("art/count.png", png(4, 4, uint64(3*i+step)))
			p.Build()
			if err := p.Outputs().Equal(p.Cold()); err != nil {
				t.Errorf("step %d of %q: %v", step, change, err)
			}
			options[step] = optionsOf(t, p)
		}
		for name := range options[0] {
			unchanged[name] = (i == 0 || unchanged[name]) && options[0][name] == options[1][name]
		}
	}
	maps.DeleteFunc(unchanged, func(_ string, never bool) bool { return !never })
	delete(unchanged, "Options.Loose") // Only groups set it, and their pictures start from no earlier result.
	if len(unchanged) > 0 {
		t.Errorf("no row of optionChanges changes %q", slices.Sorted(maps.Keys(unchanged)))
	}
}
