import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.assets.AssetManager;
import com.badlogic.gdx.graphics.g2d.BitmapFont;
import com.badlogic.gdx.graphics.g2d.BitmapFontCache;
import com.badlogic.gdx.graphics.g2d.SpriteBatch;
import com.badlogic.gdx.graphics.g2d.TextureAtlas;
import com.badlogic.gdx.graphics.g2d.TextureRegion;
import com.badlogic.gdx.scenes.scene2d.ui.Label;
import com.badlogic.gdx.utils.Align;
import packrat.gdx.Packrat;

/** The game that fonts_test.go watches. It draws a row for each way of having a font, as love/text/main.lua does. */
public final class Texts extends TestGame {
    private static final int HEIGHT = 200;
    private static final int ROW = 40;
    private static final String FONT = "dist/ui/body.fnt";

    private AssetManager assets;
    private SpriteBatch batch;
    private TextureRegion dot;
    private BitmapFont own;
    private BitmapFont managed;
    private BitmapFont large;
    private Label label;
    private BitmapFontCache cached;
    private String text;

    public static void main(String[] args) {
        new Texts().play(256, HEIGHT);
    }

    @Override
    public void create() {
        assets = Packrat.follow(new AssetManager());
        assets.load(System.getProperty("atlas"), TextureAtlas.class);
        assets.load(FONT, BitmapFont.class);
        assets.finishLoading();
        dot = assets.get(System.getProperty("atlas"), TextureAtlas.class).findRegion("dot");
        managed = assets.get(FONT);
        own = new BitmapFont(Gdx.files.internal(FONT));
        large = new BitmapFont(Gdx.files.internal(FONT), new TextureRegion(dot.getTexture()));
        large.getData().setScale(2);
        label = new Label("", new Label.LabelStyle(managed, null));
        label.setAlignment(Align.topLeft);
        label.setSize(256, ROW);
        batch = new SpriteBatch();
        say();
        cached = managed.newFontCache();
        cached.setText(text, 0, top(managed, 4));

        orders.put("say", this::say);
        orders.put("reload", () -> {
            assets.unload(FONT);
            assets.load(FONT, BitmapFont.class);
            assets.finishLoading();
            label.setStyle(new Label.LabelStyle(assets.get(FONT, BitmapFont.class), null));
        });
        orders.put("count", () -> {
            batch.begin();
            batch.draw(dot, 0, 0);
            managed.draw(batch, text, 0, 0);
            batch.end();
            System.out.println("draw calls: " + batch.renderCalls);
        });
    }

    private void say() {
        text = Gdx.files.local("said.txt").readString("UTF-8");
        label.setText(text);
    }

    // libGDX is given the top of a capital.
    private static float top(BitmapFont font, int row) {
        return HEIGHT - row * ROW - font.getAscent();
    }

    @Override
    SpriteBatch batch() {
        return batch;
    }

    @Override
    void draw() {
        own.draw(batch, text, 0, top(own, 0));
        label.setY(top(label.getStyle().font, 1) - label.getStyle().font.getDescent() - ROW);
        label.draw(batch, 1);
        large.draw(batch, text, 0, top(large, 2));
        cached.draw(batch);
        batch.draw(dot, 248, HEIGHT - 8);
    }
}
