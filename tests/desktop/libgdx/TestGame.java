import com.badlogic.gdx.ApplicationAdapter;
import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.backends.lwjgl3.Lwjgl3Application;
import com.badlogic.gdx.backends.lwjgl3.Lwjgl3ApplicationConfiguration;
import com.badlogic.gdx.graphics.GL20;
import com.badlogic.gdx.graphics.g2d.SpriteBatch;
import java.io.File;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** What the test games share: a window of the screen's size, and orders, each of which is a file of its name. */
abstract class TestGame extends ApplicationAdapter {
    static final boolean BENCH = System.getenv("BENCH") != null;

    final Map<String, Runnable> orders = new LinkedHashMap<>();

    void play(int width, int height) {
        Lwjgl3ApplicationConfiguration config = new Lwjgl3ApplicationConfiguration();
        config.setWindowedMode(width, height);
        config.setWindowPosition(0, 0);
        config.disableAudio(true);
        config.useVsync(false);
        orders.put("quit", () -> Gdx.app.exit());
        new Lwjgl3Application(this, config);
    }

    abstract SpriteBatch batch();

    abstract void draw();

    @Override
    public void render() {
        orders.forEach((name, obey) -> {
            if (new File(name).delete()) {
                obey.run();
                System.out.println("obeyed " + name);
            }
        });
        Gdx.gl.glClearColor(0, 0, 0, 1);
        Gdx.gl.glClear(GL20.GL_COLOR_BUFFER_BIT);
        batch().begin();
        draw();
        batch().end();
        int error = Gdx.gl.glGetError();
        if (error != GL20.GL_NO_ERROR) {
            throw new IllegalStateException("OpenGL error " + error);
        }
        LockSupport.parkNanos(BENCH ? 500_000 : 15_000_000);
    }
}
