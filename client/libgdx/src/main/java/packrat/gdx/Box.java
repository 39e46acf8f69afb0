package packrat.gdx;

import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.TextureRegion;

/** A rectangle of pixels, with y down. */
final class Box {
    // libGDX moves the UVs of a single pixel, and of a nine-patch's middle, inwards by up to half a pixel.
    private static final float SLACK = 0.25f;

    final int x;
    final int y;
    final int width;
    final int height;

    Box(int x, int y, int width, int height) {
        this.x = x;
        this.y = y;
        this.width = width;
        this.height = height;
    }

    static Box of(TextureRegion region) {
        return of(region.getTexture(), region.getU(), region.getV(), region.getU2(), region.getV2());
    }

    /** Returns the pixels between two opposite corners. */
    static Box of(Texture texture, float u, float v, float u2, float v2) {
        int left = (int) Math.floor(Math.min(u, u2) * texture.getWidth() + SLACK);
        int top = (int) Math.floor(Math.min(v, v2) * texture.getHeight() + SLACK);
        int right = (int) Math.ceil(Math.max(u, u2) * texture.getWidth() - SLACK);
        int bottom = (int) Math.ceil(Math.max(v, v2) * texture.getHeight() - SLACK);
        return between(left, top, right, bottom);
    }

    private static Box between(int left, int top, int right, int bottom) {
        return new Box(left, top, right - left, bottom - top);
    }

    int right() {
        return x + width;
    }

    int bottom() {
        return y + height;
    }

    boolean isEmpty() {
        return width <= 0 || height <= 0;
    }

    boolean contains(Box other) {
        return !other.isEmpty() && other.x >= x && other.y >= y && other.width <= right() - other.x && other.height <= bottom() - other.y;
    }

    Box grown(int margin) {
        return between(x - margin, y - margin, right() + margin, bottom() + margin);
    }

    Box intersection(Box other) {
        return between(Math.max(x, other.x), Math.max(y, other.y), Math.min(right(), other.right()), Math.min(bottom(), other.bottom()));
    }

    Box union(Box other) {
        return between(Math.min(x, other.x), Math.min(y, other.y), Math.max(right(), other.right()), Math.max(bottom(), other.bottom()));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Box && contains((Box) other) && ((Box) other).contains(this);
    }

    @Override
    public int hashCode() {
        return x * 32_771 + y;
    }
}
