package packrat.gdx;

import com.badlogic.gdx.files.FileHandle;
import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.BitmapFont;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Brings the game's fonts that were loaded from an atlas's .fnt files up to date. */
final class Fonts {
    private final File folder;
    private final Map<BitmapFont, LiveFont> live = new WeakHashMap<>();
    /** By the name of a .fnt. It is null until the daemon has answered. */
    private Map<String, Face> faces;
    /** The glyphs that the atlas's own textures keep. */
    private Map<Texture, List<Face.Glyph>> kept;

    Fonts(FileHandle atlas) {
        folder = folderOf(atlas);
    }

    /** Must be called before pages are first painted, which would clear all that is not a frame. */
    void keepGlyphs(Mirror.Next next, List<Face> current, Layout layout) {
        if (kept == null) {
            kept = layout.keep(current, next.pictures);
        }
    }

    /** Reports whether any text will look different. */
    boolean update(List<Face> current, Search search) {
        Map<String, Face> before = faces;
        boolean changed = false;
        faces = new HashMap<>();
        for (Face face : current) {
            faces.put(unhashed(face.file), face);
            changed |= before == null || !face.looksLike(before.get(unhashed(face.file)));
        }
        if (!changed) {
            return false;
        }
        boolean differs = before != null;
        for (BitmapFont font : Search.only(BitmapFont.class, search.objects())) {
            differs |= update(font);
        }
        Skins.invalidateWidgets(search.objects());
        return differs;
    }

    /** Reports whether a font is one of the atlas's, and had other glyphs. */
    boolean update(BitmapFont font) {
        FileHandle file = font.getData().fontFile;
        Face face = faces == null || file == null || !folder.equals(folderOf(file)) ? null : faces.get(unhashed(file.name()));
        if (face == null) {
            return false;
        }
        if (!live.containsKey(font)) {
            live.put(font, new LiveFont(font, kept));
        }
        return live.get(font).take(face, font);
    }

    private static File folderOf(FileHandle file) {
        return file.parent().file().getAbsoluteFile();
    }

    private static String unhashed(String name) {
        return name.replaceFirst("\\.[0-9a-f]{12}(?=\\.fnt$)", "");
    }
}
