"""Writes small fonts of every kind into a folder, with fontTools. Usage: make_fonts.py FOLDER"""

import os
import sys

from fontTools.cffLib import SubrsIndex
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, newTable
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0
from fontTools.ttLib.tables.S_V_G_ import SVGDocument

CHARS = {" ": "space", "A": "A", "S": "S", "T": "T", "V": "V", "o": "o", "´": "acute", "Á": "Aacute", "Г": "Ge", "о": "ocyr"}
NAMES = [".notdef", *CHARS.values()]


def box(left, bottom, right, top):
    return [(left, bottom), (left, top), (right, top), (right, bottom)]


def glyph(*polygons, parts=()):
    pen = TTGlyphPen(dict.fromkeys(NAMES))
    for name, transform in parts:
        pen.addComponent(name, transform)
    for polygon in polygons:
        pen.moveTo(polygon[0])
        for point in polygon[1:]:
            pen.lineTo(point)
        pen.closePath()
    return pen.glyph()


def ring():
    """Has no point on its curves."""
    pen = TTGlyphPen(None)
    pen.qCurveTo(*box(50, 0, 550, 520), None)
    pen.closePath()
    pen.qCurveTo(*box(150, 90, 450, 430)[::-1], None)
    pen.closePath()
    return pen.glyph()


def begin(true_type, em=1000):
    b = FontBuilder(em, isTTF=true_type)
    b.setupGlyphOrder(NAMES)
    b.setupCharacterMap({ord(char): name for char, name in CHARS.items()})
    b.setupNameTable({"familyName": "Sample", "styleName": "Regular"})
    return b


def finish(b, bearings=None, advance=610):
    b.setupHorizontalMetrics({name: (advance, (bearings or {}).get(name, 0)) for name in NAMES})
    b.setupHorizontalHeader(ascent=810, descent=-230, lineGap=90)
    b.setupOS2(version=4, sTypoAscender=700, sTypoDescender=-150, sTypoLineGap=20, usWinAscent=1100, usWinDescent=400)
    b.setupPost()
    return b


def true_type(em=1000, advance=610, **changed):
    b = begin(True, em)
    glyphs = {name: glyph() for name in NAMES} | {
        "A": glyph([(20, 0), (255, 700), (355, 700), (120, 0)], [(490, 0), (255, 700), (355, 700), (590, 0)], box(150, 170, 460, 260)),
        "S": ring(),
        "T": glyph(box(30, 610, 580, 700)[::-1], box(260, 0, 350, 700)[::-1]),  # wound the wrong way
        "V": glyph(parts=[("A", (1, 0, 0, -1, 0, 700))]),
        "o": ring(),
        "acute": glyph([(230, 560), (340, 720), (450, 720), (300, 560)]),
        "Aacute": glyph(parts=[("A", (1, 0, 0, 1, 0, 0)), ("acute", (0.9, 0.1, -0.2, 0.8, 130, 220))]),
        "Ge": glyph(box(80, 610, 580, 700), box(80, 0, 170, 700)),
        "ocyr": glyph(parts=[("o", (1, 0, 0, 1, 10, 0))]),
    } | changed
    b.setupGlyf(glyphs)
    bearings = {name: getattr(g, "xMin", 0) for name, g in glyphs.items()}
    return finish(b, bearings | {"Ge": 130}, advance)


def pixel_font(em, side, bearing=0):
    """Has three squares in a staircase for S, and one square for T."""

    def squares(*places):
        corners = (zip((x, y, x + 1, y + 1), (bearing, 0, bearing, 0), strict=True) for x, y in places)
        return glyph(*(box(*(round(v * side) + shift for v, shift in corner)) for corner in corners))

    return true_type(em, round(6 * side), S=squares((0, 0), (1, 0), (4, 6)), T=squares((2, 3)))


def postscript(second, routine=(250, 700, 80, 0, 250, -700, "rlineto")):
    """Draws A in a local subroutine, and the accent in a global one."""
    b = begin(False)
    end, back = ([], []) if second else (["endchar"], ["return"])
    programs = {name: [] for name in NAMES} | {
        "A": [20, 0, "rmoveto", -107, "callsubr", -100, 0, -190, 560, -190, -560, "rlineto"],
        "o": [0, 90, "hstemhm", 50, 80, "hintmask", b"\xc0", 300, 0, "rmoveto", 140, 110, 110, 150, 150, -110, 110, -140, "hvcurveto"],
        "acute": [230, 560, "rmoveto", -107, "callgsubr", 110, 0, -150, -160, "rlineto"],
    }
    if second:
        programs["T"] = [100, 50, 300, 200, 2, "blend", "rmoveto", 400, 600, -400, "hlineto"]
    else:
        programs["T"] = [1001, 10, "div", "hmoveto", "ignore", 400, 600, -400, "hlineto"]  # ignore is dotsection
        programs["Aacute"] = [40, 190, 65, 194]
    strings = {name: T2CharString(program=program + end) for name, program in programs.items()}
    if second:
        b.setupFvar([("wght", 400, 400, 900, "Weight")], [])
        b.setupCFF2(strings, regions=[{"wght": (0, 1, 1)}])
    else:
        b.setupCFF("Sample", {}, strings, {})
    cff = b.font["CFF2" if second else "CFF "].cff
    private = cff.topDictIndex[0].FDArray[0].Private if second else cff.topDictIndex[0].Private
    private.Subrs = SubrsIndex()
    private.Subrs.append(T2CharString(program=[*routine, *back]))
    cff.GlobalSubrs.append(T2CharString(program=[110, 160, "rlineto", *back]))
    b.font.recalcBBoxes = False
    return finish(b)


def with_kern_table(b):
    pairs = KernTable_format_0()
    pairs.coverage, pairs.kernTable = 1, {("A", "V"): -70, ("T", "o"): -120, ("o", "o"): 16}
    b.font["kern"] = newTable("kern")
    b.font["kern"].version, b.font["kern"].kernTables = 0, [pairs]
    return b


FEATURES = """
languagesystem DFLT dflt; languagesystem latn dflt; languagesystem latn TRK; languagesystem cyrl dflt;
lookup classes useExtension {
    pos Aacute V 0; pos A T -33;
    pos [A Aacute] [V T] -80;
    subtable;
    pos [A V] [o] -45;
} classes;
lookup more { pos A V -7; pos T <0 0 -50 0> o <-20 0 0 0>; pos T space -15; } more;
lookup cyrillic { pos Ge ocyr -110; pos T space -15; } cyrillic;
lookup turkish { pos V A -300; } turkish;
feature kern {
    script latn; lookup classes; lookup more;
    language TRK; lookup turkish;
    script cyrl; lookup cyrillic;
} kern;
feature ss01 { pos o o 200; } ss01;
"""


def main():
    os.chdir(sys.argv[1])
    true_type().save("plain.ttf")
    postscript(False).save("plain.otf")
    postscript(True).save("variable.otf")
    postscript(False, routine=(-107, "callsubr")).save("endless.otf")
    with_kern_table(true_type()).save("kern.ttf")
    pixel_font(1000, 1000 / 12).save("rounded12.ttf")
    pixel_font(2048, 200).save("oversize10.ttf")
    pixel_font(1000, 100, bearing=64).save("shifted10.ttf")
    true_type(16, A=glyph(box(-16000, -16000, 16000, 16000))).save("huge.ttf")

    b = with_kern_table(true_type())
    b.addOpenTypeFeatures(FEATURES)
    b.save("gpos.ttf")

    b = true_type()
    b.font.flavor = "woff"
    b.save("plain.woff")

    both = TTCollection()
    both.fonts = [true_type().font, pixel_font(1000, 100).font]
    both.save("both.ttc")

    b = true_type()
    b.font["OS/2"].fsSelection |= 1 << 7
    b.save("typographic.ttf")

    b = true_type()
    b.font["hhea"].ascent = b.font["hhea"].descent = b.font["OS/2"].sTypoAscender = b.font["OS/2"].sTypoDescender = 0
    b.save("windows.ttf")

    b = true_type()
    symbols = b.font["cmap"].getcmap(3, 1)
    symbols.platEncID, symbols.cmap = 0, {0xF041: "A"}
    b.font["cmap"].tables = [symbols]
    b.save("symbol.ttf")

    b = true_type(T=glyph(), V=glyph())
    b.setupCOLR({"T": [("o", 0)], "A": [("o", 0)]})
    b.setupCPAL([[(1, 0, 0, 1)]])
    b.save("colour.ttf")
    b.setupCOLR({"T": {"Format": 10, "Glyph": "o", "Paint": {"Format": 2, "PaletteIndex": 0, "Alpha": 1}}})
    b.save("painted.ttf")

    b = true_type(T=glyph())
    b.font["SVG "] = newTable("SVG ")
    b.font["SVG "].docList = [SVGDocument("<svg/>", NAMES.index("T"), NAMES.index("T"))]
    b.save("svg.ttf")

    b = true_type()
    b.font.recalcBBoxes = False
    b.font["glyf"]["V"].components[0].glyphName = "V"
    b.save("circular.ttf")

    b = true_type()
    del b.font["glyf"], b.font["loca"]
    b.save("pictures.ttf")


main()
