package packrat.gdx;

import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.Texture.TextureFilter;
import com.badlogic.gdx.graphics.Texture.TextureWrap;

/** A page's filters and wraps. */
final class Sampling {
    final TextureFilter min;
    private final TextureFilter mag;
    private final TextureWrap u;
    private final TextureWrap v;

    Sampling(TextureFilter min, TextureFilter mag, TextureWrap u, TextureWrap v) {
        this.min = min;
        this.mag = mag;
        this.u = u;
        this.v = v;
    }

    static Sampling of(Texture texture) {
        return new Sampling(texture.getMinFilter(), texture.getMagFilter(), texture.getUWrap(), texture.getVWrap());
    }

    boolean matches(Sampling other) {
        return min == other.min && mag == other.mag && u == other.u && v == other.v;
    }

    void applyTo(Texture texture) {
        texture.setFilter(min, mag);
        texture.setWrap(u, v);
    }
}
