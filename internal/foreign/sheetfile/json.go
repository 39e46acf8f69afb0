package sheetfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// jsonFile is the top of every JSON sheet. Lists stay raw, so that limits apply before their items take memory.
type jsonFile struct {
	Frames   json.RawMessage
	Textures json.RawMessage // the pages of a multi-page file
	Meta     jsonPage

	// These are packrat's own.
	Format        json.RawMessage
	Pages         json.RawMessage
	Premultiplied bool
}

type jsonPage struct {
	Image              string
	Scale              json.RawMessage // a number or a string
	PremultipliedAlpha bool
	Frames             json.RawMessage
	Related            json.RawMessage `json:"related_multi_packs"`
}

type jsonRect struct{ X, Y, W, H float64 }

type jsonPivot struct{ X, Y *float64 }

// convert returns nil for a pivot that is absent, or that has the null which JavaScript writes for NaN.
func (p jsonPivot) convert() *spec.Pivot {
	if p.X == nil || p.Y == nil {
		return nil
	}
	return &spec.Pivot{X: *p.X, Y: *p.Y}
}

type jsonFrame struct {
	Filename         string
	Frame            *jsonRect // with the upright size, even when rotated
	Rotated          bool
	Trimmed          *bool
	SpriteSourceSize jsonRect
	SourceSize       jsonRect
	Anchor, Pivot    jsonPivot
	Scale9Borders    *jsonRect // the centre
	Borders          *struct{ Left, Top, Right, Bottom float64 }
	Triangles        json.RawMessage
}

const polygonWarning = "the sheet is packed in polygons, so a frame's rectangle may hold parts of its neighbours; export it with rectangles if it does"

func (b *builder) readJSON(text []byte) error {
	var file jsonFile
	err := json.Unmarshal(text, &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:max(0, syntax.Offset-1)], []byte("\n"))
		if isCutOffJSON(text) {
			return cutOff(line)
		}
		return problemf(line, "the file is not valid JSON (%v); correct it, or export the sheet again", err)
	}
	switch {
	case err != nil:
		return wrongType("the sheet", err)
	case string(file.Format) == `"packrat"`:
		return b.readNative(&file)
	case file.Frames != nil:
		b.sheet.Format = "json-hash"
		if firstByte(file.Frames) == '[' {
			b.sheet.Format = "json-array"
		}
		file.Meta.Frames = file.Frames
		if err := b.readRelated(file.Meta.Related); err != nil {
			return err
		}
		return b.readJSONPage(file.Meta)
	case firstByte(file.Textures) == '[':
		b.sheet.Format = "phaser"
		return eachItem("textures", file.Textures, func(_ string, page jsonPage) error {
			page.PremultipliedAlpha = page.PremultipliedAlpha || file.Meta.PremultipliedAlpha
			return b.readJSONPage(page)
		})
	}
	return errNotASheet
}

func (b *builder) readRelated(list json.RawMessage) error {
	if firstByte(list) != '[' {
		return nil
	}
	return eachItem("related_multi_packs", list, func(_ string, name string) error {
		if len(b.sheet.Related) == maxPages {
			return problemf(0, "the sheet has more than the limit of %d related files; split it into smaller sheets", maxPages)
		}
		b.sheet.Related = append(b.sheet.Related, relativePath(fileOfURL(name)))
		return nil
	})
}

// fileOfURL returns the file that a browser would ask for.
func fileOfURL(address string) string {
	address, _, _ = strings.Cut(address, "?")
	name, err := url.PathUnescape(address)
	if err != nil {
		return address
	}
	return name
}

func (b *builder) readJSONPage(page jsonPage) error {
	if err := b.addPage(Page{Image: fileOfURL(page.Image), Premultiplied: page.PremultipliedAlpha}, 0); err != nil {
		return err
	}
	scale, err := strconv.ParseFloat(strings.Trim(string(page.Scale), `"`), 64)
	if err != nil || !(scale > 0 && scale <= spec.MaxSide) {
		scale = 1
	}
	return eachItem("frames", page.Frames, func(name string, in jsonFrame) error {
		if name == "" {
			name = in.Filename
		}
		if in.Frame == nil {
			return problemf(0, "frame %.80q has no \"frame\" rectangle; export the sheet again as JSON (Hash) or JSON (Array)", name)
		}
		if in.Triangles != nil {
			b.sheet.Warnings = []string{polygonWarning}
		}
		return b.addFrame(b.lastPage(), in.convert(name, scale), point(in.Frame.X, in.Frame.Y), point(in.Frame.W, in.Frame.H))
	})
}

func (in *jsonFrame) convert(name string, scale float64) Frame {
	f := Frame{Name: name, Index: NoIndex, Size: point(in.Frame.W, in.Frame.H), Pivot: cmp.Or(in.Anchor.convert(), in.Pivot.convert())}
	if in.Rotated {
		f.Turn = Clockwise
	}
	mayBeTrimmed := in.Trimmed == nil || *in.Trimmed
	if mayBeTrimmed && in.SourceSize.W != 0 && in.SourceSize.H != 0 {
		f.Size = point(in.SourceSize.W, in.SourceSize.H)
		f.Offset = point(in.SpriteSourceSize.X, in.SpriteSourceSize.Y)
	}
	if c := in.Scale9Borders; c != nil {
		f.NineSlice = &spec.NineSlice{Left: whole(c.X), Top: whole(c.Y), Right: f.Size.X - whole(c.X+c.W), Bottom: f.Size.Y - whole(c.Y+c.H)}
	} else if e := in.Borders; e != nil {
		// PixiJS's borders are in pixels at scale 1, unlike its rectangles.
		f.NineSlice = &spec.NineSlice{Left: whole(e.Left * scale), Top: whole(e.Top * scale), Right: whole(e.Right * scale), Bottom: whole(e.Bottom * scale)}
	}
	return f
}

// eachItem decodes the items of a list, or the properties of an object, one at a time and in
// order. The name of a list's item is empty. The text must be valid JSON, or nil.
func eachItem[T any](field string, text json.RawMessage, use func(name string, item T) error) error {
	opening := firstByte(text)
	if opening != '[' && opening != '{' {
		return problemf(0, "%q is missing, or is neither a list nor an object; export the sheet again", field)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, _ = decoder.Token()
	for position := 1; decoder.More(); position++ {
		var name string
		if opening == '{' {
			token, _ := decoder.Token()
			name, _ = token.(string)
		}
		var item T
		if err := decoder.Decode(&item); err != nil {
			return wrongType("item "+strconv.Itoa(position)+" of "+strconv.Quote(field), err)
		}
		if err := use(name, item); err != nil {
			return err
		}
	}
	return nil
}

func wrongType(where string, err error) error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok || mismatch.Field == "" {
		return problemf(0, "%s is not what a sheet has there; export the sheet again", where)
	}
	return problemf(0, "in %s, %q cannot be a JSON %.40s; correct it, or export the sheet again", where, strings.ToLower(mismatch.Field), mismatch.Value)
}
