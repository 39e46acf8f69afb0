package packrat.gdx;

import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.Batch;
import com.badlogic.gdx.graphics.g2d.BitmapFont;
import com.badlogic.gdx.graphics.g2d.NinePatch;
import com.badlogic.gdx.graphics.g2d.ParticleEmitter.Particle;
import com.badlogic.gdx.graphics.g2d.Sprite;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasRegion;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasSprite;
import com.badlogic.gdx.graphics.g2d.TextureRegion;
import com.badlogic.gdx.math.MathUtils;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** The game's objects that show frames which are about to get new slots. It reads them when it is made, and changes them in {@link #move}. */
final class Copies {
    private static final int VERTEX_FLOATS = Batch.X2 - Batch.X1;

    private final Layout layout;
    private final Set<Frame> reshaped;
    private final List<Runnable> regionMoves = new ArrayList<>();
    /** These come later, because an AtlasSprite measures itself by a region, which it may share with others. */
    private final List<Runnable> laterMoves = new ArrayList<>();

    Copies(Layout layout, Set<Frame> reshaped, List<Object> objects) {
        this.layout = layout;
        this.reshaped = reshaped;
        // A font's glyphs, and the text laid out with them, point into its regions, so those stay.
        Set<Object> fontRegions = Collections.newSetFromMap(new IdentityHashMap<>());
        for (BitmapFont font : Search.only(BitmapFont.class, objects)) {
            detachRegions(font, fontRegions);
        }
        for (Object object : objects) {
            if (object instanceof TextureRegion && !fontRegions.contains(object)) {
                read((TextureRegion) object);
            } else if (object instanceof NinePatch) {
                read((NinePatch) object);
            }
        }
        laterMoves.add(Skins.measureDrawables(objects));
    }

    /** Returns what a value becomes: the new default if it had the old one, and otherwise what the game set. */
    static float follow(float value, float oldDefault, float newDefault) {
        return MathUtils.isEqual(value, oldDefault, 0.001f) ? newDefault : value;
    }

    void move() {
        for (Runnable move : regionMoves) {
            move.run();
        }
        for (Runnable move : laterMoves) {
            move.run();
        }
    }

    private void detachRegions(BitmapFont font, Set<Object> fontRegions) {
        for (int i = 0; i < font.getRegions().size; i++) {
            TextureRegion region = font.getRegions().get(i);
            Slot slot = layout.slotOf(region);
            if (slot != null && reshaped.contains(slot.frame)) {
                slot.cut = true;
                if (region == slot.frame.region) {
                    font.getRegions().set(i, new AtlasRegion(slot.frame.region));
                } else {
                    fontRegions.add(region);
                }
            }
        }
    }

    private void read(TextureRegion region) {
        Slot old = layout.slotOf(region);
        if (old == null && region.getTexture() != null) {
            notePiece(region.getTexture(), Box.of(region));
        } else if (old != null && reshaped.contains(old.frame)) {
            if (region instanceof Sprite) {
                laterMoves.add(read((Sprite) region, old));
            } else {
                regionMoves.add(() -> moveRegion(region, old));
            }
        }
    }

    private void read(NinePatch patch) {
        Box box = Patches.boxOf(patch);
        List<Slot> twins = layout.slotsAt(patch.getTexture(), box);
        if (twins == null) {
            notePiece(patch.getTexture(), box);
            return;
        }
        Slot old = twins.get(0);
        if (reshaped.contains(old.frame)) {
            laterMoves.add(Patches.read(patch, old));
        }
    }

    // A piece stays in its slot, which goes on showing those pixels of the source.
    private void notePiece(Texture texture, Box box) {
        for (Frame frame : reshaped) {
            frame.slot.cut |= frame.slot.page.texture == texture && frame.slot.box.contains(box);
        }
    }

    private static void moveRegion(TextureRegion region, Slot old) {
        Shape now = old.frame.slot.shape;
        if (region instanceof AtlasRegion) {
            AtlasRegion atlasRegion = (AtlasRegion) region;
            atlasRegion.offsetX += now.offsetX(region.isFlipX()) - old.shape.offsetX(region.isFlipX());
            atlasRegion.offsetY += now.offsetY(region.isFlipY()) - old.shape.offsetY(region.isFlipY());
            now.describe(atlasRegion);
        }
        repoint(region, old);
    }

    /** Points a region at its frame's present slot. It keeps the flips without flip(), to which subclasses add offsets. */
    static void repoint(TextureRegion region, Slot old) {
        Slot now = old.frame.slot;
        if (now.page == old.page && now.box.equals(old.box)) {
            return;
        }
        boolean flipX = region.isFlipX();
        boolean flipY = region.isFlipY();
        region.setTexture(now.page.texture);
        region.setRegion(now.box.x, now.box.y, now.box.width, now.box.height);
        if (flipX || flipY) {
            float u = region.getU();
            float v = region.getV();
            float u2 = region.getU2();
            float v2 = region.getV2();
            region.setU(flipX ? u2 : u);
            region.setU2(flipX ? u : u2);
            region.setV(flipY ? v2 : v);
            region.setV2(flipY ? v : v2);
        }
    }

    private Runnable read(Sprite sprite, Slot old) {
        float x = sprite.getX();
        float y = sprite.getY();
        float width = sprite.getWidth();
        float height = sprite.getHeight();
        float originX = sprite.getOriginX();
        float originY = sprite.getOriginY();
        boolean undoesTrim = sprite instanceof AtlasSprite && layout.slotOf(((AtlasSprite) sprite).getAtlasRegion()) == old;
        float[] corners = sprite.getVertices();
        boolean sideways = corners[Batch.U1] != corners[Batch.U2];
        return () -> {
            Shape now = old.frame.slot.shape;
            Box oldSize = undoesTrim ? old.shape.source : bareSize(old.shape, sideways);
            Box newSize = undoesTrim ? now.source : bareSize(now, sideways);
            boolean sizedByGame = follow(width, oldSize.width, -1) != -1 || follow(height, oldSize.height, -1) != -1;
            float newWidth = sizedByGame ? width : newSize.width;
            float newHeight = sizedByGame ? height : newSize.height;
            if (undoesTrim) {
                shiftOffsets((AtlasSprite) sprite, old.shape, now);
            }
            repointCorners(sprite, old);
            sprite.setBounds(x, y, newWidth, newHeight);
            sprite.setOrigin(follow(originX, width / 2, newWidth / 2), follow(originY, height / 2, newHeight / 2));
            if (sprite instanceof Particle) {
                sprite.translate((width - newWidth) / 2, (height - newHeight) / 2);
                rescale((Particle) sprite, width / newWidth, height / newHeight);
            }
        };
    }

    // An emitter centres a particle, and divides the effect's sizes by the sprite's. Without a yScale, the height goes with the width.
    private static void rescale(Particle particle, float across, float down) {
        boolean ownHeight = false;
        for (String name : new String[] {"scale", "scaleDiff", "xScale", "xScaleDiff", "yScale", "yScaleDiff"}) {
            if (Fields.has(Particle.class, name)) {
                float scale = (Float) Fields.get(particle, name);
                ownHeight |= name.startsWith("y") && scale != 0;
                Fields.set(particle, name, scale * (name.startsWith("y") ? down : across));
            }
        }
        particle.setScale(particle.getScaleX() * across, particle.getScaleY() * (ownHeight ? down : across));
    }

    private static Box bareSize(Shape shape, boolean sideways) {
        return shape.laid(shape.trim, shape.turned != sideways).at(0, 0);
    }

    private static void shiftOffsets(AtlasSprite sprite, Shape old, Shape now) {
        TextureRegion flips = old.turned ? sprite.getAtlasRegion() : sprite;
        float offsetX = (Float) Fields.get(sprite, "originalOffsetX");
        float offsetY = (Float) Fields.get(sprite, "originalOffsetY");
        Fields.set(sprite, "originalOffsetX", offsetX + now.offsetX(flips.isFlipX()) - old.offsetX(flips.isFlipX()));
        Fields.set(sprite, "originalOffsetY", offsetY + now.offsetY(flips.isFlipY()) - old.offsetY(flips.isFlipY()));
    }

    // Only the vertices remember rotate90().
    private static void repointCorners(Sprite sprite, Slot old) {
        float u = sprite.getU();
        float v = sprite.getV();
        float[] before = sprite.getVertices().clone();
        repoint(sprite, old);
        float[] after = sprite.getVertices();
        for (int i = Batch.U1; i < after.length; i += VERTEX_FLOATS) {
            after[i] = before[i] == u ? sprite.getU() : sprite.getU2();
            after[i + 1] = before[i + 1] == v ? sprite.getV() : sprite.getV2();
        }
    }
}
