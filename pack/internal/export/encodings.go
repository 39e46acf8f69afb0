package export

import (
	"github.com/packrat-build/packrat/internal/spec"
)

// encodedImage is one of the files that hold a page.
type encodedImage struct {
	encoding spec.Encoding
	file     string
}

// encodings returns the atlas's list of encodings, most wanted first, or nil when it has only one.
func (a *Atlas) encodings() []spec.Encoding {
	if len(a.Options.Encodings) == 1 {
		return nil
	}
	var all []spec.Encoding
	for _, name := range a.Options.Encodings {
		all = append(all, spec.EncodingNamed(name))
	}
	return all
}

// ranked lists files, which are by encoding, most wanted first.
func (a *Atlas) ranked(files map[string]string) []encodedImage {
	var images []encodedImage
	for _, e := range a.encodings() {
		if file, ok := files[e.Name]; ok {
			images = append(images, encodedImage{e, file})
		}
	}
	return images
}

// forEachEncoding serves formats that name one image a page. It runs write once for each of a
// list of encodings, as if the atlas had no other, and with the encoding in each file's name.
func (j *job) forEachEncoding(write func(*job)) {
	for _, e := range j.encodings() {
		m := *j.Manifest
		m.Pages = make([]spec.Page, len(m.Pages))
		for i, p := range j.Manifest.Pages {
			m.Pages[i] = spec.Page{Image: p.Images[e.Name], Width: p.Width, Height: p.Height, Maps: map[string]string{}}
			for suffix, images := range p.MapImages {
				m.Pages[i].Maps[suffix] = images[e.Name]
			}
		}
		single := &job{Atlas: j.Atlas, format: j.format, encoding: e}
		single.Manifest = &m
		write(single)
		j.files = append(j.files, single.files...)
	}
}

// pageProperties returns what the native manifest says about sampling and about the encodings of
// p, as JSON properties. The engines ignore them, and packrat's loaders apply them.
func pageProperties(j *job, p spec.Page) []string {
	m := j.Manifest
	var properties []string
	if images := j.ranked(p.Images); len(images) > 0 {
		properties = append(properties, `"images": {`+list(images, func(image encodedImage) string {
			return quote(image.encoding.Name) + ": " + quote(urlOf(image.file))
		})+"}")
	}
	if m.Filter != "" {
		properties = append(properties, `"filter": `+quote(m.Filter))
	}
	if m.Wrap != "" {
		properties = append(properties, `"wrap": `+quote(m.Wrap))
	}
	if m.Mipmaps {
		properties = append(properties, `"mipmaps": true`)
	}
	if m.Premultiplied {
		properties = append(properties, `"premultiplied": true`)
	}
	return properties
}
