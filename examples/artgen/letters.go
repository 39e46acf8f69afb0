package main

const fontFile = "fonts/burrow.ttf"

// The font's measures, in pixels. Capitals leave room above them for an accent.
const fontSize, capHeight, ascent, descent = 8, 7, 10, 2

// letters has a stencil for each set of characters that look alike. Its first row is level with the top of a capital.
var letters = map[string]string{
	"0":    ".www. ww.ww ww.ww ww.ww ww.ww ww.ww .www.",
	"1":    "..ww. .www. ..ww. ..ww. ..ww. ..ww. .wwww",
	"2":    "wwww. ...ww ...ww .www. ww... ww... wwwww",
	"3Зз":  "wwww. ...ww ...ww .www. ...ww ...ww wwww.",
	"4Чч":  "ww.ww ww.ww ww.ww wwwww ...ww ...ww ...ww",
	"5":    "wwwww ww... wwww. ...ww ...ww ...ww wwww.",
	"6":    ".www. ww... wwww. ww.ww ww.ww ww.ww .www.",
	"7":    "wwwww ...ww ...ww ..ww. ..ww. .ww.. .ww..",
	"8":    ".www. ww.ww ww.ww .www. ww.ww ww.ww .www.",
	"9":    ".www. ww.ww ww.ww ww.ww .wwww ...ww .www.",
	"AaАа": ".www. ww.ww ww.ww wwwww ww.ww ww.ww ww.ww",
	"BbВв": "wwww. ww.ww ww.ww wwww. ww.ww ww.ww wwww.",
	"CcСс": ".wwww ww... ww... ww... ww... ww... .wwww",
	"Dd":   "wwww. ww.ww ww.ww ww.ww ww.ww ww.ww wwww.",
	"EeЕе": "wwwww ww... ww... wwww. ww... ww... wwwww",
	"Ff":   "wwwww ww... ww... wwww. ww... ww... ww...",
	"Gg":   ".wwww ww... ww... ww.ww ww.ww ww.ww .wwww",
	"HhНн": "ww.ww ww.ww ww.ww wwwww ww.ww ww.ww ww.ww",
	"Ii":   "wwww .ww. .ww. .ww. .ww. .ww. wwww",
	"Jj":   "...ww ...ww ...ww ...ww ...ww ww.ww .www.",
	"KkКк": "ww.ww ww.ww wwww. www.. wwww. ww.ww ww.ww",
	"Ll":   "ww... ww... ww... ww... ww... ww... wwwww",
	"MmМм": "ww...ww www.www wwwwwww ww.w.ww ww...ww ww...ww ww...ww",
	"Nn":   "ww..ww ww..ww www.ww wwwwww ww.www ww..ww ww..ww",
	"OoОо": ".wwww. ww..ww ww..ww ww..ww ww..ww ww..ww .wwww.",
	"PpРр": "wwww. ww.ww ww.ww wwww. ww... ww... ww...",
	"Qq":   ".wwww. ww..ww ww..ww ww..ww ww..ww ww.www .wwww. ....ww",
	"Rr":   "wwww. ww.ww ww.ww wwww. ww.ww ww.ww ww.ww",
	"Ss":   ".wwww ww... ww... .www. ...ww ...ww wwww.",
	"TtТт": "wwwwww ..ww.. ..ww.. ..ww.. ..ww.. ..ww.. ..ww..",
	"Uu":   "ww.ww ww.ww ww.ww ww.ww ww.ww ww.ww .www.",
	"Vv":   "ww.ww ww.ww ww.ww ww.ww ww.ww .www. ..w..",
	"Ww":   "ww...ww ww...ww ww...ww ww.w.ww wwwwwww www.www ww...ww",
	"XxХх": "ww.ww ww.ww .www. ..w.. .www. ww.ww ww.ww",
	"Yy":   "ww..ww ww..ww ww..ww .wwww. ..ww.. ..ww.. ..ww..",
	"Zz":   "wwwww ...ww ..ww. .ww.. ww... ww... wwwww",
	"Ии":   "ww..ww ww..ww ww.www wwwwww www.ww ww..ww ww..ww",
	"★":    "...w... ..www.. wwwwwww .wwwww. ..www.. .ww.ww. .w...w.",
	"€":    "..wwww .ww... wwwww. .ww... wwwww. .ww... ..wwww",
	" ":    "...",
	"!":    "ww ww ww ww ww .. ww",
	`"`:    "w.w w.w",
	"#":    "..... .w.w. wwwww .w.w. wwwww .w.w.",
	"$":    "..w.. .wwww w.w.. .www. ..w.w wwww. ..w..",
	"%":    "ww..w ww..w ...w. ..w.. .w... w..ww w..ww",
	"&":    ".ww... w..w.. w..w.. .ww..w w..ww. w..ww. .ww..w",
	"'":    "w w",
	"(":    ".ww ww. ww. ww. ww. ww. .ww",
	")":    "ww. .ww .ww .ww .ww .ww ww.",
	"*":    "w.w .w. w.w",
	"+":    "..... ..w.. ..w.. wwwww ..w.. ..w..",
	",":    ".. .. .. .. .. ww ww w.",
	"-":    ".... .... .... wwww",
	".":    ".. .. .. .. .. ww ww",
	"/":    "...w ...w ..w. .ww. .w.. w... w...",
	":":    ".. ww ww .. .. ww ww",
	";":    ".. ww ww .. .. ww ww w.",
	"<":    ".... ..ww .ww. ww.. .ww. ..ww",
	"=":    ".... .... wwww .... wwww",
	">":    ".... ww.. .ww. ..ww .ww. ww..",
	"?":    "wwww. ...ww ...ww .www. .ww.. ..... .ww..",
	"@":    ".wwww. w....w w.ww.w w.ww.w w.www. w..... .wwww.",
	"[":    "www ww. ww. ww. ww. ww. www",
	`\`:    "w... w... .w.. .ww. ..w. ...w ...w",
	"]":    "www .ww .ww .ww .ww .ww www",
	"^":    ".w. w.w",
	"_":    "..... ..... ..... ..... ..... ..... ..... wwwww",
	"`":    "w. .w",
	"{":    "..ww .ww. .ww. ww.. .ww. .ww. ..ww",
	"|":    "w w w w w w w w",
	"}":    "ww.. .ww. .ww. ..ww .ww. .ww. ww..",
	"~":    "..... ..... .w... w.w.w ...w.",
}

// accented is the letters that are another with a mark of two rows above it.
var accented = []struct{ mark, bases, letters string }{
	{"ww.ww .....", "AaOoUuЕе", "ÄäÖöÜüЁё"},
	{"..ww. .ww..", "AaEeIiOoUu", "ÁáÉéÍíÓóÚú"},
	{".ww.w w.ww.", "AaNn", "ÃãÑñ"},
}

// drawLetters returns the picture of each character. Each is as high as a line.
func drawLetters() map[rune]*canvas {
	glyphs := map[rune]*canvas{}
	for characters, rows := range letters {
		shape := stencil(rows)
		for _, character := range characters {
			glyphs[character] = newCanvas(shape.w, ascent+descent).stamp(shape, 0, ascent-capHeight)
		}
	}
	for _, set := range accented {
		bases := []rune(set.bases)
		for i, character := range []rune(set.letters) {
			base := glyphs[bases[i]]
			glyphs[character] = newCanvas(base.w, base.h).stamp(base, 0, 0).stamp(stencil(set.mark), 0, 0)
		}
	}
	return glyphs
}
