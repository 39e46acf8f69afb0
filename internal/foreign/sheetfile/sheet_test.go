package sheetfile

import (
	"errors"
	"fmt"
	"image"
	"reflect"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
)

// Each sample describes a 10x8 picture, trimmed to 4x3 at (1, 2), and turned on its page.
const (
	oldAtlas = `
img/a.png
size: 64,64
format: RGBA8888
filter: MipMapLinearLinear,Linear
repeat: x
run
  rotate: true
  xy: 5, 6
  size: 4, 3
  orig: 10, 8
  offset: 1, 3
  index: 7

b.png
format: RGBA8888
panel
  xy: 0, 0
  size: 9, 9
  split: 1, 2, 3, 4
  pad: -1, -1, 0, 5
  orig: 9, 9
  offset: 0, 0
  index: -1
`
	newAtlas = "img/a.png\n\tsize:64,64\n\tpma:true\nrun\n\tbounds:5,6,4,3\n\toffsets:1,3,10,8\n\trotate:270\n\torigin:1,1\n"
	geometry = `"frame":{"x":5,"y":6,"w":4,"h":3},"rotated":true,"trimmed":true,
"spriteSourceSize":{"x":1,"y":2,"w":4,"h":3},"sourceSize":{"w":10,"h":8}`
	hash = `{"frames":{"run":{` + geometry + `,"anchor":{"x":0.5,"y":1},"borders":{"left":2,"top":4,"right":6,"bottom":8}}},
"meta":{"image":"img\\a.png?v=3","scale":"0.5","related_multi_packs":["more%20a.json"]}}`
	array     = `{"frames":[{"filename":"run",` + geometry + `}],"meta":{"image":"img/a.png"}}`
	multiPage = `{"textures":[{"image":"img/a.png","frames":[{"filename":"run",` + geometry + `,
"pivot":{"x":0.5,"y":1},"scale9Borders":{"x":1,"y":2,"w":6,"h":2}}]},{"image":"b.png","frames":[]}]}`
	sparrow = `<?xml version="1.0" encoding="UTF-16"?>
<TextureAtlas imagePath="img/a.png"><!-- a comment -->
<SubTexture name="run" x="5" y="6.0" width="3" height="4" rotated="true" frameX="-1" frameY="-2" frameWidth="10" frameHeight="8" pivotX="5" pivotY="8"/>
</TextureAtlas>`
	plistStart = `<?xml version="1.0"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "PropertyList-1.0.dtd">
<plist version="1.0"><dict><key>frames</key><dict><key>run</key><dict>
`
	plistEnd = `</dict></dict><key>metadata</key><dict><key>textureFileName</key><string>img/a.png</string>
<key>size</key><string>{64, 32}</string><key>format</key><integer>%d</integer></dict></dict></plist>`
	native = `{"format":"packrat","pages":[{"image":"img/a.png"}],"frames":[{"key":"run","page":0,
"frame":{"x":5,"y":6,"width":3,"height":4},"rotated":true,"source":{"width":10,"height":8},"offset":{"x":1,"y":2}}]}`
)

var (
	plist0 = plistStart + `<key>x</key><integer>5</integer><key>y</key><integer>6</integer><key>width</key><integer>4</integer>
<key>height</key><integer>3</integer><key>offsetX</key><real>-2</real><key>offsetY</key><real>0.5</real>
<key>originalWidth</key><integer>10</integer><key>originalHeight</key><integer>-8</integer>` + fmt.Sprintf(plistEnd, 0)
	// Its offset is rounded.
	plist2 = plistStart + `<key>frame</key><string>{{5,6},{4,3}}</string><key>offset</key><string>{-2,0}</string><key>rotated</key><true/>
<key>sourceColorRect</key><string>{{1,2},{4,3}}</string><key>sourceSize</key><string>{10,8}</string>` + fmt.Sprintf(plistEnd, 2)
	plist3 = plistStart + `<key>aliases</key><array/><key>anchor</key><string>{0.5,0}</string><key>spriteOffset</key><string>{-2,0.5}</string>
<key>spriteSize</key><string>{4,3}</string><key>spriteSourceSize</key><string>{10,8}</string>
<key>textureRect</key><string>{{5, 6}, {3, 4}}</string><key>textureRotated</key><true/>` + fmt.Sprintf(plistEnd, 3)
)

func mustParse(t *testing.T, text string) *Sheet {
	t.Helper()
	if !Recognise([]byte(text)) {
		t.Errorf("not recognised: %q", text)
	}
	s, err := Parse("dir/sheet.json", []byte(text))
	if err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return s
}

func TestEveryFormatGivesTheSameGeometry(t *testing.T) {
	pivot := &spec.Pivot{X: 0.5, Y: 1}
	edges := &spec.NineSlice{Left: 1, Top: 2, Right: 3, Bottom: 4}
	for text, want := range map[string]Frame{
		oldAtlas:  {Index: 7, Line: 7, Turn: CounterClockwise},
		newAtlas:  {Index: NoIndex, Line: 4, Turn: Clockwise},
		plist2:    {Index: NoIndex, Turn: Clockwise},
		plist3:    {Index: NoIndex, Turn: Clockwise, Pivot: pivot, IsAnchor: true},
		hash:      {Index: NoIndex, Turn: Clockwise, Pivot: pivot, IsAnchor: true, NineSlice: edges},
		array:     {Index: NoIndex, Turn: Clockwise},
		multiPage: {Index: NoIndex, Turn: Clockwise, Pivot: pivot, NineSlice: edges},
		sparrow:   {Index: NoIndex, Line: 3, Turn: Clockwise, Pivot: pivot},
		native:    {Index: NoIndex, Turn: Clockwise},
	} {
		want.Name, want.Area, want.Size, want.Offset = "run", image.Rect(5, 6, 8, 10), image.Pt(10, 8), image.Pt(1, 2)
		for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r"), "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			page := mustParse(t, saved).Pages[0]
			if page.Image != "img/a.png" || !reflect.DeepEqual(page.Frames, []Frame{want}) {
				t.Errorf("got %+v, want %+v from\n%s", page, want, saved)
			}
		}
	}
}

func TestPages(t *testing.T) {
	s := mustParse(t, oldAtlas)
	if p := s.Pages[0]; p.Filter != "linear" || !p.Mipmaps || p.Wrap != "x" || p.Premultiplied {
		t.Errorf("first page: %+v", p)
	}
	panel := s.Pages[1].Frames[0]
	if got := fmt.Sprint(*panel.NineSlice, *panel.Padding); got != "{1 3 2 4} {-1 0 -1 5}" {
		t.Errorf("edges and padding: %s", got)
	}
	if !mustParse(t, newAtlas).Pages[0].Premultiplied {
		t.Error("pma is lost")
	}
	if got := mustParse(t, hash).Related; !reflect.DeepEqual(got, []string{"more a.json"}) {
		t.Errorf("related: %q", got)
	}
	for written, want := range map[string]string{"": "sheet.png", `C:\\art\\x.png`: "x.png", "/home/x.png": "x.png", "../x.png": "../x.png"} {
		if got := mustParse(t, strings.Replace(array, "img/a.png", written, 1)).Pages[0].Image; got != want {
			t.Errorf("image %q became %q, want %q", written, got, want)
		}
	}
	if err := s.Pages[0].Check(8, 9); err == nil || !strings.Contains(err.Error(), "reaches outside img/a.png") {
		t.Errorf("a frame past the image: %v", err)
	}
}

func TestSparrowPivotReachesTheWholeAnimation(t *testing.T) {
	frames := mustParse(t, `<TextureAtlas><SubTexture name="a0" width="4" height="4" pivotX="2" pivotY="4"/>
<SubTexture name="a1" width="8" height="4"/><SubTexture name="b1" width="8" height="4"/></TextureAtlas>`).Pages[0].Frames
	if *frames[1].Pivot != (spec.Pivot{X: 0.25, Y: 1}) || frames[2].Pivot != nil {
		t.Errorf("pivots: %v, %v", frames[1].Pivot, frames[2].Pivot)
	}
}

func TestStem(t *testing.T) {
	for want, f := range map[string]Frame{
		"run_3": {Name: "run", Index: 3}, "ui/a": {Name: "ui/a.PNG", Index: NoIndex}, "v1.2": {Name: "v1.2", Index: NoIndex},
	} {
		if got := f.Stem(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASheetBelowOtherTextIsAnErrorAndIsNotPassedOver(t *testing.T) {
	for _, sheet := range []string{hash, array} {
		for _, above := range []string{"// exported\n", "```json\n"} {
			text := []byte(above + sheet)
			_, err := Parse("a.json", text)
			if !Recognise(text) || err == nil || !strings.Contains(err.Error(), "not valid JSON") {
				t.Errorf("below %q: recognised is %v, and the error is %v", above, Recognise(text), err)
			}
		}
		if Recognise([]byte("[" + sheet + "]")) {
			t.Error("a list that holds a sheet was taken for one")
		}
	}
}

func TestOtherFilesAreNotRecognised(t *testing.T) {
	for _, text := range []string{
		"", "notes\nmore notes", `{"anims":[{"frames":[{"frame":"a"}]}]}`, `{"format": 1, "kind": "atlas"}`, "<font><info/></font>", "name: x\nsize: 3\n",
	} {
		if Recognise([]byte(text)) {
			t.Errorf("recognised %q", text)
		}
	}
}

func TestRefusals(t *testing.T) {
	const page = "a.png\nsize: 1,1\n"
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{" \n", 0, "is empty"},
		{"notes", 0, "not a sheet"},
		{`{"bones":[]}`, 0, "not a sheet"},
		{"<font/>", 0, "not a sheet"},
		{"version https://git-lfs.github.com/spec/v1\n", 0, "git lfs pull"},
		{page + "caf\xe9\n", 0, "line 3 is not UTF-8"},
		{page + "a\nbounds: 1,2,3\n", 4, "4 whole numbers"},
		{page + "a\nrotate: 45\n", 4, "must be true, false"},
		{page + "a\nxy: 1,1\n", 3, "cut off"},
		{page + "\nxy: 1,1\n", 4, "follows a blank line"},
		{page + "a\nbounds: 0,0,-1,1\n", 3, "negative"},
		{page + "a\nbounds: 0,0,4,4\nsplit: 3,3,0,0\n", 3, "does not fit"},
		{page + strings.Repeat("a\nbounds:0,0,16384,16384\n", 2), 5, "512 million pixels"},
		{strings.Repeat(page+"\n", maxPages+1), 3*maxPages + 1, "4096 pages"},
		{page + strings.Repeat("a\nbounds:0,0,1,1\n", spec.MaxAtlasFrames+1), 2*spec.MaxAtlasFrames + 3, "250000 frames"},
		{hash[:len(hash)-9], 3, "cut off"},
		{hash + "}", 3, "not valid JSON"},
		{`{"frames":{"a":{}}}`, 0, `no "frame" rectangle`},
		{`{"frames":[{"frame":{"x":"1"}}]}`, 0, `"frame.x" cannot be a JSON string`},
		{`{"frames":[{"frame":{"x":1}}]}`, 0, "has no name"},
		{`{"frames":{"a":{"frame":{"w":1e300,"h":1}}}}`, 0, "over the limit"},
		{strings.Replace(native, `"page":0`, `"page":1`, 1), 0, "does not list"},
		{sparrow[:len(sparrow)-9], 4, "cut off"},
		{sparrow + "</a>", 4, "not valid XML"},
		{strings.Replace(sparrow, `x="5"`, `x="NaN"`, 1), 3, "not a number"},
		{strings.Repeat("<a>", 200), 1, "nested deeper"},
		{`<TextureAtlas><sprite n="a"/></TextureAtlas>`, 1, "generic XML"},
		{"<skeleton>\n<armatures/>\n" + `<TextureAtlas name="a"><SubTexture name="b" x="0" y="0" width="1" height="1"/></TextureAtlas></skeleton>`, 3, "cocos2d skeleton"},
		{strings.Replace(plist3, ">3</integer>", ">4</integer>", 1), 0, "has format 4"},
		{strings.Replace(plist3, ">3</integer>", ">2</integer>", 1), 0, `"frame" of frame "run"`},
		{strings.Replace(plist2, "{10,8}", "{10}", 1), 0, `"sourceSize" of frame "run"`},
		{"bplist00\xd2frames\x00textureRect", 0, "plutil"},
	} {
		_, err := Parse("a", []byte(c.text))
		p, _ := errors.AsType[spec.Problem](err)
		if p.Line != c.line || !strings.Contains(p.Message, c.want) {
			t.Errorf("%.60q: got line %d, %v; want line %d, %q", c.text, p.Line, err, c.line, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{oldAtlas, newAtlas, hash, array, multiPage, sparrow, native, plist0, plist2, plist3, tagged} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse("a.json", data)
		if err != nil {
			return
		}
		for _, page := range s.Pages {
			if page.Image == "" || page.Image[0] == '/' {
				t.Fatalf("image %q", page.Image)
			}
			for _, frame := range page.Frames {
				sound := frame.Name != "" && within(1, frame.Size) && within(0, frame.Area.Min, frame.Area.Size())
				if !sound || frame.NineSlice != nil && !fits(*frame.NineSlice, frame.Size) {
					t.Fatalf("frame %+v", frame)
				}
			}
		}
	})
}

func TestAPivotOfNullsIsNoPivot(t *testing.T) {
	sheet := mustParse(t, `{"frames":{"a":{"frame":{"x":0,"y":0,"w":1,"h":1},"pivot":{"x":null,"y":null}}}}`)
	if pivot := sheet.Pages[0].Frames[0].Pivot; pivot != nil {
		t.Errorf("the pivot is %v", *pivot)
	}
}

func TestPaddingOfATrimmedPatchIsMeasuredAsItsEdgesAre(t *testing.T) {
	// Trimming took 1, 2, 3 and 4 pixels, clockwise from the left.
	const patch = "a.png\nsize: 9,9\npanel\nbounds: 0,0,8,8\noffsets: 1,4,12,14\nsplit: 2,2,2,2\npad: "
	for pad, want := range map[string]spec.NineSlice{
		"2,2,2,2":   {Left: 3, Top: 4, Right: 5, Bottom: 6},
		"-1,-1,0,1": {Left: NoPadding, Top: 2, Right: NoPadding, Bottom: 5},
	} {
		f := mustParse(t, patch+pad).Pages[0].Frames[0]
		if *f.NineSlice != (spec.NineSlice{Left: 3, Top: 4, Right: 5, Bottom: 6}) || *f.Padding != want {
			t.Errorf("pad %s: edges %v and padding %v, want the padding %v", pad, *f.NineSlice, *f.Padding, want)
		}
	}
}

func TestAPivotThatWouldOverflowIsRefused(t *testing.T) {
	for _, text := range []string{
		strings.Replace(hash, `"anchor":{"x":0.5`, `"anchor":{"x":1e308`, 1),
		strings.Replace(multiPage, `"pivot":{"x":0.5,"y":1`, `"pivot":{"x":0.5,"y":-1e308`, 1),
		strings.Replace(sparrow, `pivotX="5"`, `pivotX="1e308"`, 1),
		strings.Replace(native, `"page":0`, `"page":0,"pivot":{"x":1e308,"y":0}`, 1),
	} {
		_, err := Parse("a", []byte(text))
		if err == nil || !strings.Contains(err.Error(), `the pivot of frame "run"`) {
			t.Errorf("got %v from\n%s", err, text)
		}
	}
}

const tagged = `{"frames":[{"filename":"b","frame":{"w":1,"h":1},"duration":70,"hitbox":[1],"vertices":[]},{"filename":"a","frame":{"w":1,"h":1}}],
"animations":{"go":["a","b","a"]},"sequences":{"go":{"durations":[83.3,10,20],"loop":false}},"credits":"me",
"meta":{"size":{"w":"7","h":9},"own":1,"layers":[{"name":"ink"}],"slices":[{"name":"hit","keys":[]}],
"frameTags":[{"name":"x","from":0,"to":1,"direction":"pingpong","repeat":"3"},{"name":"x","from":1,"to":1}]}}`

func TestWhatASheetSaysOfItself(t *testing.T) {
	swap := func(text, old, with string) string { return strings.Replace(text, old, with, 1) }
	for text, want := range map[string]string{
		oldAtlas:                                `libgdx-legacy 0 (64,64) img/a.png  []`,
		swap(oldAtlas, "size: 64,64\n", ""):     `libgdx-0.9 0 (0,0) img/a.png  []`,
		swap(newAtlas, "pma:true", "scale:0.5"): `libgdx 0.5 (64,64) img/a.png  [origin]`,
		hash:                                    `json-hash 0.5 (0,0) img\a.png  []`,
		swap(hash, `"image"`, `"app":"https://github.com/LibreSprite/LibreSprite/","image"`): `aseprite-hash 0.5 (0,0) img\a.png  []`,
		swap(array, `"meta"`, `"animations":[{"name":"a"}],"meta"`):                          `json-array 0 (0,0) img/a.png  [animations]`,
		tagged: `aseprite 0 (7,9)   [credits hitbox]`,
		swap(multiPage, `"frames"`, `"scale":2,"normalMap":"./a%20n.png","frames"`):           `phaser 2 (0,0) img/a.png a n.png []`,
		swap(swap(sparrow, `.png"`, `.png" width="8" height="4"`), ` x=`, ` flipX="true" x=`): `sparrow 0 (8,4) img/a.png  [flipX]`,
		plist2: `cocos2d 0 (64,32) img/a.png  []`,
	} {
		s := mustParse(t, text)
		p := s.Pages[0]
		if got := fmt.Sprintf("%s %v %v %s %s %v", s.Format, s.Scale, p.Size, p.Named, p.NormalMap, s.Unread); got != want {
			t.Errorf("got %s, want %s from\n%s", got, want, text)
		}
	}
}

func TestAnimationsAndTags(t *testing.T) {
	s := mustParse(t, tagged)
	got := []any{s.Pages[0].Frames[0].Duration, s.Animations, s.Tags, s.Layers, s.Slices}
	want := []any{
		70, []Animation{{Name: "go", Frames: []string{"a", "b", "a"}, Durations: []int{83, 10, 20}, Loop: new(false)}},
		[]Tag{{"x", 0, 1, "pingpong", 3}, {"x", 1, 1, "forward", 0}}, []string{"ink"}, []string{"hit"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestPlistFormatsThatCannotRotate(t *testing.T) {
	want := []Frame{{Name: "run", Index: NoIndex, Area: image.Rect(5, 6, 9, 9), Size: image.Pt(10, 8), Offset: image.Pt(1, 2)}}
	for _, text := range []string{plist0, strings.Replace(plist2, ">2</integer>", ">1</integer>", 1)} {
		if got := mustParse(t, text).Pages[0].Frames; !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v from\n%s", got, text)
		}
	}
}

func TestAnAliasIsAFrameOfItsOwn(t *testing.T) {
	frames := mustParse(t, strings.Replace(plist3, "<array/>", "<array><string>jog</string></array>", 1)).Pages[0].Frames
	alias := frames[0]
	alias.Name = "jog"
	if len(frames) != 2 || !reflect.DeepEqual(frames[1], alias) {
		t.Errorf("got %+v", frames)
	}
}
