package packrat.gdx;

import com.badlogic.gdx.files.FileHandle;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.TextureAtlasData;
import com.badlogic.gdx.utils.JsonValue;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** An atlas as the daemon has it, in the daemon's layout. No texture is made from these pages. */
final class Mirror {
    private static final Pattern PREMULTIPLIED = Pattern.compile("(?m)^pma: *true");

    private TextureAtlasData data;
    private boolean premultiplied;
    /** The first of the native manifest's fonts, or null. */
    private JsonValue fonts;
    /** Null once they have to be cut from the pages again, which is slow for thousands of glyphs. */
    private List<Face> faces;
    private List<Pixels> pages = new ArrayList<>();

    /** The state after a change, which has been checked but not yet taken. */
    final class Next {
        final List<Picture> pictures = new ArrayList<>();
        private final List<Answer.Image> patches = new ArrayList<>();
        private final TextureAtlasData nextData;
        private final boolean nextPremultiplied;
        private final JsonValue nextFonts;
        private final Pixels[] nextPages;

        /** Throws a RuntimeException if the change does not fit. */
        Next(Answer.Change change) {
            FileHandle text = change.manifest == null ? null : inMemory(change.manifest);
            // Before 1.9.13 the parser has static state, so it runs on the render thread, as the game's calls do.
            nextData = text == null ? data : new TextureAtlasData(text, new FileHandle(""), false);
            nextPremultiplied = text == null ? premultiplied : isPremultiplied(text);
            nextFonts = change.nativeManifest == null ? fonts : change.nativeManifest.getChild("fonts");
            nextPages = Arrays.copyOf(pages.toArray(new Pixels[0]), nextData.getPages().size);
            for (Answer.Image image : change.images) {
                if (image.whole) {
                    nextPages[image.page] = image.pixels;
                } else {
                    patches.add(image);
                }
            }
            for (Answer.Image patch : patches) {
                if (!nextPages[patch.page].bounds().contains(patch.box)) {
                    throw new IllegalArgumentException("a patch is not on its page");
                }
            }
            for (TextureAtlasData.Region region : nextData.getRegions()) {
                pictures.add(new Picture(region, nextPages[nextData.getPages().indexOf(region.page, true)], nextPremultiplied));
            }
        }

        void take() {
            if (faces != null && (nextFonts != fonts || touchesGlyphs())) {
                faces = null;
            }
            data = nextData;
            premultiplied = nextPremultiplied;
            fonts = nextFonts;
            pages = Arrays.asList(nextPages);
            for (Answer.Image patch : patches) {
                nextPages[patch.page].paste(patch.pixels, patch.box.x, patch.box.y);
            }
        }

        private boolean touchesGlyphs() {
            List<Pixels> kept = Arrays.asList(nextPages);
            for (Face face : faces) {
                for (Face.Glyph glyph : face.glyphs) {
                    if (!kept.contains(glyph.page) || patches(glyph.page, glyph.box)) {
                        return true;
                    }
                }
            }
            return false;
        }

        boolean hasPatches() {
            return !patches.isEmpty();
        }

        boolean patches(Picture picture) {
            return patches(picture.page, picture.box);
        }

        private boolean patches(Pixels page, Box box) {
            for (Answer.Image patch : patches) {
                if (nextPages[patch.page] == page && !patch.box.intersection(box).isEmpty()) {
                    return true;
                }
            }
            return false;
        }
    }

    static boolean isPremultiplied(FileHandle manifest) {
        return PREMULTIPLIED.matcher(manifest.readString()).find();
    }

    List<Pixels> pages() {
        return pages;
    }

    /** Throws a RuntimeException if the fonts do not fit the pages. */
    List<Face> faces() {
        if (faces == null) {
            List<Face> cut = new ArrayList<>();
            for (JsonValue font = fonts; font != null; font = font.next) {
                cut.add(new Face(font, pages));
            }
            faces = cut;
        }
        return faces;
    }

    static FileHandle inMemory(byte[] bytes) {
        return new FileHandle("the daemon's manifest") {
            @Override
            public InputStream read() {
                return new ByteArrayInputStream(bytes);
            }
        };
    }
}
