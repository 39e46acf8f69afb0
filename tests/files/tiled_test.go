package files_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

const extrude = "[[files]]\nroot = 'maps'\nextrude = 2"

// embedded is a map that shows all six tiles of a tileset within it. The picture has pixels to spare.
const embedded = `<?xml version="1.0" encoding="UTF-8"?>
<!-- kept -->
<map version="1.9" orientation="orthogonal" width="3" height="2" tilewidth="4" tileheight="5">
 <tileset firstgid="1" name='a spacing="9"' tilewidth="4" tileheight="5" tilecount="6" columns="3">
  <image source="sub/tiles.png" width="14" height="11"/>
 </tileset>
 <layer name="ground" width="3" height="2"><data encoding="csv">6,5,4,3,2,1</data></layer>
</map>
`

func TestExtrudedMapsRenderAsBefore(t *testing.T) {
	rasterizer, shared := need.Program(t, "tmxrasterizer"), need.Shared(t, "projects", "tiled")
	p := project(t, extrude, tree{"maps/embedded.tmx": []byte(embedded), "maps/sub/tiles.png": png(14, 11, 1)})
	p.Must(os.CopyFS(p.Path("maps/desert"), os.DirFS(shared+"/desert")))
	build(p)
	for _, name := range []string{"embedded.tmx", "desert/desert.tmx"} {
		var pictures [2][]byte
		for i, dir := range []string{"maps", "dist/maps"} {
			file := p.Path(fmt.Sprint(i, ".png"))
			if out, code := p.Run([]string{"QT_QPA_PLATFORM=offscreen"}, rasterizer, "--no-smoothing", dir+"/"+name, file); code != 0 {
				t.Fatal(out)
			}
			pictures[i], _ = os.ReadFile(file)
		}
		if len(pictures[0]) < 100 || string(pictures[0]) != string(pictures[1]) {
			t.Errorf("%s renders otherwise", name)
		}
	}
}

func TestExtrusionChangesOnlyTheTilesetsGeometry(t *testing.T) {
	tiles := testart.Sprite(14, 11, 1)
	p := project(t, extrude, tree{"maps/embedded.tmx": []byte(embedded), "maps/sub/tiles.png": testart.PNG(tiles)})
	build(p)
	want := strings.NewReplacer(`columns="3"`, `columns="3" spacing="4" margin="2"`, `"14" height="11"`, `"24" height="18"`).Replace(embedded)
	if got := string(p.Outputs()["maps/embedded.tmx"]); got != want {
		t.Error(got)
	}
	padded, err := testart.Decode(p.Outputs()["maps/sub/tiles.png"])
	p.Must(err)
	if padded.At(8, 9) != tiles.At(4, 5) || padded.At(23, 17) != tiles.At(11, 9) {
		t.Error("the corners of the tiles are not repeated")
	}

	p.Write("maps/other.tsx", []byte(`<tileset tilewidth="2" tileheight="2"><image source="sub/tiles.png"/></tileset>`))
	p.Refusal("other.tsx:1 cuts it into tiles of 2x2 (margin 0, spacing 0)")
	p.Write("maps/other.tsx", []byte("<tileset>\n<image"))
	p.Refusal("maps/other.tsx:2", "not a file of Tiled's")
}
