package graph

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/fault"
	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
)

// The bucket's name is the schema's version. Change it with the encoding of Record.
var bucket = []byte("records 7")

// ErrDamaged says that a graph could not be trusted, and was dropped.
var ErrDamaged = errors.New("the build graph is damaged")

// errOtherSchema marks a sound graph that another version wrote. That is no fault, so it is dropped in silence.
var errOtherSchema = errors.New("the build graph has another schema")

// Graph is the records of one project. The caller keeps other processes out of its folder. The
// database is open only while it is read or written, so the folder may be deleted at any time.
type Graph struct {
	dir        string
	generation int // of the file: a damaged one may stay locked, so its successor gets a new name
	records    map[string]*Record
	sizes      map[string]int // of the stored records
	dirty      map[string]bool
}

// Open reads the graph in dir. The graph is usable even when there is an error: it is then empty.
func Open(dir string) (*Graph, error) {
	g := &Graph{dir: dir, records: map[string]*Record{}, sizes: map[string]int{}, dirty: map[string]bool{}}
	found := g.generations()
	if len(found) == 0 {
		return g, nil
	}
	g.generation = slices.Max(found)
	err := g.use(true, func(tx *bolt.Tx) error {
		b := tx.Bucket(bucket)
		if b == nil {
			return errOtherSchema
		}
		return b.ForEach(func(_, value []byte) error {
			r := new(Record)
			end := len(value) - crc32.Size
			if end < 0 || !bytes.Equal(value[end:], checksum(nil, value[:end])) || wire.Decode(value[:end], r.code) != nil {
				return ErrDamaged
			}
			g.records[r.Name], g.sizes[r.Name] = r, len(value)
			return nil
		})
	})
	if err != nil {
		clear(g.records)
		clear(g.sizes)
		g.generation++
		g.removeOthers()
		if errors.Is(err, errOtherSchema) {
			return g, nil
		}
		return g, ErrDamaged
	}
	if len(found) > 1 {
		g.removeOthers()
	}
	g.finishSave()
	return g, nil
}

// finishSave tidies up after a Save that was killed. The next one may be long in coming.
func (g *Graph) finishSave() {
	_ = os.Remove(filepath.Join(g.dir, stagingName))
	if _, err := os.Stat(g.path(g.generation) + sealSuffix); disk.Missing(err) {
		_ = seal(g.path(g.generation)) // Without it, the records still have their own checksums.
	}
}

// Get returns the record of a target, or nil.
func (g *Graph) Get(name string) *Record { return g.records[name] }

// Names returns the targets on record, sorted.
func (g *Graph) Names() []string { return slices.Sorted(maps.Keys(g.records)) }

// Put replaces the record of a target.
func (g *Graph) Put(r *Record) { g.records[r.Name], g.dirty[r.Name] = r, true }

// Forget drops the record of a target.
func (g *Graph) Forget(name string) {
	delete(g.records, name)
	delete(g.sizes, name)
	g.dirty[name] = true
}

// Save writes what changed, in one transaction. A file that is lost, damaged or mostly free
// space is replaced by a compact one.
func (g *Graph) Save() error {
	if len(g.dirty) == 0 {
		return nil
	}
	live := 0
	for _, size := range g.sizes {
		live += size
	}
	info, err := os.Stat(g.path(g.generation))
	if err != nil || info.Size() > int64(8*live)+1<<20 || g.use(false, g.writeDirty) != nil {
		if err := g.rewrite(); err != nil {
			return err
		}
	}
	clear(g.dirty)
	return nil
}

// rewrite puts every record in a new file, which appears under its name only when complete.
func (g *Graph) rewrite() error {
	for name := range g.records {
		g.dirty[name] = true
	}
	fresh := filepath.Join(g.dir, stagingName)
	_ = os.Remove(fresh)
	g.generation++
	err := transact(fresh, false, g.writeDirty)
	fault.Point("graph written")
	if err == nil {
		_ = os.Remove(g.path(g.generation) + sealSuffix)
		err = disk.Rename(fresh, g.path(g.generation))
	}
	if err != nil {
		_ = os.Remove(fresh)
		return err
	}
	fault.Point("graph renamed")
	g.removeOthers()
	return seal(g.path(g.generation))
}

func (g *Graph) writeDirty(tx *bolt.Tx) error {
	b, err := tx.CreateBucketIfNotExists(bucket)
	if err != nil {
		return err
	}
	for name := range g.dirty {
		if err := g.writeRecord(b, name); err != nil {
			return err
		}
	}
	fault.Point("graph transaction")
	return nil
}

// writeRecord stores a target's record, or deletes the stored one if it has been forgotten.
func (g *Graph) writeRecord(b *bolt.Bucket, name string) error {
	key, r := spec.Sum([]byte(name)), g.records[name]
	if r == nil {
		return b.Delete(key[:])
	}
	value := wire.Encode(r.code)
	value = checksum(value, value)
	g.sizes[name] = len(value)
	return b.Put(key[:], value)
}

func checksum(dst, data []byte) []byte {
	return binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(data))
}

func (g *Graph) path(generation int) string {
	return filepath.Join(g.dir, fmt.Sprintf("graph.%d.db", generation))
}

func (g *Graph) generations() (found []int) {
	entries, _ := os.ReadDir(g.dir)
	for _, e := range entries {
		var n int
		if _, err := fmt.Sscanf(e.Name(), "graph.%d.db", &n); err == nil && e.Name() == filepath.Base(g.path(n)) {
			found = append(found, n)
		}
	}
	return found
}

func (g *Graph) removeOthers() {
	for _, n := range g.generations() {
		if n != g.generation {
			_ = os.Remove(g.path(n) + sealSuffix)
			_ = os.Remove(g.path(n))
		}
	}
}

// use runs one transaction on the current file, if its seal holds.
//
// bbolt checks only its meta pages: other damage can make it fault, loop or allocate without
// end. So a checksum of the whole file lies beside it, and bbolt never sees a file that fails
// it. The seal is absent only after a crash during a write, which bbolt itself survives.
func (g *Graph) use(readOnly bool, do func(*bolt.Tx) error) error {
	path := g.path(g.generation)
	if want, err := os.ReadFile(path + sealSuffix); err == nil {
		if got, err := fileChecksum(path); err != nil || !bytes.Equal(got, want) {
			return ErrDamaged
		}
	}
	if readOnly {
		return transact(path, true, do)
	}
	if err := os.Remove(path + sealSuffix); err != nil && !disk.Missing(err) {
		return err
	}
	if err := transact(path, false, do); err != nil {
		return err
	}
	fault.Point("graph committed")
	return seal(path)
}

const (
	sealSuffix  = ".sum"
	stagingName = "graph.new"
)

func seal(path string) error {
	sum, err := fileChecksum(path)
	if err != nil {
		return err
	}
	staged := filepath.Join(filepath.Dir(path), stagingName)
	if err := os.WriteFile(staged, sum, 0o644); err != nil {
		return err
	}
	return disk.Rename(staged, path+sealSuffix)
}

func fileChecksum(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	sum := crc32.NewIEEE()
	n, err := io.Copy(sum, f)
	return fmt.Appendf(nil, "%d %x\n", n, sum.Sum(nil)), err
}

// transact turns the panics and memory faults of a damaged database into an error. Nothing is
// synced: what a power failure leaves is caught like any other damage.
func transact(path string, readOnly bool, do func(*bolt.Tx) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = ErrDamaged
		}
	}()
	db, err := bolt.Open(path, 0o644, &bolt.Options{ReadOnly: readOnly, NoSync: true, NoGrowSync: true, Timeout: time.Second})
	if err != nil {
		return err
	}
	if readOnly {
		err = db.View(do)
	} else {
		err = db.Update(do)
	}
	return errors.Join(err, db.Close())
}
