//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/simplifiedchinese"
)

// measureFonts times a font of 3,000 Chinese characters, and the save of a text that needs one more.
func (b *bench) measureFonts() {
	const (
		count  = 3000
		config = "[[atlas]]\nname = 'text'\n[[atlas.font]]\nsource = 'font.ttc'\nsize = 32\nchars_from = 'zh.txt'\nfield = '%s'\n"
	)
	files := unpack("fonts-noto-cjk", filepath.Join(b.scratch, "noto"))
	font := must(os.ReadFile(filepath.Join(files, "usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")))
	for _, field := range []string{"bitmap", "msdf"} {
		dir := must(os.MkdirTemp(b.scratch, "fonts"))
		write := func(name string, data []byte) { check(os.WriteFile(filepath.Join(dir, name), data, 0o666)) }
		write("packrat.toml", fmt.Appendf(nil, config, field))
		write("font.ttc", font)
		write("zh.txt", commonHanzi(count))
		row := "3,000 CJK glyphs as `" + field + "`, "
		cold := repeat(b.runs, forgetting(dir), dir, b.packrat, "build")
		b.table.set("packrat", row+"cold", seconds, cold.seconds)

		s, length := serve(b.packrat, dir), count
		times := s.sample(4*b.runs, atlasMessage("text"), func() func() {
			length++
			text := commonHanzi(length)
			return func() { write("zh.txt", text) }
		})
		s.stop()
		b.table.set("packrat", row+"save to message with one more", seconds, median(times))
	}
}

// commonHanzi returns the first n of the 3,755 characters that GB 2312 counts as common.
func commonHanzi(n int) []byte {
	const firstRow, firstColumn, columns = 0xb0, 0xa1, 94
	var codes []byte
	for i := range n {
		codes = append(codes, byte(firstRow+i/columns), byte(firstColumn+i%columns))
	}
	return must(simplifiedchinese.GBK.NewDecoder().Bytes(codes))
}
