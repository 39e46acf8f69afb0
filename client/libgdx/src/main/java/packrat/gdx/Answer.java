package packrat.gdx;

import com.badlogic.gdx.utils.JsonReader;
import com.badlogic.gdx.utils.JsonValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An answer from /follow, with its blobs fetched and decoded. */
final class Answer {
    final String cursor;
    final Map<String, Change> changes = new HashMap<>();
    final List<String> problems = new ArrayList<>();

    /** What changed in one atlas. A manifest is null if it did not. */
    static final class Change {
        byte[] manifest;
        /** It is sent for its fonts. */
        JsonValue nativeManifest;
        final List<Image> images = new ArrayList<>();
    }

    /** A whole page, or a patch for one. */
    static final class Image {
        final int page;
        final boolean whole;
        final Pixels pixels;
        final Box box;

        Image(JsonValue json, Daemon daemon) throws IOException {
            page = json.getInt("page");
            whole = json.getBoolean("whole", false);
            pixels = Pixels.decode(daemon.blob(json.getString("url")));
            box = new Box(json.getInt("x", 0), json.getInt("y", 0), pixels.width, pixels.height);
        }
    }

    /** Throws a RuntimeException if the answer is garbled. */
    Answer(byte[] body, Daemon daemon) throws IOException {
        JsonValue json = new JsonReader().parse(new String(body, "UTF-8"));
        if (json.getInt("protocol", 1) != 1) {
            throw new Daemon.Refusal("the daemon speaks protocol " + json.getInt("protocol") + "; update this client");
        }
        if (!json.require("cursor").isString()) {
            throw new IllegalArgumentException("it has no cursor");
        }
        cursor = json.getString("cursor");
        for (JsonValue atlas = json.require("atlases").child; atlas != null; atlas = atlas.next) {
            Change change = new Change();
            if (atlas.has("manifest")) {
                change.manifest = daemon.blob(atlas.getString("manifest"));
            }
            if (atlas.has("native")) {
                change.nativeManifest = new JsonReader().parse(new String(daemon.blob(atlas.getString("native")), "UTF-8"));
            }
            for (JsonValue image = atlas.getChild("images"); image != null; image = image.next) {
                change.images.add(new Image(image, daemon));
            }
            changes.put(atlas.getString("want"), change);
        }
        for (JsonValue problem = json.getChild("problems"); problem != null; problem = problem.next) {
            String file = problem.getString("file", "");
            String line = problem.has("line") ? ":" + problem.getString("line") : "";
            problems.add((file == null || file.isEmpty() ? "" : file + line + ": ") + problem.getString("message"));
        }
    }
}
