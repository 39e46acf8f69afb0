package packrat.gdx;

import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.graphics.Color;
import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.BitmapFont.BitmapFontData;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/**
 * Lists a game's objects by following their fields. Nothing tells an atlas of {@code new Sprite(region)}, so this is how such a copy
 * is found. It only reads, and initialises no class.
 */
final class Search {
    /** The packages whose fields are closed, or lead to no copy. */
    private static final Pattern OPAQUE = Pattern.compile(
        "(java|javax|jdk|sun|com\\.sun|android|androidx|dalvik|org\\.lwjgl|packrat\\.gdx|com\\.badlogic\\.gdx\\.(math|files))\\..*");
    private static final Map<Class<?>, Kind> KINDS = new ConcurrentHashMap<>();
    private static final Set<Object> ROOTS = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private static final Set<Class<?>> CALLERS = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private final List<Object> found = new ArrayList<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean rehearsal;

    /** A class's fields that hold objects, with those that it inherits. */
    private static final class Kind {
        final List<Field> fields = new ArrayList<>();
        final List<Field> statics = new ArrayList<>();

        Kind(Class<?> type) {
            if (type.isArray() || type.getSuperclass() == null) {
                return;
            }
            fields.addAll(of(type.getSuperclass()).fields);
            statics.addAll(of(type.getSuperclass()).statics);
            try {
                for (Field field : OPAQUE.matcher(type.getName()).matches() ? new Field[0] : type.getDeclaredFields()) {
                    if (!field.getType().isPrimitive()) {
                        field.setAccessible(true);
                        (Modifier.isStatic(field.getModifiers()) ? statics : fields).add(field);
                    }
                }
            } catch (RuntimeException | LinkageError ignored) {
                // Its module is closed, or it names a class that is not installed.
            }
        }

        static Kind of(Class<?> type) {
            Kind kind = KINDS.get(type);
            if (kind == null) {
                kind = new Kind(type);
                KINDS.put(type, kind);
            }
            return kind;
        }
    }

    /** Makes searches include an object for as long as the game holds it. */
    static void startFrom(Object root) {
        ROOTS.add(root);
    }

    /** Makes searches include the static fields of the classes on the stack, such as an Assets class that has no instance. */
    static void startFromCallers() {
        ClassLoader loader = Gdx.app.getApplicationListener().getClass().getClassLoader();
        for (StackTraceElement call : new Throwable().getStackTrace()) {
            try {
                CALLERS.add(Class.forName(call.getClassName(), false, loader));
            } catch (ClassNotFoundException | LinkageError ignored) {
                // The class is generated, or is not the game's.
            }
        }
    }

    /** Searches for nothing, on any thread, so that loading classes, reflection and compiling do not stall the first resize. */
    static void rehearse() {
        Search search = new Search();
        search.rehearsal = true;
        search.objects();
        new Copies(new Layout(false), Collections.emptySet(), Collections.emptyList()).move();
    }

    static <T> List<T> only(Class<T> type, List<Object> objects) {
        List<T> some = new ArrayList<>();
        for (Object object : objects) {
            if (type.isInstance(object)) {
                some.add(type.cast(object));
            }
        }
        return some;
    }

    /** Searches the first time that it is called. */
    List<Object> objects() {
        if (found.isEmpty()) {
            addAll(ROOTS.toArray());
            addAll(Gdx.app.getApplicationListener(), Gdx.input.getInputProcessor());
            for (Class<?> caller : CALLERS.toArray(new Class<?>[0])) {
                enter(caller);
            }
            for (int i = 0; i < found.size(); i++) {
                visit(found.get(i));
            }
        }
        return found;
    }

    private void add(Object object) {
        boolean leaf = object == null || object instanceof String || object instanceof Number || object instanceof float[]
            || object instanceof Color || object instanceof Texture || object instanceof BitmapFontData;
        if (!leaf && seen.add(object)) {
            found.add(object);
        }
    }

    private void addAll(Object... objects) {
        for (Object object : objects) {
            add(object);
        }
    }

    private void visit(Object object) {
        if (object instanceof Object[]) {
            addAll((Object[]) object);
            return;
        }
        for (Field field : enter(object.getClass())) {
            add(read(field, object));
        }
        if (rehearsal) {
            return; // asking a container can change it, which only the game's thread may do
        }
        // The platform's fields are closed to reflection, so its containers are asked.
        try {
            if (object instanceof Collection && isBuiltOnPlatform(object, Collection.class)) {
                addAll(((Collection<?>) object).toArray());
            } else if (object instanceof Map && isBuiltOnPlatform(object, Map.class)) {
                addAll(((Map<?, ?>) object).keySet().toArray());
                addAll(((Map<?, ?>) object).values().toArray());
            } else if (object instanceof AtomicReference) {
                add(((AtomicReference<?>) object).get());
            } else if (object instanceof Reference) {
                add(((Reference<?>) object).get());
            }
        } catch (ConcurrentModificationException | IndexOutOfBoundsException | UnsupportedOperationException ignored) {
            // Another thread is changing it, or it cannot be listed. Its copies stay in their old slots.
        }
    }

    private static boolean isBuiltOnPlatform(Object object, Class<?> container) {
        Class<?> type = object.getClass();
        while (!type.getName().startsWith("java.")) {
            type = type.getSuperclass();
        }
        return container.isAssignableFrom(type);
    }

    /** Returns a class's instance fields that hold objects. The first time, it also adds what the static ones hold. */
    private List<Field> enter(Class<?> type) {
        Kind kind = Kind.of(type);
        if (seen.add(kind)) {
            for (Field field : kind.statics) {
                add(read(field, null));
            }
        }
        return kind.fields;
    }

    private static Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
