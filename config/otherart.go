package config

import (
	"fmt"
	"path"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// artKind is a kind of file that packrat does not read unless it is asked to, or not at all.
type artKind struct {
	what     string // empty where the extension does not tell that a file is art
	alsoRead string // the word of also_read that asks for it, if any does
}

// otherArt goes by extension, in lower case.
var otherArt = map[string]artKind{
	".psd":   {"a Photoshop document", spec.ReadPSD},
	".psb":   {"a Photoshop document", spec.ReadPSD},
	".kra":   {"a Krita document", spec.ReadKrita},
	".ora":   {"an OpenRaster document", spec.ReadOpenRaster},
	".svg":   {"an SVG drawing", spec.ReadSVG},
	".svgz":  {"an SVG drawing", spec.ReadSVG},
	".json":  {alsoRead: spec.ReadSheets},
	".plist": {alsoRead: spec.ReadSheets},
	".xml":   {alsoRead: spec.ReadSheets},

	".ai": {what: "an Illustrator drawing"}, ".xcf": {what: "a GIMP document"},
	".tif": {what: "a TIFF image"}, ".tiff": {what: "a TIFF image"}, ".avif": {what: "an AVIF image"},
	".heic": {what: "a HEIF image"}, ".jxl": {what: "a JPEG XL image"}, ".exr": {what: "an OpenEXR image"},
	".dds": {what: "a DDS texture"}, ".pdn": {what: "a Paint.NET document"}, ".clip": {what: "a Clip Studio document"},
	".pxo": {what: "a Pixelorama document"}, ".piskel": {what: "a Piskel document"}, ".pyxel": {what: "a Pyxel Edit document"},
	".afphoto": {what: "an Affinity document"}, ".afdesign": {what: "an Affinity document"}, ".procreate": {what: "a Procreate document"},
}

// reads reports whether a file's extension is that of a source of this atlas.
func (a *Atlas) reads(name string) bool {
	if sourceExtension(name) != "" {
		return true
	}
	return len(a.AlsoRead) > 0 && a.Reads(otherArt[strings.ToLower(path.Ext(name))].alsoRead)
}

// PassedOver is for a file that would be a source but for its kind, such as a .psd or a .tif. It
// says what the file is and how to have it packed. For any other file it returns "".
func (a *Atlas) PassedOver(rel string) string {
	kind := otherArt[strings.ToLower(path.Ext(rel))]
	if kind.what == "" {
		return ""
	}
	v, _ := a.judge(rel)
	switch {
	case v != notArt:
		return ""
	case kind.alsoRead == "":
		return fmt.Sprintf("it is %s, which packrat does not read; export it as PNG", kind.what)
	}
	return fmt.Sprintf("it is %s; add %q to %s to pack it", kind.what, kind.alsoRead, label(a.file, "also_read"))
}
