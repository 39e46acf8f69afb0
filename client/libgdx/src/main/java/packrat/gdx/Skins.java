package packrat.gdx;

import com.badlogic.gdx.graphics.g2d.Batch;
import com.badlogic.gdx.graphics.g2d.Sprite;
import com.badlogic.gdx.graphics.g2d.TextureAtlas;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasRegion;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasSprite;
import com.badlogic.gdx.graphics.g2d.TextureRegion;
import com.badlogic.gdx.scenes.scene2d.ui.Skin;
import com.badlogic.gdx.scenes.scene2d.ui.Widget;
import com.badlogic.gdx.scenes.scene2d.ui.WidgetGroup;
import com.badlogic.gdx.scenes.scene2d.utils.Drawable;
import com.badlogic.gdx.scenes.scene2d.utils.NinePatchDrawable;
import com.badlogic.gdx.scenes.scene2d.utils.SpriteDrawable;
import com.badlogic.gdx.scenes.scene2d.utils.TextureRegionDrawable;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Keeps scene2d up to date: the names in skins, the sizes of drawables, and the layout of widgets. */
final class Skins {
    private Skins() {
    }

    /** Gives the atlas's skins its new regions. Skin.addRegions would also replace what the game has added under their names. */
    static void addRegions(TextureAtlas atlas, List<Object> objects) {
        for (Skin skin : Search.only(Skin.class, objects)) {
            for (int i = 0; skin.getAtlas() == atlas && i < atlas.getRegions().size; i++) {
                AtlasRegion region = atlas.getRegions().get(i);
                String name = region.index == -1 ? region.name : region.name + "_" + region.index;
                if (!skin.has(name, TextureRegion.class)) {
                    skin.add(name, region, TextureRegion.class);
                }
            }
        }
    }

    /** Returns what gives drawables their new sizes, once the regions, sprites and patches in them have moved. */
    static Runnable measureDrawables(List<Object> objects) {
        Map<Drawable, Drawable> defaults = new IdentityHashMap<>();
        for (Drawable drawable : Search.only(Drawable.class, objects)) {
            Drawable plain = plain(drawable);
            if (plain != null) {
                defaults.put(drawable, plain);
            }
        }
        return () -> {
            for (Map.Entry<Drawable, Drawable> entry : defaults.entrySet()) {
                resize(entry.getKey(), entry.getValue(), plain(entry.getKey()));
            }
            invalidateWidgets(objects);
        };
    }

    /** Has every widget measured and laid out again. */
    static void invalidateWidgets(List<Object> objects) {
        for (Object object : objects) {
            if (object instanceof Widget) {
                ((Widget) object).invalidate();
            } else if (object instanceof WidgetGroup) {
                ((WidgetGroup) object).invalidate();
            }
        }
    }

    /** Returns a drawable with the sizes that this one would have if it were made now, or null if it is of no known kind. */
    private static Drawable plain(Drawable drawable) {
        if (drawable instanceof NinePatchDrawable && ((NinePatchDrawable) drawable).getPatch() != null) {
            return new NinePatchDrawable(((NinePatchDrawable) drawable).getPatch());
        }
        if (drawable instanceof TextureRegionDrawable && ((TextureRegionDrawable) drawable).getRegion() != null) {
            return new TextureRegionDrawable(((TextureRegionDrawable) drawable).getRegion());
        }
        Sprite sprite = drawable instanceof SpriteDrawable ? ((SpriteDrawable) drawable).getSprite() : null;
        if (sprite == null || sprite.getTexture() == null) {
            return null;
        }
        // The sprite itself has whatever size it was last drawn at.
        if (sprite instanceof AtlasSprite) {
            return new SpriteDrawable(new AtlasSprite(((AtlasSprite) sprite).getAtlasRegion()));
        }
        Sprite fresh = new Sprite((TextureRegion) sprite);
        if (sprite.getVertices()[Batch.U1] != sprite.getVertices()[Batch.U2]) {
            fresh.setSize(fresh.getHeight(), fresh.getWidth());
        }
        return new SpriteDrawable(fresh);
    }

    private static float[] sizesOf(Drawable d) {
        return new float[] {d.getMinWidth(), d.getMinHeight(), d.getLeftWidth(), d.getRightWidth(), d.getTopHeight(), d.getBottomHeight()};
    }

    private static void resize(Drawable drawable, Drawable before, Drawable after) {
        if (Arrays.equals(sizesOf(before), sizesOf(after))) {
            return; // most of the game's drawables have nothing to do with this save
        }
        drawable.setMinWidth(Copies.follow(drawable.getMinWidth(), before.getMinWidth(), after.getMinWidth()));
        drawable.setMinHeight(Copies.follow(drawable.getMinHeight(), before.getMinHeight(), after.getMinHeight()));
        drawable.setLeftWidth(Copies.follow(drawable.getLeftWidth(), before.getLeftWidth(), after.getLeftWidth()));
        drawable.setRightWidth(Copies.follow(drawable.getRightWidth(), before.getRightWidth(), after.getRightWidth()));
        drawable.setTopHeight(Copies.follow(drawable.getTopHeight(), before.getTopHeight(), after.getTopHeight()));
        drawable.setBottomHeight(Copies.follow(drawable.getBottomHeight(), before.getBottomHeight(), after.getBottomHeight()));
    }
}
