package packrat.gdx;

import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.graphics.GL20;
import com.badlogic.gdx.graphics.Pixmap;
import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.TextureData;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One of the game's textures, painted from its slots. It is also the texture's managed data, so after a lost context libGDX
 * restores this layout, and does not read a file that may have another by now.
 */
final class Page implements TextureData {
    // How far around a slot the daemon's padding is copied, which holds its extruded and bled pixels.
    private static final int REACH = 2;
    private static final int MIPMAP_REACH = 16;

    final Texture texture;
    /** As the game loaded it, since the game's blending was chosen for that. */
    final boolean premultiplied;
    /** The slots of each rectangle. There are several only for twins, and then the first is painted. */
    final Map<Box, List<Slot>> slots = new LinkedHashMap<>();
    /** The glyphs between the slots, which never change. */
    final List<Face.Glyph> glyphs = new ArrayList<>();
    private Box bounds;
    /** As the manifest has it. The game may have set another on the texture. */
    private Sampling sampling;
    private boolean mipmaps;
    private boolean reload;
    private Box stale;

    /** Takes over a loaded texture, which is left alone until the first {@link #upload}. */
    Page(Texture texture, boolean premultiplied) {
        this.texture = texture;
        this.premultiplied = premultiplied;
        bounds = new Box(0, 0, texture.getWidth(), texture.getHeight());
        sampling = Sampling.of(texture);
        mipmaps = texture.getTextureData().useMipMaps();
        reload = true;
    }

    /** Makes a texture for one frame. It copies the game's settings from a page that is declared like it, if there is one. */
    Page(Sampling sampling, Page like, boolean premultiplied) {
        this.premultiplied = premultiplied;
        this.sampling = sampling;
        Sampling actual = like == null ? sampling : Sampling.of(like.texture);
        bounds = new Box(0, 0, 1, 1);
        mipmaps = actual.min.isMipMap();
        texture = new Texture(this);
        actual.applyTo(texture);
    }

    void add(Slot slot) {
        if (!slots.containsKey(slot.box)) {
            slots.put(slot.box, new ArrayList<>(1));
        }
        slots.get(slot.box).add(slot);
    }

    /** Keeps a glyph at its place on the daemon's page, if no slot is there. */
    void keep(Face.Glyph glyph) {
        boolean free = bounds.contains(glyph.box);
        for (Box slot : slots.keySet()) {
            free = free && slot.intersection(glyph.box).isEmpty();
        }
        if (free) {
            glyphs.add(glyph);
        }
    }

    /** Makes a slot the whole texture. */
    void fill(Slot slot) {
        slots.clear();
        add(slot);
        bounds = slot.box;
        reload = true;
    }

    boolean isFor(Sampling other) {
        return sampling.matches(other);
    }

    /** Takes the sampling of its frames, if none of them has the old one any more. */
    void resample() {
        Sampling wanted = null;
        for (List<Slot> twins : slots.values()) {
            Frame frame = twins.get(0).frame;
            if (frame.picture != null && frame.slot.page == this) {
                if (isFor(frame.picture.sampling)) {
                    return;
                }
                wanted = frame.picture.sampling;
            }
        }
        if (wanted != null) {
            sampling = wanted;
            mipmaps = wanted.min.isMipMap();
            wanted.applyTo(texture);
            reload = true;
        }
    }

    void invalidate(Box box) {
        Box area = box.grown(reach()).intersection(bounds);
        stale = stale == null ? area : stale.union(area);
    }

    void upload() {
        if (texture.getTextureObjectHandle() == 0) {
            return; // the game has disposed it
        }
        if (reload) {
            texture.load(this);
        } else if (stale != null && !stale.isEmpty()) {
            Pixmap patch = paint(stale);
            texture.bind();
            Gdx.gl.glPixelStorei(GL20.GL_UNPACK_ALIGNMENT, 1);
            Gdx.gl.glTexSubImage2D(GL20.GL_TEXTURE_2D, 0, stale.x, stale.y, stale.width, stale.height,
                GL20.GL_RGBA, GL20.GL_UNSIGNED_BYTE, patch.getPixels());
            patch.dispose();
            if (mipmaps) {
                Gdx.gl.glGenerateMipmap(GL20.GL_TEXTURE_2D);
            }
        }
        reload = false;
        stale = null;
    }

    private int reach() {
        return mipmaps ? MIPMAP_REACH : REACH;
    }

    // Rings are painted from the outside in, so that each pixel of padding comes from the nearest slot.
    private Pixmap paint(Box area) {
        List<Slot> near = new ArrayList<>();
        for (List<Slot> twins : slots.values()) {
            if (!twins.get(0).box.grown(reach()).intersection(area).isEmpty()) {
                near.add(twins.get(0));
            }
        }
        Pixels pixels = new Pixels(area.width, area.height);
        for (int distance = reach(); distance > 0; distance--) {
            for (Slot slot : near) {
                Box ring = slot.box.grown(distance);
                slot.paint(new Box(ring.x, ring.y, ring.width, 1), pixels, area);
                slot.paint(new Box(ring.x, ring.bottom() - 1, ring.width, 1), pixels, area);
                slot.paint(new Box(ring.x, ring.y, 1, ring.height), pixels, area);
                slot.paint(new Box(ring.right() - 1, ring.y, 1, ring.height), pixels, area);
            }
        }
        for (Face.Glyph glyph : glyphs) {
            pixels.paste(glyph.pixels, glyph.box.x - Face.MARGIN - area.x, glyph.box.y - Face.MARGIN - area.y);
        }
        for (Slot slot : near) {
            slot.paint(slot.box, pixels, area);
        }
        return pixels.toPixmap();
    }

    @Override
    public Pixmap consumePixmap() {
        return paint(bounds);
    }

    @Override
    public boolean disposePixmap() {
        return true;
    }

    @Override
    public TextureDataType getType() {
        return TextureDataType.Pixmap;
    }

    @Override
    public boolean isPrepared() {
        return true;
    }

    @Override
    public void prepare() {
        // Games call this before consumePixmap, and there is nothing to read.
    }

    @Override
    public void consumeCustomData(int target) {
        throw new UnsupportedOperationException("a page is a Pixmap");
    }

    @Override
    public int getWidth() {
        return bounds.width;
    }

    @Override
    public int getHeight() {
        return bounds.height;
    }

    @Override
    public Pixmap.Format getFormat() {
        return Pixmap.Format.RGBA8888;
    }

    @Override
    public boolean useMipMaps() {
        return mipmaps;
    }

    @Override
    public boolean isManaged() {
        return true;
    }
}
