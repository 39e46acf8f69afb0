package packrat.gdx;

import com.badlogic.gdx.graphics.g2d.TextureAtlas.TextureAtlasData;
import com.badlogic.gdx.math.MathUtils;

/** A region as the daemon has it now. */
final class Picture {
    private static final int MAX_SIDE = 16_384;

    final String name;
    final int index;
    final Shape shape;
    final Sampling sampling;
    final Pixels page;
    final Box box;
    final boolean premultiplied;

    Picture(TextureAtlasData.Region region, Pixels page, boolean premultiplied) {
        this.page = page;
        this.premultiplied = premultiplied;
        name = region.name;
        index = region.index;
        shape = Shape.of(region);
        sampling = new Sampling(region.page.minFilter, region.page.magFilter, region.page.uWrap, region.page.vWrap);
        box = shape.at(region.left, region.top);
        if (page == null || !page.bounds().contains(box) || !new Box(0, 0, MAX_SIDE, MAX_SIDE).contains(shape.source)) {
            throw new IllegalArgumentException("the region " + name + " is not on its page");
        }
    }

    /** Makes the picture that a slot was loaded with, from that page's pixels. */
    Picture(Slot slot, Pixels page) {
        this.page = page;
        premultiplied = slot.page.premultiplied;
        name = slot.frame.name;
        index = slot.frame.index;
        shape = slot.shape;
        sampling = Sampling.of(slot.page.texture);
        box = slot.box;
    }

    /** Reports whether another picture is cut from the same pixels in the same way. */
    boolean liesLike(Picture other) {
        return other != null && page == other.page && box.equals(other.box) && shape.turned == other.shape.turned
            && shape.hasOutlineOf(other.shape) && premultiplied == other.premultiplied;
    }

    /** Reports whether another picture shows the same, wherever it lies. */
    boolean looksLike(Picture other) {
        if (other == null || !shape.hasOutlineOf(other.shape) || !sampling.matches(other.sampling)) {
            return false;
        }
        if (liesLike(other)) {
            return true;
        }
        for (int y = shape.trim.y; y < shape.trim.bottom(); y++) {
            for (int x = shape.trim.x; x < shape.trim.right(); x++) {
                if (onPage(x, y) != other.onPage(x, y)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Returns a pixel of the source. Beyond the trim, that is whatever surrounds the region on its page. */
    int onPage(int x, int y) {
        int across = x - shape.trim.x;
        int down = y - shape.trim.y;
        int pageX = box.x + (shape.turned ? down : across);
        int pageY = box.y + (shape.turned ? shape.trim.width - 1 - across : down);
        return page.rgba[MathUtils.clamp(pageY, 0, page.height - 1) * page.width + MathUtils.clamp(pageX, 0, page.width - 1)];
    }

    /** Returns a pixel of the source. Beyond the trim it is clear, in the nearest colour, so that filtering leaves no dark fringe. */
    int alone(int x, int y) {
        int nearestX = MathUtils.clamp(x, shape.trim.x, shape.trim.right() - 1);
        int nearestY = MathUtils.clamp(y, shape.trim.y, shape.trim.bottom() - 1);
        int colour = onPage(nearestX, nearestY);
        if (x == nearestX && y == nearestY) {
            return colour;
        }
        return premultiplied ? 0 : colour & ~0xff;
    }
}
