import com.badlogic.gdx.ApplicationAdapter;
import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.backends.lwjgl3.Lwjgl3Application;
import com.badlogic.gdx.backends.lwjgl3.Lwjgl3ApplicationConfiguration;
import com.badlogic.gdx.graphics.Pixmap;
import com.badlogic.gdx.graphics.PixmapIO;
import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.Sprite;
import com.badlogic.gdx.graphics.g2d.SpriteBatch;
import com.badlogic.gdx.graphics.g2d.TextureAtlas;
import com.badlogic.gdx.graphics.glutils.FrameBuffer;
import com.badlogic.gdx.utils.JsonReader;
import com.badlogic.gdx.utils.JsonValue;
import com.badlogic.gdx.utils.ScreenUtils;

/** Draws board.json into drawn.png. */
public final class Scene extends ApplicationAdapter {
    public static void main(String[] args) {
        Lwjgl3ApplicationConfiguration config = new Lwjgl3ApplicationConfiguration();
        config.disableAudio(true);
        new Lwjgl3Application(new Scene(), config);
    }

    @Override
    public void create() {
        JsonValue board = new JsonReader().parse(Gdx.files.local("board.json"));
        int width = board.getInt("width");
        int height = board.getInt("height");
        float[] background = board.get("background").asFloatArray();
        new FrameBuffer(Pixmap.Format.RGB888, width, height, false).begin();
        ScreenUtils.clear(background[0] / 255, background[1] / 255, background[2] / 255, 1);
        SpriteBatch batch = new SpriteBatch();
        batch.getProjectionMatrix().setToOrtho2D(0, 0, width, height);
        batch.begin();
        for (JsonValue cell : board.get("cells")) {
            Sprite sprite = spriteOf(cell.getString("panel"), cell.getString("key"));
            float scale = cell.getFloat("scale");
            sprite.setOrigin(0, 0);
            sprite.setScale(scale);
            sprite.setPosition(cell.getFloat("x"), height - cell.getFloat("y") - sprite.getHeight() * scale);
            sprite.draw(batch);
        }
        batch.end();
        PixmapIO.writePNG(Gdx.files.local("drawn.png"), Pixmap.createFromFrameBuffer(0, 0, width, height), 1, true);
        Gdx.app.exit();
    }

    private static Sprite spriteOf(String panel, String key) {
        if (!"art".equals(panel)) {
            return new TextureAtlas("dist/" + panel + "/atlas.gdx.atlas").createSprite(panel + "/" + key);
        }
        Texture texture = new Texture("art/" + key + ".png");
        texture.setFilter(Texture.TextureFilter.Linear, Texture.TextureFilter.Linear);
        return new Sprite(texture);
    }
}
