package config

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// Single returns a project with no config file and one atlas, named after root. root and out
// are relative to dir, and an empty out is the usual one. settings are "key=value" for the keys
// that Keys lists, with values as people type them in flags: bare words, lists with commas,
// 1024x512. A repeated list key adds to the list. The error is a spec.Problems that names flags.
func Single(dir, root, out string, settings []string, formats []spec.Format) (*Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, spec.ProblemsOf("", err)
	}
	p, d := newProject("", dir, formats)
	var names []string
	for _, k := range Keys() {
		names = append(names, k.Name)
	}
	table := &value{}
	for _, setting := range settings {
		name, text, valued := strings.Cut(setting, "=")
		v := &value{kind: kindFlag, key: strings.ReplaceAll(strings.ToLower(name), "-", "_"), text: text}
		k, old := atlasKeys.find(v.key), table.byKey[v.key]
		if k == nil || k.fileOnly {
			d.unknown(v, "", names)
			continue
		}
		if !valued && k.takes.flag == flagSwitch {
			v.text = "true"
		}
		switch {
		case old == nil:
			table.add(v)
		case k.takes.flag == flagList:
			old.text += "," + v.text
		default:
			old.text = v.text
		}
	}
	b := d.block(newBlock(), table, "")
	b.root, b.out = cmp.Or(root, "."), cmp.Or(out, b.out)
	d.settle(b)
	p.blocks = []*block{b}
	return d.finish(p)
}

// Rules returns an atlas that has only settings, which are given as to Single. It is for art that
// lies on no disk, so its Root and Out mean nothing, and it is named "atlas" unless they say otherwise.
func Rules(settings []string, formats []spec.Format) (*Atlas, error) {
	p, err := Single(string(filepath.Separator), "atlas", "", settings, formats)
	if err != nil {
		return nil, err
	}
	return p.plain(p.blocks[0]), nil
}
