package packrat.gdx;

import com.badlogic.gdx.Files.FileType;
import com.badlogic.gdx.files.FileHandle;
import com.badlogic.gdx.utils.StreamUtils;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;

/** An address at which a daemon may listen. */
final class Daemon {
    private static final int FIRST_PORT = 7225;
    private static final int LAST_PORT = 7232;
    private static final int PROBE_MILLIS = 2_000;
    private static final int PATIENT_MILLIS = 60_000;
    private static final int WAIT_SECONDS = 25;

    private final String url;
    private final boolean guessed;
    private volatile HttpURLConnection connection;
    private volatile boolean closed;

    /** A failure that the user should hear of. Any other IOException means that the daemon is away. */
    static final class Refusal extends IOException {
        private static final long serialVersionUID = 1;

        Refusal(String message) {
            super(message);
        }
    }

    private Daemon(String url, boolean guessed) {
        this.url = url.contains("://") ? url : "http://" + url;
        this.guessed = guessed;
    }

    /** Returns the given address, or the usual ones if it is null or empty. */
    static List<Daemon> candidates(String url) {
        List<Daemon> daemons = new ArrayList<>();
        if (url != null && !url.isEmpty()) {
            daemons.add(new Daemon(url, false));
            return daemons;
        }
        for (int port = FIRST_PORT; port <= LAST_PORT; port++) {
            daemons.add(new Daemon("127.0.0.1:" + port, true));
        }
        return daemons;
    }

    /** Returns the path by which a daemon knows a file. It is relative for one in a jar or an app. */
    static String pathOf(FileHandle file) {
        boolean onDisk = file.type() != FileType.Classpath && file.file().isFile();
        return onDisk ? file.file().getAbsolutePath().replace(File.separatorChar, '/') : "./" + file.path();
    }

    /** Asks what differs from the cursor. The wants in {@code again} get everything. */
    byte[] follow(List<String> wants, List<String> again, String cursor, boolean wait) throws IOException {
        StringBuilder query = new StringBuilder("format=libgdx&wait=").append(wait ? WAIT_SECONDS : 0);
        query.append("&since=").append(URLEncoder.encode(cursor, "UTF-8")).append(guessed ? "&guessed" : "");
        append(query, "want", wants);
        append(query, "again", again);
        append(query, "in", evidence(wants));
        return get("/follow", query.toString(), guessed && !wait ? PROBE_MILLIS : PATIENT_MILLIS);
    }

    byte[] blob(String path) throws IOException {
        if (!path.startsWith("/")) {
            throw new IllegalArgumentException("a blob's URL is not a path: " + path);
        }
        return get(path, "", PATIENT_MILLIS);
    }

    /** Fails the request that is under way, and all later ones. It may block. */
    void close() {
        closed = true;
        HttpURLConnection open = connection;
        if (open != null) {
            open.disconnect();
        }
    }

    private static List<String> evidence(List<String> wants) throws IOException {
        List<String> paths = new ArrayList<>();
        for (String want : wants) {
            if (paths.isEmpty() && new File(want).isAbsolute()) {
                paths.add(want);
            }
        }
        paths.add(new File("").getAbsolutePath());
        ProtectionDomain domain = Daemon.class.getProtectionDomain(); // null on Android
        CodeSource program = domain == null ? null : domain.getCodeSource();
        if (program != null && "file".equals(program.getLocation().getProtocol())) {
            paths.add(new File(URLDecoder.decode(program.getLocation().getPath().replace("+", "%2B"), "UTF-8")).getPath());
        }
        return paths;
    }

    private static void append(StringBuilder query, String name, List<String> values) throws IOException {
        for (String value : values) {
            query.append('&').append(name).append('=').append(URLEncoder.encode(value, "UTF-8"));
        }
    }

    private byte[] get(String path, String query, int timeoutMillis) throws IOException {
        URI base = URI.create(url);
        String token = base.getRawQuery() == null ? "" : base.getRawQuery() + "&";
        URI target = URI.create(base.getScheme() + "://" + base.getRawAuthority() + path + "?" + token + query);
        HttpURLConnection request = (HttpURLConnection) target.toURL().openConnection(Proxy.NO_PROXY);
        request.setInstanceFollowRedirects(false);
        request.setUseCaches(false);
        request.setConnectTimeout(PROBE_MILLIS);
        request.setReadTimeout(timeoutMillis);
        request.connect();
        connection = request;
        if (closed) {
            request.disconnect();
            throw new IOException("closed");
        }
        int status = request.getResponseCode();
        try (InputStream stream = status < HttpURLConnection.HTTP_BAD_REQUEST ? request.getInputStream() : request.getErrorStream()) {
            byte[] body = stream == null ? new byte[0] : StreamUtils.copyStreamToByteArray(stream);
            if (status == 401 || status == 403 || status == 421) {
                throw new Refusal(new String(body, "UTF-8").trim());
            }
            if (status != HttpURLConnection.HTTP_OK) {
                // Some other program may have one of the usual ports.
                boolean away = status == HttpURLConnection.HTTP_UNAVAILABLE || guessed && "/follow".equals(path);
                String message = base.getRawAuthority() + " answered " + status + " for " + path;
                throw away ? new IOException(message) : new Refusal(message);
            }
            if (body.length < request.getContentLength()) {
                throw new IOException(path + " was cut short");
            }
            return body;
        } finally {
            connection = null;
        }
    }
}
