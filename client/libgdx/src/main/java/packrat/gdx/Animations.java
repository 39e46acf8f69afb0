package packrat.gdx;

import com.badlogic.gdx.graphics.g2d.Animation;
import com.badlogic.gdx.graphics.g2d.Sprite;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasRegion;
import com.badlogic.gdx.graphics.g2d.TextureRegion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds and drops key frames in the animations that play all the regions of a name, in order. */
final class Animations {
    private final List<Runnable> updates = new ArrayList<>();

    Animations(Layout layout, List<Frame> before, List<Frame> after, List<Object> objects) {
        Map<String, List<Frame>> oldSteps = byName(before);
        Map<String, List<Frame>> newSteps = byName(after);
        for (Object object : objects) {
            if (!(object instanceof Animation)) {
                continue;
            }
            List<Frame> steps = stepsOf((Object[]) Fields.get(object, "keyFrames"), layout);
            String name = steps.isEmpty() ? null : steps.get(0).name;
            if (steps.equals(oldSteps.get(name)) && newSteps.containsKey(name) && !steps.equals(newSteps.get(name))) {
                updates.add(() -> replaceSteps((Animation<?>) object, steps, newSteps.get(name)));
            }
        }
    }

    void update() {
        for (Runnable update : updates) {
            update.run();
        }
    }

    private static Map<String, List<Frame>> byName(List<Frame> frames) {
        Map<String, List<Frame>> steps = new HashMap<>();
        for (Frame frame : frames) {
            Frames.group(steps, frame.name).add(frame);
        }
        return steps;
    }

    /** Returns no steps unless every key frame shows a whole frame of the atlas. */
    private static List<Frame> stepsOf(Object[] keyFrames, Layout layout) {
        List<Frame> steps = new ArrayList<>();
        for (Object keyFrame : keyFrames) {
            Slot slot = keyFrame instanceof TextureRegion ? layout.slotOf((TextureRegion) keyFrame) : null;
            if (slot == null) {
                return new ArrayList<>();
            }
            steps.add(slot.frame);
        }
        return steps;
    }

    private static void replaceSteps(Animation<?> animation, List<Frame> before, List<Frame> after) {
        Object[] old = (Object[]) Fields.get(animation, "keyFrames");
        Object[] keyFrames = Arrays.copyOf(old, after.size());
        for (int i = 0; i < keyFrames.length; i++) {
            int kept = before.indexOf(after.get(i));
            Object keyFrame = kept >= 0 ? old[kept] : copyLike((TextureRegion) old[0], before.get(0), after.get(i));
            if (!old.getClass().getComponentType().isInstance(keyFrame) || isGamesOwn(old[0])) {
                return;
            }
            keyFrames[i] = keyFrame;
        }
        Fields.set(animation, "keyFrames", keyFrames);
        animation.setFrameDuration(animation.getFrameDuration()); // works out the whole duration again
    }

    // The game may cast its key frames to a subclass, of which no new one can be made here.
    private static boolean isGamesOwn(Object keyFrame) {
        return !keyFrame.getClass().getName().startsWith("com.badlogic.gdx.");
    }

    /** Makes a key frame for a new step, with what the game has set on another. */
    private static TextureRegion copyLike(TextureRegion model, Frame modelFrame, Frame frame) {
        if (!(model instanceof Sprite)) {
            AtlasRegion region = new AtlasRegion(frame.region);
            region.flip(region.isFlipX() != model.isFlipX(), region.isFlipY() != model.isFlipY());
            return region;
        }
        Sprite like = (Sprite) model;
        Sprite sprite = Slot.atlasOf(frame.region).createSprites().first();
        boolean turned = modelFrame.slot.shape.turned;
        boolean flipX = turned ? like.isFlipY() : like.isFlipX();
        boolean flipY = turned ? like.isFlipX() : like.isFlipY();
        sprite.flip(flipX != sprite.isFlipX(), flipY != sprite.isFlipY());
        Box natural = modelFrame.slot.shape.source;
        float width = Copies.follow(like.getWidth(), natural.width, sprite.getWidth());
        float height = Copies.follow(like.getHeight(), natural.height, sprite.getHeight());
        sprite.setBounds(like.getX(), like.getY(), width, height);
        sprite.setOrigin(Copies.follow(like.getOriginX(), like.getWidth() / 2, width / 2), Copies.follow(like.getOriginY(), like.getHeight() / 2, height / 2));
        sprite.setScale(like.getScaleX(), like.getScaleY());
        sprite.setRotation(like.getRotation());
        sprite.setColor(like.getColor());
        return sprite;
    }
}
