package index

import (
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// pixiSource is a file with what PixiJS chooses it by.
type pixiSource struct {
	Src        string  `json:"src"`
	Format     string  `json:"format,omitempty"`
	Resolution float64 `json:"resolution,omitempty"`
}

// pixiSources returns the files among which PixiJS chooses. One is a bare URL if its name says enough.
func pixiSources(e *entry) (sources []any) {
	files := withoutRagged(e.Files)
	switch {
	case e.Atlas:
		files = forEachEncoding(e.manifests("pixi"))
	case e.font != nil:
		files = forEachEncoding(e.fontFiles(spec.FormatFontXML))
	case e.Document != "":
		files = forEachEncoding(files)
	default:
		for _, url := range urlsOf(files) {
			sources = append(sources, url)
		}
		return sources
	}
	hasScales := slices.ContainsFunc(files, func(f File) bool { return f.Scale != files[0].Scale })
	for i, f := range files {
		read := readFromName(f.Path)
		source := pixiSource{read.Src, formatOf(f.Encoding), f.Scale}
		// PixiJS takes the first if no other fits, so that one needs no resolution.
		density, _ := spec.CutDensityMark(f.Path)
		if !hasScales || i == 0 && f.Encoding == "" && density == 0 {
			source.Resolution = read.Resolution
		}
		if len(files) == 1 || source == read {
			sources = append(sources, source.Src)
		} else {
			sources = append(sources, source)
		}
	}
	return sources
}

// withoutRagged leaves out the textures that PixiJS would prefer and then fail to upload, unless there is nothing else.
func withoutRagged(files []File) []File {
	if sound := slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.Ragged }); len(sound) > 0 {
		return sound
	}
	return files
}

func formatOf(encoding string) string {
	return strings.TrimPrefix(spec.EncodingNamed(encoding).Extension, ".")
}

// readFromName returns what PixiJS learns from the name of a file that is no picture, such as a@2x.webp.json.
func readFromName(file string) pixiSource {
	read := pixiSource{Src: urlOf(file)}
	stem, isJSON := strings.CutSuffix(file, ".json")
	if !isJSON {
		return read
	}
	read.Resolution, _ = spec.CutDensityMark(file)
	if slices.ContainsFunc(spec.Encodings, func(e spec.Encoding) bool { return e.Extension == path.Ext(stem) }) {
		read.Format = path.Ext(stem)[1:]
		if read.Resolution == 0 {
			read.Resolution = 1
		}
	}
	return read
}

// forEachEncoding keeps one manifest for each scale and encoding, since the first page's brings in
// the rest. Those for no encoding in particular go, if there are others.
func forEachEncoding(manifests []File) (kept []File) {
	listed := slices.ContainsFunc(manifests, func(f File) bool { return f.Encoding != "" })
	for _, f := range manifests {
		repeats := slices.ContainsFunc(kept, func(k File) bool { return k.Scale == f.Scale && k.Encoding == f.Encoding })
		if !repeats && listed == (f.Encoding != "") {
			kept = append(kept, f)
		}
	}
	return kept
}
