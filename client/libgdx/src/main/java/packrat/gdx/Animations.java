package packrat.gdx;

import com.badlogic.gdx.graphics.g2d.Animation;
import com.badlogic.gdx.graphics.g2d.Sprite;
import com.badlogic.gdx.graphics.g2d.TextureAtlas.AtlasRegion;
import com.badlogic.gdx.graphics.g2d.TextureRegion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Updates the animations that were made from all the regions of a name, in order. One that loses every frame keeps its steps. */
final class Animations {
    /** The steps that each animation was left with, or none if it was made from only a part. That cannot be told once frames have gone. */
    private final Map<Animation<?>, List<Frame>> followed = new WeakHashMap<>();

    /** Returns what gives animations their new steps, once every frame has its slot and region. */
    List<Runnable> read(List<Object> objects, Frames frames, List<Frame> listed) {
        List<Runnable> updates = new ArrayList<>();
        for (Animation<?> animation : Search.only(Animation.class, objects)) {
            List<Frame> steps = stepsOf((Object[]) Fields.get(animation, "keyFrames"), frames.layout);
            if (steps.isEmpty()) {
                continue;
            }
            String name = steps.get(0).name;
            if (steps.equals(followed.containsKey(animation) ? followed.get(animation) : frames.found(name))) {
                updates.add(() -> followed.put(animation, replaceSteps(animation, steps, Frames.named(listed, name))));
            } else {
                followed.put(animation, Collections.emptyList());
            }
        }
        return updates;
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

    /** Returns the steps that the animation has afterwards. */
    private static List<Frame> replaceSteps(Animation<?> animation, List<Frame> before, List<Frame> after) {
        Object[] old = (Object[]) Fields.get(animation, "keyFrames");
        if (after.isEmpty() || after.equals(before) || isGamesOwn(old[0])) {
            return before;
        }
        Object[] keyFrames = Arrays.copyOf(old, after.size());
        for (int i = 0; i < keyFrames.length; i++) {
            int kept = before.indexOf(after.get(i));
            Object keyFrame = kept >= 0 ? old[kept] : copyLike((TextureRegion) old[0], before.get(0), after.get(i));
            if (!old.getClass().getComponentType().isInstance(keyFrame)) {
                return before;
            }
            keyFrames[i] = keyFrame;
        }
        Fields.set(animation, "keyFrames", keyFrames);
        animation.setFrameDuration(animation.getFrameDuration()); // works out the whole duration again
        return after;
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
