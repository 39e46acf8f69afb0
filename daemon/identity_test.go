package daemon

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// page returns hero's page as a game would speak of it.
func (p *project) page() string {
	return spec.Sum(p.Outputs()["hero/atlas.png"]).String() + ":hero"
}

// wantFit checks the verdict on some evidence, given as names and values, and that the streams agree with it.
func (p *project) wantFit(want spec.Fit, evidence ...string) {
	p.Helper()
	query := url.Values{"want": {"hero"}}
	for i := 0; i < len(evidence); i += 2 {
		query.Add(evidence[i], evidence[i+1])
	}
	var verdict spec.Verdict
	if p.getJSON("/status?verdict&"+query.Encode(), &verdict); verdict.Fit != want {
		p.Errorf("%q fits as %q, want %q", evidence, verdict.Fit, want)
	}
	if want == spec.FitCurrent || want == spec.FitEarlier {
		p.wantStatus(http.StatusOK, "HEAD", "/events?"+query.Encode())
		return
	}
	p.wantStatus(http.StatusMisdirectedRequest, "HEAD", "/events?"+query.Encode())
	p.wantStatus(http.StatusMisdirectedRequest, "GET", "/ws?"+query.Encode())
}

// stranger returns a project like p's with other pixels, which has been built and is not served.
func (p *project) stranger() *project {
	other := newLoneProject(p.T, "")
	other.seed = 100
	other.save("a")
	other.start()
	other.stop()
	return other
}

func TestAGameIsKnownByItsPages(t *testing.T) {
	p := newProject(t, "")
	other := p.stranger()
	g := p.start()
	first := p.page()
	p.wantFit(spec.FitCurrent, "guessed", "", "has", first)
	p.wantFit(spec.FitCurrent, "guessed", "", "has", first[:12]+":hero")
	p.wantFit(spec.FitForeign, "has", other.page())
	p.wantFit(spec.FitForeign, "has", first, "has", other.page())
	p.wantFit(spec.FitForeign, "has", strings.Replace(other.page(), ":hero", ":villain", 1))
	p.wantFit(spec.FitUnknown, "guessed", "", "has", strings.TrimSuffix(other.page(), "hero"), "has", "no hash")
	p.wantFit(spec.FitCurrent)

	p.save("a")
	g.sync()
	second := p.page()
	p.save("a")
	g.sync()
	p.stop()
	p.Remove(".packrat/cache")
	p.start()
	p.wantFit(spec.FitEarlier, "guessed", "", "has", first)
	p.wantFit(spec.FitEarlier, "guessed", "", "has", second)
}

func TestPagesAreKnownThatTheFirstBuildReplaced(t *testing.T) {
	p := newProject(t, "")
	p.start()
	p.stop()
	loaded := p.page()
	p.Remove(".packrat")
	p.save("a")
	p.start()
	p.wantFit(spec.FitEarlier, "guessed", "", "has", loaded)
}

func TestAGameIsKnownByItsFolders(t *testing.T) {
	p := newProject(t, "")
	other, twin := p.stranger(), t.TempDir()
	p.start()
	p.Must(os.WriteFile(filepath.Join(twin, "packrat.toml"), []byte(heroConfig), 0o666))
	p.Outputs().Write(t, filepath.Join(twin, "dist"))
	unrelated, ourCopy, theirCopy := t.TempDir(), t.TempDir(), t.TempDir()
	testart.Tree{"packrat.toml": []byte("[[atlas]]\nname = 'ui'\nroot = 'ui'\n")}.Write(t, unrelated)
	p.Outputs().Write(t, filepath.Join(ourCopy, "assets"))
	other.Outputs().Write(t, filepath.Join(theirCopy, "assets"))

	p.wantFit(spec.FitCurrent, "guessed", "", "in", p.Path("art"))
	p.wantFit(spec.FitCurrent, "guessed", "", "in", p.Path("dist/hero/atlas.json"), "in", other.Dir, "has", other.page())
	p.wantFit(spec.FitCurrent, "guessed", "", "in", t.TempDir(), "in", p.Dir)
	p.wantFit(spec.FitCurrent, "guessed", "", "in", other.Dir, "has", p.page())
	p.wantFit(spec.FitCurrent, "guessed", "", "in", ourCopy)
	p.wantFit(spec.FitCurrent, "in", unrelated)
	p.wantFit(spec.FitUnknown, "guessed", "", "in", unrelated)
	p.wantFit(spec.FitUnknown, "guessed", "", "in", filepath.Dir(p.Dir))
	p.wantFit(spec.FitForeign, "in", other.Dir)
	p.wantFit(spec.FitForeign, "in", theirCopy)
	p.wantFit(spec.FitForeign, "in", theirCopy, "in", p.Dir, "has", other.page())
	p.wantFit(spec.FitForeign, "in", twin, "has", p.page())
}

func TestAGameMayLieAroundItsProject(t *testing.T) {
	p := newProject(t, "")
	p.start()
	p.wantFit(spec.FitCurrent, "guessed", "", "in", filepath.Dir(p.Dir))
}

func TestAWebPageCannotHaveAFolderLookedAt(t *testing.T) {
	p := newProject(t, "")
	p.start()
	path := "/events?guessed&in=" + url.QueryEscape(p.Dir)
	p.wantStatus(http.StatusOK, "HEAD", path)
	p.wantStatus(http.StatusMisdirectedRequest, "HEAD", path, "Origin", "http://localhost:5173")
	p.wantStatus(http.StatusMisdirectedRequest, "HEAD", path, "Sec-Fetch-Site", "same-site")
}

func TestAProjectKeepsItsID(t *testing.T) {
	p, other := newProject(t, ""), newLoneProject(t, "")
	p.start()
	other.start()
	id := p.status().Project
	p.stop()
	p.Remove(".packrat")
	p.start()
	p.wantFit(spec.FitCurrent, "guessed", "", "project", id)
	other.wantFit(spec.FitForeign, "project", id, "has", other.page(), "in", other.Dir)
}

func TestTheHistoryIsBounded(t *testing.T) {
	t.Parallel()
	h := &history{file: filepath.Join(t.TempDir(), "written")}
	hash := func(i int) spec.Hash { return spec.Sum([]byte{byte(i), byte(i >> 8)}) }
	for i := range keptMarks + 1 {
		h.note([]spec.Hash{hash(i)})
	}
	h.save()
	data, err := os.ReadFile(h.file)
	if err != nil || len(data) != keptMarks*markBytes || h.has(markOf(hash(0))) || !h.has(markOf(hash(1))) {
		t.Errorf("the history takes %d bytes, or has lost the wrong marks: %v", len(data), err)
	}
}
