"""Writes variable fonts whose default is thin, and static ones to compare with. Usage: make_weights.py FOLDER"""

import os
import sys

from fontTools import varLib
from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen

NAMES = [".notdef", "A", "T", "V"]


def master(weight, extension):
    """Every figure is in proportion to the weight, so that of any instance is known."""
    true_type, step = extension == "ttf", weight // 100
    advance, glyphs = 500 + 20 * step, {}
    for n, name in enumerate(NAMES):
        pen = TTGlyphPen(None) if true_type else T2CharStringPen(advance, None)
        pen.moveTo((50, 0))
        for point in (90 + 40 * n, 700), (120 + 30 * step + 40 * n, 700), (50 + 40 * step, 0):
            pen.lineTo(point)
        pen.closePath()
        glyphs[name] = pen.glyph() if true_type else pen.getCharString()
    b = FontBuilder(1000, isTTF=true_type)
    b.setupGlyphOrder(NAMES)
    b.setupCharacterMap({ord(name): name for name in NAMES[1:]})
    if true_type:
        b.setupGlyf(glyphs)
    else:
        b.setupCFF("Sample", {}, glyphs, {})
    b.setupHorizontalMetrics(dict.fromkeys(NAMES, (advance, 50)))
    b.setupHorizontalHeader(ascent=800, descent=-200)
    b.setupNameTable({"familyName": "Sample", "styleName": "Regular"})
    b.setupOS2()
    b.setupPost()
    b.addOpenTypeFeatures(f"feature kern {{ pos A V {-40 - 10 * step}; pos [T V] [A T] {-20 * step}; }} kern;")
    return b.font


os.chdir(sys.argv[1])
for extension in "ttf", "otf":
    space = DesignSpaceDocument()
    space.addAxisDescriptor(name="Weight", tag="wght", minimum=100, default=100, maximum=900)
    for weight in 100, 400, 700, 900:
        master(weight, extension).save(f"{weight}.{extension}")
        if weight in (100, 900):
            space.addSourceDescriptor(path=f"{weight}.{extension}", name=str(weight), location={"Weight": weight})
    varLib.build(space)[0].save(f"variable.{extension}")
    space.addRuleDescriptor(name="thin", conditionSets=[[{"name": "Weight", "minimum": 100, "maximum": 200}]], subs=[("A", "T")])
    space.addRuleDescriptor(name="heavy", conditionSets=[[{"name": "Weight", "minimum": 600, "maximum": 900}]], subs=[("A", "V")])
    varLib.build(space)[0].save(f"swapping.{extension}")
