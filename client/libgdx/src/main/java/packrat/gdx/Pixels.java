package packrat.gdx;

import com.badlogic.gdx.graphics.Pixmap;
import com.badlogic.gdx.math.MathUtils;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** An image as 0xRRGGBBAA values. Unlike a Pixmap, it need not be disposed. */
final class Pixels {
    final int width;
    final int height;
    final int[] rgba;

    Pixels(int width, int height) {
        this.width = width;
        this.height = height;
        rgba = new int[width * height];
    }

    static Pixels decode(byte[] png) {
        Pixmap pixmap = new Pixmap(png, 0, png.length);
        try {
            Pixels pixels = new Pixels(pixmap.getWidth(), pixmap.getHeight());
            ByteBuffer bytes = bytesOf(pixmap);
            int channels = bytes.capacity() / pixels.rgba.length;
            if (channels == 4) {
                bytes.asIntBuffer().get(pixels.rgba);
                return pixels;
            }
            // Pixmap's own conversion takes grey for alpha.
            for (int i = 0; i < pixels.rgba.length; i++) {
                int red = bytes.get() & 0xff;
                int green = channels == 3 ? bytes.get() & 0xff : red;
                int blue = channels == 3 ? bytes.get() & 0xff : red;
                int alpha = channels == 2 ? bytes.get() & 0xff : 0xff;
                pixels.rgba[i] = red << 24 | green << 16 | blue << 8 | alpha;
            }
            return pixels;
        } finally {
            pixmap.dispose();
        }
    }

    /** Multiplies a colour by its alpha, or divides it. */
    static int convert(int colour, boolean toPremultiplied) {
        int alpha = colour & 0xff;
        int times = toPremultiplied ? alpha : 0xff;
        int over = toPremultiplied ? 0xff : Math.max(alpha, 1);
        int result = alpha;
        for (int shift = 8; shift < 32; shift += 8) {
            result |= Math.min(0xff, ((colour >>> shift & 0xff) * times + over / 2) / over) << shift;
        }
        return result;
    }

    private static ByteBuffer bytesOf(Pixmap pixmap) {
        return pixmap.getPixels().duplicate().order(ByteOrder.BIG_ENDIAN);
    }

    Box bounds() {
        return new Box(0, 0, width, height);
    }

    /** Leaves out what falls beyond the edges. */
    void paste(Pixels patch, int x, int y) {
        Box part = new Box(x, y, patch.width, patch.height).intersection(bounds());
        for (int row = part.y; !part.isEmpty() && row < part.bottom(); row++) {
            System.arraycopy(patch.rgba, (row - y) * patch.width + part.x - x, rgba, row * width + part.x, part.width);
        }
    }

    /** Returns a copy of a part. Beyond the edges, the nearest pixel repeats, as it does in a texture. */
    Pixels crop(Box box) {
        Pixels part = new Pixels(box.width, box.height);
        for (int i = 0; i < part.rgba.length; i++) {
            int x = MathUtils.clamp(box.x + i % box.width, 0, width - 1);
            int y = MathUtils.clamp(box.y + i / box.width, 0, height - 1);
            part.rgba[i] = rgba[y * width + x];
        }
        return part;
    }

    Pixmap toPixmap() {
        Pixmap pixmap = new Pixmap(width, height, Pixmap.Format.RGBA8888);
        bytesOf(pixmap).asIntBuffer().put(rgba);
        return pixmap;
    }
}
