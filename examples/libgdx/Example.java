import com.badlogic.gdx.ApplicationAdapter;
import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.assets.AssetManager;
import com.badlogic.gdx.backends.lwjgl3.Lwjgl3Application;
import com.badlogic.gdx.backends.lwjgl3.Lwjgl3ApplicationConfiguration;
import com.badlogic.gdx.graphics.g2d.Animation;
import com.badlogic.gdx.graphics.g2d.NinePatch;
import com.badlogic.gdx.graphics.g2d.Sprite;
import com.badlogic.gdx.graphics.g2d.SpriteBatch;
import com.badlogic.gdx.graphics.g2d.TextureAtlas;
import com.badlogic.gdx.utils.ScreenUtils;
import packrat.gdx.Packrat;

/** Two animations, a sprite and a nine-patch. Save a file in examples/art/hero or examples/art/ui, and it changes here. */
public final class Example extends ApplicationAdapter {
    private static final int WIDTH = 160;
    private static final int HEIGHT = 90;
    private static final int ZOOM = 3;

    private AssetManager assets;
    private SpriteBatch batch;
    private Animation<Sprite> idle;
    private Animation<Sprite> run;
    private Sprite heart;
    private NinePatch panel;
    private float time;

    public static void main(String[] args) {
        Lwjgl3ApplicationConfiguration config = new Lwjgl3ApplicationConfiguration();
        config.setTitle("packrat");
        config.setWindowedMode(WIDTH * ZOOM, HEIGHT * ZOOM);
        config.disableAudio(true);
        new Lwjgl3Application(new Example(), config);
    }

    @Override
    public void create() {
        assets = Packrat.follow(new AssetManager()); // the only line that knows of packrat
        assets.load("dist/hero/atlas.gdx.atlas", TextureAtlas.class);
        assets.load("dist/ui/atlas.gdx.atlas", TextureAtlas.class);
        assets.finishLoading();

        TextureAtlas hero = assets.get("dist/hero/atlas.gdx.atlas");
        idle = new Animation<>(1f / 8, hero.createSprites("idle"), Animation.PlayMode.LOOP);
        run = new Animation<>(1f / 14, hero.createSprites("run"), Animation.PlayMode.LOOP);
        TextureAtlas ui = assets.get("dist/ui/atlas.gdx.atlas");
        heart = ui.createSprite("heart");
        heart.setPosition(16, 62);
        panel = ui.createPatch("panel");

        batch = new SpriteBatch();
        batch.getProjectionMatrix().setToOrtho2D(0, 0, WIDTH, HEIGHT);
    }

    @Override
    public void render() {
        time += Gdx.graphics.getDeltaTime();
        ScreenUtils.clear(0.45f, 0.7f, 0.85f, 1);
        batch.begin();
        panel.draw(batch, 8, 8, WIDTH - 16, HEIGHT - 16);
        heart.draw(batch);
        draw(idle, 40);
        draw(run, 90);
        batch.end();
    }

    private void draw(Animation<Sprite> animation, int x) {
        Sprite frame = animation.getKeyFrame(time);
        frame.setPosition(x, 24);
        frame.draw(batch);
    }

    @Override
    public void dispose() {
        batch.dispose();
        assets.dispose();
    }
}
