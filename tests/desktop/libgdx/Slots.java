import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.files.FileHandle;
import com.badlogic.gdx.graphics.GL20;
import com.badlogic.gdx.graphics.Pixmap;
import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.NinePatch;
import com.badlogic.gdx.graphics.g2d.Sprite;
import com.badlogic.gdx.graphics.g2d.SpriteBatch;
import com.badlogic.gdx.graphics.g2d.TextureAtlas;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasRegion;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import packrat.gdx.Packrat;
import packrat.gdx.Probe;

/**
 * Draws the same screen as love/main.lua, from sprites that it makes once and keeps. The property "atlas" is its file, "name" is
 * that atlas's name if the file is a copy, and "plain" leaves the client out. A region named "h" is drawn as a nine-patch.
 */
public final class Slots extends TestGame {
    private static final int HEIGHT = 144;
    /** A region that is drawn even when the atlas does not list it. */
    private static final String ALWAYS = System.getProperty("always");

    private final Map<String, Sprite> sprites = new HashMap<>();
    private SpriteBatch batch;
    private TextureAtlas atlas;
    private Texture white;
    private int drawn;

    public static void main(String[] args) {
        new Slots().play(256, HEIGHT);
    }

    @Override
    public void create() {
        FileHandle file = Gdx.files.internal(System.getProperty("atlas", "dist/hero/atlas.gdx.atlas"));
        if (System.getProperty("name") != null) {
            Packrat.setName(file, System.getProperty("name"));
        }
        Packrat.setEnabled(!Boolean.getBoolean("plain"));
        Packrat.onChange(() -> System.out.println("changed"));
        atlas = Packrat.load(file);
        System.out.println("loaded " + atlas.getTextures().size + " " + atlas.getTextures().first().getTextureData().getClass().getSimpleName());

        batch = new SpriteBatch();
        if (file.readString().contains("pma: true")) {
            batch.setBlendFunction(GL20.GL_ONE, GL20.GL_ONE_MINUS_SRC_ALPHA);
        }
        Pixmap pixel = new Pixmap(1, 1, Pixmap.Format.RGBA8888);
        pixel.drawPixel(0, 0, -1);
        white = new Texture(pixel);
        orders.put("mark", () -> { });
        orders.put("dispose", atlas::dispose);
        orders.put("shrink", () -> sprites.values().forEach(sprite -> sprite.setScale(0.25f)));
        orders.put("grow", () -> sprites.values().forEach(sprite -> sprite.setScale(4)));
        reportPatches();
    }

    private static void reportPatches() {
        GL20 real = Gdx.gl20;
        GL20 spy = (GL20) Proxy.newProxyInstance(GL20.class.getClassLoader(), new Class<?>[] {GL20.class}, (proxy, method, args) -> {
            if ("glTexSubImage2D".equals(method.getName())) {
                System.out.println("patched");
            }
            return method.invoke(real, args);
        });
        // The backend sets Gdx.gl again in each frame, before it runs what was posted.
        Gdx.app.postRunnable(new Runnable() {
            @Override
            public void run() {
                Gdx.gl = spy;
                Gdx.app.postRunnable(this);
            }
        });
    }

    @Override
    SpriteBatch batch() {
        return batch;
    }

    @Override
    void draw() {
        batch.setColor(1, 1, 1, 1);
        for (int i = 0; i < atlas.getRegions().size; i++) {
            AtlasRegion region = atlas.getRegions().get(i);
            if ((!BENCH || region.name.length() == 1) && !region.name.equals(ALWAYS)) {
                drawInSlot(region.name);
            }
        }
        if (ALWAYS != null) {
            drawInSlot(atlas.findRegion(ALWAYS).name);
        }
        drawn = (drawn + 1) % 256;
        int[] state = {drawn, Packrat.isConnected() ? 1 : 0, Packrat.getProblems().size(), Probe.pages(atlas)};
        for (int i = 0; i < state.length; i++) {
            float grey = (state[i] + 0.25f) / 255;
            batch.setColor(grey, grey, grey, 1);
            batch.draw(white, i, HEIGHT - 129, 1, 1);
        }
    }

    private void drawInSlot(String name) {
        int slot = name.charAt(0) - 'a';
        int x = slot % 4 * 64 + 32;
        int y = HEIGHT - (slot / 4 * 64 + 32);
        if ("h".equals(name)) {
            NinePatch patch = atlas.createPatch(name);
            patch.draw(batch, x - 20, y - 15, 40, 30);
            System.out.printf("padding %.0f %.0f %.0f %.0f%n", patch.getPadLeft(), patch.getPadTop(), patch.getPadRight(), patch.getPadBottom());
            return;
        }
        Sprite sprite = sprites.computeIfAbsent(name, atlas::createSprite);
        int width = Math.round(sprite.getWidth());
        int height = Math.round(sprite.getHeight());
        sprite.setPosition(x - width / 2, y + height / 2 - height);
        sprite.draw(batch);
    }
}
