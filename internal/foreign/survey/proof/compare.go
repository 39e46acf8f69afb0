package proof

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/shipped"
	"github.com/packrat-build/packrat/internal/spec"
)

// Claim is that a build of an atlas can take the place of some sheets.
type Claim struct {
	Project *draft.Project
	Options *spec.Options
	Outputs []build.RehearsedFile
	Known   map[string]Knowledge // by key
	// HasOneSource says that the atlas is made of one file, and that no settings name it.
	HasOneSource bool
	// IsListed says that the game learns the sheets' paths from an index.
	IsListed bool
}

// Knowledge is what its source says of how a frame should come out.
type Knowledge uint8

// The kinds of knowledge. With none, any difference is taken for a change to the source.
const (
	Unchanged Knowledge = iota + 1 // it must come out as it was
	Rough                          // two decoders may not quite agree on it
	Resized                        // two packers may not quite agree on it, nor on its size
)

// comparison is one old sheet and the outputs that take its place, both read as a game would read them.
type comparison struct {
	*Claim
	*rebuilt
	Sheet     *shipped.Sheet
	oldFrames []shipped.Frame
	oldPages  *shipped.Pictures // nil if they are not in the project, or twin stands in for them
	twin      *comparison       // of the same pictures in another encoding, or nil

	newer map[string]bool
}

// Check returns the verdict on each sheet, or says how the game could tell the difference. Where an index
// leads to the sheets, earlier ones may still lie beside the present ones, so one of each scale must agree.
func (claim *Claim) Check(sheets []*shipped.Sheet) ([]Verdict, error) {
	verdicts := make([]Verdict, len(sheets))
	for scale := range claim.Options.Scales {
		var now *rebuilt
		var agreed *comparison
		var failure error
		for i, sheet := range sheets {
			if ScaleOf(sheet, claim.Options) != scale {
				continue
			}
			if now == nil {
				var err error
				if now, err = readOutputs(claim, scale); err != nil {
					return nil, err
				}
			}
			c := &comparison{Claim: claim, rebuilt: now, Sheet: sheet, oldFrames: shipped.FramesOf(sheet.Sheet), twin: agreed, newer: map[string]bool{}}
			if err := c.run(); err != nil {
				failure, verdicts[i] = cmp.Or(failure, err), Verdict{Verdict: Left, Cause: "it seems to be an earlier version of another: " + err.Error()}
				continue
			}
			agreed, verdicts[i] = cmp.Or(agreed, c), c.verdict()
		}
		if agreed == nil && failure != nil {
			return nil, failure
		}
	}
	return verdicts, nil
}

func (c *comparison) run() error {
	for _, step := range []func() error{
		c.checkKeys, c.checkPaths, c.checkProperties, c.readOldPages, c.checkFrames, c.checkMaps, c.checkAnimations, c.checkTags, c.checkCutPages,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) verdict() Verdict {
	v := Verdict{Verdict: Same, Atlas: c.Options.Name, Frames: len(c.oldFrames)}
	isOld := map[string]bool{}
	for _, old := range c.oldFrames {
		isOld[old.Key()] = true
		if c.newer[old.Key()] {
			v.Keys = append(v.Keys, old.Key())
		}
		if now := c.byKey[old.Key()]; now.Page != old.Page || now.Area.Min != old.Area.Min {
			v.Moved++
		}
	}
	for _, now := range c.nowFrames {
		if !isOld[now.Key()] {
			v.Added = append(v.Added, now.Key())
		}
	}
	if len(v.Keys) > 0 {
		v.Verdict = Newer
	}
	return v
}

func (c *comparison) readOldPages() (err error) {
	if c.twin == nil && len(c.Sheet.Sizes) == len(c.Sheet.Pages) {
		c.oldPages, err = c.Sheet.Decode(c.Project)
	}
	return err
}

func (c *comparison) checkKeys() error {
	lost := &LostKeys{Of: len(c.oldFrames)}
	for _, old := range c.oldFrames {
		if now, found := c.byKey[old.Key()]; !found || now.Index != old.Index {
			lost.Keys = append(lost.Keys, old.Key())
		}
	}
	if len(lost.Keys) > 0 {
		return lost
	}
	return nil
}

func (c *comparison) checkPaths() error {
	if c.IsListed {
		return nil
	}
	wanted := c.Sheet.Files
	if len(c.Sheet.Sizes) == 1 || c.Sheet.CutBy != "" { // Otherwise a game takes the pages' names from the data.
		wanted = slices.Concat(wanted, c.Sheet.Images)
	}
	for _, file := range wanted {
		if !slices.ContainsFunc(c.Outputs, func(o build.RehearsedFile) bool { return o.Path == file }) {
			return fmt.Errorf("packrat cannot give an output the path %s", file)
		}
	}
	return nil
}

// checkProperties is about the sheet as a whole.
func (c *comparison) checkProperties() error {
	old, now := c.Sheet, c.now
	lostSlices := slices.DeleteFunc(slices.Clone(old.Slices), func(name string) bool { return slices.Contains(now.Slices, name) })
	// Only PixiJS draws by a sheet's scale.
	hasScale := strings.HasPrefix(old.Format, "json-") && old.Scale > 0
	switch {
	case len(old.Unread) > 0:
		return fmt.Errorf("it has properties that packrat does not write: %s", Some(old.Unread))
	case len(lostSlices) > 0:
		return fmt.Errorf("its sources lack its slices %s", Some(lostSlices))
	case hasScale && old.Scale != cmp.Or(now.Scale, 1):
		return fmt.Errorf("it states the scale %g, and its frames are %g times the size of their sources", old.Scale, c.scale)
	case len(old.Pages) == 0 || len(now.Pages) == 0:
		return nil
	}
	for _, page := range old.Pages {
		if page.NormalMap != "" && path.Base(page.NormalMap) != path.Base(now.Pages[0].NormalMap) && len(c.Options.Maps) == 0 {
			return fmt.Errorf("no sources were found for its normal map %s", page.NormalMap)
		}
	}
	return nil
}

func (c *comparison) checkAnimations() error {
	played := map[string][]string{}
	for _, a := range c.now.Animations {
		played[a.Name] = a.Frames
	}
	for _, old := range c.Sheet.Animations {
		if !extends(played[old.Name], old.Frames) {
			return fmt.Errorf("packrat cannot write its animation %q as it is", old.Name)
		}
	}
	return nil
}

// checkTags also sees to the order of frames, by which tags count.
func (c *comparison) checkTags() error {
	for i, old := range c.oldFrames {
		if c.Sheet.IsAseprite() && len(c.nowFrames) == len(c.oldFrames) && c.nowFrames[i].Key() != old.Key() && len(c.Sheet.Tags) > 0 {
			return fmt.Errorf("its tags count frames in another order than packrat's, from %q on", old.Key())
		}
	}
	for _, old := range c.Sheet.Tags {
		if !slices.ContainsFunc(c.now.Tags, func(now sheetfile.Tag) bool { return now.Name == old.Name }) {
			return fmt.Errorf("its sources lack its tag %q", old.Name)
		}
		for i := max(old.From, 0); !slices.Contains(c.now.Tags, old) && i <= old.To && i < len(c.oldFrames); i++ {
			c.newer[c.oldFrames[i].Key()] = true
		}
	}
	return nil
}
