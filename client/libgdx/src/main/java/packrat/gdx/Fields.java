package packrat.gdx;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;

/** Reaches the fields of libGDX's classes that are private, or are not in every version. */
final class Fields {
    private static final Map<Class<?>, Map<String, Field>> KNOWN = new HashMap<>();

    private Fields() {
    }

    static boolean has(Class<?> type, String name) {
        return of(type).containsKey(name);
    }

    static Object get(Object object, String name) {
        try {
            return of(object.getClass()).get(name).get(object);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    static void set(Object object, String name, Object value) {
        try {
            of(object.getClass()).get(name).set(object, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    // A superclass's field wins, so that a game's subclass cannot hide one of libGDX's.
    private static Map<String, Field> of(Class<?> type) {
        Map<String, Field> fields = KNOWN.get(type);
        if (fields == null) {
            fields = new HashMap<>();
            for (Class<?> c = type; c != null; c = c.getSuperclass()) {
                for (Field field : c.getDeclaredFields()) {
                    field.setAccessible(true);
                    fields.put(field.getName(), field);
                }
            }
            KNOWN.put(type, fields);
        }
        return fields;
    }
}
