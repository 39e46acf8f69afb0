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
