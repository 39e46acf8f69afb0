"""Prints what FreeType makes of fonts, as JSON. Usage: ask_freetype.py SIZE CHARS FONT...

Glyphs are drawn unhinted at 16 times the size and reduced, since FreeType adds up the coverage of contours that overlap.
Each lies in a square of three ems, with the pen at one em from the left and two from the top.
"""

import base64
import ctypes
import json
import sys

import freetype
from PIL import Image

FINE = 16
size, chars = int(sys.argv[1]), sys.argv[2]


def describe(path):
    face = freetype.Face(path)
    face.set_pixel_sizes(0, size)
    font = {"Height": face.size.height // 64, "Base": face.size.ascender // 64, "Glyphs": {}}
    face.set_pixel_sizes(0, size * FINE)
    for char in filter(face.get_char_index, chars):
        face.load_char(char, freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_RENDER)
        glyph, square = face.glyph, Image.new("L", (3 * size * FINE,) * 2)
        if bitmap := glyph.bitmap.rows and glyph.bitmap:
            pixels = ctypes.string_at(bitmap._FT_Bitmap.buffer, bitmap.rows * bitmap.pitch)
            picture = Image.frombytes("L", (bitmap.pitch, bitmap.rows), pixels)
            square.paste(picture, (size * FINE + glyph.bitmap_left, 2 * size * FINE - glyph.bitmap_top))
        font["Glyphs"][char] = {
            "Advance": glyph.linearHoriAdvance / 65536 / FINE,
            "Alpha": base64.b64encode(square.reduce(FINE).tobytes()).decode(),
        }
    return font


json.dump([describe(path) for path in sys.argv[3:]], sys.stdout)
