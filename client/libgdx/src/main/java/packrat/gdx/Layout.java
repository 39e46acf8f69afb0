package packrat.gdx;

import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasRegion;
import com.badlogic.gdx.graphics.g2d.TextureRegion;
import com.badlogic.gdx.graphics.glutils.FileTextureData;
import com.badlogic.gdx.utils.GdxRuntimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where an atlas's frames lie in the game's textures. That is where the game loaded them, whatever the daemon's layout has become,
 * so no copy of a region ever shows a neighbour. Only a frame that no longer fits moves, to a texture of its own.
 */
final class Layout {
    private final boolean premultiplied;
    private final Map<Texture, Page> pages = new LinkedHashMap<>();
    private final Set<Page> ownPages = new HashSet<>();

    Layout(boolean premultiplied) {
        this.premultiplied = premultiplied;
    }

    /** Notes where a frame was loaded. */
    void adopt(Frame frame, boolean flipped) {
        Texture texture = frame.region.getTexture();
        if (!pages.containsKey(texture)) {
            pages.put(texture, new Page(texture, premultiplied));
        }
        Page page = pages.get(texture);
        frame.slot = new Slot(page, Box.of(frame.region), frame, Shape.of(frame.region, flipped));
        page.add(frame.slot);
        List<Slot> twins = page.slots.get(frame.slot.box);
        if (twins.size() == 2) {
            twins.get(0).mark(0);
        }
        if (twins.size() > 1) {
            frame.slot.mark(twins.size() - 1);
        }
    }

    /** Gives each frame the picture that it was loaded with, against which the daemon's first one is compared. */
    void readPictures() {
        for (Page page : new ArrayList<>(pages.values())) {
            if (!(page.texture.getTextureData() instanceof FileTextureData)) {
                continue; // compressed pixels cannot be read
            }
            Pixels pixels;
            try {
                pixels = Pixels.decode(((FileTextureData) page.texture.getTextureData()).getFileHandle().readBytes());
            } catch (GdxRuntimeException gone) {
                continue; // a build has removed it since, and the daemon will send the pictures
            }
            for (List<Slot> twins : page.slots.values()) {
                for (Slot slot : new ArrayList<>(twins)) {
                    slot.frame.picture = new Picture(slot, pixels);
                    // A NinePatch loses its region's mark, so one that has a twin gets a texture of its own before the game can cut it.
                    if (twins.size() > 1 && slot.shape.isPatch()) {
                        twins.remove(slot);
                        move(slot.frame);
                        slot.frame.slot.page.upload();
                        Copies.repoint(slot.frame.region, slot);
                    }
                }
            }
        }
    }

    /** Has each texture keep the glyphs of the daemon's page that has its frames, and returns those by texture. */
    Map<Texture, List<Face.Glyph>> keep(List<Face> faces, List<Picture> pictures) {
        Map<Pixels, Page> counterparts = new HashMap<>();
        Map<Texture, List<Face.Glyph>> kept = new HashMap<>();
        for (Page page : pages.values()) {
            kept.put(page.texture, page.glyphs);
            for (Picture picture : pictures) {
                List<Slot> twins = page.slots.get(picture.box);
                if (twins != null && twins.get(0).frame.name.equals(picture.name) && twins.get(0).frame.index == picture.index
                    && !counterparts.containsValue(page)) {
                    counterparts.putIfAbsent(picture.page, page);
                }
            }
        }
        for (Face face : faces) {
            for (Face.Glyph glyph : face.glyphs) {
                if (counterparts.containsKey(glyph.page)) {
                    counterparts.get(glyph.page).keep(glyph);
                }
            }
        }
        return kept;
    }

    /** Returns the slot of which a region is a whole copy, or null. */
    Slot slotOf(TextureRegion copy) {
        List<Slot> twins = pages.containsKey(copy.getTexture()) ? slotsAt(copy.getTexture(), Box.of(copy)) : null;
        if (twins == null) {
            return null;
        }
        Slot found = twins.get(0);
        for (Slot slot : twins) {
            if (slot.marks(copy)) {
                return slot;
            }
            // A single pixel loses its mark when it is copied.
            if (copy instanceof AtlasRegion && slot.frame.name.equals(((AtlasRegion) copy).name) && slot.frame.index == ((AtlasRegion) copy).index) {
                found = slot;
            }
        }
        return found;
    }

    /** Returns the slots that have this very rectangle, or null. */
    List<Slot> slotsAt(Texture texture, Box box) {
        return pages.containsKey(texture) ? pages.get(texture).slots.get(box) : null;
    }

    /** Marks the slots of changed frames for painting, and returns the frames that need another slot. */
    Set<Frame> repaint(Set<Frame> changed) {
        Set<Frame> leaving = new HashSet<>();
        for (Page page : pages.values()) {
            page.resample();
            for (List<Slot> twins : page.slots.values()) {
                boolean touched = false;
                for (Slot slot : twins) {
                    touched |= changed.contains(slot.frame);
                    if (slot == slot.frame.slot && !slot.fits()) {
                        leaving.add(slot.frame);
                    }
                }
                if (touched) {
                    page.invalidate(twins.get(0).box);
                }
                if (touched && twins.size() > 1) {
                    separate(twins, leaving);
                }
            }
        }
        return leaving;
    }

    // The rectangle goes to a twin that is unchanged, so that a copy whose twin is unknown may be stale, but is never another's picture.
    private static void separate(List<Slot> twins, Set<Frame> leaving) {
        List<int[]> contents = new ArrayList<>();
        int keeper = 0;
        int bestClaim = -1;
        for (Slot slot : twins) {
            int[] content = slot.content().rgba;
            int hash = Arrays.hashCode(content);
            int claim = (slot.fits() ? 4 : 0) + (hash == slot.hash ? 2 : 0) + (slot.frame.picture == null ? 0 : 1);
            if (claim > bestClaim) {
                bestClaim = claim;
                keeper = contents.size();
            }
            slot.hash = hash;
            contents.add(content);
        }
        for (int i = 0; i < twins.size(); i++) {
            if (!Arrays.equals(contents.get(i), contents.get(keeper))) {
                leaving.add(twins.get(i).frame);
            }
        }
        Collections.swap(twins, 0, keeper);
    }

    /** Gives a frame a texture of its own. An untrimmed or a turned frame stays so, because a plain Sprite can take no other. */
    void move(Frame frame) {
        Slot old = frame.slot;
        Shape shape = frame.picture == null ? old.shape : frame.picture.shape;
        boolean untrimmed = old != null && old.shape.trim.equals(old.shape.source);
        shape = shape.laid(untrimmed ? shape.source : shape.trim, old != null && old.shape.turned);
        if (old != null) {
            List<Slot> twins = old.page.slots.get(old.box);
            if (twins.indexOf(old) > 0) {
                twins.remove(old);
            }
        }
        boolean reusable = old != null && !old.cut && ownPages.contains(old.page);
        Page page = reusable ? old.page : newPage(frame.picture == null ? Sampling.of(old.page.texture) : frame.picture.sampling);
        frame.slot = new Slot(page, shape.at(0, 0), frame, shape);
        page.fill(frame.slot);
    }

    private Page newPage(Sampling sampling) {
        Page like = null;
        for (Page page : pages.values()) {
            if (page.isFor(sampling)) {
                like = page;
                break;
            }
        }
        Page page = new Page(sampling, like, premultiplied);
        pages.put(page.texture, page);
        ownPages.add(page);
        return page;
    }

    void upload() {
        for (Page page : pages.values()) {
            page.upload();
        }
    }

    void dispose() {
        for (Page page : ownPages) {
            page.texture.dispose();
        }
    }
}
