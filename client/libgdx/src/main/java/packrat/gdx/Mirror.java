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
            data = nextData;
            premultiplied = nextPremultiplied;
            fonts = nextFonts;
            pages = Arrays.asList(nextPages);
            for (Answer.Image patch : patches) {
                nextPages[patch.page].paste(patch.pixels, patch.box.x, patch.box.y);
            }
        }

        boolean hasPatches() {
            return !patches.isEmpty();
        }

        boolean patches(Picture picture) {
            for (Answer.Image patch : patches) {
                if (nextPages[patch.page] == picture.page && !patch.box.intersection(picture.box).isEmpty()) {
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
        List<Face> faces = new ArrayList<>();
        for (JsonValue font = fonts; font != null; font = font.next) {
            faces.add(new Face(font, pages));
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
