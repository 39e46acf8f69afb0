package export

import (
	"path"
	"strconv"
	"text/template"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/base/textfile"
	"github.com/packrat-build/packrat/internal/spec"
)

// These types are what a template sees. Users' templates depend on every field name, and
// docs/reference/templates.md lists them. A new field is left out of `json` while it is empty,
// so that a template keeps writing what it did.
type (
	templateData struct {
		Name          string
		Scale         float64
		Premultiplied bool
		Filter, Wrap  string        `json:",omitempty"`
		Mipmaps       bool          `json:",omitempty"`
		Page          *templatePage // nil unless the template runs for each page
		Pages         []templatePage
		Frames        []templateFrame
		Animations    []templateAnimation
	}
	templatePage struct {
		Index         int
		Image         string
		Width, Height int
		Maps          map[string]string
		Images        map[string]string            `json:",omitempty"`
		MapImages     map[string]map[string]string `json:",omitempty"`
		Frames        []templateFrame
	}
	templateFrame struct {
		Key, Name                 string
		Index, Page               int
		Image                     string
		X, Y, Width, Height       int
		Rotated, Trimmed          bool
		OffsetX, OffsetY          int
		SourceWidth, SourceHeight int
		Pivot                     *spec.Pivot
		NineSlice                 *spec.NineSlice
		Padding                   *spec.NineSlice `json:",omitempty"`
		Slices                    spec.Slices     `json:",omitempty"`
		Points                    spec.Points     `json:",omitempty"`
	}
	templateAnimation struct {
		Name      string
		Frames    []string
		FPS       float64
		Durations []float64
		Loop      bool
		Next      string
		Static    bool
	}
)

// Template runs a user's template, whose source is text. An error is a spec.Problems that names
// t.Source and, where it can, the line.
func Template(t spec.Template, text []byte, a *Atlas) ([]File, error) {
	// Bytes in another character set pass through to the output, since they may be what its reader expects.
	text, _ = textfile.UTF8(text)
	if err := checkTemplateSize(text); err != nil {
		return nil, templateProblem(t, err)
	}
	run := newTemplateRun(a.Manifest)
	parsed, err := template.New(templateName).Option("missingkey=error").Funcs(run.funcs()).Parse(string(text))
	if err != nil {
		return nil, templateProblem(t, err)
	}
	for _, defined := range parsed.Templates() {
		addWrites(defined.Root)
	}

	var files []File
	for _, data := range templateInputs(a, t.PerPage) {
		run.out = nil
		if err := parsed.Execute(run, data); err != nil {
			return nil, templateProblem(t, err)
		}
		page := wholeAtlas
		if data.Page != nil {
			page = data.Page.Index
		}
		name := a.variantOf(t.File, page)
		files = append(files, File{Name: a.hashed(withoutExtension(name), path.Ext(name)), Data: run.out, Page: page + 1})
	}
	return files, nil
}

// templateInputs returns the data of each file to write.
func templateInputs(a *Atlas, perPage bool) []templateData {
	m := a.Manifest
	whole := templateData{Name: a.Options.Name, Scale: a.scale(), Premultiplied: m.Premultiplied, Filter: m.Filter, Wrap: m.Wrap, Mipmaps: m.Mipmaps}
	for i, p := range m.Pages {
		whole.Pages = append(whole.Pages, templatePage{Index: i, Image: p.Image, Width: p.Width, Height: p.Height, Maps: p.Maps, Images: p.Images, MapImages: p.MapImages})
	}
	for _, f := range m.Frames {
		page := &whole.Pages[f.Page]
		frame := templateFrame{
			Key: f.Key, Name: f.Name, Index: f.Index, Page: f.Page, Image: page.Image,
			X: f.Frame.X, Y: f.Frame.Y, Width: f.Frame.Width, Height: f.Frame.Height, Rotated: f.Rotated, Trimmed: f.Trimmed,
			OffsetX: f.Offset.X, OffsetY: f.Offset.Y, SourceWidth: f.Source.Width, SourceHeight: f.Source.Height,
			Pivot: f.Pivot, NineSlice: f.NineSlice, Padding: f.Padding,
		}
		if f.Slices != nil {
			frame.Slices = *f.Slices
		}
		if f.Points != nil {
			frame.Points = *f.Points
		}
		whole.Frames, page.Frames = append(whole.Frames, frame), append(page.Frames, frame)
	}
	moving := map[string]bool{}
	for _, animation := range played(m) {
		moving[animation.Name] = true
	}
	for _, animation := range m.Animations {
		whole.Animations = append(whole.Animations, templateAnimation{
			Name: animation.Name, Frames: animation.Frames, FPS: frameRate(&animation), Durations: durations(&animation),
			Loop: loops(&animation), Next: animation.Next, Static: !moving[animation.Name],
		})
	}
	if !perPage {
		return []templateData{whole}
	}
	if len(m.Pages) == 0 {
		whole.Page = &templatePage{}
		return []templateData{whole}
	}
	inputs := make([]templateData, len(m.Pages))
	for i := range inputs {
		inputs[i] = whole
		inputs[i].Page, inputs[i].Frames, inputs[i].Animations = &whole.Pages[i], whole.Pages[i].Frames, nil
	}
	byKey := framesByKey(m)
	for i := range m.Animations {
		if page, ok := pageOf(&m.Animations[i], byKey); ok {
			inputs[page].Animations = append(inputs[page].Animations, whole.Animations[i])
		}
	}
	return inputs
}

const templateName = "packrat"

var (
	templatePlace = lazy.Regexp(`(?s)^template: ` + templateName + `:(\d+)(?::\d+)?: (?:executing "[^"]*" )?(.*)`)
	templateType  = lazy.Regexp(`type \*?export\.template(\w+)`)
)

// templateProblem moves the line out of text/template's message, and packrat's internals too.
func templateProblem(t spec.Template, err error) spec.Problems {
	p := spec.Problem{File: t.Source, Message: err.Error()}
	if match := templatePlace().FindStringSubmatch(p.Message); match != nil {
		p.Line, _ = strconv.Atoi(match[1])
		p.Message = templateType().ReplaceAllString(match[2], "type $1")
	}
	return spec.Problems{p}
}
