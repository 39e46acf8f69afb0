package packrat.gdx;

import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.files.FileHandle;
import com.badlogic.gdx.graphics.GL20;
import com.badlogic.gdx.graphics.g2d.NinePatch;
import com.badlogic.gdx.graphics.g2d.Sprite;
import com.badlogic.gdx.graphics.g2d.TextureAtlas;
import com.badlogic.gdx.utils.Array;
import com.badlogic.gdx.utils.BufferUtils;
import java.nio.IntBuffer;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The atlas that a game holds. It notes the copies that it hands out, and still finds a region whose source was deleted, so that a
 * game which looks it up in every frame goes on running.
 */
final class LiveAtlas extends TextureAtlas {
    final String want;
    final Mirror mirror = new Mirror();
    final Fonts fonts;
    private final Frames frames;
    private final Follower follower;
    private final Set<String> asked = Collections.synchronizedSet(new HashSet<>());
    private final IntBuffer bound = BufferUtils.newIntBuffer(16);

    LiveAtlas(TextureAtlas loaded, FileHandle file, String want, boolean flip, Follower follower) {
        this.want = want;
        this.follower = follower;
        getTextures().addAll(loaded.getTextures());
        super.getRegions().addAll(loaded.getRegions());
        frames = new Frames(this, super.getRegions(), flip, new Layout(Mirror.isPremultiplied(file)));
        fonts = new Fonts(file);
    }

    /** Reports whether anything differs from what the game had. */
    boolean apply(Mirror.Next next, Search search) {
        Gdx.gl.glGetIntegerv(GL20.GL_TEXTURE_BINDING_2D, bound);
        next.take();
        List<Face> faces = mirror.faces();
        fonts.keepGlyphs(next, faces, frames.layout);
        boolean differs = frames.update(next, search);
        differs |= fonts.update(faces, search);
        Gdx.gl.glBindTexture(GL20.GL_TEXTURE_2D, bound.get(0));
        return differs;
    }

    @Override
    public Array<AtlasRegion> getRegions() {
        noteCallers("");
        return super.getRegions();
    }

    @Override
    public AtlasRegion findRegion(String name) {
        noteCallers(name);
        AtlasRegion region = super.findRegion(name);
        return region == null ? frames.deleted.findRegion(name) : region;
    }

    @Override
    public AtlasRegion findRegion(String name, int index) {
        noteCallers(name);
        AtlasRegion region = super.findRegion(name, index);
        return region == null ? frames.deleted.findRegion(name, index) : region;
    }

    @Override
    public Array<AtlasRegion> findRegions(String name) {
        noteCallers(name);
        Array<AtlasRegion> regions = super.findRegions(name);
        return noted(regions.size == 0 ? frames.deleted.findRegions(name) : regions);
    }

    @Override
    public Sprite createSprite(String name) {
        return spriteOf(findRegion(name));
    }

    @Override
    public Sprite createSprite(String name, int index) {
        return spriteOf(findRegion(name, index));
    }

    @Override
    public Array<Sprite> createSprites() {
        noteCallers("");
        return noted(super.createSprites());
    }

    @Override
    public Array<Sprite> createSprites(String name) {
        noteCallers(name);
        Array<Sprite> sprites = super.createSprites(name);
        return noted(sprites.size == 0 ? frames.deleted.createSprites(name) : sprites);
    }

    @Override
    public NinePatch createPatch(String name) {
        AtlasRegion region = findRegion(name);
        if (region == null) {
            return null;
        }
        NinePatch patch = Slot.atlasOf(region).createPatch(name);
        Search.startFrom(patch);
        return patch;
    }

    @Override
    public void dispose() {
        follower.remove(this);
        frames.layout.dispose();
        super.dispose();
    }

    private static Sprite spriteOf(AtlasRegion region) {
        return region == null ? null : noted(Slot.atlasOf(region).createSprites()).first();
    }

    private static <T> Array<T> noted(Array<T> copies) {
        for (int i = 0; i < copies.size; i++) {
            Search.startFrom(copies.get(i));
        }
        return copies;
    }

    // Reading the stack is slow, so it is done once for each name.
    private void noteCallers(String name) {
        if (asked.add(name)) {
            Search.startFromCallers();
        }
    }
}
