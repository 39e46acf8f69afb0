package spec

import "strings"

// UsesMipmaps reports whether engines are told to sample smaller copies of the pages.
func (o *Options) UsesMipmaps() bool {
	return o.Mipmaps || strings.HasPrefix(o.LibGDXFilter, "MipMap")
}
