package packrat.gdx;

import com.badlogic.gdx.Application;
import com.badlogic.gdx.LifecycleListener;
import com.badlogic.gdx.graphics.g2d.BitmapFont;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Asks the daemon on a thread of its own, and applies its answers on the render thread, which owns every field here. */
final class Follower implements LifecycleListener {
    private static final int FIRST_RETRY_MILLIS = 20;
    private static final int LAST_RETRY_MILLIS = 1_000;

    private final Application app;
    private final Runnable onChange;
    private final List<LiveAtlas> atlases = new ArrayList<>();
    private List<String> problems = Collections.emptyList();
    private boolean connected;
    private String url;
    private String cursor = "";
    private Loop loop;

    Follower(Application app, Runnable onChange) {
        this.app = app;
        this.onChange = onChange;
        app.addLifecycleListener(this);
    }

    boolean serves(Application other) {
        return app == other;
    }

    boolean isConnected() {
        return connected;
    }

    List<String> problems() {
        return problems;
    }

    void add(LiveAtlas atlas, String daemonUrl) {
        url = daemonUrl;
        atlases.add(atlas);
        restart();
    }

    void remove(LiveAtlas atlas) {
        if (atlases.remove(atlas)) {
            restart();
        }
    }

    /** Brings a font that has just been loaded up to date, if it is of one of the atlases. */
    void update(BitmapFont font) {
        for (LiveAtlas atlas : atlases) {
            atlas.fonts.update(font);
        }
    }

    @Override
    public void pause() {
        // The loop waits for the render thread by itself.
    }

    @Override
    public void resume() {
        // Pages are managed textures, which libGDX restores.
    }

    @Override
    public void dispose() {
        atlases.clear();
        restart();
    }

    // A request that waits knows nothing of a new atlas, so a new loop takes over.
    private void restart() {
        if (loop != null) {
            loop.interrupt();
            background(new Thread(loop::hangUp));
        }
        loop = atlases.isEmpty() ? null : new Loop();
        if (loop == null) {
            report(false, Collections.emptyList());
        } else {
            background(loop);
        }
    }

    private static void background(Thread thread) {
        thread.setName("packrat");
        thread.setDaemon(true);
        thread.start();
    }

    private void report(boolean answering, List<String> current) {
        for (String problem : current) {
            if (!problems.contains(problem)) {
                app.error("packrat", problem);
            }
        }
        connected = answering;
        problems = Collections.unmodifiableList(current);
    }

    /** Returns the next cursor. It changes nothing if any part of the answer is unusable. */
    private String apply(Answer answer) {
        Map<LiveAtlas, Mirror.Next> updates = new LinkedHashMap<>();
        for (LiveAtlas atlas : atlases) {
            if (answer.changes.containsKey(atlas.want)) {
                updates.put(atlas, atlas.mirror.new Next(answer.changes.get(atlas.want)));
            }
        }
        Search search = new Search();
        boolean differs = false;
        for (Map.Entry<LiveAtlas, Mirror.Next> update : updates.entrySet()) {
            differs |= update.getKey().apply(update.getValue(), search);
        }
        cursor = answer.cursor;
        report(true, answer.problems);
        if (differs) {
            onChange.run();
        }
        return cursor;
    }

    /** Follows one set of atlases. */
    private final class Loop extends Thread {
        private final List<Daemon> daemons = Daemon.candidates(url);
        private final List<String> wants = new ArrayList<>();
        private final List<String> again = new ArrayList<>();
        private int retryMillis = FIRST_RETRY_MILLIS;

        Loop() {
            for (LiveAtlas atlas : atlases) {
                if (!wants.contains(atlas.want)) {
                    wants.add(atlas.want);
                }
                if (atlas.mirror.pages().isEmpty()) {
                    again.add(atlas.want);
                }
            }
        }

        @Override
        public void run() {
            try {
                while (true) {
                    List<String> failures = new ArrayList<>();
                    for (Daemon daemon : daemons) {
                        String failure = followUntilFailure(daemon);
                        if (failure != null && failures.isEmpty()) {
                            failures.add(failure);
                        }
                    }
                    onRenderThread(() -> {
                        report(false, failures);
                        return null;
                    });
                    sleep(retryMillis);
                    retryMillis = Math.min(2 * retryMillis, LAST_RETRY_MILLIS);
                }
            } catch (InterruptedException replaced) {
                interrupt();
            }
        }

        void hangUp() {
            for (Daemon daemon : daemons) {
                daemon.close();
            }
        }

        /** Returns what to tell the user, or null if the daemon is only away. */
        private String followUntilFailure(Daemon daemon) throws InterruptedException {
            try {
                String since = onRenderThread(() -> cursor);
                for (boolean answered = false;; answered = true) {
                    Answer answer = new Answer(daemon.follow(wants, again, since, answered), daemon);
                    since = onRenderThread(() -> apply(answer));
                    if (!answered) {
                        background(new Thread(Search::rehearse));
                    }
                    again.clear();
                    retryMillis = FIRST_RETRY_MILLIS;
                }
            } catch (Daemon.Refusal refusal) {
                return refusal.getMessage();
            } catch (IOException away) {
                return null;
            } catch (RuntimeException unusable) {
                again.clear();
                again.addAll(wants);
                return "cannot follow the daemon: " + unusable;
            }
        }

        /** Runs a task between two frames, unless this loop has been replaced by then. */
        private <T> T onRenderThread(Callable<T> task) throws InterruptedException {
            FutureTask<T> future = new FutureTask<>(() -> loop == this ? task.call() : null);
            app.postRunnable(future);
            try {
                T result = future.get();
                if (isInterrupted()) {
                    throw new InterruptedException();
                }
                return result;
            } catch (ExecutionException e) {
                throw new IllegalStateException(e.getCause().toString(), e);
            }
        }
    }
}
