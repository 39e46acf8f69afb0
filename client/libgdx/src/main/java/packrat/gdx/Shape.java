package packrat.gdx;

import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasRegion;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.TextureAtlasData.Region;
import java.util.Arrays;

/** How a frame lies in its rectangle on a page: its size, trim, rotation and nine-patch edges. */
final class Shape {
    // The fields of a region that hold the edges: the first two before libGDX 1.9.13, and the others since.
    private static final String[] EDGE_FIELDS = {"splits", "pads", "names", "values"};

    /** The whole picture, at the origin. */
    final Box source;
    /** The part of the source that is on the page. */
    final Box trim;
    /** Whether it is turned counter-clockwise there. */
    final boolean turned;
    private final Object[] edges;

    private Shape(Box source, Box trim, boolean turned, Object[] edges) {
        this.source = source;
        this.trim = trim;
        this.turned = turned;
        this.edges = edges.clone();
    }

    static Shape of(Region r) {
        Box trim = new Box((int) r.offsetX, r.originalHeight - (int) r.offsetY - r.height, r.width, r.height);
        return new Shape(new Box(0, 0, r.originalWidth, r.originalHeight), trim, r.rotate, edgesOf(r));
    }

    static Shape of(AtlasRegion r, boolean flipped) {
        int height = (int) r.getRotatedPackedHeight();
        int top = flipped ? (int) r.offsetY : r.originalHeight - (int) r.offsetY - height;
        Box trim = new Box((int) r.offsetX, top, (int) r.getRotatedPackedWidth(), height);
        return new Shape(new Box(0, 0, r.originalWidth, r.originalHeight), trim, r.rotate, edgesOf(r));
    }

    private static Object[] edgesOf(Object region) {
        Object[] values = new Object[EDGE_FIELDS.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = Fields.has(region.getClass(), EDGE_FIELDS[i]) ? Fields.get(region, EDGE_FIELDS[i]) : null;
        }
        return values;
    }

    /** Returns this frame as it would lie with another trim and rotation. */
    Shape laid(Box otherTrim, boolean otherTurned) {
        return new Shape(source, otherTrim, otherTurned, edges);
    }

    /** Returns the rectangle that it takes on a page. */
    Box at(int x, int y) {
        return turned ? new Box(x, y, trim.height, trim.width) : new Box(x, y, trim.width, trim.height);
    }

    /** Reports whether all of another frame can be drawn in this one's rectangle. */
    boolean holds(Shape other) {
        return source.equals(other.source) && trim.contains(other.trim);
    }

    boolean hasOutlineOf(Shape other) {
        return holds(other) && other.holds(this);
    }

    boolean isPatch() {
        return !Arrays.equals(edges, new Object[EDGE_FIELDS.length]);
    }

    boolean hasEdgesOf(Shape other) {
        return Arrays.deepEquals(edges, other.edges);
    }

    int offsetX(boolean flipped) {
        return flipped ? source.width - trim.right() : trim.x;
    }

    int offsetY(boolean flipped) {
        return flipped ? trim.y : source.height - trim.bottom();
    }

    /** Sets a region's sizes and edges, but not its offsets. */
    void describe(AtlasRegion region) {
        region.originalWidth = source.width;
        region.originalHeight = source.height;
        region.packedWidth = at(0, 0).width;
        region.packedHeight = at(0, 0).height;
        region.rotate = turned;
        for (int i = 0; i < edges.length; i++) {
            if (Fields.has(AtlasRegion.class, EDGE_FIELDS[i])) {
                Fields.set(region, EDGE_FIELDS[i], edges[i]);
            }
        }
    }
}
