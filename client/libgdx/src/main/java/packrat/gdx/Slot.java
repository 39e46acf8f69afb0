package packrat.gdx;

import com.badlogic.gdx.graphics.g2d.TextureAtlas;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasRegion;
import com.badlogic.gdx.graphics.g2d.TextureRegion;
import com.badlogic.gdx.math.MathUtils;

/** A rectangle of a texture in which a frame is drawn. It is kept after the frame has left, for the copies that stay behind. */
final class Slot {
    private static final int MARKS_PER_AXIS = 32;

    final Page page;
    final Box box;
    final Frame frame;
    /** Only its nine-patch edges ever change. */
    Shape shape;
    /** Whether the game has cut pieces from it, such as tiles or glyphs. Those need a picture of another size cropped, not stretched. */
    boolean cut;
    /** The hash of its pixels. It is kept only while twins share the rectangle. */
    int hash;
    private float markU = Float.NaN;
    private float markV = Float.NaN;

    Slot(Page page, Box box, Frame frame, Shape shape) {
        this.page = page;
        this.box = box;
        this.frame = frame;
        this.shape = shape;
    }

    /**
     * Twins, which are frames with the same pixels, share a rectangle until one is repainted. To tell their copies apart then, each
     * twin's far corner is moved in by a few of a float's smallest steps, which a copy inherits and no pixel shows.
     */
    void mark(int number) {
        AtlasRegion region = frame.region;
        float u = Math.max(region.getU(), region.getU2());
        float v = Math.max(region.getV(), region.getV2());
        markU = u - Math.ulp(u) * (1 + number % MARKS_PER_AXIS);
        markV = v - Math.ulp(v) * (number / MARKS_PER_AXIS % MARKS_PER_AXIS);
        region.setU2(markU);
        if (region.isFlipY()) {
            region.setV(markV);
        } else {
            region.setV2(markV);
        }
    }

    boolean marks(TextureRegion copy) {
        return Math.max(copy.getU(), copy.getU2()) == markU && Math.max(copy.getV(), copy.getV2()) == markV;
    }

    /** Reports whether the frame's picture can be shown here, whole and sampled as it should be. */
    boolean fits() {
        return frame.picture == null || shape.holds(frame.picture.shape) && page.isFor(frame.picture.sampling);
    }

    AtlasRegion newRegion() {
        AtlasRegion region = new AtlasRegion(page.texture, box.x, box.y, box.width, box.height);
        region.name = frame.name;
        region.index = frame.index;
        region.offsetX = shape.offsetX(false);
        region.offsetY = shape.offsetY(false);
        shape.describe(region);
        return region;
    }

    /** Returns an atlas of one region, from which libGDX makes a sprite or a nine-patch as its version does. */
    static TextureAtlas atlasOf(AtlasRegion region) {
        TextureAtlas atlas = new TextureAtlas();
        atlas.getRegions().add(region);
        return atlas;
    }

    Pixels content() {
        Pixels pixels = new Pixels(box.width, box.height);
        paint(box, pixels, box);
        return pixels;
    }

    /** Paints a part of the page, in or around this slot, into an image of an area of the page. */
    void paint(Box part, Pixels target, Box area) {
        Picture picture = frame.picture;
        Box clipped = part.intersection(area);
        boolean exact = picture != null && shape.hasOutlineOf(picture.shape);
        for (int y = clipped.y; y < clipped.bottom(); y++) {
            for (int x = clipped.x; x < clipped.right(); x++) {
                int sourceX = shape.trim.x + (shape.turned ? box.bottom() - 1 - y : x - box.x);
                int sourceY = shape.trim.y + (shape.turned ? x - box.x : y - box.y);
                int colour = 0;
                if (picture != null) {
                    colour = exact ? picture.onPage(sourceX, sourceY) : fitted(sourceX, sourceY);
                    colour = picture.premultiplied == page.premultiplied ? colour : Pixels.convert(colour, page.premultiplied);
                }
                target.rgba[(y - area.y) * area.width + x - area.x] = colour;
            }
        }
    }

    private int fitted(int x, int y) {
        Box from = shape.source;
        Box to = cut ? from : frame.picture.shape.source;
        int insideX = MathUtils.clamp(x, 0, from.width - 1);
        int insideY = MathUtils.clamp(y, 0, from.height - 1);
        return frame.picture.alone((2 * insideX + 1) * to.width / (2 * from.width), (2 * insideY + 1) * to.height / (2 * from.height));
    }
}
