// Package ftpp turns a Free Texture Packer project into the atlas that does the same.
package ftpp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/packrat-build/packrat/internal/base/textfile"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/listed"
	"github.com/packrat-build/packrat/internal/spec"
)

const maxBytes = 16 << 20

// exporter is one of the tool's data formats.
type exporter struct {
	format, extension string
	rotates           bool // both in the tool and in packrat
}

var exporters = map[string]exporter{
	"JSON (hash)":    {"json-hash", ".json", true},
	"Phaser (hash)":  {"json-hash", ".json", true},
	"pixi.js":        {"json-hash", ".json", true},
	"JSON (array)":   {"json-array", ".json", true},
	"Phaser (array)": {"json-array", ".json", true},
	"Phaser 3":       {"phaser", ".json", false},
	"Spine":          {"libgdx-legacy", ".atlas", true},
	"cocos2d":        {"cocos2d", ".plist", true},
	"Starling":       {"sparrow", ".xml", true},
	"css (modern)":   {"css", ".css", false},
	"Unity3D":        {"unity", ".tpsheet", false},
}

type project struct {
	Images      []struct{ Path string }
	Folders     []string
	PackOptions options
}

// options holds numbers as json.Number, since the tool saves some between quotes.
type options struct {
	TextureName, TextureFormat, Exporter, SavePath, TrimMode, Filter string
	Width, Height, Padding, Extrude, AlphaThreshold, Scale           json.Number

	RemoveFileExtension, PrependFolderName, Base64Export, Tinify     bool
	FixedSize, PowerOfTwo, AllowRotation, AllowTrim, DetectIdentical bool
}

var defaults = options{
	TextureName: "texture", Exporter: "JSON (hash)", Width: "2048", Height: "2048",
	PrependFolderName: true, AllowRotation: true, AllowTrim: true, DetectIdentical: true,
}

// Find makes an atlas of each project.
func Find(p *draft.Project) (found draft.Settings) {
	for _, file := range p.Files {
		if !strings.EqualFold(path.Ext(file), ".ftpp") {
			continue
		}
		a, err := convert(p, file)
		if err != nil {
			found.Unusable(file, err)
			continue
		}
		found.Tables = append(found.Tables, a)
	}
	return found
}

func read(p *draft.Project, file string) (*project, error) {
	data, err := p.Read(file, maxBytes)
	if err != nil {
		return nil, err
	}
	text, err := textfile.UTF8(data)
	if err != nil {
		return nil, err
	}
	saved := &project{PackOptions: defaults}
	if err := json.Unmarshal(text, saved); err != nil {
		return nil, fmt.Errorf("it is not a valid project (%w); save it again in Free Texture Packer", err)
	}
	return saved, nil
}

func convert(p *draft.Project, file string) (*draft.Atlas, error) {
	saved, err := read(p, file)
	if err != nil {
		return nil, err
	}
	o := &saved.PackOptions
	e, known := exporters[o.Exporter]
	if !known {
		return nil, fmt.Errorf("packrat does not write its data format, %q; write an atlas with a template for it", o.Exporter)
	}
	a := &draft.Atlas{Name: path.Base(o.TextureName), From: file}
	paths := &listed.Paths{Project: p, Dir: path.Dir(file)}
	if err := saved.take(a, paths); err != nil {
		return nil, err
	}
	o.outputs(a, paths, e)
	o.pages(a, e)
	return a, nil
}

func (saved *project) take(a *draft.Atlas, paths *listed.Paths) error {
	names := saved.Folders
	for _, image := range saved.Images {
		names = append(names, image.Path)
	}
	var inputs []listed.Input
	for _, name := range names {
		in, found := paths.Input(name)
		if !found {
			a.Lose("the input %s, which was not found", name)
			continue
		}
		if in.IsFolder {
			in.Prefix = listed.FolderName(paths.Project, in.Path) + "/"
		}
		inputs = append(inputs, in)
	}
	if err := listed.Take(a, inputs); err != nil {
		return err
	}
	if !saved.PackOptions.PrependFolderName {
		a.Keys, a.Rules = []draft.Key{{Name: "flatten", Value: true}}, nil
	}
	paths.Project.KeepTo(a, ".png", ".jpg", ".gif")
	return nil
}

func (o *options) outputs(a *draft.Atlas, paths *listed.Paths, e exporter) {
	sheet, err := paths.Output(path.Join(o.SavePath, o.TextureName+e.extension))
	a.WriteTo(e.format, cmp.Or(sheet, a.Name+e.extension))
	if err != nil {
		a.Lose("%v", err)
	}
	// With no path saved, the tool asks for a folder each time.
	if err != nil || o.SavePath == "" {
		a.Sheet, a.Out = "", ""
	}
	a.Set("keys", spec.KeysFilename)
	a.SetIf(o.RemoveFileExtension, "keys", spec.KeysPath)
	a.Set("animations", spec.AnimationsNone)
	if strings.HasPrefix(e.format, "json") {
		a.Set("anchors", false)
		a.Sprite([]string{"**"}, "pivot", []float64{0.5, 0.5})
	}
	if scale, _ := o.Scale.Float64(); scale > 0 {
		listed.SetScales(a, []float64{scale}, []string{""})
	}
}

func (o *options) pages(a *draft.Atlas, e exporter) {
	a.SetMaxSize(max(whole(o.Width, spec.MaxSide), 1), max(whole(o.Height, spec.MaxSide), 1))
	// The tool pads every side of every sprite.
	padding := whole(o.Padding, 512)
	a.Set("padding", 2*padding)
	a.SetIf(padding > 0, "border", padding)
	a.SetIf(o.Extrude != "", "extrude", whole(o.Extrude, 1024))
	a.SetIf(o.PowerOfTwo, "power_of_two", true)
	a.SetIf(o.AllowRotation && e.rotates, "rotate", true)
	a.SetIf(!o.DetectIdentical, "dedupe", false)
	a.SetIf(o.TrimMode == "crop", "trim", "crop")
	a.SetIf(!o.AllowTrim, "trim", false)
	a.SetIf(o.AllowTrim && whole(o.AlphaThreshold, 254) > 0, "trim_threshold", whole(o.AlphaThreshold, 254))
	a.SetIf(o.Tinify, "image", "png8")
	a.SetIf(o.TextureFormat == "jpg", "image", spec.ImageJPEG)
	if o.FixedSize {
		a.Lose("the fixed size; it is the largest size now, and pages shrink to fit")
	}
	if o.Base64Export {
		a.Lose("the page inside the data file; load the page from its own file")
	}
	if o.Filter != "" && o.Filter != "none" {
		a.Lose("the filter %q; apply it to the sprites", o.Filter)
	}
}

// whole returns a setting as a whole number from 0 to most.
func whole(n json.Number, most float64) int {
	v, _ := n.Float64()
	return int(min(max(v, 0), most))
}
