package packrat.gdx;

import com.badlogic.gdx.graphics.g2d.TextureAtlas;

/** Tells the test game what no other game needs to know. */
public final class Probe {
    private Probe() {
    }

    /** Returns how many of the daemon's pages the client holds. */
    public static int pages(TextureAtlas atlas) {
        return atlas instanceof LiveAtlas ? ((LiveAtlas) atlas).mirror.pages().size() : 0;
    }
}
