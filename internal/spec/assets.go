package spec

import (
	"strings"
	"sync"
)

// IsAssetExtension reports whether an ending in lower case, such as ".wav", is one that the files of games have.
// That tells the name of a file from any other word with a dot.
func IsAssetExtension(extension string) bool { return assetExtensions()[extension] }

var assetExtensions = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for extension := range strings.FieldsSeq(`
		.png .jpg .jpeg .webp .gif .bmp .tga .qoi .avif .svg .ico .ktx .ktx2 .dds .basis .pvr .astc .hdr .exr .tif .tiff .psd .ase .aseprite
		.ogg .oga .opus .m4a .aac .mp3 .caf .flac .wav .ac3 .aif .aiff .mid .xm .bank .mp4 .webm .ogv .mov .vtt .srt .ttf .otf .woff .woff2 .eot .fnt
		.json .xml .yaml .yml .toml .ini .cfg .csv .tsv .txt .atlas .plist .skel .scml .scon .dbbin .riv .moc3 .bin .dat .pak .zip .wasm
		.tmx .tsx .tmj .tsj .tx .tj .ldtk .ldtkl .tscn .tres .gltf .glb .obj .mtl .fbx .dae .glsl .frag .vert .wgsl .hlsl .js .mjs .lua .css .html`) {
		set[extension] = true
	}
	return set
})
