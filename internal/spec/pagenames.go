package spec

import (
	"strconv"
	"strings"
)

// The marks in PageSuffixes that stand for a page's number.
const (
	PageFromZero = "{n0}"
	PageFromOne  = "{n1}"
)

// ScaleSuffix returns what follows the basename in the files of a scale, given by its position in Scales.
func (o *Options) ScaleSuffix(scale int) string {
	switch {
	case o.ScaleSuffixes != nil:
		return o.ScaleSuffixes[scale]
	case len(o.Scales) == 1 && o.Scales[0] == 1:
		return "" // There is nothing to tell it from, and its manifest states its density.
	}
	return DensityMark(o.Resolution(scale))
}

// PageSuffix returns what follows that in the files of one of so many pages, counted from 0.
func (o *Options) PageSuffix(page, pages int) string {
	suffix := "_" + PageFromOne
	if o.PageSuffixes != nil {
		suffix = o.PageSuffixes[min(page, len(o.PageSuffixes)-1)]
	} else if pages < 2 {
		return ""
	}
	suffix = strings.ReplaceAll(suffix, PageFromZero, strconv.Itoa(page))
	return strings.ReplaceAll(suffix, PageFromOne, strconv.Itoa(page+1))
}

// PageStem returns the file name of such a page, less any map's suffix, hash and extension.
func (o *Options) PageStem(scale, page, pages int) string {
	return o.Basename + o.ScaleSuffix(scale) + o.PageSuffix(page, pages)
}
