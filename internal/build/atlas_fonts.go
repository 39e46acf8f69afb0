package build

import (
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// fontFiles returns the source and the texts of each font, which a scan has taken as extras.
func (m *atlasMaker) fontFiles(j *Job) ([]pack.FontFiles, error) {
	var errs spec.Problems
	fonts := make([]pack.FontFiles, len(m.Fonts))
	for i, font := range m.Fonts {
		source := j.inputs.Extras.Get(disk.Relative(m.Root, disk.Absolute(j.project.Dir, font.Source)))
		if source == nil {
			errs = append(errs, spec.Problemf(font.Source, "the source of the font %q is missing; restore it, or correct the path, which is relative to %s", font.Name, j.project.configName()))
			continue
		}
		fonts[i].Source = pack.File{Path: source.Path, Hash: source.Hash}
		texts := m.TextsOf(i)
		for _, f := range j.inputs.Extras.All() {
			if texts != nil && texts.Takes(j.inProject(f.Path)) && !m.isFontSource(j, f.Path) {
				fonts[i].Texts = append(fonts[i].Texts, pack.File{Path: f.Path, Hash: f.Hash})
			}
		}
	}
	return fonts, errs.Err()
}

func (m *atlasMaker) isFontSource(j *Job, rel string) bool {
	return slices.Contains(j.Target.named, disk.Absolute(m.Root, rel))
}

// sparesTexts refuses an output that would take the place of a file from which a font has its characters.
func (m *atlasMaker) sparesTexts(j *Job, outputs []spec.Output) error {
	t := j.Target
	for i := 0; t.Depends != nil && i < len(outputs); i++ {
		rel := disk.Relative(t.Root, disk.Absolute(t.Out, outputs[i].Name))
		if text := j.inputs.Extras.Get(rel); text != nil && text.Hash != outputs[i].Hash && t.Depends.Takes(j.inProject(rel)) {
			return spec.Problemf(j.inProject(rel), "%s would write over it, but reads it for `chars_from`; choose another `out` or name, or narrow `chars_from`", t.Label)
		}
	}
	return nil
}
