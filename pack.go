package packrat

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/build/program"
	"github.com/packrat-build/packrat/internal/build/resvg"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// Atlas is what Pack makes.
type Atlas struct {
	// Files holds the pages and manifests, by name.
	Files map[string][]byte
	// Manifest is the native manifest of the main scale, whichever formats were asked for.
	Manifest        []byte
	Warnings, Notes Problems
}

// Pack makes one atlas from the art in fsys, with the same bytes as Build would write with no lock. Each setting
// is a key of packrat.toml and its value as a flag of `packrat pack` spells it, such as
// "max_size=1024" or "formats=pixi,css". An error about the settings or the art is Problems.
// With "also_read=svg" it runs the program resvg.
func Pack(ctx context.Context, fsys fs.FS, settings ...string) (*Atlas, error) {
	rules, err := config.Rules(settings, pack.Formats())
	if err != nil {
		return nil, err
	}
	found := &walker{fsys: fsys, rules: rules}
	if err := found.walk(ctx, "."); err != nil {
		return nil, err
	}
	store := &memoryStore{blobs: map[spec.Hash][]byte{}}
	files, err := store.readSources(ctx, fsys, rules, found.paths)
	if err != nil {
		return nil, err
	}
	programs := program.NewPool(runtime.GOMAXPROCS(0)).Batch(false)
	defer programs.Close()
	in := pack.Input{Options: &rules.Options, Files: files, Store: store, Render: resvg.Renderer(ctx, programs), IsLast: true}
	for _, rel := range rules.SVGFonts {
		font, _, err := store.read(fsys, rel)
		if err != nil {
			return nil, err
		}
		in.SVGFonts = append(in.SVGFonts, font)
	}
	packed, err := pack.Build(ctx, in)
	if err != nil {
		return nil, err
	}
	warnings := slices.Concat(found.warnings, packed.Warnings)
	atlas := &Atlas{Files: map[string][]byte{}, Manifest: packed.Native(), Warnings: warnings, Notes: slices.Concat(packed.Notes, packed.LossNotes)}
	for _, o := range packed.Outputs {
		atlas.Files[o.Name] = store.blobs[o.Hash]
	}
	return atlas, nil
}

// memoryStore is a pack.Store that holds everything in memory.
type memoryStore struct {
	mu    sync.Mutex
	blobs map[spec.Hash][]byte
}

func (s *memoryStore) Source(f *pack.File) ([]byte, error) { return s.Get(f.Hash) }

func (s *memoryStore) Get(h spec.Hash) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	data, ok := s.blobs[h]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return data, nil
}

func (s *memoryStore) Put(h spec.Hash, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.blobs[h] = data
}

// readSources reads the files that the rules take, and those that they depend on.
func (s *memoryStore) readSources(ctx context.Context, fsys fs.FS, rules *config.Atlas, taken []string) ([]pack.File, error) {
	files := map[string]pack.File{}
	var needs []string
	for _, rel := range taken {
		f, data, err := s.read(fsys, rel)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		f.Options = rules.Sprite(rel)
		f.Needs, f.Support = pack.Dependencies(rel, data)
		files[rel], needs = f, append(needs, f.Needs...)
	}
	for _, rel := range needs {
		if _, found := files[rel]; found {
			continue
		}
		// One that cannot be read is reported by the build, beside the file that needs it.
		if f, _, err := s.read(fsys, path.Clean(rel)); err == nil {
			f.Support = true
			files[rel] = f
		}
	}
	var sorted []pack.File
	for _, rel := range slices.Sorted(maps.Keys(files)) {
		sorted = append(sorted, files[rel])
	}
	return sorted, nil
}

func (s *memoryStore) read(fsys fs.FS, rel string) (pack.File, []byte, error) {
	var data []byte
	info, err := fs.Stat(fsys, rel)
	if err == nil && info.Size() > spec.MaxFileBytes {
		err = errors.New("it is larger than the limit for one file")
	}
	if err == nil {
		data, err = fs.ReadFile(fsys, rel)
	}
	if err != nil {
		return pack.File{}, nil, unreadable(rel, err)
	}
	f := pack.File{Path: rel, Hash: spec.Sum(data)}
	s.Put(f.Hash, data)
	return f, data, nil
}
