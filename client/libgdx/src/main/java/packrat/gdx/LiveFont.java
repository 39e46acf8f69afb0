package packrat.gdx;

import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.BitmapFont;
import com.badlogic.gdx.graphics.g2d.BitmapFont.BitmapFontData;
import com.badlogic.gdx.graphics.g2d.BitmapFont.Glyph;
import com.badlogic.gdx.graphics.g2d.TextureRegion;
import com.badlogic.gdx.graphics.glutils.PixmapTextureData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Where one of the game's fonts has its glyphs. None is ever moved or painted over, and new ones go on a new texture, so text that
 * was laid out earlier stays as it was. It does not hold the font, which the game may drop.
 */
final class LiveFont {
    /** The fields of BitmapFontData that come from the file. Some are not in every version. */
    private static final String[] FIGURES = {
        "padTop", "padRight", "padBottom", "padLeft", "lineHeight", "capHeight", "ascent", "descent", "down", "xHeight", "spaceWidth",
        "spaceXadvance",
    };

    /** By a glyph's look. */
    private final Map<Object, Face.Place> places = new HashMap<>();

    /** Starts with the glyphs that are kept on the textures which the font shares with its atlas. */
    LiveFont(BitmapFont font, Map<Texture, List<Face.Glyph>> kept) {
        for (int page = 0; page < font.getRegions().size; page++) {
            for (Face.Glyph glyph : kept.getOrDefault(font.getRegion(page).getTexture(), Collections.emptyList())) {
                places.put(glyph.look, new Face.Place(page, glyph.box.x, glyph.box.y));
            }
        }
    }

    /** Reports whether the font had other characters, or other sizes. */
    boolean take(Face face, BitmapFont font) {
        addTexture(face, font);
        BitmapFontData data = font.getData();
        BitmapFontData fresh = new BitmapFontData(Mirror.inMemory(face.text(glyph -> places.get(glyph.look)).getBytes()), data.flipped);
        fresh.setScale(data.scaleX, data.scaleY);

        List<Glyph> before = glyphsOf(data);
        boolean resized = false;
        StringBuilder fixed = new StringBuilder();
        for (Glyph old : before) {
            Glyph glyph = fresh.getGlyph((char) old.id);
            resized |= glyph != null && (glyph.width != old.width || glyph.height != old.height || glyph.yoffset != old.yoffset);
            fixed.append(old.fixedWidth ? String.valueOf((char) old.id) : "");
        }
        for (Glyph glyph : glyphsOf(fresh)) {
            data.setGlyphRegion(glyph, font.getRegion(glyph.page));
        }
        System.arraycopy(fresh.glyphs, 0, data.glyphs, 0, data.glyphs.length);
        font.setFixedWidthGlyphs(fixed);
        // While only characters come and go, a line height that the game has set lasts.
        for (String figure : resized ? FIGURES : new String[0]) {
            if (Fields.has(BitmapFontData.class, figure)) {
                Fields.set(data, figure, Fields.get(fresh, figure));
            }
        }
        return resized || !before.toString().equals(glyphsOf(data).toString());
    }

    private static List<Glyph> glyphsOf(BitmapFontData data) {
        List<Glyph> glyphs = new ArrayList<>();
        for (Glyph[] block : data.glyphs) {
            if (block != null) {
                glyphs.addAll(Arrays.asList(block));
            }
        }
        glyphs.removeAll(Collections.singleton(null));
        return glyphs;
    }

    /** Lays the glyphs that the font lacks in rows, on one more texture. */
    private void addTexture(Face face, BitmapFont font) {
        Map<Object, Pixels> lacking = new LinkedHashMap<>();
        int area = 0;
        int width = 0;
        for (Face.Glyph glyph : face.glyphs) {
            if (!places.containsKey(glyph.look) && lacking.put(glyph.look, glyph.pixels) == null) {
                area += glyph.pixels.rgba.length;
                width = Math.max(width, glyph.pixels.width);
            }
        }
        if (lacking.isEmpty()) {
            return;
        }
        width = Math.max(width, (int) Math.sqrt(area));
        int x = 0;
        int y = 0;
        int height = 0;
        for (Map.Entry<Object, Pixels> glyph : lacking.entrySet()) {
            if (x + glyph.getValue().width > width) {
                x = 0;
                y = height;
            }
            places.put(glyph.getKey(), new Face.Place(font.getRegions().size, x + Face.MARGIN, y + Face.MARGIN));
            x += glyph.getValue().width;
            height = Math.max(height, y + glyph.getValue().height);
        }
        Pixels page = new Pixels(width, height);
        for (Map.Entry<Object, Pixels> glyph : lacking.entrySet()) {
            Face.Place place = places.get(glyph.getKey());
            page.paste(glyph.getValue(), place.x - Face.MARGIN, place.y - Face.MARGIN);
        }
        Sampling sampling = Sampling.of(font.getRegion().getTexture());
        Texture texture = new Texture(new PixmapTextureData(page.toPixmap(), null, sampling.min.isMipMap(), false, true));
        sampling.applyTo(texture);
        font.getRegions().add(new TextureRegion(texture));
    }
}
