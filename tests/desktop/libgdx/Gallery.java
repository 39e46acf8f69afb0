import com.badlogic.gdx.Version;
import com.badlogic.gdx.graphics.Color;
import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.Animation;
import com.badlogic.gdx.graphics.g2d.Batch;
import com.badlogic.gdx.graphics.g2d.NinePatch;
import com.badlogic.gdx.graphics.g2d.ParticleEmitter;
import com.badlogic.gdx.graphics.g2d.ParticleEmitter.ScaledNumericValue;
import com.badlogic.gdx.graphics.g2d.Sprite;
import com.badlogic.gdx.graphics.g2d.TextureAtlas;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasRegion;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasSprite;
import com.badlogic.gdx.graphics.g2d.TextureRegion;
import com.badlogic.gdx.scenes.scene2d.ui.Image;
import com.badlogic.gdx.scenes.scene2d.ui.Label;
import com.badlogic.gdx.scenes.scene2d.ui.Skin;
import com.badlogic.gdx.scenes.scene2d.ui.Table;
import com.badlogic.gdx.scenes.scene2d.utils.Drawable;
import com.badlogic.gdx.utils.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One of each thing that games make from an atlas, each in a cell. They are made once, and only lambdas hold them. */
final class Gallery {
    static final int CELL = 64;
    static final int COLUMNS = 10;
    static final int ROWS = 5;

    final List<Consumer<Batch>> cells = new ArrayList<>();

    Gallery(Skin skin, boolean flipped) {
        TextureAtlas atlas = skin.getAtlas();
        addTrimmed(atlas);
        addBare(atlas);
        addAnimations(atlas);
        addParticle(atlas, 0);
        addParticle(atlas, 0.002f);
        // libGDX itself cannot cut, or turn, a region that was loaded flipped.
        if (!flipped) {
            add(atlas.createSprite("long"));
            add(atlas.createSprite("longtrimmed"));
            addPieces(atlas);
            addSkin(skin);
        }
    }

    private void add(Sprite sprite) {
        sprite.translate(3, 2);
        cells.add(sprite::draw);
    }

    private void add(TextureRegion region) {
        cells.add(batch -> batch.draw(region, 0, 0));
    }

    private void add(NinePatch patch) {
        cells.add(batch -> patch.draw(batch, 0, 0, patch.getTotalWidth() + patch.getPadLeft(), patch.getTotalHeight() + patch.getPadTop()));
    }

    private void add(Drawable drawable) {
        cells.add(batch -> drawable.draw(batch, 0, 0, drawable.getMinWidth(), drawable.getMinHeight()));
    }

    private void add(Animation<AtlasRegion> animation) {
        cells.add(batch -> {
            Object[] keyFrames = ((Animation<?>) animation).getKeyFrames();
            if (keyFrames.length != animation.getAnimationDuration()) {
                throw new IllegalStateException(keyFrames.length + " key frames last " + animation.getAnimationDuration() + " s");
            }
            for (int time = 0; time < animation.getAnimationDuration(); time++) {
                AtlasRegion frame = animation.getKeyFrame(time);
                batch.draw(frame, time * 12 + frame.offsetX, frame.offsetY);
            }
        });
    }

    /** Adds a particle that stands still. Each update of its emitter works out its scale again. */
    private void addParticle(TextureAtlas atlas, float secondsPerFrame) {
        ParticleEmitter emitter = new ParticleEmitter();
        emitter.setMaxParticleCount(1);
        ScaledNumericValue size;
        try {
            if (Version.isLower(1, 9, 7)) {
                ParticleEmitter.class.getMethod("setSprite", Sprite.class).invoke(emitter, atlas.createSprite("spark"));
                size = (ScaledNumericValue) ParticleEmitter.class.getMethod("getScale").invoke(emitter);
            } else {
                ParticleEmitter.class.getMethod("setSprites", Array.class).invoke(emitter, atlas.createSprites("spark"));
                size = (ScaledNumericValue) ParticleEmitter.class.getMethod("getXScale").invoke(emitter);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        size.setHigh(48);
        size.setTimeline(new float[] {0, 1});
        size.setScaling(new float[] {1, 1});
        emitter.getLife().setHigh(1_000_000);
        emitter.getTransparency().setHigh(1);
        emitter.setAdditive(false);
        emitter.setPosition(CELL / 2, CELL / 2);
        emitter.start();
        emitter.addParticle();
        emitter.update(0.002f);
        cells.add(batch -> {
            emitter.update(secondsPerFrame);
            emitter.draw(batch);
        });
    }

    private void addTrimmed(TextureAtlas atlas) {
        AtlasRegion region = atlas.findRegion("hero");
        cells.add(batch -> batch.draw(region, region.offsetX, region.offsetY));

        Sprite tinted = atlas.createSprite("hero");
        tinted.flip(true, false);
        tinted.setColor(Color.ORANGE);
        add(tinted);

        Sprite spun = atlas.createSprite("hero");
        spun.setRotation(180);
        add(spun);

        Sprite sized = atlas.createSprite("hero");
        sized.setBounds(30, 0, 48, 48);
        sized.setOrigin(8, 4);
        sized.setRotation(90);
        add(sized);

        AtlasRegion mirrored = new AtlasRegion(region);
        mirrored.flip(true, true);
        cells.add(batch -> batch.draw(mirrored, mirrored.offsetX, mirrored.offsetY));
        add(new AtlasSprite(mirrored));
    }

    private void addBare(TextureAtlas atlas) {
        add(new Sprite(atlas.findRegion("plain")));
        TextureRegion mirrored = new TextureRegion(atlas.findRegion("plain"));
        mirrored.flip(true, false);
        add(mirrored);

        Sprite turned = atlas.createSprite("plain");
        turned.setSize(48, 48);
        turned.rotate90(false);
        add(turned);

        add(new Sprite(atlas.findRegion("twina")));
        add(new TextureRegion(atlas.findRegion("twinb")));
        add(atlas.createSprite("twinc"));
        cells.add(batch -> batch.draw(atlas.findRegion("dot"), 0, 0, 9, 9));
    }

    private void addAnimations(TextureAtlas atlas) {
        Array<AtlasRegion> regions = atlas.findRegions("run");
        for (int i = 0; i < regions.size; i++) {
            regions.get(i).flip(true, false);
        }
        add(new Animation<>(1, regions));
        // This one is all of the animation while that has two frames, and must not grow with it.
        regions.truncate(2);
        add(new Animation<>(1, regions));

        Array<Sprite> sprites = atlas.createSprites("run");
        for (int i = 0; i < sprites.size; i++) {
            sprites.get(i).flip(false, true);
            sprites.get(i).setColor(Color.CYAN);
        }
        Animation<Sprite> ofSprites = new Animation<>(1, sprites);
        cells.add(batch -> {
            for (int time = 0; time < ofSprites.getAnimationDuration(); time++) {
                ofSprites.getKeyFrame(time).setX(time * 12);
                ofSprites.getKeyFrame(time).draw(batch);
            }
        });
    }

    private void addPieces(TextureAtlas atlas) {
        TextureRegion[][] tiles = atlas.findRegion("sheet").split(8, 8);
        add(tiles[0][1]);
        add(tiles[1][0]);

        // No search can recognise these numbers, which stand for a SpriteCache or a mesh.
        float[] baked = new Sprite(tiles[1][1]).getVertices();
        Texture page = tiles[1][1].getTexture();
        cells.add(batch -> batch.draw(page, baked, 0, baked.length));

        add(atlas.createPatch("panel"));
        add(atlas.createPatch("paneltwin"));
        add(new NinePatch(atlas.createPatch("panel"), Color.GREEN));
        add(new NinePatch(atlas.findRegion("plain"), 1, 2, 3, 4));
        NinePatch scaled = atlas.createPatch("panel");
        scaled.scale(2, 2);
        scaled.setPadLeft(9);
        add(scaled);
    }

    private void addSkin(Skin skin) {
        for (String name : new String[] {"plain", "hero", "long", "panel", "paneltwin", "red", "cell"}) {
            add(skin.getDrawable(name));
        }
        Drawable cell = skin.getDrawable("cell");
        cells.add(batch -> cell.draw(batch, cell.getLeftWidth(), cell.getBottomHeight(), 48, 48));
        add(skin.newDrawable("hero", Color.YELLOW));
        add(skin.newDrawable("plain", Color.YELLOW));
        add(skin.getTiledDrawable("plain"));

        Table table = new Table(skin);
        table.setBackground("panel");
        table.add(new Image(skin, "plain"));
        table.setSize(CELL, CELL);
        table.left().bottom();
        cells.add(batch -> table.draw(batch, 1));

        Label label = new Label("ABBA", skin);
        cells.add(batch -> label.draw(batch, 1));
        cells.add(batch -> skin.getFont("font").draw(batch, "BA", 0, 20));
        cells.add(batch -> {
            if (skin.has("added", TextureRegion.class)) {
                skin.getDrawable("added").draw(batch, 0, 0, 10, 10);
            }
        });
    }
}
