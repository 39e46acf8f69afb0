package packrat.gdx;

import com.badlogic.gdx.graphics.g2d.TextureAtlas;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasRegion;
import com.badlogic.gdx.utils.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Brings an atlas's regions up to date with the daemon's pictures. */
final class Frames {
    final Layout layout;
    /** The regions whose sources are gone. */
    final TextureAtlas deleted = new TextureAtlas();
    private final TextureAtlas atlas;
    private final Array<AtlasRegion> regions;
    private final boolean flip;
    private final Animations animations = new Animations();
    private final List<Frame> all = new ArrayList<>();
    /** The frames that the manifest has, in its order. */
    private List<Frame> listed;

    Frames(TextureAtlas atlas, Array<AtlasRegion> regions, boolean flip, Layout layout) {
        this.atlas = atlas;
        this.regions = regions;
        this.flip = flip;
        this.layout = layout;
        for (AtlasRegion region : regions) {
            Frame frame = new Frame(region.name, region.index);
            frame.region = region;
            layout.adopt(frame, flip);
            Search.startFrom(region);
            all.add(frame);
        }
        layout.readPictures();
        listed = new ArrayList<>(all);
    }

    /** Reports whether anything differs from what the game had. */
    boolean update(Mirror.Next next, Search search) {
        Map<Frame, Picture> pictures = match(next.pictures);
        List<Frame> after = new ArrayList<>(pictures.keySet());
        Set<Frame> changed = new HashSet<>();
        boolean differs = next.hasPatches();
        for (Frame frame : all) {
            Picture picture = pictures.containsKey(frame) ? pictures.get(frame) : standIn(frame, next.pictures);
            if (picture == null ? frame.picture != null || listed.contains(frame) : !picture.liesLike(frame.picture) || next.patches(picture)) {
                changed.add(frame);
            }
            differs = differs || picture != null && !picture.looksLike(frame.picture);
            frame.picture = picture;
        }
        Set<Frame> leaving = layout.repaint(changed);
        Set<Frame> reshaped = new HashSet<>(leaving);
        for (Frame frame : all) {
            if (frame.slot != null && frame.picture != null && !frame.slot.shape.hasEdgesOf(frame.picture.shape)) {
                reshaped.add(frame);
            }
        }
        if (reshaped.isEmpty() && listed.equals(after)) {
            layout.upload();
            return differs;
        }

        // Copies are recognised by where they point, so they are found before any slot changes.
        List<Object> objects = search.objects();
        Copies copies = new Copies(layout, reshaped, objects);
        List<Runnable> newSteps = animations.read(objects, this, after);
        for (Frame frame : all) {
            if (frame.slot == null || leaving.contains(frame)) {
                layout.move(frame);
            } else if (reshaped.contains(frame)) {
                frame.slot.shape = frame.picture.shape.laid(frame.slot.shape.trim, frame.slot.shape.turned);
            }
        }
        layout.upload();
        copies.move();
        listed = after;
        relist();
        for (Runnable update : newSteps) {
            update.run();
        }
        Skins.addRegions(atlas, objects);
        return true;
    }

    /** Returns the frames whose regions findRegions returns. */
    List<Frame> found(String name) {
        List<Frame> frames = named(listed, name);
        return frames.isEmpty() ? named(all, name) : frames;
    }

    static List<Frame> named(List<Frame> frames, String name) {
        List<Frame> named = new ArrayList<>();
        for (Frame frame : frames) {
            if (frame.name.equals(name)) {
                named.add(frame);
            }
        }
        return named;
    }

    /** Finds a frame for each picture, in order: the one that has had its name and index, or else a new one. */
    private Map<Frame, Picture> match(List<Picture> pictures) {
        Map<String, List<Frame>> free = new HashMap<>();
        Set<Frame> listedFirst = new LinkedHashSet<>(listed);
        listedFirst.addAll(all);
        for (Frame frame : listedFirst) {
            group(free, frame.index + " " + frame.name).add(frame);
        }
        Map<Frame, Picture> matches = new LinkedHashMap<>();
        for (Picture picture : pictures) {
            matches.put(take(group(free, picture.index + " " + picture.name), picture), picture);
        }
        return matches;
    }

    private Frame take(List<Frame> candidates, Picture picture) {
        for (Iterator<Frame> i = candidates.iterator(); i.hasNext();) {
            Frame frame = i.next();
            // libGDX cannot make a nine-patch from a turned region.
            if (frame.slot == null || !frame.slot.shape.turned || !picture.shape.isPatch()) {
                i.remove();
                return frame;
            }
        }
        Frame frame = new Frame(picture.name, picture.index);
        all.add(frame);
        return frame;
    }

    private static List<Frame> group(Map<String, List<Frame>> groups, String key) {
        if (!groups.containsKey(key)) {
            groups.put(key, new ArrayList<>());
        }
        return groups.get(key);
    }

    /** A deleted step of an animation shows the nearest one that is left, so that an array which still holds it does not blink. */
    private static Picture standIn(Frame frame, List<Picture> pictures) {
        Picture nearest = null;
        for (Picture picture : pictures) {
            boolean nearer = nearest == null || Math.abs(picture.index - frame.index) < Math.abs(nearest.index - frame.index);
            if (nearer && picture.name.equals(frame.name)) {
                nearest = picture;
            }
        }
        return nearest;
    }

    private void relist() {
        Set<AtlasRegion> addedByGame = new LinkedHashSet<>();
        for (int i = 0; i < regions.size; i++) {
            addedByGame.add(regions.get(i));
        }
        Set<Frame> present = new HashSet<>(listed);
        deleted.getRegions().clear();
        for (Frame frame : all) {
            if (frame.region == null) {
                frame.region = frame.slot.newRegion();
                frame.region.flip(false, flip);
                Search.startFrom(frame.region);
            }
            if (!present.contains(frame)) {
                deleted.getRegions().add(frame.region);
            }
            addedByGame.remove(frame.region);
        }
        regions.clear();
        for (Frame frame : listed) {
            regions.add(frame.region);
        }
        for (AtlasRegion region : addedByGame) {
            regions.add(region);
        }
    }
}
