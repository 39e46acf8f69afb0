import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.assets.AssetManager;
import com.badlogic.gdx.assets.loaders.TextureAtlasLoader.TextureAtlasParameter;
import com.badlogic.gdx.files.FileHandle;
import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.Sprite;
import com.badlogic.gdx.graphics.g2d.SpriteBatch;
import com.badlogic.gdx.graphics.g2d.TextureAtlas;
import com.badlogic.gdx.math.Matrix4;
import com.badlogic.gdx.scenes.scene2d.ui.Skin;
import java.util.ArrayList;
import java.util.List;
import packrat.gdx.Packrat;

/**
 * Draws two galleries. The upper one follows the daemon. The lower one is loaded by libGDX alone at each order "restart", so it is
 * what a restarted game would show. The argument says how the upper one is loaded: "json", "manager" or "flipped".
 */
public final class Galleries extends TestGame {
    private static final String SKIN = "dist/ui/skin.json";
    private static final String ATLAS = "dist/ui/skin.atlas";
    private static final String LATE = "dist/late/skin.atlas";

    private final String mode;
    private final AssetManager assets = new AssetManager();
    private final List<Sprite> late = new ArrayList<>();
    private SpriteBatch batch;
    private Skin liveSkin;
    private Skin freshSkin;
    private Gallery live;
    private Gallery fresh;

    /** A holder that nothing points to, as many games have. */
    private static final class Statics {
        static Sprite sprite;

        static void load(TextureAtlas atlas) {
            sprite = new Sprite(atlas.findRegion("plain"));
        }
    }

    private Galleries(String mode) {
        this.mode = mode;
    }

    public static void main(String[] args) {
        new Galleries(args[0]).play(Gallery.COLUMNS * Gallery.CELL, 2 * Gallery.ROWS * Gallery.CELL);
    }

    @Override
    public void create() {
        batch = new SpriteBatch();
        Packrat.follow(assets);
        liveSkin = loadLive();
        Statics.load(liveSkin.getAtlas());
        live = new Gallery(liveSkin, isFlipped());
        live.cells.add(to -> Statics.sprite.draw(to));
        live.cells.add(to -> late.forEach(sprite -> sprite.draw(to)));
        restart();

        orders.put("restart", this::restart);
        orders.put("load", () -> late.add(Packrat.load(LATE).createSprite("late")));
        orders.put("lose", () -> Texture.invalidateAllTextures(Gdx.app));
        orders.put("dispose", this::disposeSkins);
        System.out.println("started");
    }

    private boolean isFlipped() {
        return "flipped".equals(mode);
    }

    private Skin loadLive() {
        if ("json".equals(mode)) {
            return Packrat.loadSkin(Gdx.files.internal(SKIN));
        }
        if (isFlipped()) {
            assets.load(ATLAS, TextureAtlas.class, new TextureAtlasParameter(true));
            assets.finishLoading();
            return new Skin(assets.get(ATLAS, TextureAtlas.class));
        }
        assets.load(SKIN, Skin.class);
        assets.finishLoading();
        return assets.get(SKIN);
    }

    private void restart() {
        if (freshSkin != null) {
            freshSkin.dispose();
        }
        FileHandle json = Gdx.files.internal(SKIN);
        freshSkin = isFlipped() ? new Skin(new TextureAtlas(Gdx.files.internal(ATLAS), true)) : new Skin(json);
        fresh = new Gallery(freshSkin, isFlipped());
        fresh.cells.add(freshSkin.getAtlas().createSprite("plain")::draw);
        if (!late.isEmpty()) {
            TextureAtlas atlas = new TextureAtlas(LATE);
            freshSkin.add("late", atlas);
            fresh.cells.add(atlas.createSprite("late")::draw);
        }
    }

    private void disposeSkins() {
        live.cells.clear();
        fresh.cells.clear();
        freshSkin.dispose();
        if ("json".equals(mode)) {
            liveSkin.dispose();
        }
        assets.clear();
        System.out.println("textures left: " + Texture.getNumManagedTextures());
    }

    @Override
    SpriteBatch batch() {
        return batch;
    }

    @Override
    void draw() {
        draw(live, 2 * Gallery.ROWS - 1);
        draw(fresh, Gallery.ROWS - 1);
    }

    private void draw(Gallery gallery, int topRow) {
        for (int i = 0; i < gallery.cells.size(); i++) {
            batch.setTransformMatrix(new Matrix4().translate(i % Gallery.COLUMNS * Gallery.CELL, (topRow - i / Gallery.COLUMNS) * Gallery.CELL, 0));
            batch.setColor(1, 1, 1, 1);
            gallery.cells.get(i).accept(batch);
        }
    }
}
