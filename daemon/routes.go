package daemon

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/packrat-build/packrat/client/js"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/version"
	"github.com/packrat-build/packrat/pack"
)

func (d *daemon) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /events":                 d.forOwnGames(d.serveEvents),
		"GET /ws":                     d.forOwnGames(d.serveWebSocket),
		"GET /status":                 d.serveHello,
		"GET /blob/{name}":            d.serveBlob,
		"GET /atlas/{name}/{file...}": d.serveAtlasFile,
		"GET /files/{name}/{file...}": d.serveGroupFile,
		"GET /outputs":                d.serveOutputs,
		"GET /inspect":                d.serveOverview,
		"GET /inspect/{name}":         d.serveOrigins,
	} {
		mux.HandleFunc(pattern, d.onceOpen(handler))
	}
	mux.HandleFunc("GET /follow", d.serveFollow)
	mux.HandleFunc("POST /control/status", d.serveStatus)
	mux.HandleFunc("POST /control/stop", d.serveStop)
	mux.HandleFunc("POST /control/do", d.serveCommand)
	site := http.FileServerFS(js.Site())
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		setType(w, r.URL.Path)
		w.Header().Set("Cache-Control", "no-cache")
		site.ServeHTTP(w, r)
	})
	return d.gate.guard(mux)
}

// onceOpen has requests wait for the first build.
func (d *daemon) onceOpen(handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-d.hub.opened:
			handler(w, r)
		case <-d.ctx.Done():
			http.Error(w, "the daemon is stopping", http.StatusServiceUnavailable)
		case <-r.Context().Done():
		}
	}
}

// contentTypes does not depend on the system's tables, which on Windows can be wrong for scripts.
// Pages have theirs in spec.Encodings.
var contentTypes = map[string]string{
	".json": "application/json", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".xml": "application/xml",
	".ktx": "image/ktx", ".ktx2": "image/ktx2", ".jpeg": "image/jpeg", ".gif": "image/gif", ".svg": "image/svg+xml",
	".ogg": "audio/ogg", ".mp3": "audio/mpeg", ".wav": "audio/wav", ".m4a": "audio/mp4", ".mp4": "video/mp4", ".webm": "video/webm",
	".woff2": "font/woff2", ".ttf": "font/ttf",
}

func contentType(name string) string {
	for _, e := range spec.Encodings {
		if e.Extension == path.Ext(name) {
			return e.MediaType
		}
	}
	return contentTypes[path.Ext(name)]
}

func setType(w http.ResponseWriter, name string) {
	if t := contentType(name); t != "" {
		w.Header().Set("Content-Type", t)
	}
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	body := append(encode(value), '\n')
	w.Header().Set("Content-Length", strconv.Itoa(len(body))) // small clients do not read chunks
	_, _ = w.Write(body)
}

func (d *daemon) serveBlob(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	d.serveFile(w, r, name, hashInName(name), "private, max-age=31536000, immutable")
}

func (d *daemon) serveAtlasFile(w http.ResponseWriter, r *http.Request) {
	d.serveOutput(w, r, r.PathValue("name"))
}

func (d *daemon) serveGroupFile(w http.ResponseWriter, r *http.Request) {
	d.serveOutput(w, r, build.GroupID(r.PathValue("name")))
}

func (d *daemon) serveOutput(w http.ResponseWriter, r *http.Request, id string) {
	var hash spec.Hash
	if s := d.hub.snapshot(id); s != nil {
		hash = s.hashOf(r.PathValue("file"))
	}
	d.serveFile(w, r, r.PathValue("file"), hash, "no-cache")
}

// slowestDownload is in bytes a second.
const slowestDownload = 16 << 10

// serveFile finds bytes by their hash and never by a path, so only what packrat made can be served.
func (d *daemon) serveFile(w http.ResponseWriter, r *http.Request, name string, hash spec.Hash, caching string) {
	content, done := d.openBlob(hash)
	defer done()
	if content == nil {
		http.Error(w, "no current or recent revision has this file; /status lists the current ones", http.StatusNotFound)
		return
	}
	if r.URL.Query().Has("plain") { // for the viewer, since few browsers let a script undo Zstandard
		servePlainTexture(w, content)
		return
	}
	header := w.Header()
	header.Set("Content-Type", cmp.Or(contentType(name), "text/plain; charset=utf-8"))
	header.Set("Content-Security-Policy", "script-src 'none'") // a template can write anything
	header.Set("Cache-Control", caching)
	header.Set("ETag", `"`+hash.String()+`"`)
	size, _ := content.Seek(0, io.SeekEnd)
	_ = http.NewResponseController(w).SetWriteDeadline(downloadDeadline(size))
	http.ServeContent(w, r, "", time.Time{}, content)
}

func servePlainTexture(w http.ResponseWriter, content io.Reader) {
	file, err := io.ReadAll(content)
	if err == nil {
		file, err = pack.PlainKTX2(file)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", contentTypes[".ktx2"])
	w.Header().Set("Cache-Control", "no-store")
	_ = http.NewResponseController(w).SetWriteDeadline(downloadDeadline(int64(len(file))))
	_, _ = w.Write(file)
}

// downloadDeadline keeps a download that stalls from holding its bytes for ever.
func downloadDeadline(size int64) time.Time {
	return time.Now().Add(writeTimeout + time.Duration(size/slowestDownload)*time.Second)
}

// openBlob returns a blob that a recent revision names, or nil, and what to call when it has been read.
func (d *daemon) openBlob(hash spec.Hash) (content io.ReadSeeker, done func()) {
	data, known := d.hub.blob(hash)
	switch {
	case !known:
		return nil, func() {}
	case data != nil:
		return bytes.NewReader(data), func() {}
	}
	if f := d.builder.Memory.OpenLarge(hash); f != nil {
		return f, func() { _ = f.Close() }
	}
	data, giveBack, err := d.store.Load().Borrow(hash)
	if err != nil {
		return nil, giveBack
	}
	return bytes.NewReader(data), giveBack
}

func (d *daemon) serveOverview(w http.ResponseWriter, _ *http.Request) {
	latest, builds, _ := d.hub.reports()
	writeJSON(w, spec.Overview{Project: filepath.Base(d.card.Dir), Version: version.String(), Reports: latest, Builds: builds})
}

func (d *daemon) serveOrigins(w http.ResponseWriter, r *http.Request) {
	s := d.hub.snapshot(r.PathValue("name"))
	if s.atlas() == nil {
		http.NotFound(w, r)
		return
	}
	writeJSON(w, spec.Origins{Revision: s.revision.Revision, Sources: origins(s.packed), Root: s.target.ShownRoot, Outputs: slices.Sorted(maps.Keys(s.files()))})
}
