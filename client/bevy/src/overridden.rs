//! Shares a field of one of Bevy's components with the game.

/// Remembers what the game put in a field that this crate writes too.
#[derive(Clone, Default)]
pub struct Overridden<T> {
    game: T,
    written: T,
}

impl<T: Clone + PartialEq> Overridden<T> {
    /// The game's value. Anything in the field but what was last written is a new one.
    pub fn read(&mut self, field: &T) -> T {
        if *field != self.written {
            self.game = field.clone();
            self.written = field.clone();
        }
        self.game.clone()
    }

    /// Notes a value that is about to be put in the field.
    pub fn write(&mut self, value: T) -> T {
        self.written = value.clone();
        value
    }
}
