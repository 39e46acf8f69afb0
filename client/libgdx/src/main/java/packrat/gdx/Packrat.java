package packrat.gdx;

import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.assets.AssetManager;
import com.badlogic.gdx.assets.loaders.BitmapFontLoader;
import com.badlogic.gdx.assets.loaders.TextureAtlasLoader;
import com.badlogic.gdx.files.FileHandle;
import com.badlogic.gdx.graphics.g2d.BitmapFont;
import com.badlogic.gdx.graphics.g2d.TextureAtlas;
import com.badlogic.gdx.scenes.scene2d.ui.Skin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Loads atlases that follow a packrat daemon until they are disposed. Call it on the render thread.
 * Changes are applied there too, between two frames.
 */
public final class Packrat {
    private static final Map<String, String> NAMES = new HashMap<>();
    private static boolean enabled = true;
    private static String url = System.getenv("PACKRAT_URL");
    private static Runnable listener = () -> { };
    private static Follower follower;

    private Packrat() {
    }

    /** Stands in for {@code new TextureAtlas(internalPath)}. */
    public static TextureAtlas load(String internalPath) {
        return load(Gdx.files.internal(internalPath));
    }

    /** Stands in for {@code new TextureAtlas(file)}. */
    public static TextureAtlas load(FileHandle file) {
        return load(file, false);
    }

    /** Stands in for {@code new TextureAtlas(file, flip)}. */
    public static TextureAtlas load(FileHandle file, boolean flip) {
        return load(file, file.parent(), flip);
    }

    /** Stands in for {@code new TextureAtlas(file, imagesDir, flip)}. */
    public static TextureAtlas load(FileHandle file, FileHandle imagesDir, boolean flip) {
        return live(new TextureAtlas(file, imagesDir, flip), file, flip);
    }

    /** Stands in for {@code new Skin(json)}, whose atlas lies beside it under the same name. */
    public static Skin loadSkin(FileHandle json) {
        Skin skin = new Skin(json, load(json.sibling(json.nameWithoutExtension() + ".atlas")));
        Search.startFrom(skin);
        return skin;
    }

    /** Follows every atlas that the manager loads from now on, a skin's included, and its fonts. Returns the manager. */
    public static <T extends AssetManager> T follow(T assets) {
        Search.startFrom(assets);
        Search.startFromCallers();
        assets.setLoader(TextureAtlas.class, new TextureAtlasLoader(assets.getFileHandleResolver()) {
            @Override
            public TextureAtlas load(AssetManager manager, String name, FileHandle file, TextureAtlasParameter parameter) {
                return live(super.load(manager, name, file, parameter), file, parameter != null && parameter.flip);
            }
        });
        // A font that is loaded after a save has the newest places, and may share a texture that has the old ones.
        assets.setLoader(BitmapFont.class, new BitmapFontLoader(assets.getFileHandleResolver()) {
            @Override
            public BitmapFont loadSync(AssetManager manager, String name, FileHandle file, BitmapFontParameter parameter) {
                BitmapFont font = super.loadSync(manager, name, file, parameter);
                if (enabled) {
                    follower().update(font);
                }
                return font;
            }
        });
        return assets;
    }

    /** With false, later loads give plain atlases, and start no thread and no request. */
    public static void setEnabled(boolean follow) {
        enabled = follow;
    }

    /** Gives the daemon's address in place of {@code $PACKRAT_URL}. Call it before the first load. */
    public static void setUrl(String daemonUrl) {
        url = daemonUrl;
    }

    /** Names the atlas, such as "hero" or "hero@0.5", of which a file is a copy. Call it before that file is loaded. */
    public static void setName(FileHandle file, String atlas) {
        NAMES.put(file.path(), atlas);
    }

    /** Sets what to run when any atlas has come to differ from what the game had, before the next frame. */
    public static void onChange(Runnable action) {
        listener = action;
        Search.startFrom(action);
    }

    /** Reports whether a daemon is answering. */
    public static boolean isConnected() {
        return follower().isConnected();
    }

    /** Returns the project's build errors, and whatever keeps an atlas from following. Each is also logged once. */
    public static List<String> getProblems() {
        return follower().problems();
    }

    private static TextureAtlas live(TextureAtlas loaded, FileHandle file, boolean flip) {
        if (!enabled) {
            return loaded;
        }
        Search.startFromCallers();
        String want = NAMES.containsKey(file.path()) ? NAMES.get(file.path()) : Daemon.pathOf(file);
        LiveAtlas atlas = new LiveAtlas(loaded, file, want, flip, follower());
        follower().add(atlas, url);
        return atlas;
    }

    // On Android, static fields outlive the application.
    private static Follower follower() {
        if (follower == null || !follower.serves(Gdx.app)) {
            follower = new Follower(Gdx.app, () -> listener.run());
        }
        return follower;
    }
}
