package packrat.gdx;

import com.badlogic.gdx.utils.JsonValue;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** One of an atlas's fonts as the daemon has it now. */
final class Face {
    /** How far around a glyph filtering reads. */
    static final int MARGIN = 1;

    /** The name of its .fnt. */
    final String file;
    /** Those that are not blank. */
    final List<Glyph> glyphs = new ArrayList<>();
    private final List<Glyph> all = new ArrayList<>();
    private final String head;
    private final String kerning;

    /** A character's figures and picture. */
    static final class Glyph {
        final Pixels page;
        final Box box;
        /** A copy of the box and its margin. */
        final Pixels pixels;
        /** Is equal for glyphs with the same picture. */
        final Object look;
        private final int id;
        private final String setting;

        Glyph(JsonValue json, List<Pixels> pages) {
            JsonValue frame = json.require("frame");
            JsonValue offset = json.require("offset");
            id = json.getInt("id");
            page = pages.get(json.getInt("page"));
            box = new Box(frame.getInt("x"), frame.getInt("y"), frame.getInt("width"), frame.getInt("height"));
            if (!box.isEmpty() && !page.bounds().contains(box)) {
                throw new IllegalArgumentException("the glyph " + id + " is not on its page");
            }
            pixels = page.crop(box.grown(MARGIN));
            look = Arrays.asList(box.width, IntBuffer.wrap(page.crop(box).rgba));
            setting = " width=" + box.width + " height=" + box.height + " xoffset=" + offset.getInt("x") + " yoffset=" + offset.getInt("y")
                + " xadvance=" + json.getInt("advance");
        }
    }

    /** Where a game's font has a glyph. The page is an index of its regions. */
    static final class Place {
        final int page;
        final int x;
        final int y;

        Place(int page, int x, int y) {
            this.page = page;
            this.x = x;
            this.y = y;
        }
    }

    /** Reads an item of the native manifest's fonts. Throws a RuntimeException if that does not fit the pages. */
    Face(JsonValue json, List<Pixels> pages) {
        file = json.getString("file");
        int pad = json.getInt("range", 0) / 2;
        head = "info padding=" + pad + "," + pad + "," + pad + "," + pad + " \ncommon lineHeight=" + json.getInt("lineHeight")
            + " base=" + json.getInt("base") + "\npage id=0 file=\"unused\"\n";
        for (JsonValue item = json.require("glyphs").child; item != null; item = item.next) {
            Glyph glyph = new Glyph(item, pages);
            all.add(glyph);
            if (!glyph.box.isEmpty()) {
                glyphs.add(glyph);
            }
        }
        StringBuilder pairs = new StringBuilder("kernings \n");
        for (JsonValue pair = json.require("kerning").child; pair != null; pair = pair.next) {
            pairs.append("kerning first=" + pair.getInt(0) + " second=" + pair.getInt(1) + " amount=" + pair.getInt(2) + "\n");
        }
        kerning = pairs.toString();
    }

    /** Returns it as a .fnt, with each glyph in the place that is given for it. */
    String text(Function<Glyph, Place> places) {
        StringBuilder text = new StringBuilder(head);
        for (Glyph glyph : all) {
            Place place = glyph.box.isEmpty() ? new Place(0, 0, 0) : places.apply(glyph);
            text.append("char id=" + glyph.id + " x=" + place.x + " y=" + place.y + glyph.setting + " page=" + place.page + "\n");
        }
        return text.append(kerning).toString();
    }

    /** Reports whether another draws the same text, wherever its glyphs lie. */
    boolean looksLike(Face other) {
        boolean same = other != null && head.equals(other.head) && kerning.equals(other.kerning) && all.size() == other.all.size();
        for (int i = 0; same && i < all.size(); i++) {
            Glyph ours = all.get(i);
            Glyph theirs = other.all.get(i);
            same = ours.id == theirs.id && ours.setting.equals(theirs.setting) && ours.look.equals(theirs.look);
        }
        return same;
    }
}
