package packrat.gdx;

import com.badlogic.gdx.graphics.Pixmap;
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

    void paste(Pixels patch, int x, int y) {
        for (int row = 0; row < patch.height; row++) {
            System.arraycopy(patch.rgba, row * patch.width, rgba, (y + row) * width + x, patch.width);
        }
    }

    Pixmap toPixmap() {
        Pixmap pixmap = new Pixmap(width, height, Pixmap.Format.RGBA8888);
        bytesOf(pixmap).asIntBuffer().put(rgba);
        return pixmap;
    }
}
