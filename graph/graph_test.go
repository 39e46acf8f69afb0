package graph

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
)

// alike compares every field.
func alike(a, b *Record) bool {
	plain := func(r Record) any {
		files := [][]File{r.Files.Slice(), r.Extras.Slice()}
		r.Files, r.Extras = Files{}, Files{}
		return []any{r, files}
	}
	return reflect.DeepEqual(plain(*a), plain(*b))
}

func sample(name string, files int) *Record {
	r := &Record{
		Name: name, Out: "dist/" + name, Basename: "atlas", Reasons: []string{"why"},
		Inputs: Inputs{Version: "1", Settings: spec.Key{1}, Root: "art", Extras: NewFiles([]File{{Path: "../t.tmpl", Hash: spec.Hash{2}}}), Lock: spec.Hash{10}},
		Result: Result{
			Key: spec.Key{3}, Asked: spec.Key{11}, Places: spec.Hash{10}, Repacked: "why", State: spec.Hash{6}, Frames: 7, Pages: 1, Area: 8, Covered: 9,
			Warnings: spec.Problems{{File: "a", Line: 1, Message: "m"}}, UnmatchedRules: []int{2},
		},
	}
	r.Outputs = []spec.Output{{
		Name: "atlas.png", Hash: spec.Hash{4}, Size: 5, Stamp: spec.Stamp{Size: 5, Modified: -1, Changed: 2, Inode: 1 << 63},
		Origin: spec.Origin{Step: spec.Key{12}, Loss: spec.Loss{SquaredError: 1, Visible: 2, PixelArt: true}},
	}}
	var list []File
	for i := range files {
		list = append(list, File{Path: fmt.Sprintf("%04d.png", i), Hash: spec.Hash{byte(i)}, Stamp: spec.Stamp{Size: 1}, Needs: []string{"t", "u"}, Foreign: true})
	}
	r.Files = NewFiles(list)
	return r
}

func saved(t *testing.T, records ...*Record) *Graph {
	t.Helper()
	g, err := Open(t.TempDir())
	for _, r := range records {
		g.Put(r)
	}
	if err = errors.Join(err, g.Save()); err != nil {
		t.Fatal(err)
	}
	return g
}

func TestRecordsSurviveAndAreForgotten(t *testing.T) {
	g := saved(t, sample("a", 3), sample("b", 1))
	g.Forget("b")
	if err := g.Save(); err != nil {
		t.Fatal(err)
	}
	again, err := Open(g.dir)
	if err != nil || !slices.Equal(again.Names(), []string{"a"}) || !alike(again.Get("a"), sample("a", 3)) {
		t.Fatalf("read %v, %+v, %v", again.Names(), again.Get("a"), err)
	}
}

func TestAKilledSaveIsFinishedWhenTheGraphIsOpened(t *testing.T) {
	g := saved(t, sample("a", 3))
	sealed, staged := g.path(g.generation)+sealSuffix, filepath.Join(g.dir, stagingName)
	if err := os.Rename(sealed, staged); err != nil {
		t.Fatal(err)
	}
	again, err := Open(g.dir)
	_, sealErr := os.Stat(sealed)
	_, stagedErr := os.Stat(staged)
	if err != nil || again.Get("a") == nil || sealErr != nil || stagedErr == nil {
		t.Errorf("opened with %v; the seal: %v; the staged file: %v", err, sealErr, stagedErr)
	}
}

func TestFileShrinksWithTheProject(t *testing.T) {
	g := saved(t, sample("large", 60_000), sample("small", 1))
	g.Forget("large")
	if err := g.Save(); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(g.path(g.generation)); err != nil || info.Size() > 128<<10 || len(g.generations()) != 1 {
		t.Fatalf("%v, %v, generations %v", info, err, g.generations())
	}
}

func TestAnotherSchemaIsDropped(t *testing.T) {
	g := saved(t, sample("a", 1))
	err := g.use(false, func(tx *bolt.Tx) error {
		_, err := tx.CreateBucket([]byte("records 0"))
		return errors.Join(err, tx.DeleteBucket(bucket))
	})
	if err != nil {
		t.Fatal(err)
	}
	if again, err := Open(g.dir); err != nil || len(again.Names()) > 0 {
		t.Fatalf("read %v, %v", again.Names(), err)
	}
}

func TestNoFlippedByteIsBelieved(t *testing.T) {
	g := saved(t, sample("a", 20))
	path := g.path(g.generation)
	good, _ := os.ReadFile(path)
	sum, _ := os.ReadFile(path + sealSuffix)
	for at := 0; at < len(good); at += 509 {
		bad := slices.Clone(good)
		bad[at] ^= 0x10
		if err := errors.Join(os.WriteFile(path, bad, 0o644), os.WriteFile(path+sealSuffix, sum, 0o644)); err != nil {
			t.Fatal(err)
		}
		if again, err := Open(g.dir); !errors.Is(err, ErrDamaged) || again.Get("a") != nil {
			t.Fatalf("byte %d: %v", at, err)
		}
	}
}

func TestStale(t *testing.T) {
	was, now := sample("a", 3), sample("a", 4)
	now.Files.At(3).Stamp.Size = 9
	if same := sample("a", 4); now.Sum() != same.Sum() || same.Stale(&now.Inputs) != nil {
		t.Error("a stamp alone makes an atlas stale")
	}
	now.Files.At(1).Hash, now.Extras.At(0).Hash = spec.Hash{99}, spec.Hash{}
	now.Files, now.Settings = NewFiles(now.Files.Slice()[1:]), spec.Key{}
	want := []string{"its settings changed", "art/0000.png was removed", "art/0001.png changed", "art/0003.png was added", "t.tmpl changed"}
	if got := was.Stale(&now.Inputs); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := was.Stale(&sample("a", 100).Inputs); len(got) != maxNamed+1 || got[maxNamed] != "89 more files changed" {
		t.Errorf("got %q", got)
	}
}

func FuzzRecord(f *testing.F) {
	f.Add(wire.Encode(sample("a", 2).code))
	f.Add(EncodeResult(&sample("a", 0).Result))
	f.Fuzz(func(t *testing.T, data []byte) {
		var r, again Record
		if wire.Decode(data, r.code) == nil && (wire.Decode(wire.Encode(r.code), again.code) != nil || !alike(&r, &again)) {
			t.Error("a record does not survive being written")
		}
		if result, err := DecodeResult(data); err == nil {
			if again, err := DecodeResult(EncodeResult(result)); err != nil || !reflect.DeepEqual(result, again) {
				t.Error("a result does not survive being written")
			}
		}
	})
}
