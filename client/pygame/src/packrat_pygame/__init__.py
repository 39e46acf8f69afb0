"""Loads packrat's atlases in pygame, and reloads them as the art is saved.

`load` gives a Surface for each frame. After `follow`, those very Surfaces show each save.
"""

from ._atlas import Animation, Atlas, Frame
from ._daemon import Problem
from ._library import follow, load, unload
from ._live import Live
from ._manifest import AtlasError, Edges

__all__ = ["Animation", "Atlas", "AtlasError", "Edges", "Frame", "Live", "Problem", "follow", "load", "unload"]
