package packrat.gdx;

import com.badlogic.gdx.graphics.g2d.Batch;
import com.badlogic.gdx.graphics.g2d.NinePatch;
import com.badlogic.gdx.graphics.g2d.Sprite;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasRegion;
import java.util.Arrays;

/** Cuts a NinePatch again in place. It has no method for that, and keeps its UVs in private fields. */
final class Patches {
    /** The fields that give each cell's position in the vertices, or -1, row by row. */
    private static final String[] CELLS = {
        "topLeft", "topCenter", "topRight", "middleLeft", "middleCenter", "middleRight", "bottomLeft", "bottomCenter", "bottomRight",
    };
    private static final String[] WIDTHS = {"leftWidth", "middleWidth", "rightWidth", "padLeft", "padRight"};
    private static final String[] HEIGHTS = {"topHeight", "middleHeight", "bottomHeight", "padTop", "padBottom"};

    private Patches() {
    }

    static Box boxOf(NinePatch patch) {
        Box all = new Box(0, 0, 0, 0);
        for (Box cell : cells(patch)) {
            if (cell != null) {
                all = all.isEmpty() ? cell : all.union(cell);
            }
        }
        return all;
    }

    /** Returns what moves a patch to its frame's next slot. It keeps its colour and scale, and edges and padding that the game chose. */
    static Runnable read(NinePatch patch, Slot old) {
        int[] splits = splitsOf(patch);
        NinePatch declared = declared(old);
        boolean asDeclared = Arrays.equals(splitsOf(declared), splits);
        NinePatch before = asDeclared ? declared : cut(old, splits);
        return () -> {
            Slot now = old.frame.slot;
            NinePatch after = asDeclared ? declared(now) : cut(now, splits);
            resize(patch, before, after, WIDTHS);
            resize(patch, before, after, HEIGHTS);
            for (String[] names : new String[][] {CELLS, {"texture", "vertices", "idx"}}) {
                for (String name : names) {
                    Fields.set(patch, name, Fields.get(after, name));
                }
            }
        };
    }

    private static NinePatch declared(Slot slot) {
        AtlasRegion region = slot.newRegion();
        if (slot.shape.isPatch()) {
            return Slot.atlasOf(region).createPatch(slot.frame.name);
        }
        // A plain picture is stretched whole, with the half pixel that a patch's middle leaves out.
        NinePatch patch = new NinePatch(region);
        System.arraycopy(new Sprite(region).getVertices(), 0, Fields.get(patch, "vertices"), 0, Batch.V4 + 1);
        return patch;
    }

    private static NinePatch cut(Slot slot, int[] splits) {
        AtlasRegion region = slot.newRegion();
        int left = Math.min(splits[0], slot.box.width - 1);
        int top = Math.min(splits[2], slot.box.height - 1);
        return new NinePatch(region, left, Math.min(splits[1], slot.box.width - 1 - left), top, Math.min(splits[3], slot.box.height - 1 - top));
    }

    // The scale is read from the middle, which every patch has. A padding of -1 means none.
    private static void resize(NinePatch patch, NinePatch before, NinePatch after, String[] names) {
        float middle = size(before, names[1], 1);
        float scale = middle > 0 ? size(patch, names[1], 1) / middle : 1;
        for (String name : names) {
            Fields.set(patch, name, Copies.follow(size(patch, name, 1), size(before, name, scale), size(after, name, scale)));
        }
    }

    private static float size(NinePatch patch, String name, float scale) {
        float size = ((Number) Fields.get(patch, name)).floatValue();
        return size < 0 ? size : size * scale;
    }

    /** Returns the left, right, top and bottom edges in pixels. */
    private static int[] splitsOf(NinePatch patch) {
        int[] splits = new int[4];
        Box[] cells = cells(patch);
        for (int i = 0; i < cells.length; i++) {
            if (cells[i] != null && i % 3 != 1) {
                splits[i % 3 / 2] = cells[i].width;
            }
            if (cells[i] != null && i / 3 != 1) {
                splits[2 + i / 6] = cells[i].height;
            }
        }
        return splits;
    }

    private static Box[] cells(NinePatch patch) {
        float[] vertices = (float[]) Fields.get(patch, "vertices");
        Box[] cells = new Box[CELLS.length];
        for (int i = 0; i < cells.length; i++) {
            int at = (Integer) Fields.get(patch, CELLS[i]);
            if (at >= 0) {
                cells[i] = Box.of(patch.getTexture(), vertices[at + Batch.U1], vertices[at + Batch.V1], vertices[at + Batch.U3], vertices[at + Batch.V3]);
            }
        }
        return cells;
    }
}
