package packrat.gdx;

import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasRegion;

/** One of an atlas's regions, from its first appearance on. It outlives its source, which may return. */
final class Frame {
    final String name;
    final int index;
    /** What findRegion returns. */
    AtlasRegion region;
    /** Where that region points. */
    Slot slot;
    /** What it shows; null for nothing. */
    Picture picture;

    Frame(String name, int index) {
        this.name = name;
        this.index = index;
    }
}
