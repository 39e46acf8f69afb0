package packrat.gdx;

import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.graphics.Texture;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/**
 * Lists a game's objects by following their fields. Nothing tells an atlas of {@code new Sprite(region)}, so this is how such a copy
 * is found. It only reads, and initialises no class.
 */
final class Search {
    private static final Pattern PLATFORM = Pattern.compile("(java|javax|jdk|sun|com\\.sun|android|androidx|dalvik|org\\.lwjgl)\\..*");
    private static final Set<Object> ROOTS = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private static final Set<Class<?>> CALLERS = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private final List<Object> found = new ArrayList<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<Class<?>, List<Field>> instanceFields = new HashMap<>();

    private Search() {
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

    static List<Object> run() {
        Search search = new Search();
        search.addAll(ROOTS.toArray());
        search.add(Gdx.app.getApplicationListener());
        search.add(Gdx.input.getInputProcessor());
        for (Class<?> caller : CALLERS.toArray(new Class<?>[0])) {
            search.enter(caller);
        }
        for (int i = 0; i < search.found.size(); i++) {
            search.visit(search.found.get(i));
        }
        return search.found;
    }

    private void add(Object object) {
        boolean leaf = object == null || object instanceof String || object instanceof Number || object instanceof Texture;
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
        List<Field> fields = instanceFields.get(type);
        if (fields != null) {
            return fields;
        }
        fields = new ArrayList<>();
        instanceFields.put(type, fields);
        if (type.isArray() || type.isInterface() || PLATFORM.matcher(type.getName()).matches()) {
            return fields;
        }
        fields.addAll(enter(type.getSuperclass()));
        try {
            for (Field field : type.getDeclaredFields()) {
                if (field.getType().isPrimitive()) {
                    continue;
                }
                field.setAccessible(true);
                if (Modifier.isStatic(field.getModifiers())) {
                    add(read(field, null));
                } else {
                    fields.add(field);
                }
            }
        } catch (RuntimeException | LinkageError ignored) {
            // Its module is closed, or it names a class that is not installed.
        }
        return fields;
    }

    private static Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
